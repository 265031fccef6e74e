// RUN: %check-marks --ignore=divergent-branch,double-promotion %s
// All warps of a block run, and shared memory keeps its contents.
#define TX threadIdx.x

__global__ void through_shared(float *a) {
  __shared__ int stride, order[256];
  if (TX == 200) stride = 2;
  order[TX] = 255 - TX;
  __syncthreads();
  a[order[TX]] = 0;
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void one_warp_of_many(float *a) {
  __shared__ float s[32];
  if (TX / 32 == 18) s[TX % 32 + 1] = 0; // expect-error: array-bounds
}
__global__ void race_of_late_warps(float *a) {
  __shared__ float s[1024];
  s[TX] = 1;
  if (TX / 32 == 20) a[TX] = s[TX + 32]; // expect: missing-barrier
}

// What is read back rests on data or on a schedule, so the index is no evidence of an overrun.
__global__ void overwritten(const int *in) {
  __shared__ int index[256], s[8];
  index[TX] = 99;
  __syncthreads();
  index[in[0] % 256] = 0;
  __syncthreads();
  s[index[0]] = 0;
}
__global__ void counted_down() {
  __shared__ int left, s[8];
  if (TX == 0) left = 256;
  __syncthreads();
  atomicSub(&left, 1);
  __syncthreads();
  s[left] = 0;
}
__global__ void in_a_long_loop() {
  __shared__ int index, s[8];
  if (TX == 0) index = 99;
  for (int i = 0; i < 1000; ++i)
    if (TX == 0 && i == 500) index = 0;
  __syncthreads();
  s[index] = 0;
}
__global__ void under_two_names() {
  extern __shared__ int first[], second[];
  __shared__ int s[8];
  if (TX == 0) first[0] = 99;
  __syncthreads();
  if (TX == 0) second[0] = 0;
  __syncthreads();
  s[first[0]] = 0;
}

__global__ void last_blocks(float *a) {
  if (blockIdx.x > 90) a[2 * TX] = 0; // expect: uncoalesced-access = 8/4
}

__device__ void strided(float *a) { a[2 * TX] = 0; } // expect: uncoalesced-access = 8/4
__device__ void idle(float *) {}
__global__ void either_function(float *a, int mode) { (mode == 3 ? strided : idle)(a); }

void run(float *a, int *in, int n) {
  through_shared<<<n, 256>>>(a);
  one_warp_of_many<<<n, 1024>>>(a);
  race_of_late_warps<<<n, 1024>>>(a);
  overwritten<<<n, 256>>>(in);
  counted_down<<<n, 256>>>();
  in_a_long_loop<<<n, 256>>>();
  under_two_names<<<n, 256, 4>>>();
  last_blocks<<<100, 256>>>(a);
}
