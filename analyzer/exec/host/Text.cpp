// The C library's functions on strings whose characters are known.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/host/Library.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::exec {

using ir::TextFunction;
using llvm::StringRef;

namespace {

/// The second argument gets the end of the number, and the third is its base.
std::optional<Value> toNumber(Thread &T, const Call &C, StringRef Text) {
  const auto Base = C.Arguments.size() > 2 ? numberOf(C.Arguments[2]) : 10;
  if (!Base)
    return std::nullopt;
  StringRef Rest = Text;
  const auto Number =
      consumeNumber(Rest, T.Code.Types[C.Shape.Result].scalar(), static_cast<int>(*Base));
  const auto Length = static_cast<std::int64_t>(Text.size() - Rest.size());
  const bool IsString = C.described(0).Class == ir::LibraryClass::String;
  if (C.Arguments.size() > 1 && C.Arguments[1].Bits[0] != 0)
    write(T, C.Arguments[1], IsString ? ir::SizeType : ir::PointerType,
          IsString ? Value::constant(Length) : advance(C.Arguments[0], Length));
  // `std::stoi` throws.
  return Number || IsString ? Number : Value();
}

/// Follows the conversions of numbers, and gives up at any other.
std::optional<Value> scan(Thread &T, const Call &C, StringRef Text, StringRef Format) {
  llvm::SmallVector<std::pair<Value, Scalar>> Read;
  while (!Format.empty()) {
    if (llvm::isSpace(Format.front())) {
      Format = Format.ltrim();
      Text = Text.ltrim();
    } else if (!Format.consume_front("%")) {
      if (!Text.consume_front(Format.take_front()))
        break;
      Format = Format.drop_front();
    } else {
      Format = Format.ltrim("hlzjt");
      const unsigned Index = Read.size() + 2;
      if (Format.empty() || !StringRef("diuxfeg").contains(Format.front()) ||
          Index >= C.Arguments.size())
        return std::nullopt;
      const Scalar Type = T.Code.Types[C.described(Index).Pointee].scalar();
      const auto Number = consumeNumber(Text, Type,
                                        Format.front() == 'x'   ? 16
                                        : Format.front() == 'i' ? 0
                                                                : 10);
      if (!Number)
        break;
      Read.emplace_back(*Number, Type);
      Format = Format.drop_front();
    }
  }
  for (const auto [Index, Next] : llvm::enumerate(Read))
    write(T, C.Arguments[Index + 2], Next.second, Next.first);
  return Value::constant(Read.size());
}

std::optional<Value> compare(const Call &C, StringRef First, StringRef Second) {
  const auto Length = C.Arguments.size() > 2 ? numberOf(C.Arguments[2]) : StringRef::npos;
  if (!Length)
    return std::nullopt;
  First = First.take_front(*Length);
  Second = Second.take_front(*Length);
  return Value::constant(C.intrinsic().detail<TextFunction>() == TextFunction::Compare
                             ? First.compare(Second)
                             : First.compare_insensitive(Second));
}

} // namespace

std::optional<Value> callTextFunction(Thread &T, const Call &C) {
  const auto Which = C.intrinsic().detail<TextFunction>();
  if (Which == TextFunction::Options)
    return callGetopt(T, C);
  // The environment is taken to be empty.
  if (Which == TextFunction::Environment)
    return Value();
  const auto First = textArgument(T, C, 0);
  if (!First)
    return std::nullopt;
  const auto Found = [&](std::size_t Position) {
    return Position == StringRef::npos
               ? Value()
               : advance(C.Arguments[0], static_cast<std::int64_t>(Position));
  };
  switch (Which) {
  case TextFunction::ToNumber:
    return toNumber(T, C, *First);
  case TextFunction::Length:
    return Value::constant(First->size());
  case TextFunction::Duplicate:
    return pointerTo(T, *First);
  case TextFunction::FindFirst:
  case TextFunction::FindLast: {
    if (C.Arguments.size() != 2 || !numberOf(C.Arguments[1]))
      return std::nullopt;
    const std::string Whole = *First + '\0';
    const auto Wanted = static_cast<char>(C.Arguments[1].Bits[0]);
    return Found(Which == TextFunction::FindFirst ? Whole.find(Wanted) : Whole.rfind(Wanted));
  }
  default:
    break;
  }
  const auto Second = textArgument(T, C, 1);
  if (!Second)
    return std::nullopt;
  if (Which == TextFunction::FindText)
    return Found(First->find(*Second));
  return Which == TextFunction::Scan ? scan(T, C, *First, *Second) : compare(C, *First, *Second);
}

} // namespace cudalint::exec
