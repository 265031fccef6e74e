// The comments with which a file switches findings off, in the forms that clang-tidy has.
#pragma once

#include "analyzer/finding/Location.h"
#include "analyzer/lint/Rule.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace cudalint {

/// In two parts, or clang-tidy would take it for a comment of its own.
constexpr llvm::StringRef SuppressionWord = "NO"
                                            "LINT";

/// One entry of one comment.
struct Suppression {
  std::string Pattern; ///< As it is written, or `*` for a comment with no list.
  Location Where;
  std::string SourceLine;
  unsigned Begin = 0, End = 0; ///< The offsets in the file of the lines that it covers.
  std::string Fault;           ///< Why it cannot work, if it cannot.
  bool IsUsed = false;

  /// Whether it is addressed to us, rather than to any tool or to another.
  bool isOurs() const { return Pattern.starts_with("cuda-"); }
  /// A formatter may leave a comment at the end of the last line of \p Range.
  bool covers(const Location &Range) const {
    return Begin <= Range.EndOffset && Range.Offset <= End;
  }
  bool names(std::string_view Rule) const;
};

std::vector<Suppression> readSuppressions(const std::string &Bytes, const std::string &Path,
                                          llvm::ArrayRef<Rule> Rules);

} // namespace cudalint
