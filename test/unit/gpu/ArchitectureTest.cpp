#include "analyzer/gpu/Architecture.h"

#include <gtest/gtest.h>

namespace cudalint::gpu {
namespace {

std::string nameOf(std::string_view Text) {
  const auto Found = findArchitecture(Text);
  return Found ? Found->Name : "none";
}

TEST(Architecture, AcceptsNvccsSpellings) {
  EXPECT_EQ(nameOf("sm_50"), "sm_50");
  EXPECT_EQ(nameOf("compute_86"), "sm_86");
  EXPECT_EQ(nameOf("121"), "sm_121");
  EXPECT_EQ(nameOf("sm_90a"), "sm_90a");
  EXPECT_EQ(nameOf("sm_100f"), "sm_100f");
}

TEST(Architecture, RejectsTheRest) {
  for (const char *Text : {"", "sm_", "sm_35", "sm_91", "sm_80a", "sm_90f", "sm_900", "gfx90a"})
    EXPECT_EQ(nameOf(Text), "none") << Text;
}

} // namespace
} // namespace cudalint::gpu
