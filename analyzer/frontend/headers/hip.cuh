// Stands in for HIP's headers in a .cu file, as the layer over CUDA that they are on NVIDIA's GPUs.
#pragma once
#pragma clang system_header

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define hipLaunchKernelGGL(KERNEL, GRID, BLOCK, BYTES, STREAM, ...)                                \
  KERNEL<<<GRID, BLOCK, BYTES, STREAM>>>(__VA_ARGS__)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(NAME) NAME
#define HIP_DYNAMIC_SHARED(TYPE, NAME) extern __shared__ TYPE NAME[];
#define unsafeAtomicAdd atomicAdd
#define __hip_bfloat16 __nv_bfloat16
#define __hip_bfloat162 __nv_bfloat162
#define hipDeviceProp_t cudaDeviceProp
#define hipHostMalloc cudaMallocHost
#define hipHostMallocDefault cudaHostAllocDefault
#define hipHostFree cudaFreeHost
#define hipFloatComplex cuFloatComplex
#define hipDoubleComplex cuDoubleComplex
#define hipDeviceSynchronize cudaDeviceSynchronize
#define hipError_t cudaError_t
#define hipEventCreate cudaEventCreate
#define hipEventDestroy cudaEventDestroy
#define hipEventElapsedTime cudaEventElapsedTime
#define hipEventRecord cudaEventRecord
#define hipEventSynchronize cudaEventSynchronize
#define hipEvent_t cudaEvent_t
#define hipFree cudaFree
#define hipFuncAttributeMaxDynamicSharedMemorySize cudaFuncAttributeMaxDynamicSharedMemorySize
#define hipFuncSetAttribute cudaFuncSetAttribute
#define hipGetDeviceProperties cudaGetDeviceProperties
#define hipGetErrorString cudaGetErrorString
#define hipGetLastError cudaGetLastError
#define hipMalloc cudaMalloc
#define hipMallocManaged cudaMallocManaged
#define hipMallocPitch cudaMallocPitch
#define hipMemcpy cudaMemcpy
#define hipMemcpyAsync cudaMemcpyAsync
#define hipMemcpyDefault cudaMemcpyDefault
#define hipMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyToSymbol cudaMemcpyToSymbol
#define hipMemset cudaMemset
#define hipMemsetAsync cudaMemsetAsync
#define hipPeekAtLastError cudaPeekAtLastError
#define hipPitchedPtr cudaPitchedPtr
#define hipSetDevice cudaSetDevice
#define hipStreamCreate cudaStreamCreate
#define hipStreamDestroy cudaStreamDestroy
#define hipStreamSynchronize cudaStreamSynchronize
#define hipStream_t cudaStream_t
#define hipSuccess cudaSuccess
#define hipTextureObject_t cudaTextureObject_t

using uchar = unsigned char;

// HIP's vectors have arithmetic. As templates these lose to any that the program declares itself.
template <class T> constexpr int __cuda_lint_parts = 0;
#define CUDA_LINT_PARTS(NAME)                                                                      \
  template <> constexpr int __cuda_lint_parts<NAME##2> = 2;                                        \
  template <> constexpr int __cuda_lint_parts<NAME##3> = 3;                                        \
  template <> constexpr int __cuda_lint_parts<NAME##4> = 4;
CUDA_LINT_PARTS(uchar)
CUDA_LINT_PARTS(int)
CUDA_LINT_PARTS(uint)
CUDA_LINT_PARTS(float)
CUDA_LINT_PARTS(double)
#undef CUDA_LINT_PARTS

template <class T> __host__ __device__ auto __cuda_lint_part(T value, int index) {
  if constexpr (__cuda_lint_parts<T> == 0)
    return value;
  else
    return (&value.x)[index];
}
#define CUDA_LINT_OPERATOR(OP)                                                                     \
  template <class A, class B, class V = std::conditional_t<__cuda_lint_parts<A> != 0, A, B>,       \
            std::enable_if_t<__cuda_lint_parts<V> != 0, int> = 0>                                  \
  __host__ __device__ V operator OP(A a, B b) {                                                    \
    V result;                                                                                      \
    for (int index = 0; index < __cuda_lint_parts<V>; ++index)                                     \
      (&result.x)[index] = __cuda_lint_part(a, index) OP __cuda_lint_part(b, index);               \
    return result;                                                                                 \
  }                                                                                                \
  template <class V, class B, std::enable_if_t<__cuda_lint_parts<V> != 0, int> = 0>                \
  __host__ __device__ V &operator OP## = (V & a, B b) {                                            \
    return a = a OP b;                                                                             \
  }
CUDA_LINT_OPERATOR(+)
CUDA_LINT_OPERATOR(-)
CUDA_LINT_OPERATOR(*)
CUDA_LINT_OPERATOR(/)
CUDA_LINT_OPERATOR(^)
#undef CUDA_LINT_OPERATOR

template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
__device__ T atomicMin(T *, T);
template <class T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
__device__ T atomicMax(T *, T);
