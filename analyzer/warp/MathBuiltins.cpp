// The arithmetic functions and intrinsics that indices are computed with.

#include "analyzer/warp/Interpreter.h"

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cmath>

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr double RealFunctionCost = 8;

std::uint64_t countBits(Builtin Kind, std::uint64_t Number, unsigned Width) {
  Number &= llvm::maskTrailingOnes<std::uint64_t>(Width);
  switch (Kind) {
  case Builtin::PopCount:
    return std::popcount(Number);
  case Builtin::LeadingZeros:
    return Width - std::bit_width(Number);
  case Builtin::FirstSet:
    return Number == 0 ? 0 : std::countr_zero(Number) + 1;
  default:
    return llvm::reverseBits(Number) >> (64 - Width);
  }
}

/// A value with new numbers that rests on all of \p Inputs.
Value computed(Lanes Numbers, llvm::ArrayRef<Value> Inputs, const FunctionDecl *Function) {
  if (llvm::all_of(Inputs, [](const Value &V) { return V.isConstant() && V.From.isCertain(); }))
    return Value::constant(Numbers[0]);
  Value Result = Value::runtime(std::move(Numbers), keyOf(Function));
  for (const Value &Input : Inputs) {
    Result.dependOn(Input);
    Result.Shape = Form::opaque(mix(Result.Shape.Root, Input.Shape.hash()));
  }
  return Result;
}

} // namespace

Value Interpreter::callMath(const Callee &Kind, const Call &C) {
  if (C.Arguments.empty())
    return callOpaque(C);
  const Value &First = C.Arguments[0];
  const Scalar Type = typeOf(C.ResultType);
  const Scalar FirstType = typeOf(C.Written[0]->getType());
  const auto As = [&](unsigned Index, Scalar Wanted) {
    return convert(C.Arguments[Index], typeOf(C.Written[Index]->getType()), Wanted);
  };
  const auto Binary = [&](Op Operation) {
    return operate(Operation, As(0, Type), As(1, Type), Type, C.Site);
  };
  const auto Finite = [&](double X) { return fromDouble(std::isfinite(X) ? X : 0, Type); };
  switch (Kind.Kind) {
  case Builtin::Identity:
    return C.Written[0]->isGLValue() ? First : As(0, Type);
  case Builtin::Min:
    return Binary(Op::Min);
  case Builtin::Max:
    return Binary(Op::Max);
  case Builtin::Multiply:
    return Binary(Op::Mul);
  case Builtin::Divide:
    return Binary(Op::Div);
  case Builtin::MultiplyAdd:
    return apply(Op::Add, Binary(Op::Mul), As(2, Type), Type);
  case Builtin::Abs:
    return operate(Op::Max, As(0, Type), apply(Op::Sub, Value(), As(0, Type), Type), Type, C.Site);
  case Builtin::MultiplyHigh: {
    const Scalar Wide{Type.Kind, 8};
    const Value Product = apply(Op::Mul, As(0, Wide), As(1, Wide), Wide);
    return convert(operate(Op::Shr, Product, Value::constant(32), Wide, C.Site), Wide, Type);
  }
  case Builtin::Reinterpret:
    return computed(First.Bits.map([&](std::uint64_t X) { return normalize(X, Type); }), First,
                    C.Function);
  case Builtin::Real:
    spend(RealFunctionCost);
    return computed(First.Bits.map([&](std::uint64_t X) {
      return Finite(Kind.Compute(toDouble(X, FirstType)));
    }),
                    First, C.Function);
  case Builtin::Power: {
    spend(2 * RealFunctionCost);
    const Value Exponent = As(1, DoubleType);
    // The stand-in for a size is far too large for an exponent.
    const double Largest = Exponent.Unsure != 0 ? 10 : HUGE_VAL;
    return computed(First.Bits.zip(Exponent.Bits,
                                   [&](std::uint64_t X, std::uint64_t Y) {
                                     return Finite(
                                         std::pow(toDouble(X, FirstType),
                                                  std::min(toDouble(Y, DoubleType), Largest)));
                                   }),
                    C.Arguments, C.Function);
  }
  default:
    spend(1);
    return computed(First.Bits.map([&](std::uint64_t X) {
      return normalize(countBits(Kind.Kind, X, 8 * std::min<unsigned>(FirstType.Bytes, 8)), Type);
    }),
                    First, C.Function);
  }
}

} // namespace cudalint::warp
