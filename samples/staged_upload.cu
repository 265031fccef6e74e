// Uploads a buffer. The driver first copies pageable memory to a pinned buffer of its own.

#include "sample.cuh"

#include <algorithm>

int main() {
  constexpr int n = 1 << 24;
  const std::vector<float> values = sample::random<float>(n);
  float *pinned = nullptr, *out = sample::allocate<float>(n);
  sample::check(cudaMallocHost(&pinned, n * sizeof(float)), "cudaMallocHost");
  std::copy(values.begin(), values.end(), pinned);
  const auto upload = [&](const float *from) {
    sample::check(cudaMemcpyAsync(out, from, n * sizeof(float), cudaMemcpyHostToDevice),
                  "the copy");
  };
  return sample::compare(out, n, [&] { upload(values.data()); }, [&] { upload(pinned); });
}
