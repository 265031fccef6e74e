// What a name that comes from outside the source stands for, seen from a scope in it.
#pragma once

#include <clang/AST/DeclBase.h>
#include <clang/AST/Type.h>

namespace clang {
class Sema;
} // namespace clang

namespace cudalint::lower {

/// Of a name such as `float` or `ns::Traits`. Null if it is no type.
clang::QualType typeNamed(clang::Sema &Semantics, clang::DeclContext *Scope, llvm::StringRef Name);

/// Of a literal or an enumerator.
std::optional<std::int64_t> numberNamed(clang::Sema &Semantics, clang::DeclContext *Scope,
                                        llvm::StringRef Name);

} // namespace cudalint::lower
