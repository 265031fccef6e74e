#include "analyzer/nvcc/Instructions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <bit>

namespace cudalint::nvcc {

using gpu::Work;
using ir::Effect;
using ir::Operator;
using ir::Scalar;

namespace {

/// The instructions on the usual path, as Nsight Compute counts them for nvcc 13.0 and sm_90: all,
/// and those of the special-function unit, for a float; then for a double, with those on doubles.
struct MathFunction {
  /// The types for which it has a branch to a slower path.
  enum Branching : std::uint8_t { Never, ForFloat, ForDouble, Always };

  llvm::StringRef Name;
  double OnFloat, FloatSpecials, OnDouble, Doubles, DoubleSpecials;
  Branching Branches = Never;
};
using enum MathFunction::Branching;

constexpr MathFunction Division{"/", 10, 2, 16, 8, 1};
constexpr auto MathFunctions = std::to_array<MathFunction>({
    {"sqrt", 10, 1, 18, 8, 1, Always},
    {"rsqrt", 4, 1, 14, 5, 1, ForDouble},
    {"cbrt", 16, 2, 45, 13, 6},
    {"exp", 10, 1, 49, 15, 0},
    {"exp2", 4, 1, 48, 16, 0},
    {"exp10", 10, 1, 55, 17, 0},
    {"expm1", 29, 2, 65, 19, 0},
    {"log", 28, 0, 84, 30, 1},
    {"log2", 30, 0, 90, 32, 1},
    {"log10", 29, 0, 90, 32, 1},
    {"log1p", 26, 0, 53, 22, 1, ForDouble},
    {"sin", 28, 1, 45, 16, 2, Always},
    {"cos", 29, 1, 46, 16, 2, Always},
    {"tan", 25, 2, 75, 23, 2, Always},
    {"asin", 25, 1, 47, 15, 0},
    {"acos", 26, 1, 59, 20, 0},
    {"atan", 19, 1, 81, 28, 1},
    {"sinh", 25, 3, 32, 9, 0, ForDouble},
    {"cosh", 16, 3, 61, 21, 1},
    {"tanh", 17, 2, 45, 14, 0},
    {"erf", 30, 1, 123, 42, 5},
    {"erfc", 48, 4, 160, 62, 2},
    {"lgamma", 50, 0, 141, 47, 1, ForDouble},
    {"tgamma", 32, 2, 96, 32, 1, ForDouble},
    {"normcdf", 65, 4, 180, 73, 2},
    {"erfinv", 28, 2, 137, 49, 1, ForDouble},
    {"normcdfinv", 23, 1, 149, 56, 1, ForDouble},
    {"pow", 88, 4, 194, 86, 1, Always},
    {"atan2", 41, 2, 108, 39, 1, Always},
    {"fmod", 10, 0, 19, 2, 0, Always},
    {"hypot", 25, 1, 44, 15, 1, ForFloat},
    {"round", 4, 1, 5, 1, 1},
});

const MathFunction *findMath(const ir::Function &Callee) {
  llvm::StringRef Name = Callee.Name;
  Name.consume_front("__builtin_");
  for (const MathFunction &Function : MathFunctions)
    if (Name == Function.Name || (Name.ends_with("f") && Name.drop_back() == Function.Name))
      return &Function;
  return nullptr;
}

Work costOf(const MathFunction &Function, Scalar Type) {
  if (Type.Bytes == 8)
    return {.Instructions = Function.OnDouble,
            .Doubles = Function.Doubles,
            .Specials = Function.DoubleSpecials};
  return {.Instructions = Function.OnFloat,
          .Floats = Function.OnFloat - Function.FloatSpecials,
          .Specials = Function.FloatSpecials};
}

constexpr Work Special{.Instructions = 1, .Specials = 1};
constexpr Work Logic{.Instructions = 1, .Integers = 1};
constexpr Work Shuffle{.Instructions = 1, .CachePasses = 1};

Work integerDivision(Scalar Type, std::optional<std::uint64_t> Divisor) {
  const bool IsWide = Type.Bytes == 8;
  const bool IsSigned = Type.Kind == Scalar::Signed;
  if (Divisor && std::has_single_bit(*Divisor))
    return Logic * (IsSigned ? 3 : 1) * (IsWide ? 2 : 1);
  if (Divisor)
    return {.Instructions = IsWide ? 15.0 : 4.0, .Integers = 2};
  return {.Instructions = IsWide ? 27.0 : IsSigned ? 24.0 : 18.0, .Integers = 10, .Specials = 3};
}

Work costOfMath(const ir::Function &Callee, Scalar Type) {
  llvm::StringRef Name = Callee.Name;
  Name.consume_front("__builtin_");
  // Those with underscores are a scaling and one instruction, or two of each for a power.
  if (Name.starts_with("__") && Type.Bytes == 4 && !Name.contains("2int") && !Name.ends_with("_rn"))
    return (Special + Work{.Instructions = 1, .Floats = 1}) * (Name == "__powf" ? 2 : 1);
  if (const MathFunction *Function = findMath(Callee))
    return costOf(*Function, Type);
  if (Callee.Builtin.Does == Effect::Real)
    return Special;
  return {.Instructions = Name.starts_with("__") ? 1.0 : Callee.Builtin.Cost};
}

} // namespace

Work costOfOperator(Operator How, Scalar Type, std::optional<std::uint64_t> Divisor) {
  const bool Divides = How == Operator::Div || How == Operator::Rem;
  const bool IsSumOrProduct = How <= Operator::Mul;
  if (Type.Kind == Scalar::Float) {
    // A division by a power of two is a product.
    constexpr std::uint64_t FloatFraction = (1U << 23) - 1, DoubleFraction = (1ULL << 52) - 1;
    if (Divides &&
        (!Divisor || (*Divisor & (Type.Bytes == 8 ? DoubleFraction : FloatFraction)) != 0))
      return costOf(Division, Type);
    return Type.Bytes == 8             ? Work{.Instructions = 1, .Doubles = 1}
           : IsSumOrProduct || Divides ? Work{.Instructions = 1, .Floats = 1}
                                       : Logic;
  }
  if (Divides)
    return integerDivision(Type, Divisor);
  // A sum can go down either pipe.
  return (IsSumOrProduct ? Work{.Instructions = 1} : Logic) * (Type.Bytes == 8 ? 2 : 1);
}

Work costOfConversion(Scalar From, Scalar To) {
  if (From.Kind != Scalar::Float && To.Kind != Scalar::Float)
    return {};
  if (From.Kind == Scalar::Bool || To.Kind == Scalar::Bool ||
      (From.isInteger() && From.Bytes == 4 && To.Bytes == 4))
    return Logic;
  const bool HasDouble = From == ir::DoubleType || To == ir::DoubleType;
  return {.Instructions = 1, .Doubles = HasDouble ? 1.0 : 0.0, .Specials = 1};
}

Work costOfCall(const ir::Function &Callee, const ir::Call &Shape, Scalar Type) {
  constexpr double ShuffleSteps = 5;
  const ir::Intrinsic &Is = Callee.Builtin;
  switch (Is.Does) {
  case Effect::Real:
  case Effect::Power:
    return costOfMath(Callee, Type);
  case Effect::Opaque:
    if (Callee.Name.starts_with("tex") || Callee.Name.starts_with("surf"))
      return {.Instructions = 2, .CachePasses = 4, .L2Sectors = 4};
    return Callee.TakesOnlyNumbers ? costOfMath(Callee, Type) : Work{.Instructions = 1.0 * Is.Cost};
  case Effect::PopCount:
  case Effect::LeadingZeros:
  case Effect::FirstSet:
  case Effect::BitReverse:
    return Special * (Callee.Name.ends_with("ll") ? 2 : 1);
  case Effect::Shuffle:
  case Effect::ShuffleUp:
  case Effect::ShuffleDown:
  case Effect::ShuffleXor:
    return Shuffle * (Type.Bytes == 8 ? 2 : 1);
  case Effect::Reduce:
    return Callee.Name == "reduce" ? (Shuffle + Work{.Instructions = 1}) * ShuffleSteps : Shuffle;
  case Effect::MultiplyMatrices:
    if (Shape.TileShape.size() == 3)
      return {.Instructions = 2, .TensorFlops = 2.0 * Shape.TileShape[0] * Shape.TileShape[1] * 16};
    return {.Instructions = 2};
  case Effect::Barrier:
  case Effect::Coordinate:
    return {.Instructions = 1};
  default:
    return {.Instructions = 1.0 * Is.Cost};
  }
}

bool hasSlowPath(const ir::Function &Callee, Scalar Type) {
  const MathFunction *Function = findMath(Callee);
  return Function && (Function->Branches & (Type.Bytes == 8 ? ForDouble : ForFloat)) != 0;
}

double latencyOf(const gpu::Card &Gpu, const Work &Code) {
  // In a longer sequence, about every other instruction waits for the one before it.
  const double Dependent = Code.Instructions > 2 ? 0.5 : 1;
  const double Plain =
      std::max(Code.Instructions - Code.Doubles - Code.Specials - Code.CachePasses, 0.0);
  return Dependent * (Plain * Gpu.FloatLatency + Code.Doubles * Gpu.DoubleLatency) +
         Code.Specials * Gpu.SpecialLatency + Code.CachePasses * Gpu.SharedLatency;
}

} // namespace cudalint::nvcc
