// RUN: cuda-lint inspect --ir %s | FileCheck %s

struct Guard { int *p; __device__ ~Guard() { *p = 1; } };
struct Other { __device__ ~Other() {} };

__global__ void exits(int *a, int n) {
  Other outer;
  while (n) {
    Guard inner{a};
    if (n == 1) break;
    if (n == 2) return;
  }
}
// CHECK-LABEL: kernel exits(
// CHECK:         declare $2 outer
// CHECK:         declare $3 inner
// CHECK:         } then {
// CHECK-NEXT:      local $3
// CHECK-NEXT:      call ~Guard
// CHECK-NEXT:      break
// CHECK:         } then {
// CHECK-NEXT:      local $3
// CHECK-NEXT:      call ~Guard
// CHECK-NEXT:      local $2
// CHECK-NEXT:      call ~Other
// CHECK-NEXT:      return
// CHECK:           call ~Guard
// CHECK-NEXT:      release $3
// CHECK:         call ~Other

// A flag tells whether the temporary was made.
__global__ void conditional(int *a, bool wanted) { wanted && Guard{a}.p; }
// CHECK-LABEL: kernel conditional(
// CHECK-NEXT:    const.bool 0
// CHECK-NEXT:    set.bool [[FLAG:\$[0-9]+]]
// CHECK:           declare $2 temporary
// CHECK:           const.bool 1
// CHECK-NEXT:      set.bool [[FLAG]]
// CHECK:           get.bool [[FLAG]]
// CHECK:         } then {
// CHECK-NEXT:      local $2
// CHECK-NEXT:      call ~Guard

struct Whole : Other { int count; Guard member; };
__global__ void implicit(int *a) { Whole object{{}, 0, {a}}; }
// CHECK-LABEL: function ~Whole() {
// CHECK:         member 8
// CHECK-NEXT:    call ~Guard
// CHECK:         call ~Other
