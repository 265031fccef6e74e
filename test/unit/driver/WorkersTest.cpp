#include "analyzer/driver/Workers.h"

#include <gtest/gtest.h>

#include <csignal>
#include <unistd.h>

namespace cudalint {
namespace {

std::vector<std::string> run(std::size_t Count, std::chrono::milliseconds Limit,
                             llvm::function_ref<std::string(std::size_t)> Work) {
  std::vector<std::string> Results(Count);
  runWorkers(Count, {2, Limit}, Work, [&](std::size_t Index, llvm::Expected<std::string> Output) {
    Results[Index] = Output ? *Output : llvm::toString(Output.takeError());
  });
  return Results;
}

TEST(Workers, ACrashCostsOneJob) {
  const auto Results = run(3, std::chrono::hours(1), [](std::size_t Index) {
    if (Index == 1)
      std::raise(SIGKILL);
    return std::string(Index * 1'000'000, 'x');
  });
  EXPECT_EQ(Results[0], "");
  EXPECT_EQ(Results[1], "the analysis crashed (Killed)");
  EXPECT_EQ(Results[2].size(), 2'000'000U);
}

TEST(Workers, AHangEndsAtTheLimit) {
  const auto Results = run(1, std::chrono::milliseconds(50), [](std::size_t) {
    pause();
    return std::string();
  });
  EXPECT_EQ(Results[0], "the analysis passed its time limit of 0.05 s");
}

TEST(Workers, AGreedyJobEndsAtTheLimit) {
  std::string Failure;
  runWorkers(
      1, {1, std::chrono::hours(1), 1},
      [](std::size_t) {
        pause();
        return std::string();
      },
      [&](std::size_t, llvm::Expected<std::string> Output) {
        Failure = llvm::toString(Output.takeError());
      });
  EXPECT_EQ(Failure, "the analysis passed its memory limit of 1 MiB");
}

} // namespace
} // namespace cudalint
