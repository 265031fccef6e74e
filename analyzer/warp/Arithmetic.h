// C++'s operators and conversions on all lanes at once, as pure functions.
#pragma once

#include "analyzer/warp/Value.h"

namespace cudalint::warp {

enum class Op : std::uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
};
constexpr bool isComparison(Op Code) { return Code >= Op::Less; }
constexpr bool isEquality(Op Code) { return Code >= Op::Equal; }

/// Wraps \p Number into the range of \p Type.
std::uint64_t normalize(std::uint64_t Number, Scalar Type);
double toDouble(std::uint64_t Number, Scalar Type);
/// Rounds toward zero and saturates, as the GPU does.
std::uint64_t fromDouble(double Number, Scalar Type);

/// Both operands have \p Type, but for the right one of a shift. Division by zero gives 0.
Value apply(Op Code, const Value &A, const Value &B, Scalar Type);
Value convert(const Value &V, Scalar From, Scalar To);

/// \p Pointer moved by \p Index elements of \p Size bytes, which may be negative.
Value advance(const Value &Pointer, const Value &Index, std::int64_t Size);
Value advance(const Value &Pointer, std::int64_t Bytes);

} // namespace cudalint::warp
