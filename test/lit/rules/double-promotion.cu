// RUN: %check-marks --select=double-promotion %s
// RUN: %check-marks --select=double-promotion --cuda-path none %s
// RUN: cuda-lint --select=double-promotion --diff --unsafe-fixes %s | FileCheck %s
// CHECK:      {{^}}+  x[0] = x[0] * 0.1f;
// CHECK-NEXT: +  x[1] = 2.0f * x[1] + x[2];
// CHECK-NEXT: +  x[2] *= float(M_PI);
// CHECK-NEXT: +  if (x[3] < 1e-6f)
// CHECK-NEXT: +  x[4] = pow(x[4], 2.5f);

#include <cmath>

__global__ void innocent(float *x, double *d, int n) {
  x[0] = x[0] * 0.1f + sqrtf(x[1]) + sqrt(x[2]);
  x[1] = 2.0 * 3.1;
  x[2] = x[2] * float(1.0 / 3);
  x[3] = x[3] * 0.5;
  x[4] += 1.0;
  if (x[5] > 0.0) x[5] = 1.0 / x[5];
  x[6] = x[6] * d[0] * 0.1;
  d[1] = x[7] * 0.1;
  x[8] = (double)x[8] * 0.1;
  x[9] = (float)(x[9] * 0.1);
  printf("%f", x[0] * 0.1);
  d[2] += 0.1 * n;
}
float on_host(float x) { return x * 0.1; }

__global__ void promoted(float *x, int n) {
  x[0] = x[0] * 0.1; // expect-note: double-promotion
  x[1] = 2.0 * x[1] + x[2]; // expect-note: double-promotion
  x[2] *= M_PI; // expect-note: double-promotion
  if (x[3] < 1e-6) x[3] = 0; // expect-note: double-promotion
  x[4] = pow(x[4], 2.5); // expect-note: double-promotion
}
