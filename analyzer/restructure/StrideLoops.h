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
  bool IsProvedIndependent = false;
};

/// Those whose iterations could go to any thread: no dependence is seen but the Folds, and they
/// know their thread only by the counter.
std::vector<StrideLoop> findStrideLoops(Patch &P);

/// For a fix that gives the iterations of \p Found to other threads.
void doubtOrder(Patch &P, const StrideLoop &Found);

} // namespace cudalint
