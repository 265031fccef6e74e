// With sizes unknown, a kernel is still minor beside one that comes with it, grows with it and takes
// far longer. Each array's name says whether its store is shown in full.
// RUN: %exits 1 cuda-lint %s | FileCheck %s --implicit-check-not=warning:

__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }
#define STRIDED(kernel, array)                                                                     \
  __global__ void kernel(float *array) { array[index() * 32] = 0; }

__global__ void heavy(double *values) {
  double x = values[index()];
  for (int turn = 0; turn < 100000; ++turn)
    x = x * x + 0.25;
  values[index()] = x;
}
__global__ void open_ended(double *values, int turns) {
  double x = values[index()];
  for (int turn = 0; turn < turns; ++turn)
    x = x * x + 0.25;
  values[index()] = x;
}

STRIDED(beside, minor)
void step(float *out, double *values, int n) {
  beside<<<(n + 63) / 64, 64>>>(out);
  heavy<<<(n + 255) / 256, 256>>>(values);
}

STRIDED(in_same_arm, minor)
void optional_step(float *out, double *values, int n, bool runs) {
  if (runs) {
    heavy<<<n / 128, 128>>>(values);
    in_same_arm<<<n / 256, 256>>>(out);
  }
}

STRIDED(other_size, of_other_size)
// CHECK: warning: uncoalesced access writing 'of_other_size'
void two_sizes(float *out, double *values, int n, int m) {
  other_size<<<m / 256, 256>>>(out);
  heavy<<<n / 64, 64>>>(values);
}

STRIDED(other_arm, in_other_arm)
// CHECK: warning: uncoalesced access writing 'in_other_arm'
STRIDED(other_case, in_other_case)
// CHECK: warning: uncoalesced access writing 'in_other_case'
void choose(float *out, double *values, int n, int kind) {
  if (kind == 7) {
    other_arm<<<n / 256, 256>>>(out);
    return;
  }
  switch (kind) {
  case 0: other_case<<<n / 256, 256>>>(out); break;
  case 1: heavy<<<n / 512, 512>>>(values); break;
  }
}

STRIDED(beside_open, beside_few_turns)
// CHECK: warning: uncoalesced access writing 'beside_few_turns'
void unknown_turns(float *out, double *values, int n, int turns) {
  beside_open<<<n / 256, 256>>>(out);
  open_ended<<<n / 256, 256>>>(values, turns);
}

STRIDED(twice, also_alone)
// CHECK: warning: uncoalesced access writing 'also_alone'
void together(float *out, double *values, int n) {
  twice<<<n / 256, 256>>>(out);
  heavy<<<n / 256, 256>>>(values);
}
void alone(float *out, int n) { twice<<<n / 256, 256>>>(out); }

// CHECK: 2 findings of low impact
