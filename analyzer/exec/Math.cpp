// The arithmetic functions and intrinsics that indices are computed with.

#include "analyzer/exec/Math.h"

#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/StandIns.h"

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cmath>

namespace cudalint::exec {

using ir::Effect;

namespace {

/// In the order of ir::RealFunction.
constexpr std::array<double (*)(double), 14> RealFunctions{
    std::floor, std::ceil, std::trunc, std::nearbyint, std::round, std::sqrt, std::cbrt,
    std::exp,   std::exp2, std::log,   std::log2,      std::log10, std::sin,  std::cos};
static_assert(RealFunctions.size() == static_cast<unsigned>(ir::RealFunction::Cos) + 1);

/// A value with new numbers that rests on all of \p Inputs.
Value computed(Lanes Numbers, llvm::ArrayRef<Value> Inputs, ir::FunctionId Function) {
  if (llvm::all_of(Inputs, [](const Value &V) { return V.isConstant() && V.From.isCertain(); }))
    return Value::constant(Numbers[0]);
  Value Result = Value::runtime(std::move(Numbers), Function.key());
  for (const Value &Input : Inputs) {
    Result.dependOn(Input);
    Result.Shape = Form::opaque(mix(Result.Shape.Root, Input.Shape.hash()));
  }
  return Result;
}

} // namespace

double evaluate(ir::RealFunction Which, double Number) {
  return RealFunctions[static_cast<unsigned>(Which)](Number);
}

std::uint64_t countBits(Effect Kind, std::uint64_t Number, Scalar Type) {
  const unsigned Width = 8 * std::min<unsigned>(Type.Bytes, 8);
  Number &= llvm::maskTrailingOnes<std::uint64_t>(Width);
  switch (Kind) {
  case Effect::PopCount:
    return std::popcount(Number);
  case Effect::LeadingZeros:
    return Width - std::bit_width(Number);
  case Effect::FirstSet:
    return Number == 0 ? 0 : std::countr_zero(Number) + 1;
  default:
    return llvm::reverseBits(Number) >> (64 - Width);
  }
}

unsigned sourceLane(Effect Kind, unsigned Lane, std::uint64_t Operand, std::uint64_t Width) {
  const unsigned Group = std::has_single_bit(Width) && Width < WarpSize ? Width : WarpSize;
  const unsigned First = Lane & ~(Group - 1);
  const unsigned Delta = Operand % WarpSize;
  switch (Kind) {
  case Effect::Shuffle:
    return First + Delta % Group;
  case Effect::ShuffleUp:
    return Lane >= First + Delta ? Lane - Delta : Lane;
  case Effect::ShuffleDown:
    return Lane + Delta < First + Group ? Lane + Delta : Lane;
  default:
    return (Lane ^ Delta) < First + Group ? Lane ^ Delta : Lane;
  }
}

std::array<unsigned, 2> storedShape(const ir::Call &Move, std::optional<std::uint64_t> Layout) {
  if (!Layout || Move.TileShape.size() != 3)
    return Move.Stored;
  const bool IsByRow = *Layout == 0;
  return {Move.TileShape[IsByRow ? 0 : 1], Move.TileShape[IsByRow ? 1 : 0]};
}

Value callMath(Thread &T, const Call &C) {
  const Effect Does = C.intrinsic().Does;
  const Value &First = C.Arguments[0];
  const Scalar Type = T.Code.Types[C.Shape.Result].scalar();
  const Scalar FirstType = typeOf(T, C, 0).scalar();
  const auto As = [&](unsigned Index, Scalar Wanted) {
    return convert(C.Arguments[Index], typeOf(T, C, Index).scalar(), Wanted);
  };
  const auto Binary = [&](Operator How) {
    return operate(T, How, As(0, Type), As(1, Type), Type, C.Op.Site);
  };
  const auto Finite = [&](double X) { return fromDouble(std::isfinite(X) ? X : 0, Type); };
  switch (Does) {
  case Effect::Identity:
    return C.described(0).IsObject ? First : As(0, Type);
  case Effect::Min:
    return Binary(Operator::Min);
  case Effect::Max:
    return Binary(Operator::Max);
  case Effect::Multiply:
    return Binary(Operator::Mul);
  case Effect::Divide:
    return Binary(Operator::Div);
  case Effect::MultiplyAdd:
    return apply(Operator::Add, Binary(Operator::Mul), As(2, Type), Type);
  case Effect::Abs:
    return operate(T, Operator::Max, As(0, Type), apply(Operator::Sub, Value(), As(0, Type), Type),
                   Type, C.Op.Site);
  case Effect::MultiplyHigh: {
    const Scalar Wide{Type.Kind, 8};
    const Value Product = apply(Operator::Mul, As(0, Wide), As(1, Wide), Wide);
    return convert(operate(T, Operator::Shr, Product, Value::constant(32), Wide, C.Op.Site), Wide,
                   Type);
  }
  case Effect::Reinterpret:
    return computed(First.Bits.map([&](std::uint64_t X) { return normalize(X, Type); }), First,
                    C.Callee);
  case Effect::Real:
    return computed(First.Bits.map([&](std::uint64_t X) {
      return Finite(evaluate(C.intrinsic().detail<ir::RealFunction>(), toDouble(X, FirstType)));
    }),
                    First, C.Callee);
  case Effect::Power: {
    const Value Exponent = As(1, ir::DoubleType);
    // The stand-in for a size is far too large for an exponent.
    const double Largest = Exponent.Unsure != 0 ? tuning::Exponent : HUGE_VAL;
    return computed(First.Bits.zip(Exponent.Bits,
                                   [&](std::uint64_t X, std::uint64_t Y) {
                                     return Finite(
                                         std::pow(toDouble(X, FirstType),
                                                  std::min(toDouble(Y, ir::DoubleType), Largest)));
                                   }),
                    C.Arguments, C.Callee);
  }
  default:
    return computed(First.Bits.map([&](std::uint64_t X) {
      return normalize(countBits(Does, X, FirstType), Type);
    }),
                    First, C.Callee);
  }
}

} // namespace cudalint::exec
