// Puts several small blocks into one, along an axis that they do not use.

#include "analyzer/restructure/Patch.h"

namespace cudalint {

using namespace clang;
using ir::Register;
using llvm::formatv;

namespace {

constexpr unsigned MergedThreads = 256, MaxBlockDepth = 64;

std::optional<std::string> rewrite(Patch &P) {
  const auto Old = P.requireOneBlock();
  if (!Old || Old->volume() > gpu::WarpSize || Old->Z != 1 || !P.hasLoneThreads() ||
      P.Proofs.attributesOf(P.Kernel).BoundsBlock || P.Kernel->param_empty() ||
      P.Kernel->getMinRequiredArguments() != P.Kernel->getNumParams())
    return std::nullopt;
  const unsigned Axis = Old->Y == 1 && !P.readsAxis(1) ? 1 : 2;
  if (P.readsAxis(Axis))
    return std::nullopt;
  const auto Count =
      std::min<unsigned>(MergedThreads / Old->volume(), Axis == 1 ? MergedThreads : MaxBlockDepth);
  const std::string Block = P.Write.name("block"), Blocks = P.Write.name("blocks");
  P.Write.first(formatv("// Each block does the work of several small ones, which lie along "
                        "{0}.\nconst unsigned {1} = blockIdx.x * blockDim.{0} + threadIdx.{0};\n",
                        "xyz"[Axis], Block) +
                P.Write.clause(formatv("if ({0} >= {1})", Block, Blocks), "return;"));
  P.replaceReads(Register::BlockIdx, 0, Block);
  P.replaceReads(Register::GridDim, 0, Blocks);
  for (const FunctionDecl *Declaration : lower::patternOf(P.Kernel)->redecls())
    P.Change.insertBefore(Declaration->getFunctionTypeLoc().getRParenLoc(), ", unsigned " + Blocks);
  P.reorderThreads();
  const bool IsEdited = P.editLaunches([&](LaunchText &Launch) {
    Launch.Change.insertBefore(Launch.Call->getRParenLoc(), ", " + Launch.side(Launch.Grid, 0));
    Launch.resizeGrid([&](const std::string &Width) {
      return formatv("({0} + {1}) / {2}", Width, Count - 1, Count).str();
    });
    Launch.Change.replace(asWritten(Launch.Block)->getSourceRange(),
                          formatv("dim3({0}, {1}{2})", Launch.side(Launch.Block, 0),
                                  Axis == 1 ? "" : Launch.side(Launch.Block, 1) + ", ", Count));
    return true;
  });
  return IsEdited
             ? std::optional(
                   formatv("put {0} blocks of '{1}' into one", Count, P.Kernel->getName()).str())
             : std::nullopt;
}

} // namespace

std::optional<Fix> mergeBlocks(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
