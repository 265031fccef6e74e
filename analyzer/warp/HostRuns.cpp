#include "analyzer/warp/HostRuns.h"

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/Attr.h>

#include <map>

namespace cudalint::warp {

HostRuns::HostRuns(Program &Code, const Inventory &Found) : Code(Code), Found(Found) {
  std::vector<Launch> First = run(Scenario::Round);
  ByScenario[0] = learnBlockSizes(First) ? run(Scenario::Round) : std::move(First);
}

/// An unknown that makes a block too large must be a block size itself.
bool HostRuns::learnBlockSizes(const std::vector<Launch> &Launches) {
  bool Learned = false;
  for (const Launch &Start : Launches) {
    const gpu::Dim3 Size = Start.Block.Size;
    const Role Use = Size.Z > 1   ? Role::BlockEdge
                     : Size.Y > 1 ? Role::BlockSide
                                  : Role::BlockThreads;
    if (!gpu::isLaunchable(Size))
      Learned |= Code.Unknown.mark(Start.Block.origin(), Use);
  }
  return Learned;
}

std::vector<Launch> HostRuns::run(Scenario Case) {
  if (Case == Scenario::Round)
    Facts.clear();
  std::vector<Launch> Launches;
  llvm::DenseSet<const clang::FunctionDecl *> Started;
  llvm::DenseSet<const clang::Expr *> Reached;
  const auto Start = [&](const clang::FunctionDecl *Root, bool KeepsAll) {
    if (!Started.insert(Root).second)
      return;
    Interpreter Thread(Code, Case);
    std::vector<Launch> Seen = Thread.runHost(Root);
    if (Case == Scenario::Round)
      llvm::append_range(Facts, Thread.hostFacts());
    llvm::erase_if(Seen,
                   [&](const Launch &Next) { return !KeepsAll && Reached.contains(Next.Site); });
    for (Launch &Next : Seen) {
      Reached.insert(Next.Site);
      Next.IsConditional |= !KeepsAll;
      Launches.push_back(std::move(Next));
    }
  };
  for (const clang::FunctionDecl *Entry : Found.Entries)
    Start(Entry, /*KeepsAll=*/true);
  // A launch that no entry leads to is still seen, with what its own function tells.
  for (const LaunchSite &Site : Found.Launches)
    if (!Reached.contains(Site.Call) && !Site.Within->hasAttr<clang::CUDAGlobalAttr>())
      Start(Site.Within, /*KeepsAll=*/false);

  std::map<std::uint64_t, unsigned> Counts;
  for (Launch &Next : Launches)
    Next.Ordinal = Counts[mix(mix(keyOf(Next.Site), keyOf(Next.Kernel)), Next.Caller)]++;
  return Launches;
}

const std::vector<Launch> &HostRuns::launches(Scenario Case) {
  std::optional<std::vector<Launch>> &Kept = ByScenario[static_cast<unsigned>(Case)];
  if (!Kept)
    Kept = run(Case);
  return *Kept;
}

std::optional<Launch> HostRuns::counterpart(const Launch &Start, Scenario Case) {
  const Launch *Best = nullptr;
  for (const Launch &Other : launches(Case))
    if (Other.Site == Start.Site && Other.Kernel == Start.Kernel && Other.Caller == Start.Caller &&
        Other.Ordinal <= Start.Ordinal)
      Best = &Other;
  return Best ? std::optional(*Best) : std::nullopt;
}

} // namespace cudalint::warp
