// What was not understood is never called clean.
// RUN: cuda-lint --format json %s | FileCheck %s
// RUN: %exits 2 cuda-lint --fail-on-partial %s | FileCheck %s --check-prefix=TEXT
// TEXT: gaps.cu: partial:
// TEXT: No findings in what was analyzed (10 kernels in 1 file; 1 file only partly analyzed).

__device__ void elsewhere(float *);
__global__ void undefined_callee(float *a) { elsewhere(a); }
// CHECK: "reason": "{{.*}}:[[@LINE-1]]: 'elsewhere' is not defined in this file, and was not found in another"

__global__ void indirect(void (*f)()) { f(); }
// CHECK: "reason": "{{.*}}:[[@LINE-1]]: cannot tell which function a pointer leads to"

__device__ int depth(const int *next, int i) { return i < 0 ? 0 : 1 + depth(next, next[i]); }
// CHECK: "reason": "{{.*}}:[[@LINE-1]]: the recursion of 'depth' is too deep"
__global__ void recursive(int *a) { a[0] = depth(a, 0); }

__global__ void backward(int *a) { again: if (atomicAdd(a, 1) < 9) goto again; }
// CHECK: "reason": "{{.*}}:[[@LINE-1]]: cannot follow a jump backward or into a statement"

__global__ void broken(int *a) { a[0] = undeclared; }
// CHECK: "reason": "{{.*}}:[[@LINE-1]]: use of undeclared identifier 'undeclared'"

template <typename Body> __global__ void generic(Body body) { body(); }
// CHECK: "reason": "{{.*}}:[[@LINE-1]]: the template is never instantiated, and no plausible arguments compile ({{.*}} is not a function or function pointer); name some in an 'assume' comment"

// cuda-lint: assume strid=1
__global__ void misspelt(int stride) {}
// CHECK: "reason": "{{.*}}: bad cuda-lint comment: 'strid' is neither blockDim nor a parameter of the kernel"

// cuda-lint: assume blockDim=64x64
__global__ void too_large() {}
// CHECK: "reason": "{{.*}}: bad cuda-lint comment: '64x64' is not a block

__global__ void endless(int *a) { while (true) a[threadIdx.x] += 1; }
// CHECK:      "name": "endless"
// CHECK:      "status":
// CHECK-SAME: "analyzed"

template <class T> __device__ void redeclared(T *a) {
  // CHECK: "reason": "{{.*}}:[[@LINE+1]]: expected expression"
  for (? int i = 0; i < 4; ++i) a[i] = 0;
}
template <class T> __device__ void redeclared(T *a);
__global__ void calls_redeclared(float *a) { redeclared(a); }
