// Wherever the interpreter says that it knows an address, running the code must give that address.

#include "analyzer/warp/Study.h"
#include "test/unit/warp/RandomKernel.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>

namespace cudalint::test {
namespace {

constexpr unsigned KernelCount = 1000;
constexpr unsigned BlockWidth = 8;

struct Tally {
  unsigned Stores = 0; ///< That some lane really reaches.
  unsigned Known = 0;
};

void compare(const RandomKernel &Kernel, const warp::Trial &Run, Tally &Count) {
  std::array<Thread, gpu::WarpSize> Threads;
  for (unsigned Lane = 0; Lane < gpu::WarpSize; ++Lane) {
    Threads[Lane].Index = {Lane % BlockWidth, Lane / BlockWidth};
    Kernel.Run(Threads[Lane]);
  }
  for (unsigned Store = 0; Store < Kernel.Stores; ++Store) {
    const std::string Array = "out" + std::to_string(Store);
    gpu::LaneMask Reached = 0;
    for (unsigned Lane = 0; Lane < gpu::WarpSize; ++Lane)
      Reached |= Threads[Lane].Stored.contains(Store) ? gpu::laneBit(Lane) : 0;
    const auto Fact =
        llvm::find_if(Run.Accesses, [&](const warp::AccessFact &F) { return F.Array == Array; });
    Count.Stores += Reached != 0 ? 1 : 0;
    if (Fact == Run.Accesses.end() || !Fact->From.isKnown())
      continue;
    Count.Known += Reached != 0 && Fact->IsMaskKnown ? 1 : 0;
    for (const unsigned Lane : gpu::lanesOf(Reached & Fact->Example.Active))
      ASSERT_EQ(warp::Address(Fact->Example.Addresses[Lane]).offset(), Threads[Lane].Stored[Store])
          << Array << ", lane " << Lane << Kernel.Source;
    if (Fact->IsMaskKnown)
      ASSERT_EQ(Fact->Example.Active, Reached) << Array << Kernel.Source;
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
  warp::Program Code(*Unit);
  const warp::Study Studied = warp::studyFile(Code);
  EXPECT_EQ(Studied.Kernels.size(), KernelCount);
  Tally Count;
  for (const auto [Kernel, Result] : llvm::zip(Kernels, Studied.Kernels)) {
    EXPECT_EQ(Result.Gap, "");
    compare(Kernel, Result.Launches.front().main(), Count);
  }
  return Count;
}

TEST(Interpreter, KnownAddressesAreRight) {
  const Tally Count = check(1, /*ReadsData=*/false);
  EXPECT_GT(Count.Stores, KernelCount);
  EXPECT_GT(Count.Known, Count.Stores * 8 / 10);
}

TEST(Interpreter, NothingThatRestsOnDataIsCalledKnown) {
  const Tally Count = check(1001, /*ReadsData=*/true);
  EXPECT_GT(Count.Known, Count.Stores / 3);
  EXPECT_LT(Count.Known, Count.Stores);
}

} // namespace
} // namespace cudalint::test
