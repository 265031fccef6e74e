// RUN: %check-marks --select=divergent-constant-access %s
// RUN: %check-marks --select=divergent-constant-access --cuda-path none %s

__constant__ float table[256];
__constant__ char bytes[32];
__device__ const float in_global[32] = {1, 2, 3};

__global__ void reads(float *out, const int *index, int n) {
  // Innocent look-alikes.
  float sum = table[3] + table[n] + table[blockIdx.x];
  for (int k = 0; k < n; ++k) sum += table[k];
  sum += table[threadIdx.x / 32];
  sum += table[threadIdx.x % 2];
  sum += bytes[threadIdx.x % 8];
  sum += in_global[threadIdx.x % 32];
  if (threadIdx.x == 0) sum += table[threadIdx.x];

  // Faults.
  sum += table[threadIdx.x % 4]; // expect-note: divergent-constant-access = 4/1
  sum += table[index[threadIdx.x]]; // expect-note: divergent-constant-access
  sum += table[threadIdx.x % 8]; // expect: divergent-constant-access = 8/1
  sum += table[threadIdx.x]; // expect: divergent-constant-access = 32/1
  out[threadIdx.x] = sum;
}

void run(float *out, int *index, int n) { reads<<<n, 256>>>(out, index, n); }
