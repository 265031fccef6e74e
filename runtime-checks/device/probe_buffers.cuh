// Sums up a buffer that a kernel may have written, so that two runs can be compared.
#pragma once

#ifdef __CUDACC__
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace cuda_lint {

struct Buffer {
  const void *Start;
  int Argument;
  std::size_t ElementBytes;
  double (*Number)(const char *); ///< Null unless its elements are floating-point numbers.
};

/// A half is a class of two bytes.
template <typename T, typename = void> struct Real {
  static constexpr double (*Number)(const char *) = nullptr;
};
template <typename T>
struct Real<T, typename std::enable_if<std::is_floating_point<T>::value ||
                                       (std::is_class<T>::value && sizeof(T) == 2 &&
                                        std::is_convertible<T, float>::value)>::type> {
  static double Number(const char *Bytes) {
    T Element;
    std::memcpy(static_cast<void *>(&Element), Bytes, sizeof Element);
    return static_cast<typename std::conditional<std::is_class<T>::value, float, T>::type>(Element);
  }
};

/// From \p Start to the end of its allocation, or 0 if the runtime knows of none.
inline std::size_t bytesFrom(const void *Start) {
  using Query = int (*)(unsigned long long *, std::size_t *, unsigned long long);
  void *Function = nullptr;
#if CUDART_VERSION >= 12050
  cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", &Function, 12000, cudaEnableDefault);
#else
  cudaGetDriverEntryPoint("cuMemGetAddressRange", &Function, cudaEnableDefault);
#endif
  const auto Address = reinterpret_cast<unsigned long long>(Start);
  unsigned long long Base = 0;
  std::size_t Bytes = 0;
  return Function && reinterpret_cast<Query>(Function)(&Base, &Bytes, Address) == 0
             ? Base + Bytes - Address
             : 0;
}

/// The size of an element, a hash of the bytes, and for each of many parts of a buffer of floats a
/// sum that weighs them by their places and that of their magnitudes.
inline std::string digestOf(const Buffer &Of, const std::vector<char> &Bytes) {
  const std::size_t Count = Of.Number ? Bytes.size() / Of.ElementBytes : 0,
                    PartSize = Count / 1024 + 1;
  unsigned long long Hash = 0;
  for (const char Next : Bytes)
    Hash = (Hash ^ static_cast<unsigned char>(Next)) * 1099511628211ULL + 1;
  std::string Text = std::to_string(Of.ElementBytes) + " " + std::to_string(Hash);
  for (std::size_t First = 0; First < Count; First += PartSize) {
    double Sum = 0, Magnitude = 0;
    for (std::size_t Index = First; Index < First + PartSize && Index < Count; ++Index) {
      const double Element = Of.Number(&Bytes[Index * Of.ElementBytes]);
      // Infinities and NaNs count as a number that nothing can hide.
      const double Term =
          (std::isfinite(Element) ? Element : 1e100) * static_cast<double>(1 + Index % 7);
      Sum += Term;
      Magnitude += std::fabs(Term);
    }
    char Pair[64];
    std::snprintf(Pair, sizeof Pair, " %.9g %.9g", Sum, Magnitude);
    Text += Pair;
  }
  return Text;
}

} // namespace cuda_lint
#endif
