// Stands in for the macros of PyTorch: its dispatch on types, its checks and its bindings.
#pragma once
#pragma clang system_header

// Each dispatch runs its body for one typical type.
#define CUDA_LINT_DISPATCH(NAME, T, ...)                                                           \
  [&] {                                                                                            \
    using NAME = T;                                                                                \
    return __VA_ARGS__();                                                                          \
  }()
#define AT_DISPATCH_FLOATING_TYPES(TYPE, NAME, ...) CUDA_LINT_DISPATCH(scalar_t, float, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(A, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(A, B, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(A, B, C, ...) AT_DISPATCH_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(TYPE, NAME, ...) CUDA_LINT_DISPATCH(scalar_t, float, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(A, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(A, B, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(A, B, C, ...) AT_DISPATCH_ALL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX AT_DISPATCH_ALL_TYPES
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(TYPE, NAME, ...)                                        \
  CUDA_LINT_DISPATCH(scalar_t, at::Half, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(TYPE, NAME, ...) CUDA_LINT_DISPATCH(scalar_t, int, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(TYPE, NAME, ...) CUDA_LINT_DISPATCH(index_t, int, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 AT_DISPATCH_ALL_TYPES_AND2
#define AT_WRAP(...) __VA_ARGS__
#define AT_DISPATCH_V2(TYPE, NAME, BODY, ...) CUDA_LINT_DISPATCH(scalar_t, float, BODY)
#define AT_DISPATCH_SWITCH(TYPE, NAME, ...) [&] { __VA_ARGS__ }()
#define AT_DISPATCH_CASE(TYPE, ...)                                                                \
  {                                                                                                \
    using __types = std::tuple<uint8_t, int8_t, short, int, int64_t, at::Half, float, double,      \
                               bool, at::BFloat16, at::Float8_e4m3fn, at::Float8_e5m2, uint16_t,   \
                               uint32_t, uint64_t>;                                                \
    using __chosen = std::tuple_element_t<(size_t)(TYPE), __types>;                                \
    CUDA_LINT_DISPATCH(scalar_t, __chosen, __VA_ARGS__);                                           \
  }
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) AT_DISPATCH_CASE(at::kFloat, __VA_ARGS__)

#define TORCH_CHECK(CONDITION, ...) CUDA_LINT_REQUIRE(CONDITION)
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_ARG TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define CUDA_KERNEL_ASSERT TORCH_CHECK
#define TORCH_CHECK_EQ(A, B) CUDA_LINT_REQUIRE((A) == (B))
#define TORCH_CHECK_NE(A, B) CUDA_LINT_REQUIRE((A) != (B))
#define TORCH_CHECK_LT(A, B) CUDA_LINT_REQUIRE((A) < (B))
#define TORCH_CHECK_LE(A, B) CUDA_LINT_REQUIRE((A) <= (B))
#define TORCH_CHECK_GT(A, B) CUDA_LINT_REQUIRE((A) > (B))
#define TORCH_CHECK_GE(A, B) CUDA_LINT_REQUIRE((A) >= (B))
#define TORCH_WARN(...) ((void)0)
#define TORCH_WARN_ONCE TORCH_WARN
#define AT_ERROR(...) __builtin_trap()
#define C10_CUDA_CHECK_WARN(STATUS) ((void)(STATUS))
#define C10_CUDA_CHECK(STATUS)                                                                     \
  do {                                                                                             \
    if ((STATUS) != cudaSuccess)                                                                   \
      __builtin_trap();                                                                            \
  } while (0)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define CUDA_KERNEL_LOOP_TYPE(I, N, TYPE)                                                          \
  for (TYPE I = blockIdx.x * blockDim.x + threadIdx.x; I < (N); I += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(I, N) CUDA_KERNEL_LOOP_TYPE(I, N, int)

struct __cuda_lint_module {
  template <class... T> __cuda_lint_module &def(const T &...);
  template <class... T> __cuda_lint_module &impl(const T &...);
};
#define CUDA_LINT_BINDING(LINE) template <int = 0> void CUDA_LINT_JOIN(__cuda_lint_bind, LINE)
#define CUDA_LINT_JOIN(A, B) A##B
#define TORCH_LIBRARY(NAME, MODULE) CUDA_LINT_BINDING(__LINE__)(__cuda_lint_module & MODULE)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(NAME, KEY, MODULE) TORCH_LIBRARY(NAME, MODULE)
#define PYBIND11_MODULE(NAME, MODULE)                                                              \
  template <int = 0> void __cuda_lint_bind(__cuda_lint_module &MODULE)
