// What most users of CUB and Thrust include, read once and kept precompiled.
#pragma once
#pragma clang system_header

#if __has_include(<cub/cub.cuh>) && __has_include(<thrust/sort.h>)
#include <cub/cub.cuh>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#if CUB_VERSION >= 300000
// What code for earlier versions uses.
namespace cub {
using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;
using Min = ::cuda::minimum<>;
using Equality = ::cuda::std::equal_to<>;
} // namespace cub
#endif
#endif
