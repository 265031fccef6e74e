// The syntax tree of Python, copied out of tree-sitter's. Kinds and fields have its grammar's
// names.
#pragma once

#include "analyzer/python/Text.h"

#include <llvm/ADT/STLExtras.h>

#include <optional>

namespace cudalint::python {

struct Node {
  llvm::StringRef Kind, Field;
  llvm::StringRef Spelling; ///< A part of the script's code.
  std::uint16_t File = 0;
  unsigned Begin = 0, End = 0;
  std::vector<Node> Children; ///< Without comments, keywords and punctuation, but with operators.

  /// The first child in the field \p Name, or null.
  const Node *find(llvm::StringRef Name) const;
  /// The same, or a node of no kind.
  const Node &operator[](llvm::StringRef Name) const;
  /// The child with that number, or a node of no kind.
  const Node &child(std::size_t Index) const;
  auto all(llvm::StringRef Name) const {
    return llvm::make_filter_range(Children, [Name](const Node &N) { return N.Field == Name; });
  }
  /// Calls \p Visit with this node and those below it, but not below one for which it gives false.
  void walk(llvm::function_ref<bool(const Node &)> Visit) const;
  bool contains(llvm::StringRef Wanted) const;
  /// For text that this node makes and does not spell.
  Origin origin(Origin::Kind Made = Origin::Kind::Substituted) const {
    return {File, Begin, End, Made, false, Begin};
  }
};

struct Syntax {
  Node Root;
  std::vector<llvm::StringRef> Comments;
  std::optional<unsigned> Error; ///< Where the first one is. What stands around it is in the tree.
};

/// Parses \p Part of \p Code. With \p HasMagics, lines such as `%time` and `!ls` are passed over.
Syntax parse(llvm::StringRef Code, llvm::StringRef Part, std::uint16_t File, bool HasMagics);

} // namespace cudalint::python
