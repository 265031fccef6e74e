// RUN: %check-marks %s

// No unknown is taken for a register, whichever number it has in its file.
__global__ void guarded(float *a, int n0, int n1, int n2, int n3) {
  if (threadIdx.x < n0)
    a[32 * threadIdx.x] = 0; // expect: uncoalesced-access = 32/4
  if (blockIdx.x < n1)
    a[32 * threadIdx.x + 1] = 0; // expect: uncoalesced-access = 32/4
  if (blockDim.x < n2)
    a[32 * threadIdx.x + 2] = 0; // expect: uncoalesced-access = 32/4
  if (gridDim.x != n3)
    a[32 * threadIdx.x + 3] = 0; // expect: uncoalesced-access = 32/4
}
