// Arithmetic on numbers and unknowns, and the operators of strings and sequences.
#include "analyzer/python/Evaluator.h"

#include <llvm/Support/CheckedArithmetic.h>

#include <cmath>

namespace cudalint::python {
namespace {

using llvm::StringRef;

constexpr std::size_t MaxTermBytes = 400;
constexpr std::int64_t MaxRepeats = 1 << 16;

std::optional<std::int64_t> power(std::int64_t Base, std::int64_t Exponent) {
  std::optional<std::int64_t> Result = 1;
  for (; Result && Exponent > 0 && Exponent < 64; --Exponent)
    Result = llvm::checkedMul(*Result, Base);
  return Exponent == 0 ? Result : std::nullopt;
}

/// Nothing if Python would raise an error, or need more bits.
std::optional<std::int64_t> onIntegers(StringRef Operator, std::int64_t A, std::int64_t B) {
  if (Operator == "+")
    return llvm::checkedAdd(A, B);
  if (Operator == "-")
    return llvm::checkedSub(A, B);
  if (Operator == "*")
    return llvm::checkedMul(A, B);
  if (Operator == "**")
    return power(A, B);
  if (Operator == "&" || Operator == "|" || Operator == "^")
    return Operator == "&" ? A & B : Operator == "|" ? A | B : A ^ B;
  if (const auto Factor = power(2, B); Factor && (Operator == "<<" || Operator == ">>"))
    return Operator == "<<" ? llvm::checkedMul(A, *Factor) : A >> B;
  if ((Operator != "//" && Operator != "%") || B == 0 || A == INT64_MIN)
    return std::nullopt;
  const bool RoundsDown = A % B != 0 && (A < 0) != (B < 0);
  return Operator == "//" ? A / B - (RoundsDown ? 1 : 0) : A % B + (RoundsDown ? B : 0);
}

std::optional<double> onFloats(StringRef Operator, double A, double B) {
  const double Result = Operator == "+"    ? A + B
                        : Operator == "-"  ? A - B
                        : Operator == "*"  ? A * B
                        : Operator == "/"  ? A / B
                        : Operator == "//" ? std::floor(A / B)
                        : Operator == "%"  ? A - B * std::floor(A / B)
                        : Operator == "**" ? std::pow(A, B)
                                           : NAN;
  return std::isfinite(Result) ? std::optional(Result) : std::nullopt;
}

/// The `a` of a term `(-a)`.
std::optional<std::string> negated(StringRef Term) {
  return Term.consume_front("(-") ? std::optional(Term.drop_back().str()) : std::nullopt;
}

} // namespace

Value Evaluator::term(std::string Term, const Node &At) {
  return Term.size() > MaxTermBytes ? fresh(At) : Unknown{std::move(Term)};
}

Value Evaluator::operate(StringRef Operator, const Value &Left, const Value &Right,
                         const Node &At) {
  const auto A = integerIn(Left), B = integerIn(Right);
  if (A && B && Operator != "/" && (Operator != "**" || *B >= 0)) {
    const auto Result = onIntegers(Operator, *A, *B);
    return Result ? *Result : fresh(At);
  }
  if (const auto X = numberIn(Left), Y = numberIn(Right); X && Y) {
    const auto Result = onFloats(Operator, *X, *Y);
    return Result ? *Result : fresh(At);
  }
  if (textIn(Left) && Operator == "%")
    return formatPercents(*textIn(Left), Right, At);
  if ((textIn(Left) || textIn(Right)) && Operator == "/")
    return joinPaths({Left, Right}, At);
  if (termOf(Left) && termOf(Right))
    return operateOnUnknowns(Operator, Left, Right, At);
  return operateOnSequences(Operator, Left, Right, At);
}

Value Evaluator::operateOnUnknowns(StringRef Operator, const Value &Left, const Value &Right,
                                   const Node &At) {
  const std::string A = termOf(Left).value_or(""), B = termOf(Right).value_or("");
  if (Operator == "/") {
    const Value Quotient = derived(A + "/" + B, At.Spelling);
    Quotients[keyOf(Quotient)] = {Left, Right};
    return Quotient;
  }
  const auto IsFloat = [&](const Value &Any) {
    return std::holds_alternative<double>(Any) || Quotients.contains(keyOf(Any));
  };
  // Python rounds a quotient down, and C++ toward zero. `-(-n // 256)` relies on that.
  const auto MinusA = negated(A), MinusB = negated(B);
  if (Operator == "//" && MinusA.has_value() != MinusB.has_value()) {
    const std::string Divisor = MinusB.value_or(B);
    return term("(-((" + MinusA.value_or(A) + " + " + Divisor + " - 1) / " + Divisor + "))", At);
  }
  if (IsFloat(Left) || IsFloat(Right) || Operator == "**" || Operator == "@" ||
      (Operator == "%" && (MinusA || MinusB)))
    return derived(A + Operator.str() + B, At.Spelling);
  return term("(" + A + " " + (Operator == "//" ? "/" : Operator.str()) + " " + B + ")", At);
}

Value Evaluator::operateOnSequences(StringRef Operator, const Value &Left, const Value &Right,
                                    const Node &At) {
  const bool IsLeftFirst = textIn(Left) || sequenceIn(Left);
  const Value &Known = IsLeftFirst ? Left : Right;
  const auto Repeats = integerIn(IsLeftFirst ? Right : Left);
  const Object *Sequence = sequenceIn(Known);
  if (Operator == "|" && objectIn(Left, Kind::Dictionary)) {
    Object *Both = make(Kind::Dictionary);
    update(*Both, Left);
    update(*Both, Right);
    return Both;
  }
  if ((!Sequence && !textIn(Known)) ||
      (Operator != "+" && (Operator != "*" || !Repeats || *Repeats > MaxRepeats)))
    return fresh(At);
  const std::vector<Value> Parts =
      Operator == "+" ? std::vector{Left, Right}
                      : std::vector(std::max<std::int64_t>(Repeats.value_or(0), 0), Known);
  if (Sequence) {
    Object *Made = make(Sequence->Is);
    for (const Value &Part : Parts)
      extend(*Made, Part);
    return Made;
  }
  Text Made;
  for (const auto [Index, Part] : llvm::enumerate(Parts)) {
    const Node *Operand = At.find(Index == 0 ? "left" : "right");
    Made += toText(Part, Operand ? *Operand : At);
    if (!spend(Made.size() / 1024))
      return fresh(At);
  }
  return string(std::move(Made), At);
}

Value Evaluator::operateOn(StringRef Operator, const Value &Operand, const Node &At) {
  if (Operator == "+")
    return Operand;
  const Unknown *Symbol = unknownIn(Operand);
  if (!Symbol)
    return operate("-", static_cast<std::int64_t>(Operator == "~" ? -1 : 0), Operand, At);
  if (const auto Positive = negated(Symbol->Term); Positive && Operator == "-")
    return Unknown{*Positive};
  return term("(" + Operator.str() + Symbol->Term + ")", At);
}

} // namespace cudalint::python
