// What kind of memory a pointer of the host leads to.
#pragma once

#include <cstdint>
#include <string>

namespace clang {
class Expr;
} // namespace clang

namespace cudalint::warp {

enum class MemoryKind : std::uint8_t {
  Unknown,
  Heap,     ///< Pageable, from `malloc`, `new` or `std::vector`.
  Variable, ///< Pageable, on the host's stack or among its globals.
  Pinned,   ///< Or managed: both sides can reach it.
  Device,
};

struct Allocation {
  MemoryKind Kind = MemoryKind::Unknown;
  std::string Source; ///< "cudaMalloc", "std::vector", or the variable's name.
  const clang::Expr *Site = nullptr;

  bool isPageable() const { return Kind == MemoryKind::Heap || Kind == MemoryKind::Variable; }
  /// Whether the runtime gave it, and so aligned it for any access.
  bool isAligned() const { return Kind == MemoryKind::Device || Source.starts_with("cuda"); }
};

} // namespace cudalint::warp
