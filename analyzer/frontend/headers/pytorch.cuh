// Stands in for PyTorch's headers, as far as an extension needs them to get to its kernels.
#pragma once
#pragma clang system_header

#include "pytorch_numbers.cuh"
#include "tensor_shape.cuh"

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#define C10_DEVICE __device__
#define C10_RESTRICT __restrict__
#define C10_LIKELY(CONDITION) (CONDITION)
#define C10_UNLIKELY(CONDITION) (CONDITION)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1 __launch_bounds__
#define C10_LAUNCH_BOUNDS_2 __launch_bounds__

namespace c10 {

using __anything = cuda_lint::Any;

enum class ScalarType {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  Bool,
  BFloat16,
  Float8_e4m3fn,
  Float8_e5m2,
  UInt16,
  UInt32,
  UInt64,
  Float8_e4m3fnuz
};
constexpr ScalarType kByte{0}, kUInt8{0}, kChar{1}, kInt8{1}, kShort{2}, kInt16{2}, kInt{3},
    kInt32{3}, kLong{4}, kInt64{4}, kHalf{5}, kFloat16{5}, kFloat{6}, kFloat32{6}, kDouble{7},
    kFloat64{7}, kBool{8}, kBFloat16{9}, kFloat8_e4m3fn{10}, kFloat8_e5m2{11}, kUInt16{12},
    kUInt32{13}, kUInt64{14};
template <class T> struct CppTypeToScalarType {
  static const ScalarType value;
};
size_t elementSize(ScalarType);
const char *toString(ScalarType);
enum class DeviceType { CPU, CUDA };
constexpr DeviceType kCPU{0}, kCUDA{1};
enum class MemoryFormat { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
using std::nullopt;
using std::optional;
using DeviceIndex = int8_t;
template <class T> using intrusive_ptr = std::shared_ptr<T>;
template <class T, class... Arguments> intrusive_ptr<T> make_intrusive(Arguments &&...);
template <class T> using List = std::vector<T>;
struct IValue : __anything {
  using __anything::__anything;
};

template <class T> struct __counter {
  T at;
  constexpr T operator*() const { return at; }
  constexpr void operator++() { ++at; }
  constexpr bool operator!=(__counter end) const { return at < end.at; }
};
template <class T> struct __range {
  T first, last;
  constexpr __counter<T> begin() const { return {first}; }
  constexpr __counter<T> end() const { return {last}; }
};
template <class T> constexpr __range<T> irange(T count) { return {0, count}; }
template <class T, class U> constexpr __range<U> irange(T first, U last) {
  return {U(first), last};
}
template <class T, class U> C10_HOST_DEVICE constexpr T ceil_div(T a, U b) {
  return (a + b - 1) / b;
}
template <class T> C10_HOST_DEVICE constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }
struct PhiloxCudaState {
  union Payload {
    uint64_t val;
    int64_t *ptr;
  } seed_, offset_;
  uint32_t offset_intragraph_;
  bool captured_;
};
template <class... T> std::string str(const T &...);
int64_t multiply_integers(CUDA_LINT_ANY);

struct Device {
  Device(DeviceType, int = 0);
  int index() const;
  bool is_cuda() const, is_cpu() const;
  DeviceType type() const;
  bool operator==(const Device &) const, operator!=(const Device &) const;
};
struct TensorOptions {
  TensorOptions(CUDA_LINT_ANY);
  TensorOptions dtype(__anything) const, device(CUDA_LINT_ANY) const, requires_grad(bool) const,
      memory_format(__anything) const, pinned_memory(bool) const, layout(__anything) const;
};
struct Scalar {
  template <class T = int> Scalar(T = {});
  template <class T> T to() const;
  float toFloat() const;
  double toDouble() const;
  int toInt() const;
};
template <class T> struct ArrayRef : std::vector<T> {
  using std::vector<T>::vector;
  ArrayRef(const std::vector<T> &);
  template <size_t N> ArrayRef(const std::array<T, N> &);
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;
  bool equals(ArrayRef) const;
};
using IntArrayRef = ArrayRef<int64_t>;

namespace cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  void synchronize() const;
  DeviceIndex device_index() const;
};
struct CUDAGuard {
  CUDAGuard(CUDA_LINT_ANY);
};
using OptionalCUDAGuard = CUDAGuard;
using CUDAStreamGuard = CUDAGuard;
CUDAStream getStreamFromPool(CUDA_LINT_ANY);
void setCurrentCUDAStream(CUDAStream), set_device(int);
DeviceIndex device_count(), current_device();
cudaDeviceProp *getDeviceProperties(int);
CUDAStream getCurrentCUDAStream(int = 0), getDefaultCUDAStream(int = 0);
cudaDeviceProp *getCurrentDeviceProperties();
constexpr int warp_size() { return 32; }
template <class T> C10_HOST_DEVICE T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
namespace philox {
C10_HOST_DEVICE inline std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) {
  return {state.seed_.val, state.offset_.val};
}
} // namespace philox
namespace compat {
using ::abs, ::ceil, ::copysign, ::exp, ::floor, ::log, ::log1p, ::max, ::min, ::pow, ::rsqrt,
    ::sqrt, ::tan, ::tanh;
} // namespace compat
} // namespace cuda

} // namespace c10

namespace at {

using namespace c10;
namespace cuda {
using namespace c10::cuda;
}

template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};
template <class T, bool = true>
using acc_type = std::conditional_t<std::is_integral_v<T>, int64_t,
                                    std::conditional_t<sizeof(T) == 2, float, T>>;
template <class T> using opmath_type = std::conditional_t<sizeof(T) == 2, float, T>;

/// Takes the tensor to be contiguous in its last dimension.
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor {
  T *values;
  Index sizes[N], strides[N];

  C10_HOST_DEVICE T *data() const { return values; }
  C10_HOST_DEVICE Index size(Index axis) const { return sizes[axis]; }
  C10_HOST_DEVICE Index stride(Index axis) const { return axis == N - 1 ? 1 : strides[axis]; }
  C10_HOST_DEVICE decltype(auto) operator[](Index at) const {
    return __step(at, std::make_index_sequence<N - 1>());
  }

  C10_HOST_DEVICE T &__step(Index at, std::index_sequence<>) const { return values[at]; }
  template <size_t... Axes>
  C10_HOST_DEVICE auto __step(Index at, std::index_sequence<Axes...>) const {
    return TensorAccessor<T, N - 1, Traits, Index>{
        values + at * strides[0], {sizes[Axes + 1]...}, {strides[Axes + 1]...}};
  }
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using GenericPackedTensorAccessor = TensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = TensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = TensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = TensorAccessor<T, N, Traits, int64_t>;

struct __type {
  operator ScalarType() const;
  ScalarType scalarType() const;
  bool is_cuda() const;
};

struct Tensor : cuda_lint::Shaped {
  template <class T = void> CUDA_LINT_RUN T *data_ptr() const { return elements<T>(); }
  template <class T = void> CUDA_LINT_RUN T *mutable_data_ptr() const { return elements<T>(); }
  template <class T = void> CUDA_LINT_RUN const T *const_data_ptr() const { return elements<T>(); }
  template <class T> CUDA_LINT_RUN T *data() const { return elements<T>(); }
  template <class... T> CUDA_LINT_RUN Tensor contiguous(const T &...) const { return *this; }
  template <class T = Scalar> T item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  TensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

  int64_t dim() const, nbytes() const, itemsize() const, storage_offset() const, ndimension() const,
      element_size() const, get_device() const;
  IntArrayRef sizes() const, strides() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_floating_point() const,
      requires_grad() const, is_contiguous(CUDA_LINT_ANY) const;
  ScalarType scalar_type() const, dtype() const;
  __type type() const;
  Device device() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;
  std::tuple<Tensor, Tensor> sort(CUDA_LINT_ANY) const;
  Tensor operator[](__anything) const, operator-() const;
  Tensor &operator=(const Scalar &);

#define CUDA_LINT_METHOD(NAME) Tensor NAME(CUDA_LINT_ANY) const;
  CUDA_LINT_METHOD(add_)
  CUDA_LINT_METHOD(addmm_)
  CUDA_LINT_METHOD(clone)
  CUDA_LINT_METHOD(copy_)
  CUDA_LINT_METHOD(cpu)
  CUDA_LINT_METHOD(cuda)
  CUDA_LINT_METHOD(cumsum)
  CUDA_LINT_METHOD(detach)
  CUDA_LINT_METHOD(div_)
  CUDA_LINT_METHOD(expand)
  CUDA_LINT_METHOD(fill_)
  CUDA_LINT_METHOD(flatten)
  CUDA_LINT_METHOD(index)
  CUDA_LINT_METHOD(index_select)
  CUDA_LINT_METHOD(masked_fill)
  CUDA_LINT_METHOD(masked_select)
  CUDA_LINT_METHOD(max)
  CUDA_LINT_METHOD(mean)
  CUDA_LINT_METHOD(min)
  CUDA_LINT_METHOD(mul_)
  CUDA_LINT_METHOD(narrow)
  CUDA_LINT_METHOD(new_empty)
  CUDA_LINT_METHOD(new_full)
  CUDA_LINT_METHOD(new_zeros)
  CUDA_LINT_METHOD(permute)
  CUDA_LINT_METHOD(record_stream)
  CUDA_LINT_METHOD(reshape)
  CUDA_LINT_METHOD(resize_)
  CUDA_LINT_METHOD(select)
  CUDA_LINT_METHOD(slice)
  CUDA_LINT_METHOD(squeeze)
  CUDA_LINT_METHOD(sum)
  CUDA_LINT_METHOD(t)
  CUDA_LINT_METHOD(to)
  CUDA_LINT_METHOD(toType)
  CUDA_LINT_METHOD(transpose)
  CUDA_LINT_METHOD(unsqueeze)
  CUDA_LINT_METHOD(view)
  CUDA_LINT_METHOD(zero_)
#undef CUDA_LINT_METHOD
};

#define CUDA_LINT_OPERATOR(OP)                                                                     \
  Tensor operator OP(const Tensor &, __anything), &operator OP## = (const Tensor &, __anything);
CUDA_LINT_OPERATOR(+)
CUDA_LINT_OPERATOR(-)
CUDA_LINT_OPERATOR(*)
CUDA_LINT_OPERATOR(/)
#undef CUDA_LINT_OPERATOR

Tensor addmm(CUDA_LINT_ANY), arange(CUDA_LINT_ANY), cat(CUDA_LINT_ANY), empty(CUDA_LINT_ANY),
    cumsum(CUDA_LINT_ANY), empty_strided(CUDA_LINT_ANY), from_blob(CUDA_LINT_ANY),
    full(CUDA_LINT_ANY), full_like(CUDA_LINT_ANY), matmul(CUDA_LINT_ANY), mm(CUDA_LINT_ANY),
    ones(CUDA_LINT_ANY), ones_like(CUDA_LINT_ANY), zeros(CUDA_LINT_ANY);
template <class... T> CUDA_LINT_RUN Tensor empty_like(const Tensor &model, const T &...) {
  return model;
}
template <class... T> CUDA_LINT_RUN Tensor zeros_like(const Tensor &model, const T &...) {
  return model;
}
using TensorList = ArrayRef<Tensor>;
TensorOptions device(CUDA_LINT_ANY), dtype(__anything);
Device device_of(const Tensor &);
using DeviceGuard = cuda::CUDAGuard;
using OptionalDeviceGuard = cuda::CUDAGuard;

} // namespace at

namespace torch {
using namespace at;
using Dtype = ScalarType;
struct CustomClassHolder {};
struct NoGradGuard {};
} // namespace torch

template <class T, class U> __device__ T gpuAtomicAdd(T *to, U amount) {
  return atomicAdd(to, (T)amount);
}
template <class T, class U> __device__ void gpuAtomicAddNoReturn(T *to, U amount) {
  atomicAdd(to, (T)amount);
}
__device__ long atomicAdd(long *, long);

#include "pytorch_macros.cuh"
