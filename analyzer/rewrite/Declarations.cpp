// Adds to declarations: an alignment for a struct, and qualifiers for a kernel's parameters.

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"
#include "analyzer/rewrite/Syntax.h"

#include <clang/AST/Attr.h>

namespace cudalint {

using namespace clang;

std::optional<Fix> alignStruct(const RewriteContext &Context, const Expr *Site) {
  const CXXRecordDecl *Record = Site->getType()->getAsCXXRecordDecl();
  const std::uint64_t Bytes = Context.Code.sizeOf(Site->getType());
  // Other instances of a template have other sizes.
  if (!Record || (Bytes != 8 && Bytes != 16) || Context.Code.alignOf(Site->getType()) == Bytes ||
      Record->getTemplateInstantiationPattern() || Record->hasAttr<AlignedAttr>() ||
      Record->hasAttr<PackedAttr>() || Record->hasAttr<MaxFieldAlignmentAttr>())
    return std::nullopt;
  Editor Change(Context.Code.Unit);
  Change.doubtUnless(false,
                     "it changes the ABI, and every such struct in memory must then be aligned");
  Change.insertAfter(Record->getDefinition()->getInnerLocStart(),
                     " alignas(" + llvm::Twine(Bytes) + ")");
  return Change.finish(
      "align '" +
      Site->getType().getUnqualifiedType().getAsString(Context.Code.Context.getPrintingPolicy()) +
      "' to " + llvm::Twine(Bytes) + " bytes");
}

std::optional<Fix> markGridConstant(const RewriteContext &Context, const ValueDecl *Name) {
  constexpr unsigned FirstArchitecture = 70;
  const auto *Parameter = dyn_cast<ParmVarDecl>(Name);
  const auto *Kernel = Parameter ? dyn_cast<FunctionDecl>(Parameter->getDeclContext()) : nullptr;
  if (!Kernel || !Kernel->hasAttr<CUDAGlobalAttr>() || Context.Arch.Number < FirstArchitecture ||
      !Syntax(Context.Code).isFixed(Parameter))
    return std::nullopt;
  Editor Change(Context.Code.Unit);
  Change.touch(Kernel);
  Change.touch(Parameter);
  const CXXRecordDecl *Record = Parameter->getType()->getAsCXXRecordDecl();
  Change.doubtUnless(Record && !Record->hasMutableFields(), "a mutable member may be written");
  // Every declaration has to say so.
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern();
  for (const FunctionDecl *Declaration : (Pattern ? Pattern : Kernel)->redecls()) {
    if (Declaration->getNumParams() != Kernel->getNumParams())
      return std::nullopt;
    const ParmVarDecl *Same = Declaration->getParamDecl(Parameter->getFunctionScopeIndex());
    Change.insertBefore(Same->getBeginLoc(), Same->getType().isConstQualified()
                                                 ? "__grid_constant__ "
                                                 : "const __grid_constant__ ");
  }
  return Change.finish("declare '" + Parameter->getName() + "' const __grid_constant__");
}

std::optional<Fix> markRestrict(const RewriteContext &Context, const FunctionDecl *Kernel) {
  Editor Change(Context.Code.Unit);
  Change.doubtUnless(false, "no caller may then pass arrays that overlap");
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern();
  for (const ParmVarDecl *Parameter : (Pattern ? Pattern : Kernel)->parameters())
    if (const QualType Type = Parameter->getType();
        Type->isObjectPointerType() && !Type.isRestrictQualified() && Parameter->getIdentifier() &&
        !Parameter->getOriginalType()->isArrayType())
      Change.insertBefore(Parameter->getLocation(), "__restrict__ ");
  return Change.finish("declare the kernel's pointers __restrict__");
}

} // namespace cudalint
