#include "analyzer/exec/Value.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <bit>

namespace cudalint::exec {

bool Lanes::agreeAll() const { return llvm::all_equal(Each->Numbers); }

LaneMask Lanes::compareEach(const Lanes &Other) const {
  if (!Each)
    return Other.compareEach(*this);
  LaneMask Mask = 0;
  for (unsigned Lane = WarpSize; Lane-- > 0;)
    Mask = 2 * Mask + (Each->Numbers[Lane] != Other[Lane] ? 1 : 0);
  return Mask;
}

void Provenance::addUnknowns(const Provenance &Other) {
  if (Count == 0) {
    Count = Other.Count;
    Unknowns = Other.Unknowns;
  } else if (Count < Unknowns.size()) {
    for (const UnknownId Id : Other.unknowns())
      addUnknown(Id);
  }
}

void Provenance::addUnknown(UnknownId Id) {
  if (Count < Unknowns.size() && !llvm::is_contained(unknowns(), Id))
    Unknowns[Count++] = Id;
}

bool Provenance::sharesUnknownWith(const Provenance &Other) const {
  return llvm::any_of(unknowns(),
                      [&](UnknownId Id) { return llvm::is_contained(Other.unknowns(), Id); });
}

unsigned Form::alignment() const { return std::min<unsigned>(Zeros, std::countr_zero(Offset)); }

Value Value::runtime(Lanes Numbers, std::uint64_t Hash, unsigned Flags) {
  Value Result{std::move(Numbers), {}, Form::opaque(Hash)};
  Result.From.add(Flags);
  return Result;
}

Lanes laneNumbers() {
  return Lanes::generate([](unsigned Lane) { return Lane; });
}

bool isSame(const Value &A, const Value &B) {
  return A.Shape == B.Shape && A.Shape.Bound == B.Shape.Bound && A.Unsure == B.Unsure &&
         A.Undefined == B.Undefined && A.Bits == B.Bits;
}

Value select(LaneMask Mask, const Value &A, const Value &B) {
  Value Result{A.Bits, A.From | B.From, A.Shape, (A.Unsure & Mask) | (B.Unsure & ~Mask),
               (A.Undefined & Mask) | (B.Undefined & ~Mask)};
  if (Mask == 0)
    Result.Bits = B.Bits;
  else if ((A.Bits.differsFrom(B.Bits) & ~Mask) != 0)
    Result.Bits = Lanes::generate(
        [&](unsigned Lane) { return gpu::hasLane(Mask, Lane) ? A.Bits[Lane] : B.Bits[Lane]; });
  if (A.Shape != B.Shape)
    Result.Shape = Form::opaque(mix(mix(A.Shape.hash(), B.Shape.hash()), Mask),
                                std::min(A.Shape.alignment(), B.Shape.alignment()));
  Result.Shape.Bound = std::max(A.Shape.limit(), B.Shape.limit());
  return Result;
}

} // namespace cudalint::exec
