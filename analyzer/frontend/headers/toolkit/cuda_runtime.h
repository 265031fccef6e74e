// Stands in for the toolkit: the runtime API. Only what the analysis reads has its true parameters.
#pragma once

#include "vector_types.h"

#include <stddef.h>
#include <time.h>

#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 13000

enum cudaError {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidDevice,
  cudaErrorNoDevice,
  cudaErrorNotReady,
  cudaErrorNotSupported,
  cudaErrorCudartUnloading,
  cudaErrorPeerAccessAlreadyEnabled,
  cudaErrorPeerAccessNotEnabled,
  cudaErrorUnknown
};
using cudaError_t = cudaError;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrClockRate = 13,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrComputeMode = 20,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
  cudaDevAttrCooperativeLaunch = 95,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97
};
enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaDataType {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_R_32I = 10,
  CUDA_R_16BF = 14
};
using cudaDataType_t = cudaDataType;
enum {
  cudaStreamDefault = 0,
  cudaEventDefault = 0,
  cudaHostAllocDefault = 0,
  cudaHostRegisterDefault = 0,
  cudaStreamNonBlocking = 1,
  cudaEventBlockingSync = 1,
  cudaHostAllocPortable = 1,
  cudaMemAttachGlobal = 1,
  cudaEventDisableTiming = 2,
  cudaHostAllocMapped = 2,
  cudaHostRegisterMapped = 2,
  cudaMemAttachHost = 2,
  cudaHostAllocWriteCombined = 4,
  cudaDeviceMapHost = 8,
  cudaSharedmemCarveoutMaxShared = 100,
  cudaCpuDeviceId = -1
};
enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed
};

using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
using cudaGraph_t = struct CUgraph_st *;
using cudaGraphExec_t = struct CUgraphExec_st *;
using cudaGraphNode_t = struct CUgraphNode_st *;
using cudaArray_t = struct cudaArray *;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
      sharedMemPerMultiprocessor, memPitch, textureAlignment;
  int major, minor, warpSize, regsPerBlock, regsPerMultiprocessor, maxThreadsPerBlock,
      maxThreadsDim[3], maxGridSize[3], multiProcessorCount, maxThreadsPerMultiProcessor,
      maxBlocksPerMultiProcessor, l2CacheSize, memoryBusWidth, integrated, canMapHostMemory,
      concurrentKernels, asyncEngineCount, unifiedAddressing, managedMemory,
      concurrentManagedAccess, cooperativeLaunch, ECCEnabled, pciBusID, pciDeviceID, pciDomainID;
};
struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};
struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
inline cudaExtent make_cudaExtent(size_t w, size_t h, size_t d) { return {w, h, d}; }
enum cudaLaunchAttributeID {
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  union alignas(8) {
    char pad[64];
    int cooperative, programmaticStreamSerializationAllowed, priority;
    uint3 clusterDim;
  } val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};

enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
};
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat
};
enum cudaResourceType {
  cudaResourceTypeArray,
  cudaResourceTypeMipmappedArray,
  cudaResourceTypeLinear,
  cudaResourceTypePitch2D
};
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };
using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes, width, height, pitchInBytes;
    } array, linear, pitch2D;
  } res;
};
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int normalizedCoords;
};
template <class T = void, class... Sizes> cudaChannelFormatDesc cudaCreateChannelDesc(Sizes...);

#define CUDA_LINT_API __host__ __device__ cudaError_t
template <class T> CUDA_LINT_API cudaMalloc(T **, size_t);
template <class T> cudaError_t cudaMallocAsync(T **, size_t, cudaStream_t);
template <class T> cudaError_t cudaMallocManaged(T **, size_t, unsigned = 1);
template <class T> cudaError_t cudaMallocHost(T **, size_t, unsigned = 0);
template <class T> cudaError_t cudaHostAlloc(T **, size_t, unsigned);
template <class T> cudaError_t cudaMallocPitch(T **, size_t *, size_t, size_t);
cudaError_t cudaMemcpy(void *, const void *, size_t, cudaMemcpyKind);
CUDA_LINT_API cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t = 0);
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &, const void *, size_t, size_t = 0,
                               cudaMemcpyKind = cudaMemcpyHostToDevice);
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &, const void *, size_t, size_t = 0,
                                    cudaMemcpyKind = cudaMemcpyHostToDevice, cudaStream_t = 0);
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *, const T &, size_t, size_t = 0,
                                 cudaMemcpyKind = cudaMemcpyDeviceToHost);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int);
template <class F> cudaError_t cudaFuncSetAttribute(F *, cudaFuncAttribute, int);
template <class F>
cudaError_t cudaLaunchKernel(F *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class F>
cudaError_t cudaLaunchCooperativeKernel(F *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class... Wanted, class... Given>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*)(Wanted...), Given &&...);
template <class F>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *, int *, F, size_t = 0, int = 0);
template <class F> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, F, int, size_t);
CUDA_LINT_API cudaGetLastError();
CUDA_LINT_API cudaPeekAtLastError();
CUDA_LINT_API cudaDeviceSynchronize();
__host__ __device__ const char *cudaGetErrorString(cudaError_t);
__host__ __device__ const char *cudaGetErrorName(cudaError_t);
// Clang calls these two for a launch from device code.
extern "C" __device__ void *cudaGetParameterBuffer(size_t, size_t);
extern "C" __device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned,
                                                   cudaStream_t);

#define CUDA_LINT_CALL(NAME) template <class... Arguments> CUDA_LINT_API cuda##NAME(Arguments...);
CUDA_LINT_CALL(CreateSurfaceObject)
CUDA_LINT_CALL(CreateTextureObject)
CUDA_LINT_CALL(DestroySurfaceObject)
CUDA_LINT_CALL(DestroyTextureObject)
CUDA_LINT_CALL(DeviceCanAccessPeer)
CUDA_LINT_CALL(DeviceEnablePeerAccess)
CUDA_LINT_CALL(DeviceGetAttribute)
CUDA_LINT_CALL(DeviceGetCacheConfig)
CUDA_LINT_CALL(DeviceGetLimit)
CUDA_LINT_CALL(DeviceReset)
CUDA_LINT_CALL(DeviceSetCacheConfig)
CUDA_LINT_CALL(DeviceSetLimit)
CUDA_LINT_CALL(DriverGetVersion)
CUDA_LINT_CALL(EventCreate)
CUDA_LINT_CALL(EventCreateWithFlags)
CUDA_LINT_CALL(EventDestroy)
CUDA_LINT_CALL(EventElapsedTime)
CUDA_LINT_CALL(EventQuery)
CUDA_LINT_CALL(EventRecord)
CUDA_LINT_CALL(EventSynchronize)
CUDA_LINT_CALL(Free)
CUDA_LINT_CALL(FreeArray)
CUDA_LINT_CALL(FreeAsync)
CUDA_LINT_CALL(FreeHost)
CUDA_LINT_CALL(FuncGetAttributes)
CUDA_LINT_CALL(FuncSetCacheConfig)
CUDA_LINT_CALL(GetDevice)
CUDA_LINT_CALL(GetDeviceCount)
CUDA_LINT_CALL(GetSymbolAddress)
CUDA_LINT_CALL(GraphDestroy)
CUDA_LINT_CALL(GraphExecDestroy)
CUDA_LINT_CALL(GraphInstantiate)
CUDA_LINT_CALL(GraphLaunch)
CUDA_LINT_CALL(HostGetDevicePointer)
CUDA_LINT_CALL(HostRegister)
CUDA_LINT_CALL(HostUnregister)
CUDA_LINT_CALL(Malloc3D)
CUDA_LINT_CALL(MallocArray)
CUDA_LINT_CALL(MemAdvise)
CUDA_LINT_CALL(MemGetInfo)
CUDA_LINT_CALL(MemPrefetchAsync)
CUDA_LINT_CALL(Memcpy2D)
CUDA_LINT_CALL(Memcpy2DAsync)
CUDA_LINT_CALL(Memcpy2DToArray)
CUDA_LINT_CALL(Memcpy3D)
CUDA_LINT_CALL(MemcpyPeer)
CUDA_LINT_CALL(MemcpyPeerAsync)
CUDA_LINT_CALL(MemcpyToArray)
CUDA_LINT_CALL(Memset)
CUDA_LINT_CALL(Memset2D)
CUDA_LINT_CALL(MemsetAsync)
CUDA_LINT_CALL(ProfilerStart)
CUDA_LINT_CALL(ProfilerStop)
CUDA_LINT_CALL(RuntimeGetVersion)
CUDA_LINT_CALL(SetDevice)
CUDA_LINT_CALL(SetDeviceFlags)
CUDA_LINT_CALL(StreamBeginCapture)
CUDA_LINT_CALL(StreamCreate)
CUDA_LINT_CALL(StreamCreateWithFlags)
CUDA_LINT_CALL(StreamCreateWithPriority)
CUDA_LINT_CALL(StreamDestroy)
CUDA_LINT_CALL(StreamEndCapture)
CUDA_LINT_CALL(StreamQuery)
CUDA_LINT_CALL(StreamSynchronize)
CUDA_LINT_CALL(StreamWaitEvent)
#undef CUDA_LINT_CALL
#undef CUDA_LINT_API
