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

std::vector<std::string> split(const std::string &Text, char Separator) {
  std::istringstream Stream(Text);
  std::vector<std::string> Fields;
  for (std::string Field; std::getline(Stream, Field, Separator);)
    Fields.push_back(Field);
  return Fields;
}

/// What Nsight Compute counted for single instructions on an H200.
std::vector<std::vector<std::string>> readFields(const std::string &Name) {
  std::ifstream File(CUDA_LINT_TEST_DIR "/unit/gpu/" + Name);
  std::vector<std::vector<std::string>> Rows;
  std::string Line;
  std::getline(File, Line);
  while (std::getline(File, Line))
    Rows.push_back(split(Line, '\t'));
  return Rows;
}

Access accessOf(const std::string &Bytes, const std::string &Offsets) {
  Access Request;
  Request.Op = Operation::Store;
  Request.Bytes = std::stoi(Bytes);
  const std::vector<std::string> ByLane = split(Offsets, ',');
  for (unsigned Lane = 0; Lane < ByLane.size(); ++Lane)
    if (ByLane[Lane] != "-") {
      Request.Active |= laneBit(Lane);
      Request.Addresses[Lane] = std::stoull(ByLane[Lane]);
    }
  return Request;
}

std::vector<Row> readTable() {
  std::vector<Row> Rows;
  for (const std::vector<std::string> &Fields : readFields("sm90-warp-accesses.tsv")) {
    Row &Entry = Rows.emplace_back();
    Entry.Space = Fields[0];
    Entry.Request = accessOf(Fields[2], Fields[6]);
    const std::string &Kind = Fields[1];
    Entry.Request.Op = Kind == "load"         ? Operation::Load
                       : Kind == "store"      ? Operation::Store
                       : Kind == "atomic-add" ? Operation::Atomic
                                              : Operation::MatrixLoad;
    Entry.Pattern = Fields[3];
    Entry.Counted.Actual = std::stoi(Fields[4]);
    Entry.Counted.Ideal = std::stoi(Fields[5]);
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

TEST(Access, CopiesAgreeWithTheHardwareCounters) {
  unsigned Copies = 0, Exact = 0, Stores = 0;
  for (const std::vector<std::string> &Fields : readFields("sm90-copies.tsv")) {
    const Access To = accessOf(Fields[1], Fields[6]);
    const unsigned Counted = std::stoi(Fields[2]);
    if (Fields[0].starts_with("stmatrix")) {
      ++Stores;
      EXPECT_EQ(wavefronts(To).Actual, Counted) << Fields[6];
      continue;
    }
    ++Copies;
    const Access From = accessOf(Fields[1], Fields[7]);
    const Cost Model = copyWavefronts(To, From, /*IsCached=*/true);
    Exact += Model.Actual == Counted ? 1 : 0;
    EXPECT_EQ(sectors(From).Actual, std::stoi(Fields[4]));
    // Where the rule is off, it still invents no conflict.
    if (wastesWavefronts(Model.Actual, Model.Ideal))
      EXPECT_TRUE(wastesWavefronts(Counted, std::stoi(Fields[3]))) << Fields[6] << Fields[7];
  }
  EXPECT_EQ(Stores, 90U);
  EXPECT_EQ(Copies, 345U);
  EXPECT_GE(Exact, 322U);
}

/// The patterns of 16 bytes from the table above, counted for `cp.async.cg` in its place.
TEST(Access, UncachedCopiesAgreeWithTheHardwareCounters) {
  const auto Rows = readFields("sm90-uncached-copies.tsv");
  unsigned Exact = 0;
  for (const std::vector<std::string> &Fields : Rows) {
    const unsigned Counted = std::stoi(Fields[0]);
    const Cost Model =
        copyWavefronts(accessOf("16", Fields[1]), accessOf("16", Fields[2]), /*IsCached=*/false);
    Exact += Model.Actual == Counted ? 1 : 0;
    EXPECT_NEAR(Model.Actual, Counted, 4) << Fields[1] << Fields[2];
  }
  EXPECT_EQ(Rows.size(), 173U);
  EXPECT_GE(Exact, 141U);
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
