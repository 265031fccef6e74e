// Between the spelling of a string literal and its value.
#pragma once

#include "analyzer/python/Syntax.h"

namespace cudalint::python {

struct Quoting {
  /// \p Literal is the code from a literal's prefix on.
  static Quoting of(llvm::StringRef Literal);

  /// How \p Value is written between these quotes. A raw literal cannot hold every value, and
  /// braces are left as they are.
  std::string quote(llvm::StringRef Value) const;

  char Quote = '"';
  bool IsTriple = false, IsRaw = false, IsBytes = false, IsFormatted = false;
};

/// The value of \p Content, which is a part of \p Literal with no field in it.
Text decodeLiteral(const Node &Literal, llvm::StringRef Content);

} // namespace cudalint::python
