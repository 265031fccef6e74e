// Has a note with a fix, and no warning.
__global__ void pick(float *out, const float *in, int width) {
  out[threadIdx.x] = in[blockIdx.x * width + threadIdx.x];
}

void run(float *out, const float *in, int rows, int width) { pick<<<rows, 32>>>(out, in, width); }
