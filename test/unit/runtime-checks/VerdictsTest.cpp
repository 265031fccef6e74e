#include "runtime-checks/Verdicts.h"

#include "analyzer/gpu/Time.h"

#include <gtest/gtest.h>

namespace cudalint::verify {
namespace {

Verdict verdictOf(double Estimate, bool IsControl, const std::string &Output) {
  Program Sample;
  Sample.IsControl = IsControl;
  std::tie(Sample.Low, Sample.High) = gpu::slowdownRange(Estimate);
  return judgeSample(Sample, Output).Result;
}

Probe probeOf(std::string Kind, std::string Kernel, unsigned Line, double Predicted = 0) {
  Probe Made;
  Made.Rule = Kind == "launch" ? "" : "some-rule";
  Made.Kind = std::move(Kind);
  Made.Kernels = {std::move(Kernel)};
  Made.Line = Line;
  Made.Actual = Predicted;
  return Made;
}

TEST(Statistics, AnOutlierMovesNeitherMedianNorSpread) {
  const Timing Seen = summarize({10, 11, 9, 10, 500});
  EXPECT_DOUBLE_EQ(Seen.Median, 10);
  EXPECT_NEAR(Seen.Spread, 0.148, 0.001);
  EXPECT_DOUBLE_EQ(medianOf({4, 1, 3, 2}), 2.5);
}

TEST(Statistics, NoisyTimesNeedMoreLaunches) {
  EXPECT_FALSE(hasSettled(std::vector<double>(14, 1)));
  EXPECT_TRUE(hasSettled(std::vector<double>(15, 1)));
  std::vector<double> Noisy;
  while (!hasSettled(Noisy))
    Noisy.push_back(1 + 0.5 * static_cast<double>(Noisy.size() % 3));
  EXPECT_EQ(Noisy.size(), 300U);
}

TEST(Samples, RangesAreNarrow) {
  for (const double Estimate : {1.0, 1.09, 1.1, 1.5, 2.0, 30.0}) {
    const auto [Low, High] = gpu::slowdownRange(Estimate);
    EXPECT_LE(Low, Estimate);
    EXPECT_GE(High, Estimate);
    EXPECT_LE(High, 3 * Low);
  }
}

TEST(Samples, Verdicts) {
  EXPECT_EQ(verdictOf(4, false, "suspect 3 3 3\ntwin 1 1 1\n"), Verdict::Confirmed);
  EXPECT_EQ(verdictOf(4, false, "suspect 2 2 2\ntwin 1 1 1\n"), Verdict::Refuted);
  EXPECT_EQ(verdictOf(4, false, "suspect 9 9 9\ntwin 1 1 1\n"), Verdict::Refuted);
  // Inside the range, but the noise could explain it.
  EXPECT_EQ(verdictOf(1.3, false, "suspect 1 1.3 1.6\ntwin 1 1 1\n"), Verdict::Inconclusive);
  // A slow sample for which nothing is predicted is never confirmed.
  EXPECT_EQ(verdictOf(1, false, "suspect 1 1 1\ntwin 1 1 1\n"), Verdict::Inconclusive);
  EXPECT_EQ(verdictOf(1, true, "suspect 1.05 1.05\ntwin 1 1\n"), Verdict::Confirmed);
  EXPECT_EQ(verdictOf(1, true, "suspect 1.3 1.3\ntwin 1 1\n"), Verdict::Refuted);
  EXPECT_EQ(verdictOf(1, true, "suspect 0.5 1 1.5\ntwin 1 1\n"), Verdict::Inconclusive);
  EXPECT_EQ(verdictOf(4, false, "suspect 3 3 3\n"), Verdict::Failed);
}

TEST(Findings, AreJudgedAndRankedByTheirKernelsTime) {
  Program Source;
  Source.Probes = {probeOf("launch", "cold", 1),    probeOf("launch", "hot", 2),
                   probeOf("sectors", "cold", 3),   probeOf("wavefronts", "hot", 4),
                   probeOf("branch", "cold", 5),    probeOf("block", "cold", 1),
                   probeOf("frame", "cold", 6, 64), probeOf("none", "cold", 7)};
  const ProbeLog Timed = ProbeLog::parse(
      "launch 0 1.0 48 \nlaunch 1 1.5 64 \nlaunch 1 1.5 64 _Z3hotPf\nlaunch 1 4 64 _Z5otherPf\n");
  // The site of probe 3 conflicts in one of two launches, and that of probe 2 in a negligible one.
  const ProbeLog Counted = ProbeLog::parse("counts 2 0 1 1000 5000 4000\ncounts 2 0 2 1 32 4\n"
                                           "counts 3 1 1 10 10 10\ncounts 3 1 2 10 40 10\n");
  const auto Frames =
      gpu::parsePtxasLog("ptxas info    : Function properties for _ZN2ns4coldIfEEvPT_\n"
                         "    64 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n");
  const auto Results = judgeFindings(Source, Timed, Counted, Frames);
  std::vector<std::pair<unsigned, std::string>> Summary(Results.size());
  std::ranges::transform(Results, Summary.begin(), [](const FindingResult &R) {
    return std::pair(R.Finding->Line, nameOf(R.Result));
  });
  const decltype(Summary) Expected = {{4, "confirmed"}, {3, "refuted"},   {5, "not reached"},
                                      {1, "confirmed"}, {6, "confirmed"}, {7, "not probed"}};
  EXPECT_EQ(Summary, Expected);
  EXPECT_DOUBLE_EQ(Results[0].TimeShare, 0.375);
  EXPECT_DOUBLE_EQ(Results[0].Actual, 4);
}

TEST(Findings, AnotherLaunchOfTheSameTextRefutesNothing) {
  Program Source;
  Source.Probes = {probeOf("launch", "k", 1), probeOf("launch", "k", 2),
                   probeOf("wavefronts", "k", 3)};
  const auto VerdictFor = [&](int Launch) {
    Source.Probes.back().Launches = {Launch};
    const ProbeLog Counted = ProbeLog::parse("counts 2 1 1 10 10 10\n");
    return judgeFindings(Source, ProbeLog::parse("launch 1 1.0 64 \n"), Counted, {}).front().Result;
  };
  EXPECT_EQ(VerdictFor(0), Verdict::NotReached);
  EXPECT_EQ(VerdictFor(1), Verdict::Refuted);
}

TEST(Wraps, NestAsTheirRangesDo) {
  EXPECT_EQ(
      applyWraps(
          "a[b[i]];c",
          {{"", 2, 6, "<", ">"}, {"", 0, 7, "(", ")"}, {"", 0, 7, "{", "}"}, {"", 8, 9, "<", ">"}}),
      "({a[<b[i]>]});<c>");
  // The uses of a macro each bring the wraps of its body.
  EXPECT_EQ(applyWraps("ab", {{"", 0, 2, "1(", ")"},
                              {"", 1, 2, "", ",0"},
                              {"", 0, 2, "2(", ")"},
                              {"", 1, 2, "", ",0"}}),
            "1(2(ab,0))");
  EXPECT_THROW(applyWraps("abcd", {{"", 0, 2, "(", ")"}, {"", 1, 3, "(", ")"}}),
               std::runtime_error);
}

} // namespace
} // namespace cudalint::verify
