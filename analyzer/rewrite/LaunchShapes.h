// What every rewrite of a launch's shape has to prove.
#pragma once

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

/// A new shape puts other threads into a warp and into a block. Fails if \p Kernel is known to
/// depend on that, and gives \p Change a doubt for each way in which it may.
bool allowsNewShape(Prover &Proofs, const clang::FunctionDecl *Kernel, Editor &Change);

bool isFromHost(const Reference &Launch);

/// One launch, in whatever file, with what edits that file.
struct LaunchText {
  /// The side of the grid or the block on \p Axis, as an operand.
  std::string side(const clang::Expr *Shape, unsigned Axis);
  /// Gives the grid the side along x that \p Make makes of the old one.
  void resizeGrid(llvm::function_ref<std::string(const std::string &)> Make);

  Syntax &Tree;
  Editor &Change;
  const clang::CUDAKernelCallExpr *Call;
  const clang::Expr *Grid, *Block;
};

/// Calls \p Edit for each launch of each instance of \p Kernel. Fails if that does, or if the
/// kernel is used in another way.
bool editLaunches(const RewriteContext &Context, const clang::FunctionDecl *Kernel, Editor &Change,
                  llvm::function_ref<bool(LaunchText &)> Edit);

/// Those that the host code was seen to make, of any instance.
std::vector<const exec::Launch *> launchesOf(const RewriteContext &Context,
                                             const clang::FunctionDecl *Kernel);

} // namespace cudalint
