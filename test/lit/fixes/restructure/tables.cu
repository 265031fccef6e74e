// RUN: %check-rewrite "static" %s
// RUN: %fixed | FileCheck %s

#define PRIMES 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53
#define TABLE {PRIMES, PRIMES, PRIMES, PRIMES}

// CHECK: static const int table[64] = TABLE;
// offered: safe
static __global__ void plain(int *a) {
  int table[64] = TABLE;
  a[blockIdx.x * 256 + threadIdx.x] = table[a[blockIdx.x * 256 + threadIdx.x] & 63];
}

// held back: it is written
static __global__ void written(int *a) {
  int table[64] = TABLE;
  table[threadIdx.x & 63] = 0;
  a[blockIdx.x * 256 + threadIdx.x] = table[a[blockIdx.x * 256 + threadIdx.x] & 63];
}

// held back: it differs from launch to launch
static __global__ void varies(int *a, int first) {
  const int table[128] = {first, PRIMES, PRIMES, PRIMES, PRIMES, PRIMES, PRIMES, PRIMES};
  for (int k = 0; k < first; ++k)
    a[blockIdx.x * 256 + threadIdx.x] = table[a[blockIdx.x * 256 + threadIdx.x] & 127];
}

// held back: another variable would become static with it
static __global__ void two(int *a) {
  int table[64] = TABLE, i = blockIdx.x * 256 + threadIdx.x;
  a[i] = table[a[i] & 63];
}

void launch(int *a, int first) {
  plain<<<65536, 256>>>(a);
  written<<<65536, 256>>>(a);
  varies<<<65536, 256>>>(a, first);
  two<<<65536, 256>>>(a);
}
