#include "analyzer/lower/Ptx.h"

#include <gtest/gtest.h>

namespace cudalint::lower::ptx {
namespace {

TEST(Ptx, ReadsPredicatesVectorsAndAddresses) {
  const auto Program =
      llvm::cantFail(parse("{ .reg .pred p; // bar.sync 0;\n"
                           "AGAIN%=: @!p ld.shared::cta.v2.f32 {%0, %1}, [%2+-16]; }"));
  ASSERT_EQ(Program.size(), 1);
  const Instruction &Load = Program.front();
  EXPECT_TRUE(Load.HasLabel);
  EXPECT_TRUE(Load.Predicate && Load.Predicate->IsNegated);
  EXPECT_TRUE(Load.has("shared"));
  ASSERT_EQ(Load.Operands.size(), 2);
  EXPECT_EQ(Load.Operands[0].Parts[1].Text, "1");
  EXPECT_EQ(Load.Operands[1].Is, Operand::Address);
  EXPECT_EQ(Load.Operands[1].Parts[1].Value, -16);
}

TEST(Ptx, AConstantExpressionOrACoordinateIsNoOffset) {
  const auto Program = llvm::cantFail(
      parse("st.u32 [%0 + 4 * 8], 0f3F800000; tex.1d.v4.f32.s32 {a, b, c, d}, [%1, {%2}]"));
  ASSERT_EQ(Program.size(), 2);
  EXPECT_EQ(Program[0].Operands[0].Parts[1].Is, Operand::Other);
  EXPECT_EQ(Program[0].Operands[1].Is, Operand::Other);
  EXPECT_EQ(Program[1].Operands[1].Is, Operand::Other);
}

TEST(Ptx, BrokenTextIsAnError) {
  for (const char *Text : {"ld.u32 %0, [%1", "add %0 %1;", "@", "mov a, {{{{{{b}}}}}};", "#pragma"})
    EXPECT_TRUE(llvm::errorToBool(parse(Text).takeError())) << Text;
}

} // namespace
} // namespace cudalint::lower::ptx
