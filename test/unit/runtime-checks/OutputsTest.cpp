#include "runtime-checks/Outputs.h"

#include <gtest/gtest.h>

namespace cudalint::verify {
namespace {

/// The lines that are changed, rounded and unsteady.
using Tally = std::array<std::size_t, 3>;

Tally tallyOf(const std::string &Old, const std::string &Again, const std::string &New,
              bool MayRound = false) {
  const LineChanges Found = compareOutputs({Old, Again}, New, MayRound);
  return {Found.Changed.size(), Found.Rounded.size(), Found.Unsteady.size()};
}

Tally steady(const std::string &Old, const std::string &New, bool MayRound = false) {
  return tallyOf(Old, Old, New, MayRound);
}

TEST(Output, OnlyTimesMayChange) {
  EXPECT_EQ(steady("took 1.5 ms\nPASS\n", "took 212.25 ms\nPASS\n"), (Tally{0, 0, 0}));
  EXPECT_EQ(steady("took 1.5 ms: PASS\n", "took 1.5 ms: FAIL\n"), (Tally{1, 0, 0}));
  EXPECT_EQ(steady("sum 1.5\nPASS\n", "sum 1.6\nFAIL\n"), (Tally{2, 0, 0}));
  EXPECT_EQ(steady("a\nb\n", "a\n"), (Tally{1, 0, 0}));
  EXPECT_EQ(steady("Time in seconds:\n1.5\n", "Time in seconds:\n0.25\n"), (Tally{0, 0, 0}));
  EXPECT_EQ(steady("Sum:\n1.5\n", "Sum:\n0.25\n"), (Tally{1, 0, 0}));
  EXPECT_EQ(compareOutputs({"a 1"}, "a 2", false).Changed.at(0), "'a 1' became 'a 2'");
}

TEST(Output, FloatsAreRoundedOnlyByAFixThatSaysSo) {
  EXPECT_EQ(steady("1.771574", "1.771575"), (Tally{1, 0, 0}));
  EXPECT_EQ(steady("1.771574", "1.771575", true), (Tally{0, 1, 0}));
  EXPECT_EQ(steady("0.000012 2.50001e+09", "0.000013 2.5e+09", true), (Tally{0, 1, 0}));
  EXPECT_EQ(steady("1.771574", "1.772574", true), (Tally{1, 0, 0}));
  EXPECT_EQ(steady("1.771574", "-1.771574", true), (Tally{1, 0, 0}));
  EXPECT_EQ(steady("1.771574", "nan", true), (Tally{1, 0, 0}));
  EXPECT_EQ(steady("accuracy 0.9", "accuracy 1.0", true), (Tally{1, 0, 0}));
  EXPECT_EQ(steady("count 1000000", "count 1000001", true), (Tally{1, 0, 0}));
}

TEST(Output, WhatTwoOldRunsDisagreeOnIsNoChange) {
  EXPECT_EQ(tallyOf("base   2.9  276", "base   3.1  259", "base  20.1   40"), (Tally{0, 0, 1}));
  EXPECT_EQ(tallyOf("at 0x7fab", "at 0x7fcd", "at 0x7fef"), (Tally{0, 0, 1}));
  EXPECT_EQ(compareOutputs({"copy 16", "copy 16", "copy 15"}, "copy 18", false).Unsteady.size(),
            1U);
  // The steady number beside it still counts.
  EXPECT_EQ(tallyOf("2.9 sum 7", "3.1 sum 7", "1.4 sum 8"), (Tally{1, 0, 0}));
  // A sum of atomics may move only as far as it does by itself.
  EXPECT_EQ(tallyOf("23.586689", "23.586712", "23.586733"), (Tally{0, 1, 0}));
  EXPECT_EQ(tallyOf("23.586689", "23.586712", "11.793344"), (Tally{1, 0, 0}));
}

TEST(Output, ALineMayBeLong) {
  const std::string Digits(1 << 18, '7'), Letters(1 << 18, 'x');
  EXPECT_EQ(steady(Digits + Letters + "1", Digits + Letters + "2"), (Tally{1, 0, 0}));
}

} // namespace
} // namespace cudalint::verify
