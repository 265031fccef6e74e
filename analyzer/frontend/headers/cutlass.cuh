// Stands in for the number types and arrays of CUTLASS, which many plain kernels borrow. Its
// layouts, copies and products are not here: a kernel that uses those is not analyzed.
#pragma once
#pragma clang system_header

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

#define CUTLASS_HOST_DEVICE __forceinline__ __host__ __device__
#define CUTLASS_DEVICE __forceinline__ __device__
#define CUTLASS_HOST __host__
#define CUTLASS_GLOBAL __global__ static
#define CUTLASS_PRAGMA_UNROLL _Pragma("unroll")
#define CUTLASS_PRAGMA_NO_UNROLL _Pragma("unroll 1")
#define CUTE_HOST_DEVICE CUTLASS_HOST_DEVICE
#define CUTE_DEVICE CUTLASS_DEVICE
#define CUTE_GRID_CONSTANT __grid_constant__
#define CUTE_UNROLL CUTLASS_PRAGMA_UNROLL
#define CUTE_NO_UNROLL CUTLASS_PRAGMA_NO_UNROLL

namespace cutlass {

constexpr int NumThreadsPerWarp = 32, NumThreadsPerWarpGroup = 128, NumWarpsPerWarpGroup = 4;
enum class Status { kSuccess, kErrorInternal };
enum class FloatRoundStyle { round_indeterminate, round_toward_zero, round_to_nearest };

/// The arithmetic is that of float.
template <class Storage, int Bits, int Kind> struct __narrow {
  Storage storage;

  __narrow() = default;
  template <class T> CUTLASS_HOST_DEVICE explicit __narrow(const T &);
  CUTLASS_HOST_DEVICE operator float() const;
  CUTLASS_HOST_DEVICE static __narrow bitcast(Storage);
  CUTLASS_HOST_DEVICE Storage raw() const { return storage; }
  CUTLASS_HOST_DEVICE __narrow &operator+=(float), &operator-=(float), &operator*=(float);
};
using half_t = __narrow<uint16_t, 16, 0>;
using bfloat16_t = __narrow<uint16_t, 16, 1>;
using float_e4m3_t = __narrow<uint8_t, 8, 0>;
using float_e5m2_t = __narrow<uint8_t, 8, 1>;
using float_ue8m0_t = __narrow<uint8_t, 8, 2>;
using float_ue4m3_t = __narrow<uint8_t, 8, 3>;
using float_e2m1_t = __narrow<uint8_t, 4, 0>;
using uint4b_t = __narrow<uint8_t, 4, 1>;
using int4b_t = __narrow<uint8_t, 4, 2>;
struct alignas(16) uint128_t {
  uint64_t low, high;
};

template <class T> struct sizeof_bits : std::integral_constant<int, 8 * sizeof(T)> {};
template <class T> struct sizeof_bits<const T> : sizeof_bits<T> {};
template <class Storage, int Bits, int Kind>
struct sizeof_bits<__narrow<Storage, Bits, Kind>> : std::integral_constant<int, Bits> {};

template <class T, int N> struct Array {
  using Element = T;
  using value_type = T;
  static constexpr int kElements = N;
  static_assert(sizeof_bits<T>::value >= 8, "elements of less than a byte are packed");

  T storage[N];

  CUTLASS_HOST_DEVICE T &operator[](size_t at) { return storage[at]; }
  CUTLASS_HOST_DEVICE const T &operator[](size_t at) const { return storage[at]; }
  CUTLASS_HOST_DEVICE T *data() { return storage; }
  CUTLASS_HOST_DEVICE const T *data() const { return storage; }
  CUTLASS_HOST_DEVICE static constexpr size_t size() { return N; }
  CUTLASS_HOST_DEVICE void fill(const T &), clear();
};
template <class T, int N, int Alignment = sizeof_bits<T>::value * N / 8>
struct alignas(Alignment) AlignedArray : Array<T, N> {};

#define CUDA_LINT_OPERATOR(OP)                                                                     \
  template <class T, int N, class U>                                                               \
  CUTLASS_HOST_DEVICE Array<T, N> operator OP(const Array<T, N> &, const U &);                     \
  template <class T, int N>                                                                        \
  CUTLASS_HOST_DEVICE Array<T, N> operator OP(typename Array<T, N>::Element, const Array<T, N> &);
CUDA_LINT_OPERATOR(+)
CUDA_LINT_OPERATOR(-)
CUDA_LINT_OPERATOR(*)
#undef CUDA_LINT_OPERATOR

template <class To, class From, FloatRoundStyle = FloatRoundStyle::round_to_nearest>
struct NumericConverter {
  using result_type = To;
  using source_type = From;
  CUTLASS_HOST_DEVICE static To convert(const From &);
  CUTLASS_HOST_DEVICE To operator()(const From &from) const { return convert(from); }
};
template <class To, class From, int N, FloatRoundStyle Style = FloatRoundStyle::round_to_nearest>
using NumericArrayConverter = NumericConverter<Array<To, N>, Array<From, N>, Style>;

template <class A, class B> CUTLASS_HOST_DEVICE constexpr auto ceil_div(A a, B b) {
  return (a + b - 1) / b;
}
template <class A, class B> CUTLASS_HOST_DEVICE constexpr auto round_up(A a, B b) {
  return ceil_div(a, b) * b;
}
CUTLASS_DEVICE int canonical_lane_idx() { return threadIdx.x % 32; }
CUTLASS_DEVICE int canonical_warp_idx() { return threadIdx.x / 32; }
CUTLASS_DEVICE int canonical_warp_idx_sync() { return __shfl_sync(~0U, threadIdx.x / 32, 0); }
CUTLASS_DEVICE int canonical_warp_group_idx() { return __shfl_sync(~0U, threadIdx.x / 128, 0); }

namespace arch {
CUTLASS_DEVICE int LaneId() { return __nvvm_read_ptx_sreg_laneid(); }
template <class T, int Bytes> CUTLASS_DEVICE void global_load(T &to, const void *from, bool guard) {
  if (guard)
    to = *static_cast<const T *>(from);
}
template <class T, int Bytes>
CUTLASS_DEVICE void global_store(const T &from, void *to, bool guard) {
  if (guard)
    *static_cast<T *>(to) = from;
}
template <unsigned Count> CUTLASS_DEVICE void warpgroup_reg_alloc() {}
template <unsigned Count> CUTLASS_DEVICE void warpgroup_reg_dealloc() {}
CUTLASS_DEVICE void launch_dependent_grids() {}
CUTLASS_DEVICE void wait_on_dependent_grids() {}
} // namespace arch

} // namespace cutlass

namespace cute {
using cutlass::bfloat16_t, cutlass::ceil_div, cutlass::float_e4m3_t, cutlass::float_e5m2_t,
    cutlass::half_t, cutlass::round_up, cutlass::sizeof_bits, cutlass::uint128_t;
using std::conditional_t, std::false_type, std::is_same, std::is_same_v, std::true_type;
template <class T> constexpr int sizeof_bits_v = sizeof_bits<T>::value;
template <class A, class B> CUTE_HOST_DEVICE constexpr auto min(A a, B b) { return b < a ? b : a; }
template <class A, class B> CUTE_HOST_DEVICE constexpr auto max(A a, B b) { return a < b ? b : a; }
template <class...> constexpr bool dependent_false = false;
CUTE_DEVICE uint32_t cast_smem_ptr_to_uint(const void *at) { return __cvta_generic_to_shared(at); }
CUTE_DEVICE void warpgroup_arrive() { asm volatile("wgmma.fence.sync.aligned;"); }
CUTE_DEVICE void warpgroup_commit_batch() { asm volatile("wgmma.commit_group.sync.aligned;"); }
template <int Pending> CUTE_DEVICE void warpgroup_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending));
}
template <class T> CUTE_DEVICE void warpgroup_fence_operand(T &) {}
CUTE_DEVICE uint32_t elect_one_sync() { return __nvvm_read_ptx_sreg_laneid() == 0; }
} // namespace cute
