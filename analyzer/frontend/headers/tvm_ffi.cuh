// Stands in for the headers of tvm-ffi and DLPack, as far as a launcher needs them.
#pragma once
#pragma clang system_header

#include "tensor_shape.cuh"

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

enum DLDeviceType : int32_t { kDLCPU = 1, kDLCUDA, kDLCUDAHost, kDLCUDAManaged = 13 };
enum DLDataTypeCode {
  kDLInt,
  kDLUInt,
  kDLFloat,
  kDLOpaqueHandle,
  kDLBfloat,
  kDLComplex,
  kDLBool,
  kDLFloat8_e4m3fn = 10,
  kDLFloat8_e5m2 = 12,
  kDLFloat8_e8m0fnu = 14,
  kDLFloat4_e2m1fn = 17
};
struct DLDevice {
  DLDeviceType device_type;
  int32_t device_id;
};
struct DLDataType {
  uint8_t code, bits;
  uint16_t lanes;
};
struct DLTensor {
  void *data;
  DLDevice device;
  int32_t ndim;
  DLDataType dtype;
  int64_t *shape, *strides;
  uint64_t byte_offset;
};
bool operator==(DLDataType, DLDataType), operator!=(DLDataType, DLDataType);
void *TVMFFIEnvGetStream(int32_t, int32_t);
int TVMFFIEnvTensorAlloc(DLTensor *, void **);

namespace tvm::ffi {

template <class T> struct Optional : std::optional<T> {
  using std::optional<T>::optional;
  bool defined() const;
};
template <class T> using Array = std::vector<T>;
template <class K, class V> using Map = std::map<K, V>;
template <class... T> struct Tuple : std::tuple<T...> {
  using std::tuple<T...>::tuple;
  template <size_t Index> std::tuple_element_t<Index, std::tuple<T...>> get() const;
};
template <class... T> struct Variant {
  template <class U> Variant(const U &);
  template <class U> U get() const;
  template <class U> std::optional<U> as() const;
};
using String = std::string;
using Shape = std::vector<int64_t>;
using ShapeView = Shape;

struct TensorView : cuda_lint::Shaped {
  void *data_ptr() const;
  int32_t ndim() const, dim() const;
  Shape shape() const, sizes() const, strides() const;
  DLDataType dtype() const;
  DLDevice device() const;
  bool IsContiguous() const, is_contiguous() const, defined() const;
  uint64_t byte_offset() const;
  DLTensor *operator->() const;
};
struct Tensor : TensorView {
  static Tensor FromEnvAlloc(CUDA_LINT_ANY);
};
struct CUDADeviceGuard {
  explicit CUDADeviceGuard(int);
};
size_t GetDataSize(CUDA_LINT_ANY);
String DLDataTypeToString(DLDataType);

/// The message of an error that is never returned from.
struct __message {
  template <class T> __message &operator<<(const T &);
  __message &operator<<(std::ostream &(*)(std::ostream &));
};
[[noreturn]] __message &__fail();

} // namespace tvm::ffi

#define TVM_FFI_THROW(KIND) ::tvm::ffi::__fail()
#define TVM_FFI_LOG_AND_THROW TVM_FFI_THROW
#define TVM_FFI_ICHECK(...)                                                                        \
  if (__VA_ARGS__) {                                                                               \
  } else                                                                                           \
    ::tvm::ffi::__fail()
#define TVM_FFI_CHECK(CONDITION, KIND) TVM_FFI_ICHECK(CONDITION)
#define TVM_FFI_ICHECK_EQ(A, B) TVM_FFI_ICHECK((A) == (B))
#define TVM_FFI_ICHECK_NE(A, B) TVM_FFI_ICHECK((A) != (B))
#define TVM_FFI_ICHECK_LT(A, B) TVM_FFI_ICHECK((A) < (B))
#define TVM_FFI_ICHECK_LE(A, B) TVM_FFI_ICHECK((A) <= (B))
#define TVM_FFI_ICHECK_GT(A, B) TVM_FFI_ICHECK((A) > (B))
#define TVM_FFI_ICHECK_GE(A, B) TVM_FFI_ICHECK((A) >= (B))
#define TVM_FFI_ICHECK_NOTNULL(POINTER) TVM_FFI_ICHECK((POINTER) != nullptr)
// The function is left with no caller, which makes it an entry.
#define TVM_FFI_DLL_EXPORT_TYPED_FUNC(...)
