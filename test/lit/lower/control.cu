// RUN: cuda-lint inspect --ir %s | FileCheck %s
// RUN: %exits 2 cuda-lint inspect --ir --format json %s 2>&1 | FileCheck %s --check-prefix=FORMAT
// FORMAT: --ir prints text

__global__ void branches(float *a, int n) {
  if (threadIdx.x < n && !a[1]) a[threadIdx.x] = 0.5f;
  else return;
}
// CHECK-LABEL: kernel branches($0 a: ptr, $1 n: i32) {
// CHECK-NEXT:    if @[[#@LINE-4]] {
// CHECK-NEXT:      and {
// CHECK-NEXT:        %1 = register threadIdx.x
// CHECK-NEXT:        %2 = get.i32 $1
// CHECK-NEXT:        %3 = convert.u32.i32 %2
// CHECK-NEXT:        compare.lt.u32 %1, %3
// CHECK-NEXT:      } {
// CHECK-NEXT:        not {
// CHECK:               load.f32
// CHECK:               test
// CHECK:         } then {
// CHECK-NEXT:      [[HALF:%[0-9]+]] = const.f32 0.5
// CHECK:           [[AT:%[0-9]+]] = element 4
// CHECK-NEXT:      store.f32 [[AT]], [[HALF]]
// CHECK-NEXT:    } else {
// CHECK-NEXT:      return

__global__ void loops(int n) {
#pragma unroll 2
  for (int i = 0; i < n; ++i) continue;
  do break; while (n);
}
// CHECK-LABEL: kernel loops(
// CHECK:         declare $1 i
// CHECK:         loop unroll 2 {{.*}} while {
// CHECK:         } do {
// CHECK-NEXT:      continue
// CHECK-NEXT:    } step {
// CHECK:           set.i32 $1
// CHECK-NEXT:    } bound {
// CHECK:           compare.lt.i32
// CHECK-NEXT:    }
// CHECK-NEXT:    release $1
// CHECK-NEXT:    loop
// CHECK:           break
// CHECK-NOT:     bound

__global__ void cases(int n) {
  switch (n) { case 1: case 2 ... 4: break; default: goto out; }
  if constexpr (sizeof(int) == 2) __trap();
out:;
}
// CHECK-LABEL: kernel cases(
// CHECK:         switch [2..4: ^1] [1: ^1] [default: ^2]
// CHECK-NEXT:      label ^1 case
// CHECK-NEXT:      break
// CHECK-NEXT:      label ^2 case
// CHECK-NEXT:      goto ^3
// CHECK-NEXT:    }
// CHECK-NEXT:    label ^3

struct Pair { int first, second; };
__global__ void gaps(Pair pair, int Pair::*member) { pair.second = pair.*member + undeclared; }
// CHECK-LABEL: kernel gaps($0 pair: [8 bytes], $1 member: ptr) {
// CHECK-NEXT:    gap "use of undeclared identifier 'undeclared'" @[[#@LINE-2]]
