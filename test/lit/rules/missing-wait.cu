// RUN: %check-marks --arch sm_90a --select=missing-wait,missing-barrier,deadlock %s

#include "Inputs/async.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;
#define TX threadIdx.x

// Innocent look-alikes.

template <int Stages> __global__ void staged(float *out, const float *in, int n) {
  __shared__ float s[Stages][128];
  for (int k = 0; k < Stages - 1; ++k) copy(&s[k][TX], in + k * 128 + TX), commit();
  for (int k = 0; k < n; ++k) {
    wait<Stages - 2>();
    __syncthreads();
    if (k + Stages - 1 < n) copy(&s[(k + Stages - 1) % Stages][TX], in + k * 128 + TX);
    commit();
    out[TX] += s[k % Stages][127 - TX];
  }
  wait<0>();
  __syncthreads();
  s[0][127 - TX] = 0;
}
__global__ void own_copy(float *out, const float *in) {
  __shared__ float s[128];
  copy(&s[TX], in + TX);
  asm volatile("cp.async.wait_all;");
  out[TX] = s[TX];
}
__global__ void other_half(float *out, const float *in) {
  __shared__ float s[2][128];
  s[1][TX] = 1;
  copy(&s[0][TX], in + TX);
  __syncthreads();
  out[TX] = s[1][127 - TX];
}
__global__ void by_the_group(float *out, const float *in) {
  __shared__ float s[128];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, s, in, sizeof s);
  cg::wait(block);
  out[TX] = s[127 - TX];
}
__global__ void by_a_barrier(float *out, const float *in) {
  __shared__ float s[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  if (TX == 0) init(&bar, 128);
  __syncthreads();
  cuda::memcpy_async(&s[TX], in + TX, 4, bar);
  bar.arrive_and_wait();
  out[TX] = s[127 - TX];
}
__global__ void by_a_pipeline(float *out, const float *in) {
  __shared__ float s[2][128];
  auto line = cuda::make_pipeline();
  for (int k = 0; k < 2; ++k) {
    line.producer_acquire();
    cuda::memcpy_async(&s[k][TX], in + TX, 4, line);
    line.producer_commit();
  }
  line.consumer_wait();
  out[TX] = s[0][TX];
  cuda::pipeline_consumer_wait_prior<0>(line);
  out[TX] += s[1][TX];
}
__global__ void by_a_shared_pipeline(float *out, const float *in) {
  __shared__ float s[128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const auto block = cg::this_thread_block();
  auto line = cuda::make_pipeline(block, &state);
  for (int k = 0; k < 4; ++k) {
    line.producer_acquire();
    cuda::memcpy_async(block, s, in, sizeof s, line);
    line.producer_commit();
    line.consumer_wait();
    out[TX] += s[127 - TX];
    line.consumer_release();
  }
}
__global__ void ring(float *out, const float *in, int n) {
  __shared__ float s[2][128];
  __shared__ uint64_t full[2], empty[2];
  if (TX < 2) init(&full[TX], 1), init(&empty[TX], 96);
  __syncthreads();
  for (int k = 0; k < n; ++k)
    if (TX == 0) {
      await(&empty[k % 2], (k / 2 + 1) % 2);
      expect(&full[k % 2], 512);
      FETCH(s[k % 2], in + k * 128, &full[k % 2]);
    } else if (TX >= 32) {
      await(&full[k % 2], k / 2 % 2);
      out[TX] += s[k % 2][TX];
      arrive(&empty[k % 2]);
    }
}
__global__ void two_tensors(float *out, const void *map) {
  __shared__ float a[128], b[128];
  __shared__ uint64_t full;
  if (TX == 0) init(&full, 1);
  __syncthreads();
  for (int k = 0; k < 3; ++k) {
    if (TX == 0) { expect(&full, 1024); FETCH_TILE(a, map, &full); }
    if (TX == 64) FETCH_TILE(b, map, &full);
    await(&full, k % 2);
    out[TX] += a[TX] + b[TX];
    __syncthreads();
  }
}
__global__ void stored(float *out) {
  __shared__ float s[128];
  s[TX] = 1;
  __syncthreads();
  if (TX == 0) { put(out, s); asm volatile("cp.async.bulk.wait_group.read 0;"); }
  __syncthreads();
  s[TX] = 2;
}
__global__ void multiplied(float *out) {
  __shared__ float a[512], b[128];
  float sum = 0;
  for (int k = 0; k < 2; ++k) {
    a[TX] = b[TX] = out[TX];
    __syncthreads();
    multiply(sum, a, b);
    asm volatile("wgmma.wait_group.sync.aligned 0;");
    __syncthreads();
  }
}
__global__ void one_thread_frees_for_the_group(const float *in) {
  __shared__ float a[128], b[128];
  __shared__ uint64_t full, empty;
  if (TX == 0) init(&full, 1), init(&empty, 1);
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 3; ++k)
    if (TX == 128) {
      if (k > 0) await(&empty, (k - 1) % 2);
      expect(&full, 1024);
      FETCH(a, in, &full);
      FETCH(b, in, &full);
    } else if (TX < 128) {
      await(&full, k % 2);
      multiply(sum, a, b);
      asm volatile("wgmma.wait_group.sync.aligned 0;");
      if (TX == 64) arrive(&empty);
    }
}

// Faults.

__global__ void no_wait(float *out, const float *in) {
  __shared__ float s[128];
  __pipeline_memcpy_async(&s[TX], in + TX, 4);
  __pipeline_commit();
  __syncthreads();
  out[TX] = s[127 - TX]; // expect: missing-wait
}
// RUN: %exits 1 cuda-lint --arch sm_90a --select=missing-wait %s | FileCheck %s
// CHECK: and has not committed
__global__ void no_commit(float *out, const float *in) {
  __shared__ float s[128];
  copy(&s[TX], in + TX);
  wait<0>();
  out[TX] = s[TX]; // expect: missing-wait
}
__global__ void one_group_too_many(float *out, const float *in) {
  __shared__ float s[2][128];
  for (int k = 0; k < 2; ++k) copy(&s[k][TX], in + TX), commit();
  wait<1>();
  out[TX] = s[0][TX];
  out[TX] += s[1][TX]; // expect: missing-wait
}
__global__ void wait_behind_barrier(float *out, const float *in) {
  __shared__ float s[128];
  copy(&s[TX], in + TX);
  commit();
  __syncthreads();
  wait<0>();
  out[TX] = s[127 - TX]; // expect: missing-barrier
}
__global__ void last_tile(float *out, const float *in, int n) {
  __shared__ float s[2][128];
  int stage = 0;
  copy(&s[0][TX], in + TX), commit();
  for (int k = 1; k < n / 32; ++k, stage ^= 1) {
    copy(&s[stage ^ 1][TX], in + k * 128 + TX), commit();
    wait<1>();
    __syncthreads();
    for (int i = 0; i < 32; ++i) out[TX] += s[stage][i];
    __syncthreads();
  }
  out[TX] += s[stage][TX]; // expect: missing-wait
}
__global__ void wrong_phase(float *out, const float *in) {
  __shared__ float s[128];
  __shared__ uint64_t full;
  if (TX == 0) init(&full, 1);
  __syncthreads();
  if (TX == 96) { expect(&full, 512); FETCH(s, in, &full); } // expect: missing-wait
  if (TX < 32) { await(&full, 1); out[TX] = s[TX]; }
}
__global__ void stage_not_drained(float *out, const float *in) {
  __shared__ float s[128];
  __shared__ uint64_t full;
  if (TX == 0) init(&full, 1);
  __syncthreads();
  for (int k = 0; k < 2; ++k) {
    if (TX == 96) { expect(&full, 512); FETCH(s, in, &full); } // expect: missing-wait
    await(&full, k);
    out[TX] += s[TX];
  }
}
__global__ void still_stored(float *out) {
  __shared__ float s[128];
  if (TX == 0) put(out, s);
  __syncthreads();
  s[TX] = 2; // expect: missing-wait
}
__global__ void still_multiplied(float *out) {
  __shared__ float a[512], b[128];
  float sum = 0;
  multiply(sum, a, b);
  __syncthreads();
  b[TX] = 0; // expect: missing-wait
}

void run(float *out, float *in, int n) {
  staged<2><<<n, 128>>>(out, in, n);
  staged<4><<<n, 128>>>(out, in, n);
  own_copy<<<n, 128>>>(out, in);
  other_half<<<n, 128>>>(out, in);
  by_the_group<<<n, 128>>>(out, in);
  by_a_barrier<<<n, 128>>>(out, in);
  by_a_pipeline<<<n, 128>>>(out, in);
  by_a_shared_pipeline<<<n, 128>>>(out, in);
  ring<<<n, 128>>>(out, in, n);
  two_tensors<<<n, 128>>>(out, in);
  stored<<<n, 128>>>(out);
  multiplied<<<n, 128>>>(out);
  one_thread_frees_for_the_group<<<n, 160>>>(in);
  no_wait<<<n, 128>>>(out, in);
  no_commit<<<n, 128>>>(out, in);
  one_group_too_many<<<n, 128>>>(out, in);
  wait_behind_barrier<<<n, 128>>>(out, in);
  last_tile<<<n, 128>>>(out, in, n);
  wrong_phase<<<n, 128>>>(out, in);
  stage_not_drained<<<n, 128>>>(out, in);
  still_stored<<<n, 128>>>(out);
  still_multiplied<<<n, 128>>>(out);
}

__device__ void copy_16(void *to, const void *from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(to))),
               "l"(from));
}
// The rows fill at most their own part. A stand-in for their number runs into the stages.
__global__ void rows_before_stages(const float4 *in, float4 *out, int rows, int first) {
  extern __shared__ float4 parts[];
  float4 *stages = parts + 256;
  for (int turn = 0; turn < 2; ++turn) {
    for (int i = threadIdx.x; i < rows; i += 128)
      copy_16(parts + (first + turn) % 2 * 128 + i, in + i);
    copy_16(stages + turn * 128 + threadIdx.x, in + threadIdx.x);
    asm volatile("cp.async.commit_group;");
    if (turn == 1)
      out[threadIdx.x] = stages[127 - threadIdx.x];
    asm volatile("cp.async.wait_group 0;");
    __syncthreads();
  }
}
void launch_rows(const float4 *in, float4 *out, int rows, int first) {
  rows_before_stages<<<1, 128, 8192>>>(in, out, rows, first);
}
