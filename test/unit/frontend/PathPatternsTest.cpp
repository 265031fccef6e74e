#include "analyzer/frontend/PathPatterns.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

bool covers(const char *Lines, const char *Path) {
  PathPatterns Patterns;
  Patterns.add(Lines);
  return Patterns.covers(Path);
}

TEST(PathPatterns, FollowGit) {
  EXPECT_TRUE(covers("*.cu", "a/b.cu"));
  EXPECT_FALSE(covers("a/*.cu", "a/b/c.cu"));
  EXPECT_FALSE(covers("/b.cu", "a/b.cu"));
  EXPECT_TRUE(covers("a/**/c.cu", "a/c.cu"));
  EXPECT_TRUE(covers("a/**/c.cu", "a/x/y/c.cu"));
  EXPECT_TRUE(covers("gen/", "src/gen/a.cu"));
  EXPECT_FALSE(covers("gen/", "src/gen"));
  EXPECT_FALSE(covers("a/**\n!a/b.cu", "a/b.cu"));
  EXPECT_TRUE(covers("a/\n!a/b.cu", "a/b.cu"));
  EXPECT_TRUE(covers("k[0-9].cu  ", "k7.cu"));
  EXPECT_FALSE(covers("#a.cu", "#a.cu"));
  EXPECT_TRUE(covers("\\#a.cu", "#a.cu"));
}

} // namespace
} // namespace cudalint
