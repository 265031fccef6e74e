// Parses the text of an `asm` statement as PTX.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <vector>

namespace cudalint::lower::ptx {

/// All names point into the text that was parsed, and have no leading `%`: `%3` is "3", and
/// `%%laneid` is "laneid".
struct Operand {
  enum Form : std::uint8_t {
    Name,    ///< A register, a label or a variable.
    Number,  ///< An integer.
    Address, ///< `[Parts[0] + Parts[1] + …]`.
    List,    ///< `{a, b}`, `(a, b)` or `a|b`.
    Other,   ///< A real number or a constant expression.
  };
  Form Is = Other;
  llvm::StringRef Text;
  std::int64_t Value = 0;
  bool IsNegated = false; ///< By `!`.
  std::vector<Operand> Parts;
};

struct Instruction {
  std::optional<Operand> Predicate;
  llvm::StringRef Spelling; ///< "ld.global.v4.f32".
  /// "ld", "global", "v4" and "f32". What follows a `::` is left out.
  llvm::SmallVector<llvm::StringRef, 6> Words;
  std::vector<Operand> Operands;
  bool HasLabel = false;

  bool has(llvm::StringRef Word) const { return llvm::is_contained(Words, Word); }
};

/// A warp's part of a matrix product, in operations on 16-bit floats that take as long. 0 for any
/// other instruction.
unsigned tensorWorkOf(const Instruction &I);

/// Leaves out comments, declarations and the braces of scopes.
llvm::Expected<std::vector<Instruction>> parse(llvm::StringRef Text);

} // namespace cudalint::lower::ptx
