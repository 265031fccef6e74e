// Stands in for the toolkit: the keywords of CUDA C++.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(BYTES) __attribute__((aligned(BYTES)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#define CUDARTAPI
#define CUDART_CB
// Clang's texture functions need the real headers.
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
