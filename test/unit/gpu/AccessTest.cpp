#include "analyzer/gpu/Access.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace cudalint::gpu {
namespace {

struct Row {
  std::string Space, Pattern;
  Access Request;
  Cost Counted;
};

/// What Nsight Compute counted for single instructions on an H200.
std::vector<Row> readTable() {
  std::ifstream File(CUDA_LINT_TEST_DIR "/unit/gpu/sm90-warp-accesses.tsv");
  std::vector<Row> Rows;
  std::string Line;
  std::getline(File, Line);
  while (std::getline(File, Line)) {
    std::istringstream Fields(Line);
    const auto Next = [&](char End) {
      std::string Field;
      std::getline(Fields, Field, End);
      return Field;
    };
    Row &Entry = Rows.emplace_back();
    Entry.Space = Next('\t');
    const std::string Kind = Next('\t');
    Entry.Request.Op = Kind == "load"         ? Operation::Load
                       : Kind == "store"      ? Operation::Store
                       : Kind == "atomic-add" ? Operation::Atomic
                                              : Operation::MatrixLoad;
    Entry.Request.Bytes = std::stoi(Next('\t'));
    Entry.Pattern = Next('\t');
    Entry.Counted.Actual = std::stoi(Next('\t'));
    Entry.Counted.Ideal = std::stoi(Next('\t'));
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      if (const std::string Offset = Next(','); Offset != "-") {
        Entry.Request.Active |= laneBit(Lane);
        Entry.Request.Addresses[Lane] = std::stoull(Offset);
      }
  }
  return Rows;
}

TEST(Access, AgreesWithTheHardwareCounters) {
  const std::vector<Row> Rows = readTable();
  ASSERT_EQ(Rows.size(), 4136U);
  std::vector<const Row *> Misses;
  for (const Row &Entry : Rows) {
    const Cost Model = Entry.Space == "global" ? sectors(Entry.Request) : wavefronts(Entry.Request);
    if (Model.Actual != Entry.Counted.Actual || Model.Ideal != Entry.Counted.Ideal)
      Misses.push_back(&Entry);
  }
  // The one known miss is a random 16-byte shared load by a partial warp.
  ASSERT_LE(Misses.size(), 1U) << "first: " << Misses.front()->Pattern;
  for (const Row *Miss : Misses) {
    EXPECT_EQ(Miss->Space, "shared");
    EXPECT_EQ(Miss->Request.Bytes, 16U);
    EXPECT_NE(Miss->Request.Active, AllLanes);
  }
}

TEST(Access, MisalignmentAloneIsNoWaste) {
  EXPECT_FALSE(wastesSectors(5, 4));
  EXPECT_FALSE(wastesSectors(2, 1));
  EXPECT_TRUE(wastesSectors(4, 1));
  EXPECT_TRUE(wastesSectors(8, 4));
  EXPECT_FALSE(wastesWavefronts(3, 2));
  EXPECT_TRUE(wastesWavefronts(2, 1));
}

} // namespace
} // namespace cudalint::gpu
