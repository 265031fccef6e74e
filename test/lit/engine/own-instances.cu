// Templates that nothing instantiates are instantiated after the parse, when Sema still needs a scope.
// RUN: %check-marks %s
// RUN: %exits 1 cuda-lint --fail-on-partial %s

template <int Threads> __global__ void jumps(int *out, int skip) {
  if (skip) goto done;
  out[8 * threadIdx.x] = Threads; // expect: uncoalesced-access
done:
  __syncthreads();
}

template <typename T> struct Counted {
  T parts[4];
  struct Tag { __device__ Tag &operator=(const Tag &) { return *this; } } tag;
};
template <typename T> __global__ void assigns(T *out) {
  Counted<T> first{}, second;
  second = first;
  out[threadIdx.x] = second.parts[0];
}

template <typename T> __global__ void other_statements(T *out, int n) {
  for (int k = 0; k < n; ++k) {
    switch (k) {
    case 0: continue;
    default: break;
    }
    const auto twice = [&](auto x) { return ({ 2 * x; }); };
    if (k == 7) return;
    out[threadIdx.x] = twice(T(k));
  }
}
