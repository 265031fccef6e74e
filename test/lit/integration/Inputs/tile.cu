__global__ void turn(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = 1; // </div><script>alert(1)</script> & <img src=x>
  __syncthreads();
  out[/* 😀 */ 32 * threadIdx.y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
void run(float *out) { turn<<<64, dim3(32, 32)>>>(out); }
