__global__ void loose(float *out) { out[16 * threadIdx.x] = 0; }
void run(float *out) { loose<<<8, 48>>>(out); }
