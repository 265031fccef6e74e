// Tells what the code around an lvalue does with the object that it names.
#pragma once

#include "analyzer/lower/Ast.h"

#include <clang/AST/ParentMap.h>

namespace cudalint {

/// From the most harmless on. Whatever is not known to be one of the others escapes.
enum class Use : std::uint8_t {
  Ignored, ///< Discarded, measured, or captured by a lambda whose body has the real uses.
  Read,
  Written,
  LentAsConst, ///< A reference or a pointer to const is kept.
  Escapes,
};

enum class Members : std::uint8_t {
  Plain,      ///< A member that is an array escapes, since its subscript may lead outside it.
  WithArrays, ///< Its elements count as parts of the object.
};

Use useOf(lower::Ast &Code, const clang::ParentMap &Parents, const clang::Expr *Object,
          Members Parts = Members::Plain);

/// The parent of \p E, past parentheses and implicit casts.
const clang::Stmt *userOf(const clang::ParentMap &Parents, const clang::Expr *E);

/// The subscripts that are applied to \p Array, outermost dimension first.
std::vector<const clang::ArraySubscriptExpr *> subscriptsOn(const clang::ParentMap &Parents,
                                                            const clang::Expr *Array);

} // namespace cudalint
