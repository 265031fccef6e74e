// Host code is read with __CUDA_ARCH__ undefined, and device code with it defined.
// RUN: %check-marks %s
// RUN: %check-marks --cuda-path none %s

#ifdef __CUDA_ARCH__
#define STRIDE 2
#define THREADS 2048
#else
#define STRIDE 1
#define THREADS 128
#endif

__global__ void pairs(float *a) {
  a[STRIDE * threadIdx.x] = 0; // expect: uncoalesced-access = 8/4
}

__host__ __device__ int threads() {
#if defined(__CUDA_ARCH__)
  return 33;
#else
  return 64;
#endif
}

__global__ void onlyFromHost(float *a, int stride) {
  a[stride * threadIdx.x] = 0; // expect: uncoalesced-access = 12/4
}

void run(float *a) {
  pairs<<<8, THREADS>>>(a);
  pairs<<<8, threads()>>>(a);
#ifndef __CUDA_ARCH__
  pairs<<<8, 48>>>(a); // expect: block-size
  onlyFromHost<<<8, 64>>>(a, 3);
#endif
}
