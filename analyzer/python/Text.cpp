#include "analyzer/python/Text.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::python {

Text Text::plain(llvm::StringRef Code, std::uint16_t File, unsigned Begin, unsigned End) {
  Text Made;
  for (unsigned At = Begin; At < End; ++At)
    Made.add(Code.substr(At, 1), {File, At, At + 1, Origin::Kind::Plain, false, Begin});
  return Made;
}

void Text::add(llvm::StringRef More, const Origin &From) {
  Bytes += More;
  Origins.insert(Origins.end(), More.size(), From);
}

Text &Text::operator+=(const Text &More) {
  Bytes += More.Bytes;
  llvm::append_range(Origins, More.Origins);
  return *this;
}

Text Text::slice(std::size_t Begin, std::size_t End) const {
  return slice(view().slice(Begin, End));
}

Text Text::slice(llvm::StringRef Part) const {
  Text Made;
  if (Part.empty())
    return Made;
  Made.Bytes = Part;
  const auto First = Origins.begin() + (Part.begin() - Bytes.data());
  Made.Origins.assign(First, First + static_cast<std::ptrdiff_t>(Part.size()));
  return Made;
}

Text Text::substitutedAt(const Origin &Field, bool Varies) const {
  const bool IsWord = view().find_first_of("\n;") == llvm::StringRef::npos;
  Text Made = *this;
  for (Origin &From : Made.Origins) {
    if (IsWord)
      From = {Field.File, Field.Begin, Field.End, From.Made, From.Varies, Field.Literal, From.Hole};
    From.Made = Origin::Kind::Substituted;
    From.Varies |= Varies;
  }
  return Made;
}

Origin Text::spanOf(std::size_t Begin, std::size_t End) const {
  if (Begin >= size()) {
    Origin Last = Origins.empty() ? Origin() : Origins.back();
    Last.Begin = Last.End;
    return Last;
  }
  Origin Span = Origins[Begin];
  Span.End = Span.Begin;
  for (std::size_t At = Begin; At < std::min(End, size()); ++At)
    if (Origins[At].sharesLiteralWith(Span))
      Span.End = std::max(Span.End, Origins[At].End);
  return Span;
}

} // namespace cudalint::python
