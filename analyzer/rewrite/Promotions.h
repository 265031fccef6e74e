// Finds the expressions in which floats are computed as doubles by accident.
#pragma once

#include "analyzer/rewrite/Rewrites.h"

#include <clang/AST/Expr.h>
#include <clang/AST/ParentMap.h>

namespace cudalint {

/// A largest double expression that takes in floats and gives no double back.
struct Promotion {
  const clang::Expr *Whole = nullptr;
  /// What makes it double: literals, and calls of the math library with no float overload.
  std::vector<const clang::Expr *> Causes;
  unsigned Conversions = 0;
};

/// The one that \p Operation, which has double operands, is part of.
std::optional<Promotion> promotionAround(const clang::ParentMap &Parents,
                                         const clang::Expr *Operation, lower::Ast &Code);

std::optional<Fix> keepSingle(const RewriteContext &Context, const clang::FunctionDecl *Function,
                              llvm::ArrayRef<Promotion> All);

} // namespace cudalint
