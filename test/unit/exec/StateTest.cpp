#include "analyzer/exec/State.h"

#include <gtest/gtest.h>

namespace cudalint::exec {
namespace {

using ir::IntType;

constexpr unsigned Slot = 70;

State holding(LaneMask Active, std::uint64_t Number) {
  State Made{Active};
  makeWritable(Made.Locals.edit(Slot, 1)).write(0, IntType, Value::constant(Number), 1);
  return Made;
}

Value joined(State A, State B) {
  A.join(std::move(B), {});
  return A.Locals.find(Slot)->read(0, IntType).value_or(Value());
}

TEST(Joins, EachLaneKeepsItsOwnValue) {
  const Value Result = joined(holding(0x00FF, 1), holding(0xFF00, 2));
  EXPECT_EQ(Result.Bits[0], 1);
  EXPECT_EQ(Result.Bits[8], 2);
  EXPECT_TRUE(Result.From.isCertain());
  EXPECT_FALSE(Result.isConstant());
}

TEST(Joins, ALaneInBothArmsIsUnsureWhereTheyDiffer) {
  State Unlikely = holding(0x00FF, 1);
  Unlikely.Path.Likely = 0;
  const Value Result = joined(Unlikely, holding(0xFFF0, 2));
  EXPECT_EQ(Result.Unsure, 0x00F0);
  EXPECT_EQ(Result.Bits[0], 1);
  EXPECT_EQ(Result.Bits[4], 2);
  EXPECT_FALSE(Result.From.isKnown());
}

TEST(Joins, WhatBothArmsAgreeOnStaysAConstant) {
  EXPECT_TRUE(joined(holding(AllLanes, 3), holding(AllLanes, 3)).isConstant());
  EXPECT_EQ(joined(holding(0, 1), holding(1, 2)).Bits[0], 2);
}

TEST(Joins, WhatOneArmForgotIsNotKnown) {
  State Forgetful = holding(0xFF00, 1);
  Forgetful.Locals.amend(Slot)->erase(0, IntType.Bytes);
  Forgetful.Locals.amend(Slot)->HasGaps = true;
  EXPECT_FALSE(joined(holding(0x00FF, 1), Forgetful).From.isKnown());
}

TEST(Contents, AreCopiedWhenOneOfTwoStatesWrites) {
  const State First = holding(1, 0x01020304);
  State Second = First;
  makeWritable(Second.Locals.edit(Slot, 2)).write(4, IntType, Value::constant(5), 2);
  EXPECT_EQ(Second.Locals.changedAfter(1), llvm::SmallVector<unsigned>{Slot});
  EXPECT_TRUE(First.Locals.changedAfter(1).empty());
  EXPECT_FALSE(First.Locals.find(Slot)->read(4, IntType));
  EXPECT_EQ(Second.Locals.find(Slot)->read(0, ir::LongType).value_or(Value()).Bits[0],
            0x0501020304);
  EXPECT_EQ(First.Locals.find(Slot)->read(2, {Scalar::Unsigned, 1}).value_or(Value()).Bits[0], 2);
}

TEST(Contents, StayInOneStateWhenAnotherDropsThem) {
  const State First = holding(1, 5);
  for (const unsigned From : {0U, Slot}) {
    State Second = First;
    Second.Locals.truncate(From);
    EXPECT_FALSE(Second.Locals.find(Slot));
    EXPECT_TRUE(First.Locals.find(Slot));
  }
}

TEST(Contents, FindAScalarBehindAHole) {
  Contents Array;
  for (const unsigned Offset : {12, 4, 8})
    Array.write(Offset, IntType, Value::constant(Offset), 1);
  EXPECT_FALSE(Array.find(0, IntType));
  EXPECT_FALSE(Array.find(4, ir::UnsignedType));
  for (const unsigned Offset : {4, 8, 12})
    EXPECT_EQ(Array.read(Offset, IntType).value_or(Value()).Bits[0], Offset);
}

} // namespace
} // namespace cudalint::exec
