__global__ void overruns(float *out) {
  __shared__ float row[32];
  row[threadIdx.x + 1] = 0;
  __syncthreads();
  out[threadIdx.x] = row[threadIdx.x];
}

__global__ void races(float *out) {
  __shared__ float row[128];
  row[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = row[127 - threadIdx.x];
}

__global__ void hangs(float *out) {
  if (threadIdx.x < 48) __syncthreads();
  else out[threadIdx.x] = 0;
  out[threadIdx.x] += 1;
}

__global__ void misaligned(float4 *out) {
  __shared__ __align__(16) float row[256];
  out[threadIdx.x] = *reinterpret_cast<float4 *>(row + 4 * threadIdx.x + 1);
}

__global__ void masked(float *out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_xor_sync(0xffff, out[threadIdx.x], 16);
}

void run(float *out) {
  overruns<<<1, 32>>>(out);
  races<<<1, 128>>>(out);
  hangs<<<1, 64>>>(out);
  misaligned<<<1, 32>>>(reinterpret_cast<float4 *>(out));
  masked<<<1, 32>>>(out);
  misaligned<<<1, 2048>>>(nullptr);
  cudaThreadSynchronize();
}
