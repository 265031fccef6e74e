// The loops in which the threads of a grid or of a block take turns along one range.
#pragma once

#include "analyzer/restructure/Patch.h"

namespace cudalint {

struct StrideLoop {
  dependence::LoopView View;
  CountedLoop Loop;
  bool IsOverGrid;
  /// What each thread folds its own iterations into.
  std::vector<const clang::VarDecl *> Folds;
};

/// Those whose iterations could go to any thread: they are independent, but for the Folds, and know
/// their thread only by the counter.
std::vector<StrideLoop> findStrideLoops(Patch &P);

} // namespace cudalint
