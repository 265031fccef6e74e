#include "analyzer/lower/Lookup.h"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::lower {

using namespace clang;

namespace {

NamedDecl *lookUp(Sema &Semantics, DeclContext *Scope, llvm::StringRef Name) {
  for (; Scope; Scope = Scope->getParent()) {
    NamedDecl *Found = nullptr;
    DeclContext *Within = Scope->getRedeclContext();
    for (const llvm::StringRef Part : llvm::split(Name, "::")) {
      LookupResult Result(Semantics, &Semantics.Context.Idents.get(Part), {},
                          Sema::LookupOrdinaryName);
      Result.suppressDiagnostics();
      Found = Within && Semantics.LookupQualifiedName(Result, Within) && Result.isSingleResult()
                  ? Result.getFoundDecl()
                  : nullptr;
      Within = dyn_cast_or_null<DeclContext>(Found);
    }
    if (Found)
      return Found;
  }
  return nullptr;
}

} // namespace

QualType typeNamed(Sema &Semantics, DeclContext *Scope, llvm::StringRef Name) {
  const ASTContext &Context = Semantics.Context;
  for (const QualType Builtin : {Context.BoolTy, Context.CharTy, Context.ShortTy, Context.IntTy,
                                 Context.LongTy, Context.FloatTy, Context.DoubleTy})
    if (Name == Builtin.getAsString(Context.getPrintingPolicy()))
      return Builtin;
  if (Name == "unsigned")
    return Context.UnsignedIntTy;
  const auto *Found = dyn_cast_or_null<TypeDecl>(lookUp(Semantics, Scope, Name));
  return Found ? Context.getTypeDeclType(Found) : QualType();
}

std::optional<std::int64_t> numberNamed(Sema &Semantics, DeclContext *Scope, llvm::StringRef Name) {
  if (std::int64_t Number = Name == "true" ? 1 : 0;
      Name == "true" || Name == "false" || !Name.getAsInteger(0, Number))
    return Number;
  const auto *Constant = dyn_cast_or_null<EnumConstantDecl>(lookUp(Semantics, Scope, Name));
  return Constant ? std::optional(Constant->getInitVal().getExtValue()) : std::nullopt;
}

} // namespace cudalint::lower
