// RUN: %check-marks --select=atomic-contention %s
// RUN: %check-marks --select=atomic-contention --cuda-path none %s
// RUN: %exits 1 cuda-lint --select=atomic-contention %s | FileCheck %s
// CHECK: contended atomic updating 'sum': 32 lanes take turns at one address
// CHECK: all threads of the grid have the same address
// CHECK: and then those of the block

__global__ void one_word(float *sum, const float *x) {
  atomicAdd(sum, x[blockIdx.x * blockDim.x + threadIdx.x]); // expect: atomic-contention = 32/1
}

// The backward pass of splatting: all pixels of a tile add to the gradient of one item.
__global__ void gradients(float *grad, const int *items, const float *weight, int count) {
  const float own = weight[blockIdx.x * blockDim.x + threadIdx.x];
  for (int k = 0; k < count; ++k) {
    const int item = items[blockIdx.x * count + k];
    if (own * k < 0.01f)
      continue;
    atomicAdd(&grad[item], own); // expect: atomic-contention
  }
}

__global__ void in_shared(float *out, const float *x) {
  __shared__ float sum;
  if (threadIdx.x == 0)
    sum = 0;
  __syncthreads();
  atomicAdd(&sum, x[blockIdx.x * blockDim.x + threadIdx.x]); // expect: atomic-contention
  __syncthreads();
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

__global__ void rare_event(int *errors, const float *a, const float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (a[i] > b[i])
    atomicAdd(errors, 1); // expect-note: atomic-contention
}

__global__ void by_size(float *sums, const float *x, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[i / width], x[i]); // expect-note: atomic-contention
}

__global__ void own_words(float *sums, const float *x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[i], x[i]);
}

__global__ void scattered(float *sums, const int *index) {
  atomicAdd(&sums[index[blockIdx.x * blockDim.x + threadIdx.x]], 1.0f);
}

__global__ void one_for_each_block(float *sum, const float *parts) {
  if (threadIdx.x == 0)
    atomicAdd(sum, parts[blockIdx.x]);
}

__global__ void lock(int *mutex, float *sum) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(mutex, 0, 1) != 0) {
  }
  *sum += 1;
  atomicExch(mutex, 0);
}

__global__ void after_much_work(float *sum, const float *x) {
  float own = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (int k = 0; k < 100000; ++k)
    own = own * own + 0.25f;
  atomicAdd(sum, own);
}

__global__ void tiny(float *sum, const float *x) { atomicAdd(sum, x[threadIdx.x]); }
void run(float *sum, const float *x) { tiny<<<1, 32>>>(sum, x); }
