__global__ void quiet(float *out) {
  out[2 * threadIdx.x] = 0; // NOLINT
  out[3 * threadIdx.x] = 0; // NOLINT(cuda-uncoalesced-access): with a reason
  out[4 * threadIdx.x] = 0; /* NOLINT(readability-magic-numbers, cuda-uncoalesced-*) */
  // NOLINTNEXTLINE(cuda-uncoalesced-access)
  out[5 * threadIdx.x] = 0;
  // NOLINTBEGIN(cuda-uncoalesced-access)
  out[6 * threadIdx.x] = 0;
  out[7 * threadIdx.x] = 0;
  // NOLINTEND(cuda-uncoalesced-access)
  out[8 *
      threadIdx.x] = 0; // NOLINT(cuda-uncoalesced-access)
  __shared__ float column[32][32];
  out[threadIdx.x] = column[threadIdx.x][0]; // NOLINT(cuda-bank-conflict)
}

void launch(float *out) {
  quiet<<<8, 24>>>(out); // NOLINT(cuda-block-size)
}

// cuda-lint: assume blockDim=32x8 stride=16
__global__ void stated(float *out, int stride) { out[threadIdx.x * stride] = 0; }
