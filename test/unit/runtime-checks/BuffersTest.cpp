#include "runtime-checks/Buffers.h"

#include <gtest/gtest.h>

namespace cudalint::verify {
namespace {

bool differ(const std::string &Before, const std::string &After) {
  return !changedBuffers(parseDigests(Before), parseDigests(After)).empty();
}

TEST(Buffers, IntegersMustBeEqual) {
  EXPECT_FALSE(differ("launch 0 1.0 64 \nbuffer 0 1 4 77\n", "buffer 0 1 4 77\n"));
  EXPECT_TRUE(differ("buffer 0 1 4 77\n", "buffer 0 1 4 78\n"));
  EXPECT_TRUE(differ("buffer 0 1 4 77\n", ""));
}

TEST(Buffers, FloatsMayBeRoundedOtherwise) {
  const std::string Before = "buffer 0 0 4 77 100 100 -50 100\n";
  EXPECT_FALSE(differ(Before, "buffer 0 0 4 78 100.001 100 -50 100\n"));
  EXPECT_TRUE(differ(Before, "buffer 0 0 4 78 100 100 -50.5 100\n"));
  EXPECT_FALSE(differ("buffer 0 0 2 77 100 100\n", "buffer 0 0 2 78 100.5 100\n"));
}

TEST(Buffers, LaunchesFromOnePlaceAreComparedInTurn) {
  const std::set<BufferKey> Second{{2, 1, 1}};
  EXPECT_EQ(changedBuffers(parseDigests("buffer 2 1 4 7\nbuffer 2 1 4 8\n"),
                           parseDigests("buffer 2 1 4 7\nbuffer 2 1 4 9\n")),
            Second);
}

} // namespace
} // namespace cudalint::verify
