// RUN: %check-marks --select=missing-barrier,launch-limits %s
// A long kernel, and a launch after thousands of others, keep all their checks.
#define TIMES4(x) x x x x
#define TIMES4096(x) TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(x))))))

__global__ void racy(float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = 1;
  float x = s[127 - threadIdx.x]; // expect: missing-barrier
  TIMES4(TIMES4096(x = x * 1.5f + 1;))
  __syncthreads();
  s[threadIdx.x] = x;
  out[threadIdx.x] = s[127 - threadIdx.x]; // expect: missing-barrier
}
__global__ void fill(float *out) { out[threadIdx.x] = 1; }

void run(float *out) {
  racy<<<64, 128>>>(out);
  for (int block = 32; block <= 2048; block += 32) fill<<<1, block>>>(out); // expect-error: launch-limits
  TIMES4096((fill<<<1, 32>>>(out));)
  fill<<<1, 2048>>>(out); // expect-error: launch-limits
}
