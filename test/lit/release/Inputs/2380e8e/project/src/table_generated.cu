__global__ void theirs(float *out) { out[16 * threadIdx.x] = 0; }
