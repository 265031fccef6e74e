#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Unknowns.h"

#include <gtest/gtest.h>

namespace cudalint::exec {
namespace {

using ir::IntType;
using ir::SizeType;
using ir::UnsignedType;

Value thread() { return Value::runtime(laneNumbers(), 7, Provenance::Thread); }

TEST(Values, LanesThatAgreeAreOneNumber) {
  EXPECT_TRUE(Lanes::generate([](unsigned) { return 5; }).isUniform());
  const Lanes Halves = laneNumbers().map([](std::uint64_t Lane) { return Lane / 16; });
  EXPECT_FALSE(Halves.isUniform());
  EXPECT_TRUE(Halves.isUniformIn(0xFFFF0000));
  EXPECT_EQ(Halves.nonZero(), 0xFFFF0000);
}

TEST(Values, LanesAreEqualByTheirNumbers) {
  const Lanes OneApart = Lanes::generate([](unsigned Lane) { return Lane == 9 ? 6 : 5; });
  EXPECT_FALSE(OneApart.isUniformIn(AllLanes));
  EXPECT_TRUE(laneNumbers() == laneNumbers());
  EXPECT_FALSE(OneApart == 5);
  EXPECT_FALSE(OneApart == laneNumbers());
  EXPECT_EQ(Lanes(5).differsFrom(OneApart), gpu::laneBit(9));
  EXPECT_EQ(OneApart.differsFrom(laneNumbers()), ~gpu::laneBit(5));
}

TEST(Values, EitherOperandMayDifferBetweenLanes) {
  for (const Scalar Type : {IntType, Scalar{Scalar::Float, 4}, ir::DoubleType}) {
    const Value Each = convert(thread(), IntType, Type);
    const Value Ten = Value::constant(fromDouble(10, Type));
    const auto InLane = [&](Operator How, const Value &A, const Value &B, unsigned Lane) {
      return toDouble(apply(How, A, B, Type).Bits[Lane], Type);
    };
    EXPECT_EQ(InLane(Operator::Sub, Each, Ten, 3), -7);
    EXPECT_EQ(InLane(Operator::Sub, Ten, Each, 3), 7);
    EXPECT_EQ(InLane(Operator::Mul, Each, Each, 3), 9);
    EXPECT_EQ(InLane(Operator::Div, Ten, Each, 0), 0);
    EXPECT_EQ(apply(Operator::Less, Each, Ten, Type).Bits.nonZero(), gpu::firstLanes(10));
    EXPECT_EQ(apply(Operator::Less, Ten, Each, Type).Bits.nonZero(), ~gpu::firstLanes(11));
  }
}

TEST(Values, TheCompilerKnowsOffsetsAndAlignment) {
  const Value Scaled = apply(Operator::Mul, thread(), Value::constant(4), IntType);
  const Value Next = apply(Operator::Add, Scaled, Value::constant(1), IntType);
  EXPECT_EQ(Scaled.Shape.alignment(), 2);
  EXPECT_EQ(Next.Shape.Root, Scaled.Shape.Root);
  EXPECT_EQ(Next.Bits[3], 13);
  EXPECT_EQ(apply(Operator::Sub, Next, Scaled, IntType).Shape, Value::constant(1).Shape);
}

TEST(Values, OnlySignedComparisonsFold) {
  const auto IsBelow = [](Scalar Type) {
    return apply(Operator::Less, apply(Operator::Sub, thread(), Value::constant(1), Type), thread(),
                 Type);
  };
  EXPECT_TRUE(IsBelow(IntType).isConstant());
  EXPECT_EQ(IsBelow(IntType).Bits.nonZero(), AllLanes);
  EXPECT_EQ(IsBelow(UnsignedType).Bits.nonZero(), AllLanes - 1);
}

TEST(Values, AWrapAroundSurvivesWidening) {
  const Value Before = convert(apply(Operator::Sub, thread(), Value::constant(1), UnsignedType),
                               UnsignedType, SizeType);
  const Value Gap =
      apply(Operator::Sub, Before, convert(thread(), UnsignedType, SizeType), SizeType);
  EXPECT_EQ(Gap.Bits[0], 0xFFFFFFFF);
  EXPECT_EQ(Gap.Bits[1], ~std::uint64_t{0});
}

TEST(Values, CertaintyIsThatOfTheLeastSureInput) {
  Unknowns Table;
  const Value Size = Table.standIn(Table.identify(2), IntType, Scenario::Round);
  const Value Loaded = Value::runtime(3, 9, Provenance::Data);
  EXPECT_EQ(thread().From.certainty(), Certainty::Certain);
  EXPECT_EQ(apply(Operator::Add, thread(), Size, IntType).From.certainty(), Certainty::Likely);
  EXPECT_EQ(apply(Operator::Add, Loaded, Size, IntType).From.certainty(), Certainty::Possible);
  EXPECT_EQ(Certainty::Certain & Certainty::Likely, Certainty::Likely);
}

TEST(Values, ARoleCountsOnlyOnceItIsFrozen) {
  Unknowns Table;
  const UnknownId Id = Table.identify(2);
  const auto Benign = [&] { return Table.standIn(Id, IntType, Scenario::Benign); };
  Table.suggest(Benign().From, Role::Extent);
  EXPECT_EQ(Benign().Bits[0], 1);
  EXPECT_FALSE(Table.freezeRoles());
  EXPECT_GT(Benign().Bits[0], gpu::MaxBlockThreads);
  Table.suggest(Benign().From, Role::Total);
  EXPECT_TRUE(Table.freezeRoles());
}

} // namespace
} // namespace cudalint::exec
