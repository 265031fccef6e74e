// Makes the values that stand in for unknowns and data, and keeps arithmetic on them plausible.
#pragma once

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

/// Data that differs from lane to lane. Lanes with equal \p Seeds agree.
Value scattered(Thread &T, const Lanes &Seeds, Scalar Type, std::uint64_t Hash, ir::SiteId Site);
/// What all lanes read at one address of memory that is not followed.
Value unknownAt(Thread &T, const Value &Pointer, Scalar Type, ir::SiteId Site);
/// The result of some function of \p Inputs.
Value derived(Thread &T, llvm::ArrayRef<Value> Inputs, Scalar Type, ir::SiteId Site,
              unsigned Part = 0);

/// An operator of the source: it takes time, and tells what its unknowns are for.
Value operate(Thread &T, Operator How, const Value &A, const Value &B, Scalar Type,
              ir::SiteId Site);
Value offsetPointer(Thread &T, const Value &Pointer, const Value &Index, std::int64_t Size);
/// A pointer that came from outside has a made-up address, and may be null in truth.
Value testPointer(Thread &T, const Value &Pointer);

} // namespace cudalint::exec
