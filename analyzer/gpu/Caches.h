// The room that a launch finds in L1 and L2.
#pragma once

#include "analyzer/gpu/Time.h"

namespace cudalint::gpu {

struct CacheRoom {
  CacheRoom(const Card &Gpu, const Workload &Load);

  /// The share of a cyclic stream that misses, if a multiprocessor, or the whole card, touches so
  /// many \p Bytes in between.
  double pastL1(double Bytes) const;
  double pastL2(double Bytes) const;
  /// The share of the stores that go on to device memory, if the card keeps updating \p Bytes.
  double writtenBack(double Bytes) const;

  double Wave;     ///< The blocks that run at once.
  double Resident; ///< Those of one multiprocessor.
  double L1Bytes, L2Bytes;
};

} // namespace cudalint::gpu
