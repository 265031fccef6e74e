// Stands in for the toolkit: its version, and the driver's most common types.
#pragma once

#include <stdint.h>

#define CUDA_VERSION 13000
using cuuint32_t = uint32_t;
using cuuint64_t = uint64_t;
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct CUctx_st *;
using CUstream = struct CUstream_st *;
enum CUresult { CUDA_SUCCESS };
struct alignas(128) CUtensorMap {
  cuuint64_t opaque[16];
};
