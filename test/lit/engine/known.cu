// RUN: %check-marks --ignore=divergent-branch,low-occupancy %s
// What is called known is right.
#define TX threadIdx.x

__global__ void wraps() {
  __shared__ float s[128];
  const unsigned t = TX, left = t - 1;
  if (left < t) s[left] = 1;
}
__device__ void leave_unless(bool stays) { if (!stays) asm volatile("exit;"); }
__global__ void exits(int n) {
  __shared__ float a[64], b[32], c[16], d[8];
  leave_unless(TX < 64);
  a[TX] = 1;
  asm volatile("{ .reg .pred p; setp.ge.u32 p, %0, 32; @p exit; }" ::"r"(TX));
  b[TX] = 1;
  c[TX] = 1; // expect-error: array-bounds
  leave_unless(TX < n);
  d[TX] = 1;
}
__global__ void stand_in_misses(int n) {
  __shared__ float s[127];
  int index = TX;
  if (TX == n) index = 0;
  s[index] = 1;
}
__global__ void stand_in_leaves(int n) {
  __shared__ float s[127];
  if (TX == n) return;
  s[TX] = 1;
}

__global__ void count(int *found) { atomicAdd(found, 1); }
__global__ void use(float *a) { a[TX] = 0; }
__global__ void maybe(float *a, bool on) {
  if (on) a[2 * TX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void never(float *a, bool on) {
  if (on) a[2 * TX] = 0;
}

bool verbose = false;
static bool secret = false;
int blocks = 0;
void readOptions();

int main(int argc, char **) {
  float *a;
  int *found;
  cudaMalloc(&a, 4096);
  wraps<<<1, 128>>>();
  exits<<<1, 128>>>(argc);
  stand_in_misses<<<1, 128>>>(argc);
  stand_in_leaves<<<1, 128>>>(argc);

  cudaMallocManaged(&found, sizeof(int));
  *found = 0;
  use<<<*found, 32>>>(a); // expect-error: launch-limits
  count<<<1, 32>>>(found);
  cudaDeviceSynchronize();
  use<<<*found, 32>>>(a);

  readOptions();
  use<<<blocks, 32>>>(a);
  maybe<<<1, 32>>>(a, verbose);
  never<<<1, 32>>>(a, secret);
}
