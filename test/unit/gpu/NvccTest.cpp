#include "analyzer/gpu/Nvcc.h"

#include <gtest/gtest.h>

namespace cudalint::gpu {
namespace {

TEST(Nvcc, KernelNamesLoseTheirDecoration) {
  EXPECT_EQ(plainKernelName("scale"), "scale");
  EXPECT_EQ(plainKernelName("void a::b::scale<a::Pair, 3>(a::Pair*)"), "scale");
  EXPECT_EQ(plainKernelName("(anonymous namespace)::scale(float*)"), "scale");
  EXPECT_EQ(plainKernelName("scale((anonymous namespace)::Pair)"), "scale");
}

} // namespace
} // namespace cudalint::gpu
