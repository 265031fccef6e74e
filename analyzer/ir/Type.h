// Types, as far as arithmetic and copying need them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cudalint::ir {

struct Scalar {
  enum Category : std::uint8_t { Bool, Signed, Unsigned, Float, Pointer };
  Category Kind = Signed;
  std::uint8_t Bytes = 4;

  bool isInteger() const { return Kind == Signed || Kind == Unsigned; }
  bool operator==(const Scalar &) const = default;
};
inline constexpr Scalar BoolType{Scalar::Bool, 1};
inline constexpr Scalar CharType{Scalar::Signed, 1};
inline constexpr Scalar IntType{Scalar::Signed, 4};
inline constexpr Scalar UnsignedType{Scalar::Unsigned, 4};
inline constexpr Scalar LongType{Scalar::Signed, 8};
inline constexpr Scalar SizeType{Scalar::Unsigned, 8};
inline constexpr Scalar DoubleType{Scalar::Float, 8};
inline constexpr Scalar PointerType{Scalar::Pointer, 8};

/// A scalar inside a type.
struct Leaf {
  std::int64_t Offset = 0;
  Scalar Type;
  std::string Field; ///< The innermost member that holds it, if there is one.
};

/// A variable that a lambda has captured by reference and may change.
struct Capture {
  std::int64_t Offset = 0; ///< Of the reference, in the closure.
  std::uint64_t Bytes = 0;
};

struct Type {
  std::uint64_t Bytes = 0; ///< 0 if the size is not known.
  unsigned Alignment = 1;
  bool IsScalar = false, IsRecord = false, IsArray = false, IsClosure = false;
  /// The first tuning::MaxLeaves scalars. Of a union, those of its first member.
  std::vector<Leaf> Leaves;
  std::vector<Capture> Captures;

  /// What is no scalar is held by its address.
  Scalar scalar() const { return IsScalar ? Leaves.front().Type : LongType; }
};

} // namespace cudalint::ir
