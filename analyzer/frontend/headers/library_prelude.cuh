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
#endif
