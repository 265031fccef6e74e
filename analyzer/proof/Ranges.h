// Proves bounds on an index from the AST, for all threads of a block.
#pragma once

#include "analyzer/proof/Syntax.h"

namespace cudalint {

/// Inclusive. Nothing negative or large is ever proved, so no type's wrap-around matters.
struct Range {
  std::int64_t Low, High;
};

class RangeProver {
public:
  /// \p Blocks are all the shapes that the code runs with, or empty if that is not known.
  RangeProver(Syntax &Tree, const clang::ParentMap &Parents, std::vector<gpu::Dim3> Blocks)
      : Tree(Tree), Parents(Parents), Blocks(std::move(Blocks)) {}

  std::optional<Range> rangeOf(const clang::Expr *E);

private:
  std::optional<Range> rangeOfRegister(const ir::Intrinsic &Read) const;
  std::optional<Range> rangeOfCounter(const clang::Expr *Use);
  std::optional<Range> rangeOfBinary(const clang::BinaryOperator *E);

  Syntax &Tree;
  const clang::ParentMap &Parents;
  std::vector<gpu::Dim3> Blocks;
  llvm::DenseMap<const clang::Expr *, std::optional<Range>> Known;
};

} // namespace cudalint
