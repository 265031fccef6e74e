#include "analyzer/exec/Arithmetic.h"

#include "analyzer/exec/Address.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

namespace cudalint::exec {
namespace {

using Word = std::uint64_t;

/// A 32-bit shared address is an object's number, counted from 1, above this many bits of offset.
constexpr unsigned WindowBits = 20;
constexpr std::int64_t WindowMiddle = 1 << (WindowBits - 1);

/// Gives \p Each the comparison that \p Code names.
template <typename Fn> auto withComparison(Operator Code, Fn Each) {
  switch (Code) {
  case Operator::Less:
    return Each(std::less());
  case Operator::Greater:
    return Each(std::greater());
  case Operator::LessEqual:
    return Each(std::less_equal());
  case Operator::GreaterEqual:
    return Each(std::greater_equal());
  case Operator::Equal:
    return Each(std::equal_to());
  default:
    return Each(std::not_equal_to());
  }
}

/// \p Bits is the unsigned type of the size of \p T.
template <typename T, typename Bits>
Lanes applyToFloats(Operator Code, const Lanes &A, const Lanes &B) {
  const auto As = [](Word X) { return std::bit_cast<T>(static_cast<Bits>(X)); };
  const auto Raw = [&](auto Fn) {
    return A.zip(B, [&](Word X, Word Y) -> Word { return Fn(As(X), As(Y)); });
  };
  const auto Each = [&](auto Fn) {
    return Raw([&](T X, T Y) { return std::bit_cast<Bits>(Fn(X, Y)); });
  };
  switch (Code) {
  case Operator::Add:
    return Each(std::plus());
  case Operator::Sub:
    return Each(std::minus());
  case Operator::Mul:
    return Each(std::multiplies());
  case Operator::Div:
    return Each([](T X, T Y) { return Y != 0 ? X / Y : 0; });
  case Operator::Rem:
    return Each([](T X, T Y) { return Y != 0 ? std::fmod(X, Y) : 0; });
  case Operator::Min:
    return Each([](T X, T Y) { return std::fmin(X, Y); });
  case Operator::Max:
    return Each([](T X, T Y) { return std::fmax(X, Y); });
  default:
    return withComparison(Code, Raw);
  }
}

/// \p T is the 64-bit type of the operands' signedness.
template <typename T>
Lanes applyToIntegers(Operator Code, const Lanes &A, const Lanes &B, Scalar Type) {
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
  case Operator::Add:
    return Each([](Word X, Word Y) { return X + Y; });
  case Operator::Sub:
    return Each([](Word X, Word Y) { return X - Y; });
  case Operator::Mul:
    return Each([](Word X, Word Y) { return X * Y; });
  case Operator::Div:
    return Each(Quotient);
  case Operator::Rem:
    return Each([&](Word X, Word Y) { return Y == 0 ? 0 : X - Quotient(X, Y) * Y; });
  case Operator::Shl:
    return Each([](Word X, Word Y) { return Y < 64 ? X << Y : 0; });
  case Operator::Shr:
    return Each([&](Word X, Word Y) { return As(X) >> std::min<Word>(Y, 63); });
  case Operator::And:
    return Each([](Word X, Word Y) { return X & Y; });
  case Operator::Or:
    return Each([](Word X, Word Y) { return X | Y; });
  case Operator::Xor:
    return Each([](Word X, Word Y) { return X ^ Y; });
  case Operator::Min:
    return Each([&](Word X, Word Y) { return std::min(As(X), As(Y)); });
  case Operator::Max:
    return Each([&](Word X, Word Y) { return std::max(As(X), As(Y)); });
  default:
    return withComparison(Code, [&](auto Holds) {
      return A.zip(B, [&](Word X, Word Y) -> Word { return Holds(As(X), As(Y)); });
    });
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
Form integerForm(Operator Code, const Form &A, const Form &B, Scalar Type) {
  const auto Opaque = [&](unsigned Zeros) {
    return Form::opaque(mix(mix(A.hash(), B.hash()), static_cast<Word>(Code)),
                        std::min(Zeros, 63U));
  };
  // `t - 1 < t` holds unless the type wraps around.
  if (isComparison(Code) && A.Root == B.Root &&
      (Type.Kind != Scalar::Unsigned || isEquality(Code) || A == B))
    return withComparison(Code, [&](auto Holds) {
      const Word Difference = normalize(A.Offset - B.Offset, {Scalar::Signed, Type.Bytes});
      return Form{0, Holds(static_cast<std::int64_t>(Difference), 0)};
    });
  switch (Code) {
  case Operator::Add:
    return sum(A, B);
  case Operator::Sub:
    return sum(A, scaled(B, ~Word{0}));
  case Operator::Mul: {
    if (A.isConstant() || B.isConstant())
      return A.isConstant() ? scaled(B, A.Offset) : scaled(A, B.Offset);
    Form Product = Form::opaque(A.hash() * B.hash() + A.hash() + B.hash());
    Product.Zeros = std::min(A.alignment() + B.alignment(), 63U);
    return Product;
  }
  case Operator::Shl:
    return B.isConstant() && B.Offset < 32 ? scaled(A, Word{1} << B.Offset) : Opaque(A.alignment());
  case Operator::Div:
  case Operator::Shr:
    if (B.isConstant() && B.Offset == (Code == Operator::Div ? 1 : 0))
      return A;
    return A == Form{} ? A : Opaque(0);
  case Operator::Rem:
    return B.isConstant() && B.Offset == 1 ? Form{}
                                           : Opaque(std::min(A.alignment(), B.alignment()));
  case Operator::And:
    return A == Form{} || B == Form{} ? Form{} : Opaque(std::max(A.alignment(), B.alignment()));
  case Operator::Or:
  case Operator::Xor:
    if (B.isConstant() && std::cmp_less_equal(std::bit_width(B.Offset), A.alignment()))
      return sum(A, B);
    [[fallthrough]];
  case Operator::Min:
  case Operator::Max:
    return Opaque(std::min(A.alignment(), B.alignment()));
  default:
    return Opaque(0);
  }
}

/// A constant rests on nothing, but one of the host's may still be inexact.
void fold(Value &Result) {
  const unsigned Kept = Result.From.flags() & Provenance::Inexact;
  Result = Value::constant(Result.Bits[0]);
  Result.From.add(Kept);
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

Lanes applyToLanes(Operator Code, const Lanes &A, const Lanes &B, Scalar Type) {
  if (Type.Kind == Scalar::Float)
    return Type.Bytes >= 8 ? applyToFloats<double, Word>(Code, A, B)
                           : applyToFloats<float, std::uint32_t>(Code, A, B);
  return Type.Kind == Scalar::Signed ? applyToIntegers<std::int64_t>(Code, A, B, Type)
                                     : applyToIntegers<Word>(Code, A, B, Type);
}

Word convert(Word Number, Scalar From, Scalar To) {
  if (From.Kind == Scalar::Float || To.Kind == Scalar::Float)
    return fromDouble(toDouble(Number, From), To);
  return To.Kind == Scalar::Bool ? std::min<Word>(Number, 1) : normalize(Number, To);
}

Value apply(Operator Code, const Value &A, const Value &B, Scalar Type) {
  Value Result{applyToLanes(Code, A.Bits, B.Bits, Type), A.From};
  Result.From |= B.From;
  if (A.isConstant() && B.isConstant()) {
    fold(Result);
    return Result;
  }

  Result.Shape =
      Type.Kind == Scalar::Float
          ? Form::opaque(mix(mix(A.Shape.hash(), B.Shape.hash()), static_cast<Word>(Code)))
          : integerForm(Code, A.Shape, B.Shape, Type);
  if (Result.isConstant()) {
    // Forms know nothing of a wrap-around before a conversion. Known numbers show it.
    const Word Number = normalize(Result.Shape.Offset, Type);
    if (Result.From.isKnown() ? Result.Bits == Number
                              : !Result.From.has(Provenance::Extended) || A.Shape == B.Shape) {
      Result = Value::constant(Number);
      return Result;
    }
    Result.Shape = Form::opaque(mix(A.Shape.hash(), B.Shape.hash()));
  }
  if (Type.isInteger() && (Code == Operator::Min || Code == Operator::And))
    Result.Shape.Bound = std::min(A.Shape.limit(), B.Shape.limit());
  else if (Type.isInteger() && Code == Operator::Rem && B.Shape.limit() != Form::Unbounded)
    Result.Shape.Bound = B.Shape.limit() - 1;
  Result.Unsure = A.Unsure | B.Unsure;
  Result.Undefined = A.Undefined | B.Undefined;
  // A sure 0 decides a product or a conjunction, whatever the other side is. An undefined float may
  // be a NaN, but who multiplies it by 0 means to drop it.
  if ((Result.Unsure | Result.Undefined) != 0 && (Code == Operator::And || Code == Operator::Mul)) {
    const LaneMask Open = (A.Unsure | A.Bits.nonZero()) & (B.Unsure | B.Bits.nonZero());
    Result.Unsure &= Type.Kind != Scalar::Float ? Open : AllLanes;
    Result.Undefined &= Open;
  }
  return Result;
}

Value convert(const Value &V, Scalar From, Scalar To) {
  if (From == To)
    return V;
  Value Result = V;
  const bool IsNumeric = From.Kind == Scalar::Float || To.Kind == Scalar::Float;
  if (IsNumeric || To.Bytes < 8)
    Result.Bits = V.Bits.map([&](Word X) { return convert(X, From, To); });
  if (V.isConstant()) {
    fold(Result);
    return Result;
  }
  if (From.Kind == Scalar::Unsigned && To.Bytes > From.Bytes && V.Shape.Offset != 0)
    Result.From.add(Provenance::Extended);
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
    Result.From.add(Provenance::Indexed);
  return Result;
}

Value advance(const Value &Pointer, std::int64_t Bytes) {
  return Bytes == 0 ? Pointer : advance(Pointer, Value::constant(Bytes), 1);
}

Value toWindow(const Value &Pointer) {
  Value Offset = Pointer;
  if (const Address At(Pointer.Bits[0]); At.space() == Space::Shared && At.object() < 255)
    Offset.From.Window = At.object() + 1;
  Offset.Bits = Pointer.Bits.map([](std::uint64_t Bits) {
    const Address At(Bits);
    return ((At.object() + 1ULL) << WindowBits) + (At.offset() + WindowMiddle) % (2 * WindowMiddle);
  });
  return Offset;
}

Value fromWindow(const Value &Offset) {
  Value Pointer = Offset;
  Pointer.Bits = Offset.Bits.map([](std::uint64_t Bits) {
    if (Address(Bits).space() == Space::Shared)
      return Bits;
    const auto Window = static_cast<std::uint32_t>(Bits);
    return Window >> WindowBits == 0 ? 0
                                     : (Address(Space::Shared, (Window >> WindowBits) - 1) +
                                        (Window % (2 * WindowMiddle) - WindowMiddle))
                                           .bits();
  });
  return Pointer;
}

} // namespace cudalint::exec
