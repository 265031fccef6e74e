// Standard strings and string streams. A string whose characters are known begins with a pointer to
// them, and any method that is not followed forgets that.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/host/Library.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::exec {

using ir::Method;
using llvm::StringRef;

namespace {

Value assign(Thread &T, const Value &String, StringRef Text) {
  write(T, String, ir::PointerType, pointerTo(T, Text));
  return String;
}

/// An allocator, and not a position or a length.
bool isPlainObject(Thread &T, const Call &C, unsigned Index) {
  return Index >= C.Arguments.size() ||
         (typeOf(T, C, Index).IsRecord && typeOf(T, C, Index).Leaves.empty());
}

std::optional<Value> readString(Thread &T, const Call &C, const Value &Pointer, StringRef Text) {
  const auto Number = [&](unsigned Index) {
    return Index < C.Arguments.size() ? numberOf(C.Arguments[Index]) : std::nullopt;
  };
  const auto Which = C.intrinsic().detail<Method>();
  switch (Which) {
  case Method::Size:
    return Value::constant(Text.size());
  case Method::Empty:
    return Value::constant(Text.empty() ? 1 : 0);
  case Method::Data:
    return Pointer;
  case Method::At:
    return advance(Pointer, C.Arguments[0], 1);
  case Method::Substring:
    if (const auto Start = Number(0), Length = Number(1); Start && Length && C.Destination)
      return assign(T, *C.Destination, Text.substr(*Start, *Length));
    return std::nullopt;
  case Method::Compare: {
    const bool IsPart = C.Arguments.size() == 3;
    const auto Other = textArgument(T, C, IsPart ? 2 : 0);
    const auto Start = IsPart ? Number(0) : 0;
    const auto Length = IsPart ? Number(1) : StringRef::npos;
    if (!Other || !Start || !Length || (!IsPart && C.Arguments.size() != 1))
      return std::nullopt;
    return Value::constant(Text.substr(*Start, *Length).compare(*Other));
  }
  default: {
    const auto Wanted = textArgument(T, C, 0);
    const auto From = Number(1);
    if (!Wanted || !From || C.Arguments.size() != 2)
      return std::nullopt;
    const std::string_view Whole = Text;
    return Value::constant(Which == Method::Find ? Whole.find(*Wanted, *From)
                                                 : Whole.rfind(*Wanted, *From));
  }
  }
}

/// Takes a number, a character or a word off the front of \p Rest, for the last argument.
bool extract(Thread &T, const Call &C, StringRef &Rest) {
  const unsigned Last = C.Arguments.size() - 1;
  const Scalar Type = typeOf(T, C, Last).scalar();
  Rest = Rest.ltrim();
  const bool IsWord = C.described(Last).Class == ir::LibraryClass::String;
  if (!IsWord && Type != ir::CharType) {
    const auto Number = consumeNumber(Rest, Type, 10);
    write(T, C.Arguments[Last], Type, Number.value_or(Value()));
    return Number.has_value();
  }
  if (Rest.empty())
    return false;
  const StringRef Taken = IsWord ? Rest.take_until(llvm::isSpace) : Rest.take_front();
  if (IsWord)
    assign(T, C.Arguments[Last], Taken);
  else
    write(T, C.Arguments[Last], Type, Value::constant(Taken.front()));
  Rest = Rest.drop_front(Taken.size());
  return true;
}

/// A stream is its object's own address, or that of one of its bases.
Value stateOf(const Value &Stream) {
  return Value::constant(Address(Stream.Bits[0]).base().bits());
}

} // namespace

std::optional<Value> useString(Thread &T, const Call &C) {
  const auto Which = C.intrinsic().detail<Method>();
  if (!C.This) {
    const auto Left = textArgument(T, C, 0);
    const auto Right = textArgument(T, C, 1);
    if (!Left || !Right)
      return std::nullopt;
    return Value::constant((*Left == *Right) == (Which == Method::Equal) ? 1 : 0);
  }
  if (Which == Method::Construct || Which == Method::Assign) {
    const auto Text = C.Arguments.empty() ? "" : textArgument(T, C, 0);
    return Text && isPlainObject(T, C, 1) ? std::optional(assign(T, *C.This, *Text)) : std::nullopt;
  }
  const Value Pointer = read(T, *C.This, ir::PointerType, C.Op.Site);
  const auto Text = textAt(T, Pointer);
  return Text ? readString(T, C, Pointer, *Text) : std::nullopt;
}

std::optional<Value> useStream(Host &H, const Call &C) {
  Thread &T = H.T;
  const auto Which = C.intrinsic().detail<Method>();
  if (!C.This && C.Arguments.size() != 2)
    return std::nullopt;
  const Value &Stream = C.This ? *C.This : C.Arguments[0];
  // A variable of its own holds a pointer to what is left to read, or null once a read has failed.
  const Value State = stateOf(Stream);
  if (Address(State.Bits[0]).space() != Space::Local)
    return std::nullopt;
  if (Which == Method::Construct || Which == Method::Assign) {
    const bool HasText = !C.Arguments.empty() && C.described(0).Class == ir::LibraryClass::String;
    const auto Text = HasText ? textArgument(T, C, 0) : "";
    if (!Text || Stream.Bits[0] != State.Bits[0] || (Which == Method::Assign && !HasText))
      return std::nullopt;
    H.StringStreams.insert(State.Bits[0]);
    return assign(T, State, *Text);
  }
  if (!H.StringStreams.contains(State.Bits[0]))
    return std::nullopt;
  const Value Pointer = read(T, State, ir::PointerType, C.Op.Site);
  const auto Text = textAt(T, Pointer);
  const bool HasFailed = numberOf(Pointer) == 0;
  if (Which == Method::IsGood || Which == Method::HasFailed) {
    if (!Text && !HasFailed)
      return std::nullopt;
    return Value::constant(HasFailed == (Which == Method::HasFailed) ? 1 : 0);
  }
  if (HasFailed)
    return Stream;
  const unsigned Last = C.Arguments.size() - 1;
  if (const auto More = Which == Method::Append ? textArgument(T, C, Last) : std::nullopt;
      Text && More) {
    assign(T, State, *Text + *More);
    return Stream;
  }
  if (!Text || Which != Method::Extract || !C.described(Last).IsWritable) {
    forget(T, State, ToTheEnd);
    return std::nullopt;
  }
  StringRef Rest = *Text;
  const bool IsRead = extract(T, C, Rest);
  write(T, State, ir::PointerType, IsRead ? pointerTo(T, Rest) : Value());
  return Stream;
}

} // namespace cudalint::exec
