#include "analyzer/finding/Report.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

Finding findingAt(unsigned Line, std::string Kernel, Severity Level, std::string Text) {
  Finding F;
  F.Rule = "bank-conflict";
  F.Level = Level;
  F.Where = {"a.cu", Line, 1, Line, 5};
  F.Anchor = std::move(Text);
  F.Kernels = {std::move(Kernel)};
  return F;
}

TEST(Report, OneSiteIsOneFindingWithAllItsKernels) {
  Report Whole;
  Whole.Findings = {findingAt(9, "b", Severity::Note, "x"), findingAt(3, "c", Severity::Note, "y"),
                    findingAt(9, "a", Severity::Warning, "x"),
                    findingAt(9, "b", Severity::Note, "x")};
  Whole.normalize();
  ASSERT_EQ(Whole.Findings.size(), 2U);
  EXPECT_EQ(Whole.Findings[1].Level, Severity::Warning);
  EXPECT_EQ(Whole.Findings[1].Kernels, (std::vector<std::string>{"a", "b"}));
}

TEST(Report, FingerprintsSurviveMovesAndTellTwinsApart) {
  Report Before;
  Before.Findings = {findingAt(3, "k", Severity::Warning, "t[i] = 0;"),
                     findingAt(4, "k", Severity::Warning, "t[i] = 0;")};
  Report After;
  After.Findings = {findingAt(30, "k", Severity::Warning, "t[i] = 0;")};
  for (Report *Whole : {&Before, &After})
    assignFingerprints(Whole->Findings, [](llvm::StringRef Path) { return Path.str(); });
  EXPECT_EQ(Before.Findings[0].Fingerprint, After.Findings[0].Fingerprint);
  EXPECT_NE(Before.Findings[0].Fingerprint, Before.Findings[1].Fingerprint);
}

} // namespace
} // namespace cudalint
