// The tokens of a text as it is written, with no macro expanded and no arm of an `#if` left out.
#pragma once

#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

namespace cudalint {

struct RawWord {
  clang::tok::TokenKind Kind;
  llvm::StringRef Text;
  bool StartsLine;
};

/// A zero must follow \p Text.
std::vector<RawWord> rawWordsOf(llvm::StringRef Text);

/// The comments of C++, as parts of \p Text.
std::vector<llvm::StringRef> commentsIn(llvm::StringRef Text);

/// If \p Words start with a directive, takes it off and gives what follows its `#`.
std::optional<llvm::ArrayRef<RawWord>> takeDirective(llvm::ArrayRef<RawWord> &Words);

} // namespace cudalint
