// What the stand-ins for tensors share: sizes that are unknown, and the same each time.
#pragma once
#pragma clang system_header

#include <cstdint>
#include <type_traits>

/// Of a library's host functions, only those that the device can call too are run.
#define CUDA_LINT_RUN __host__ __device__

/// Does not return unless CONDITION holds, which makes that a fact for the code behind it.
#define CUDA_LINT_REQUIRE(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())

namespace cuda_lint {

/// An allocation to the analysis.
void data_ptr(void **, size_t);

/// Writes an unknown back to where it was read, so that copies share it and guards can narrow it.
template <class T> CUDA_LINT_RUN T keep(T &value) { return *(&value + 0) = value; }

/// Takes whatever argument a function is given.
struct Any {
  Any();
  template <class... T> Any(const T &...);
};

class Shaped {
public:
  Shaped() = default;
  CUDA_LINT_RUN Shaped(const Shaped &other) : extents(keep(other.extents)) {}
  CUDA_LINT_RUN Shaped &operator=(const Shaped &other) {
    extents = keep(other.extents);
    return *this;
  }

  CUDA_LINT_RUN int64_t numel() const { return keep(keep(extents)->count); }
  /// An axis may be counted from the end.
  CUDA_LINT_RUN int64_t size(int64_t axis) const { return keep(keep(extents)->sizes[axis & 15]); }
  CUDA_LINT_RUN int64_t stride(int64_t axis) const {
    return keep(keep(extents)->strides[axis & 15]);
  }

protected:
  template <class T> CUDA_LINT_RUN T *elements() const {
    if constexpr (std::is_void_v<T>) {
      return bytes();
    } else {
      void *first;
      cuda_lint::data_ptr(&first, numel() * sizeof(T));
      return static_cast<T *>(first);
    }
  }
  void *bytes() const;

private:
  struct Extents {
    int64_t count, sizes[16], strides[16];
  };
  mutable Extents *extents;
};

} // namespace cuda_lint

#define CUDA_LINT_ANY                                                                              \
  cuda_lint::Any = {}, cuda_lint::Any = {}, cuda_lint::Any = {}, cuda_lint::Any = {},              \
  cuda_lint::Any = {}, cuda_lint::Any = {}
