#include "analyzer/output/Terminal.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

TEST(Terminal, TextCannotSteerIt) {
  EXPECT_EQ(printable("größe\t長さ"), "größe 長さ");
  EXPECT_EQ(printable("a\x1B[2Jb\n"), "a\uFFFD[2Jb\uFFFD");
  EXPECT_EQ(printable("caf\xE9!"), "caf\uFFFD!");
}

} // namespace
} // namespace cudalint
