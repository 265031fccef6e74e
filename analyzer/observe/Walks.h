// What the loops over a local array tell about unknown sizes.
#pragma once

#include "analyzer/observe/Facts.h"

namespace cudalint::observe {

/// A loop that walks through an array is no longer than that, however large other sizes are.
inline bool isWalked(const ArrayFact &Fact) {
  return Fact.LoopReads + Fact.LoopWrites > 0 && !Fact.IsIndexedByData;
}

} // namespace cudalint::observe
