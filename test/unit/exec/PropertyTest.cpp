// Wherever the engine says that it knows an address, running the code must give that address. A
// store that the code makes is either seen, or listed as not checked.

#include "analyzer/exec/device/Warp.h"
#include "analyzer/lower/Inventory.h"
#include "analyzer/study/Sampling.h"
#include "analyzer/study/Study.h"
#include "test/unit/exec/RandomKernel.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>

namespace cudalint::test {
namespace {

constexpr unsigned KernelCount = 1000;

struct Tally {
  unsigned Stores = 0; ///< That some thread really makes.
  unsigned Known = 0;
  unsigned Listed = 0; ///< As not checked.
};

/// Holds each store to an output against those of the native run.
class Referee : public exec::Observer {
public:
  Referee(const RandomKernel &Kernel, const std::vector<Thread> &Threads)
      : Kernel(Kernel), Threads(Threads) {}

  void onAccess(const exec::Warp &W, const exec::AccessEvent &Event) override {
    unsigned Store = 0;
    if (testing::Test::HasFatalFailure())
      return;
    if (llvm::StringRef Name = Event.Target ? Event.Target->Name : llvm::StringRef();
        !Name.consume_front("out") || Name.getAsInteger(10, Store))
      return;
    const bool IsPathKnown = W.T.Now.Path.Mask.isCertain();
    const bool IsOnce = !Kernel.IsInLoop[Store];
    if (IsPathKnown && Event.Pointer.From.isCertain())
      Known.insert(Store);
    for (const unsigned Lane : gpu::lanesOf(W.AllItsLanes)) {
      const Thread &Native = Threads[W.Index * gpu::WarpSize + Lane];
      const bool IsThere = gpu::hasLane(Event.Lanes, Lane);
      const bool Stores = Native.Stored.contains(Store);
      const auto Where = [&] {
        return "out" + std::to_string(Store) + ", thread " + std::to_string(Native.rank()) +
               Kernel.Source;
      };
      if (IsPathKnown && (IsOnce || IsThere))
        ASSERT_EQ(IsThere, Stores) << Where();
      if (IsThere && Stores && Event.Pointer.From.isCertain() && (IsOnce || IsPathKnown))
        ASSERT_TRUE(
            Native.Stored.at(Store).contains(exec::Address(Event.Pointer.Bits[Lane]).offset()))
            << Where();
    }
  }

  std::set<unsigned> Known;

private:
  const RandomKernel &Kernel;
  const std::vector<Thread> &Threads;
};

void compare(exec::Program &World, const RandomKernel &Kernel, const study::KernelStudy &Studied,
             Tally &Count) {
  ASSERT_FALSE(Studied.Gap) << Studied.Gap->Reason << Kernel.Source;
  const observe::Trial &Run = Studied.Launches.front().main();
  const std::vector<Thread> Threads = Kernel.Run();
  Referee Judge(Kernel, Threads);
  const exec::BoundLaunch Bound(World, Run.Start, Run.Case);
  const std::array<exec::Observer *, 1> Observers{&Judge};
  exec::Block(Bound, study::devicePolicy(), {}, Observers).run();

  for (unsigned Store = 0; Store < Kernel.IsInLoop.size(); ++Store) {
    if (llvm::none_of(Threads, [&](const Thread &T) { return T.Stored.contains(Store); }))
      continue;
    const std::string Array = "out" + std::to_string(Store);
    const bool IsSeen =
        llvm::any_of(Run.Accesses, [&](const observe::AccessFact &F) { return F.Array == Array; });
    ASSERT_TRUE(IsSeen || !Studied.Omissions.all().empty())
        << Array << " was never seen" << Kernel.Source;
    ++Count.Stores;
    Count.Known += Judge.Known.contains(Store) ? 1 : 0;
    Count.Listed += IsSeen ? 0 : 1;
  }
}

Tally check(unsigned FirstSeed, bool ReadsData) {
  std::vector<RandomKernel> Kernels;
  llvm::SmallString<128> Path;
  int Descriptor = 0;
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("property", "cu", Descriptor, Path));
  const llvm::FileRemover Remover(Path);
  {
    llvm::raw_fd_ostream File(Descriptor, /*shouldClose=*/true);
    File << helperSource();
    for (unsigned Index = 0; Index < KernelCount; ++Index)
      File << Kernels
                  .emplace_back(
                      generateKernel("k" + std::to_string(Index), FirstSeed + Index, ReadsData))
                  .Source;
  }
  Workspace Shared;
  const auto Unit = llvm::cantFail(
      TranslationUnit::parse(Path.str().str(), {llvm::cantFail(findToolkit(""))}, Shared));
  EXPECT_TRUE(Unit->log().Errors.empty()) << Unit->describe(Unit->log().Errors.front());
  lower::Ast Code(*Unit);
  lower::Lowering Module(Code);
  exec::Program World(Module);
  const study::Study Studied =
      study::studyFile(World, lower::takeInventory(Module), observe::topic::All);
  EXPECT_EQ(Studied.Kernels.size(), KernelCount);
  Tally Count;
  for (const auto [Kernel, Result] : llvm::zip(Kernels, Studied.Kernels))
    if (!testing::Test::HasFatalFailure())
      compare(World, Kernel, Result, Count);
  return Count;
}

TEST(Engine, KnownAddressesAreRight) {
  const Tally Count = check(1, /*ReadsData=*/false);
  EXPECT_GT(Count.Stores, KernelCount);
  EXPECT_GT(Count.Known, Count.Stores * 7 / 10);
  EXPECT_LT(Count.Listed, Count.Stores / 50);
}

TEST(Engine, NothingThatRestsOnDataIsCalledKnown) {
  const Tally Count = check(1001, /*ReadsData=*/true);
  EXPECT_GT(Count.Known, Count.Stores / 4);
  EXPECT_LT(Count.Known, Count.Stores);
}

} // namespace
} // namespace cudalint::test
