// C++'s operators and conversions on all lanes at once, as pure functions.
#pragma once

#include "analyzer/exec/Value.h"

namespace cudalint::exec {

/// Wraps \p Number into the range of \p Type.
std::uint64_t normalize(std::uint64_t Number, Scalar Type);
double toDouble(std::uint64_t Number, Scalar Type);
/// Rounds toward zero and saturates, as the GPU does.
std::uint64_t fromDouble(double Number, Scalar Type);

/// Both operands have \p Type, but for the right one of a shift. Division by zero gives 0.
Value apply(Operator Code, const Value &A, const Value &B, Scalar Type);
Value convert(const Value &V, Scalar From, Scalar To);
/// The same two on bare numbers.
Lanes applyToLanes(Operator Code, const Lanes &A, const Lanes &B, Scalar Type);
std::uint64_t convert(std::uint64_t Number, Scalar From, Scalar To);

/// \p Pointer moved by \p Index elements of \p Size bytes, which may be negative.
Value advance(const Value &Pointer, const Value &Index, std::int64_t Size);
Value advance(const Value &Pointer, std::int64_t Bytes);

/// Between a pointer and the 32-bit address that PTX has for shared memory.
Value toWindow(const Value &Pointer);
Value fromWindow(const Value &Offset);

} // namespace cudalint::exec
