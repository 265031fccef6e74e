// When nvcc unrolls a loop, and how many instructions it makes of an operator.
#pragma once

#include "analyzer/exec/Policy.h"

namespace cudalint::nvcc {

class DeviceCompiler : public exec::Compiler {
public:
  DeviceCompiler();

  exec::Unrolling unroll(const ir::Loop &Loop, const exec::TripCount &Count) const override;
  bool unrollsUpTo(const ir::Loop &Loop, unsigned Bound) const override;
};

/// On the host, unrolling only decides whether a counter stays a constant. That of a short loop
/// does, so that the elements which it picks are followed.
class HostCompiler : public DeviceCompiler {
public:
  exec::Unrolling unroll(const ir::Loop &Loop, const exec::TripCount &Count) const override;
};

} // namespace cudalint::nvcc
