// Stands in for the toolkit: texture and surface objects.
#pragma once

#define CUDA_LINT_READ(NAME)                                                                       \
  template <class T, class... Place> __device__ T NAME(unsigned long long, Place...);              \
  template <class T, class... Place> __device__ void NAME(T *, unsigned long long, Place...);
#define CUDA_LINT_SURFACE(NAME)                                                                    \
  CUDA_LINT_READ(NAME##read)                                                                       \
  template <class... Arguments> __device__ void NAME##write(Arguments...);
CUDA_LINT_READ(tex1D)
CUDA_LINT_READ(tex1Dfetch)
CUDA_LINT_READ(tex2D)
CUDA_LINT_READ(tex2DLayered)
CUDA_LINT_READ(tex2DLod)
CUDA_LINT_READ(tex3D)
CUDA_LINT_READ(texCubemap)
CUDA_LINT_SURFACE(surf1D)
CUDA_LINT_SURFACE(surf2D)
CUDA_LINT_SURFACE(surf3D)
#undef CUDA_LINT_SURFACE
#undef CUDA_LINT_READ
