#include "analyzer/python/Literals.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;

std::string character(unsigned Point, bool IsByte) {
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> Bytes{static_cast<char>(Point)};
  char *End = Bytes.data();
  if (IsByte || !llvm::ConvertCodePointToUTF8(Point, End))
    return {Bytes.front()};
  return {Bytes.data(), End};
}

bool takeLineEnd(StringRef &Rest) {
  return Rest.consume_front("\r\n") || Rest.consume_front("\r") || Rest.consume_front("\n");
}

/// \p Rest follows a backslash. Takes nothing if it is no escape.
std::string takeEscape(StringRef &Rest, bool IsBytes) {
  constexpr StringRef Letters = "\\'\"abfnrtv", Meanings = "\\'\"\a\b\f\n\r\t\v";
  if (takeLineEnd(Rest))
    return "";
  const char First = Rest.empty() ? ' ' : Rest.front();
  if (const std::size_t Index = Letters.find(First); Index != StringRef::npos) {
    Rest = Rest.drop_front();
    return {Meanings[Index]};
  }
  unsigned Point = 0;
  if (const StringRef Octal =
          Rest.take_front(3).take_while([](char C) { return C / 8 == '0' / 8; });
      !Octal.getAsInteger(8, Point)) {
    Rest = Rest.drop_front(Octal.size());
    return character(Point, IsBytes);
  }
  const unsigned Digits = First == 'x' ? 2 : IsBytes ? 0 : First == 'u' ? 4 : First == 'U' ? 8 : 0;
  if (Digits != 0 && Rest.size() > Digits && !Rest.substr(1, Digits).getAsInteger(16, Point)) {
    Rest = Rest.drop_front(Digits + 1);
    return character(Point, IsBytes);
  }
  if (const std::size_t End = Rest.find('}');
      !IsBytes && Rest.starts_with("N{") && End != StringRef::npos)
    if (const auto Named = llvm::sys::unicode::nameToCodepointStrict(Rest.slice(2, End).upper())) {
      Rest = Rest.drop_front(End + 1);
      return character(*Named, /*IsByte=*/false);
    }
  return "\\";
}

} // namespace

Quoting Quoting::of(StringRef Literal) {
  const StringRef Prefix = Literal.take_while(llvm::isAlpha), Rest = Literal.substr(Prefix.size());
  const char Quote = Rest.empty() ? '"' : Rest.front();
  return {Quote, Rest.starts_with(std::string(3, Quote)), Prefix.contains_insensitive('r'),
          Prefix.contains_insensitive('b'), Prefix.contains_insensitive('f')};
}

std::string Quoting::quote(StringRef Value) const {
  std::string Written;
  for (const char Next : Value)
    if (IsRaw)
      Written += Next;
    else if (Next == '\\' || (Next == Quote && !IsTriple))
      Written += {'\\', Next};
    else
      Written += Next == '\n' && !IsTriple ? "\\n" : std::string{Next};
  return Written;
}

Text decodeLiteral(const Node &Literal, StringRef Content) {
  const Quoting Style = Quoting::of(Literal.Spelling);
  const auto OffsetOf = [&](StringRef Part) -> unsigned {
    return Literal.Begin + (Part.begin() - Literal.Spelling.begin());
  };
  Text Value;
  for (StringRef Rest = Content; !Rest.empty();) {
    const unsigned Begin = OffsetOf(Rest);
    std::string Next{Rest.front()};
    if (takeLineEnd(Rest))
      Next = "\n";
    else if (!Style.IsRaw && Rest.consume_front("\\"))
      Next = takeEscape(Rest, Style.IsBytes);
    else
      Rest = Rest.drop_front(
          Style.IsFormatted && (Rest.starts_with("{{") || Rest.starts_with("}}")) ? 2 : 1);
    Value.add(Next,
              {Literal.File, Begin, OffsetOf(Rest), Origin::Kind::Quoted, false, Literal.Begin});
  }
  return Value;
}

} // namespace cudalint::python
