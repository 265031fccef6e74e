// One instance of a kernel that is being restructured: its trace, its syntax and its edits.
#pragma once

#include "analyzer/dependence/Dependence.h"
#include "analyzer/proof/Indexing.h"
#include "analyzer/restructure/Restructurings.h"
#include "analyzer/restructure/Writer.h"
#include "analyzer/rewrite/LaunchShapes.h"

namespace cudalint {

/// Null unless \p Node is the name itself, so that a walk over all nodes meets each use once.
const clang::VarDecl *variableNamedBy(const clang::Stmt *Node);

class Patch {
public:
  Patch(const RewriteContext &Context, const clang::FunctionDecl *Kernel, bool IsFirst);

  const clang::Stmt *nodeOf(ir::SiteId Site) const { return Context.Map.Sites[Site]; }
  /// The loop \p Index of the trace, if it counts upward in the kernel's own body to a limit that
  /// it does not change, and nothing uses its counter afterwards.
  std::optional<CountedLoop> countedLoop(const dependence::LoopView &View);
  const clang::VarDecl *variableOf(const dependence::Change &Variable) const {
    return Context.Map[Variable.Variable];
  }

  bool isWithin(const clang::Stmt *Node, const clang::Stmt *Outer) const;
  /// The expression that is a statement of its own and holds \p Node, or null.
  const clang::Expr *statementOf(const clang::Stmt *Node) const;
  /// Whether \p Node is run each time that \p Outer is, if no jump is in between.
  bool isAlwaysRun(const clang::Stmt *Node, const clang::Stmt *Outer) const;
  /// Whether \p E has no effect, and names nothing that is declared from \p Place on or that
  /// changes.
  bool isUsableAt(const clang::Expr *E, const clang::Stmt *Place);
  /// Whether \p Node reads threadIdx or its kin, also by way of variables other than \p Except.
  bool readsIndex(const clang::Stmt *Node, llvm::ArrayRef<const clang::VarDecl *> Except = {},
                  bool OnlyThreadIdx = false);
  /// The kernel's reads of one index.
  std::vector<const clang::Expr *> readsOf(ir::Register Which, unsigned Axis) const;
  bool readsAxis(unsigned Axis) const;
  /// Whether its indices along x go nowhere but into the global one.
  bool readsOnlyGlobalIndex();
  void replaceReads(ir::Register Which, unsigned Axis, const llvm::Twine &Text);

  /// Whether no thread has to do with another but by atomics, and all that they do is known.
  bool hasLoneThreads();
  /// Whether \p Holds of each block that it was seen to be launched with. Gives the fix the doubt
  /// that the block \p Is so, unless that is proved of all.
  bool requireBlocks(llvm::function_ref<bool(gpu::Dim3)> Holds, const llvm::Twine &Is);
  /// The one block that all its launches have.
  std::optional<gpu::Dim3> requireOneBlock();
  /// Gives the fix a doubt if the arrays of these effects may overlap.
  void doubtAliases(llvm::ArrayRef<const dependence::Effect *> Among);
  void doubtAliases();
  /// Fails unless the iterations are independent, and gives a doubt for what that takes for
  /// granted.
  bool requireIndependence(dependence::LoopView::Independence Found);
  void reorderSums();
  void reorderThreads();
  /// The launches are the same for all instances, so only the first edits them.
  bool editLaunches(llvm::function_ref<bool(LaunchText &)> Edit);

  const RewriteContext &Context;
  Prover &Proofs;
  Syntax &Tree;
  const clang::FunctionDecl *Kernel;
  const clang::CompoundStmt *Body;
  const clang::ParentMap &Parents;
  const Footprint &Does;
  const dependence::Trace &Whole;
  Editor Change, Launches;
  Writer Write;

private:
  const bool IsFirst;
};

/// Gives the title, or nothing if it holds back.
using Restructuring = llvm::function_ref<std::optional<std::string>(Patch &)>;

/// Makes a fix if \p Rewrite edits all instances of \p Kernel alike. \p Key tells it from others.
std::optional<Fix> restructure(const RewriteContext &Context, const clang::FunctionDecl *Kernel,
                               const void *Key, Restructuring Rewrite);
template <std::optional<std::string> (*Rewrite)(Patch &)>
std::optional<Fix> restructure(const RewriteContext &Context, const clang::FunctionDecl *Kernel) {
  return restructure(Context, Kernel, reinterpret_cast<const void *>(Rewrite), Rewrite);
}

} // namespace cudalint
