// Makes a program of a file that defines launch(), so that a GPU can show what a fix changes.
#include <cassert>
#include <cstdio>

void launch(const float *in, float *out, int n);

int main() {
  const int count = 1 << 16;
  float *in, *out;
  cudaMallocManaged(&in, count * sizeof(float));
  cudaMallocManaged(&out, count * sizeof(float));
  for (int i = 0; i < count; ++i) in[i] = i % 97, out[i] = 0;
  launch(in, out, (int)(10 * in[2]));
  const int status = cudaGetLastError() | cudaDeviceSynchronize();
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += out[i] * (i % 251 + 1.0);
  printf("status %d checksum %.1f\n", status, sum);
}
