#include "analyzer/warp/Arithmetic.h"

#include "analyzer/warp/Address.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cudalint::warp {
namespace {

using Word = std::uint64_t;

template <typename T> bool compare(Op Code, T A, T B) {
  switch (Code) {
  case Op::Less:
    return A < B;
  case Op::Greater:
    return A > B;
  case Op::LessEqual:
    return A <= B;
  case Op::GreaterEqual:
    return A >= B;
  case Op::Equal:
    return A == B;
  default:
    return A != B;
  }
}

Word applyToFloats(Op Code, double A, double B, Scalar Type) {
  switch (Code) {
  case Op::Add:
    return fromDouble(A + B, Type);
  case Op::Sub:
    return fromDouble(A - B, Type);
  case Op::Mul:
    return fromDouble(A * B, Type);
  case Op::Div:
    return fromDouble(B != 0 ? A / B : 0, Type);
  case Op::Rem:
    return fromDouble(B != 0 ? std::fmod(A, B) : 0, Type);
  case Op::Min:
    return fromDouble(std::fmin(A, B), Type);
  case Op::Max:
    return fromDouble(std::fmax(A, B), Type);
  default:
    return compare(Code, A, B) ? 1 : 0;
  }
}

/// \p T is the 64-bit type of the operands' signedness.
template <typename T> Lanes applyToIntegers(Op Code, const Lanes &A, const Lanes &B, Scalar Type) {
  const unsigned Spare = 64 - 8 * std::min<unsigned>(Type.Bytes, 8);
  const auto Each = [&](auto Fn) {
    return A.zip(B, [&](Word X, Word Y) {
      return static_cast<Word>(static_cast<T>(static_cast<Word>(Fn(X, Y)) << Spare) >> Spare);
    });
  };
  const auto As = [](Word X) { return static_cast<T>(X); };
  const auto Quotient = [&](Word X, Word Y) -> Word {
    if (std::is_signed_v<T> && Y == ~Word{0})
      return 0 - X; // Dividing the lowest number by -1 would trap.
    return Y == 0 ? 0 : As(X) / As(Y);
  };
  switch (Code) {
  case Op::Add:
    return Each([](Word X, Word Y) { return X + Y; });
  case Op::Sub:
    return Each([](Word X, Word Y) { return X - Y; });
  case Op::Mul:
    return Each([](Word X, Word Y) { return X * Y; });
  case Op::Div:
    return Each(Quotient);
  case Op::Rem:
    return Each([&](Word X, Word Y) { return Y == 0 ? 0 : X - Quotient(X, Y) * Y; });
  case Op::Shl:
    return Each([](Word X, Word Y) { return Y < 64 ? X << Y : 0; });
  case Op::Shr:
    return Each([&](Word X, Word Y) { return As(X) >> std::min<Word>(Y, 63); });
  case Op::And:
    return Each([](Word X, Word Y) { return X & Y; });
  case Op::Or:
    return Each([](Word X, Word Y) { return X | Y; });
  case Op::Xor:
    return Each([](Word X, Word Y) { return X ^ Y; });
  case Op::Min:
    return Each([&](Word X, Word Y) { return std::min(As(X), As(Y)); });
  case Op::Max:
    return Each([&](Word X, Word Y) { return std::max(As(X), As(Y)); });
  default:
    return Each([&](Word X, Word Y) { return compare(Code, As(X), As(Y)); });
  }
}

Form scaled(const Form &F, Word Factor) {
  return {F.Root * Factor, F.Offset * Factor,
          static_cast<std::uint8_t>(std::min(64, F.Zeros + std::countr_zero(Factor)))};
}

Form sum(const Form &A, const Form &B) {
  return {A.Root + B.Root, A.Offset + B.Offset, std::min(A.Zeros, B.Zeros)};
}

/// The folds of integer arithmetic that decide unrolling and the merging of accesses.
Form integerForm(Op Code, const Form &A, const Form &B) {
  const auto Opaque = [&](unsigned Zeros) {
    return Form::opaque(mix(mix(A.hash(), B.hash()), static_cast<Word>(Code)),
                        std::min(Zeros, 63U));
  };
  if (isComparison(Code) && A.Root == B.Root)
    return {0, compare<std::int64_t>(Code, static_cast<std::int64_t>(A.Offset - B.Offset), 0)};
  switch (Code) {
  case Op::Add:
    return sum(A, B);
  case Op::Sub:
    return sum(A, scaled(B, ~Word{0}));
  case Op::Mul: {
    if (A.isConstant() || B.isConstant())
      return A.isConstant() ? scaled(B, A.Offset) : scaled(A, B.Offset);
    Form Product = Form::opaque(A.hash() * B.hash() + A.hash() + B.hash());
    Product.Zeros = std::min(A.alignment() + B.alignment(), 63U);
    return Product;
  }
  case Op::Shl:
    return B.isConstant() && B.Offset < 32 ? scaled(A, Word{1} << B.Offset) : Opaque(A.alignment());
  case Op::Div:
  case Op::Shr:
    if (B.isConstant() && B.Offset == (Code == Op::Div ? 1 : 0))
      return A;
    return A == Form{} ? A : Opaque(0);
  case Op::Rem:
    return B.isConstant() && B.Offset == 1 ? Form{}
                                           : Opaque(std::min(A.alignment(), B.alignment()));
  case Op::And:
    return A == Form{} || B == Form{} ? Form{} : Opaque(std::max(A.alignment(), B.alignment()));
  case Op::Or:
  case Op::Xor:
    if (B.isConstant() && std::cmp_less_equal(std::bit_width(B.Offset), A.alignment()))
      return sum(A, B);
    [[fallthrough]];
  case Op::Min:
  case Op::Max:
    return Opaque(std::min(A.alignment(), B.alignment()));
  default:
    return Opaque(0);
  }
}

/// A constant rests on nothing, but one of the host's may still be shaky.
Value folded(Word Number, const Origin &From) {
  Value Result = Value::constant(Number);
  Result.From.add(From.flags() & Origin::Shaky);
  return Result;
}

} // namespace

std::uint64_t normalize(std::uint64_t Number, Scalar Type) {
  if (Type.Bytes >= 8 || Type.Kind == Scalar::Float)
    return Type.Bytes >= 8 ? Number : static_cast<std::uint32_t>(Number);
  const unsigned Spare = 64 - 8 * Type.Bytes;
  return Type.Kind == Scalar::Signed ? static_cast<std::int64_t>(Number << Spare) >> Spare
                                     : Number << Spare >> Spare;
}

double toDouble(std::uint64_t Number, Scalar Type) {
  if (Type.Kind == Scalar::Float)
    return Type.Bytes >= 8 ? std::bit_cast<double>(Number)
                           : std::bit_cast<float>(static_cast<std::uint32_t>(Number));
  return Type.Kind == Scalar::Signed ? static_cast<double>(static_cast<std::int64_t>(Number))
                                     : static_cast<double>(Number);
}

std::uint64_t fromDouble(double Number, Scalar Type) {
  if (Type.Kind == Scalar::Float)
    return Type.Bytes >= 8 ? std::bit_cast<Word>(Number)
                           : std::bit_cast<std::uint32_t>(static_cast<float>(Number));
  if (Type.Kind == Scalar::Bool)
    return Number != 0 ? 1 : 0;
  if (std::isnan(Number))
    return 0;
  const bool IsSigned = Type.Kind == Scalar::Signed;
  const double Limit = std::ldexp(1, std::min(8 * Type.Bytes - (IsSigned ? 1 : 0), 62));
  return static_cast<std::int64_t>(std::clamp(Number, IsSigned ? -Limit : 0, Limit - 1));
}

Value apply(Op Code, const Value &A, const Value &B, Scalar Type) {
  Value Result;
  if (Type.Kind == Scalar::Float)
    Result.Bits = A.Bits.zip(B.Bits, [&](Word X, Word Y) {
      return applyToFloats(Code, toDouble(X, Type), toDouble(Y, Type), Type);
    });
  else if (Type.Kind == Scalar::Signed)
    Result.Bits = applyToIntegers<std::int64_t>(Code, A.Bits, B.Bits, Type);
  else
    Result.Bits = applyToIntegers<Word>(Code, A.Bits, B.Bits, Type);
  if (A.isConstant() && B.isConstant())
    return folded(Result.Bits[0], A.From | B.From);

  Result.Shape =
      Type.Kind == Scalar::Float
          ? Form::opaque(mix(mix(A.Shape.hash(), B.Shape.hash()), static_cast<Word>(Code)))
          : integerForm(Code, A.Shape, B.Shape);
  if (Result.isConstant())
    return Value::constant(normalize(Result.Shape.Offset, Type));
  if (Type.isInteger() && (Code == Op::Min || Code == Op::And))
    Result.Shape.Bound = std::min(A.Shape.limit(), B.Shape.limit());
  else if (Type.isInteger() && Code == Op::Rem && B.Shape.limit() != Form::Unbounded)
    Result.Shape.Bound = B.Shape.limit() - 1;
  Result.From = A.From | B.From;
  Result.Unsure = A.Unsure | B.Unsure;
  // A sure 0 decides a product or a conjunction, whatever the other side is.
  if (Result.Unsure != 0 && Type.Kind != Scalar::Float && (Code == Op::And || Code == Op::Mul))
    Result.Unsure &= (A.Unsure | A.Bits.nonZero()) & (B.Unsure | B.Bits.nonZero());
  return Result;
}

Value convert(const Value &V, Scalar From, Scalar To) {
  if (From == To)
    return V;
  Value Result = V;
  const bool IsNumeric = From.Kind == Scalar::Float || To.Kind == Scalar::Float;
  if (IsNumeric)
    Result.Bits = V.Bits.map([&](Word X) { return fromDouble(toDouble(X, From), To); });
  else if (To.Kind == Scalar::Bool)
    Result.Bits = V.Bits.map([](Word X) { return X != 0 ? 1 : 0; });
  else if (To.Bytes < 8)
    Result.Bits = V.Bits.map([&](Word X) { return normalize(X, To); });
  if (V.isConstant())
    return folded(Result.Bits[0], V.From);
  if (IsNumeric || To.Bytes < std::min<unsigned>(From.Bytes, 4) || To.Kind == Scalar::Bool)
    Result.Shape = Form::opaque(mix(V.Shape.hash(), To.Kind * 32 + To.Bytes));
  return Result;
}

Value advance(const Value &Pointer, const Value &Index, std::int64_t Size) {
  Value Result{
      Pointer.Bits.zip(Index.Bits, [&](Word P, Word I) { return (Address(P) + I * Size).bits(); }),
      Pointer.From | Index.From, sum(Pointer.Shape, scaled(Index.Shape, Size)),
      Pointer.Unsure | Index.Unsure};
  if (!Index.isConstant())
    Result.From.add(Origin::Indexed);
  return Result;
}

Value advance(const Value &Pointer, std::int64_t Bytes) {
  return Bytes == 0 ? Pointer : advance(Pointer, Value::constant(Bytes), 1);
}

} // namespace cudalint::warp
