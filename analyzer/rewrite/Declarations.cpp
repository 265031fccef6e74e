// Adds to declarations: an alignment for a struct, and qualifiers for a kernel's parameters.

#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

using namespace clang;

namespace {

/// Whether one pointer is passed twice, and the kernel may write through it.
bool sharesWrittenArray(const CUDAKernelCallExpr *Launch) {
  llvm::DenseMap<const VarDecl *, bool> IsWritable;
  for (const Expr *Argument : Launch->arguments()) {
    const VarDecl *Pointer = variableOf(Argument->IgnoreParenCasts());
    if (!Pointer || !Argument->getType()->isPointerType())
      continue;
    const bool MayWrite = !Argument->getType()->getPointeeType().isConstQualified();
    const auto [Entry, IsNew] = IsWritable.try_emplace(Pointer, MayWrite);
    if (!IsNew && (MayWrite || Entry->second))
      return true;
  }
  return false;
}

/// Fails if the parameter cannot be const.
bool provesUnwritten(Prover &Proofs, const FunctionDecl *Kernel, const ParmVarDecl *Parameter,
                     Editor &Change) {
  const CXXRecordDecl *Record = Parameter->getType()->getAsCXXRecordDecl();
  const Footprint &Does = Proofs.Effects.of(Kernel);
  Change.doubtUnless(Record && !Record->hasMutableFields() && Record->hasTrivialDestructor(),
                     "a mutable member or a destructor may write it");
  Change.doubtUnless(!Does.DropsConst, "a cast or a union drops const, and may write it");
  Change.doubtUnknown(Does.Unknown);
  return Proofs.Names.knowsEveryMention(Parameter) &&
         llvm::all_of(Proofs.Names.referencesTo(Parameter), [&](const Reference &Next) {
           const Use Kind = useOf(Proofs.Code, Proofs.Names.parentsIn(Next.Within), Next.Name,
                                  Members::WithArrays);
           return Kind != Use::Written && Kind != Use::Escapes;
         });
}

} // namespace

std::optional<Fix> alignStruct(const RewriteContext &Context, const Expr *Site) {
  const CXXRecordDecl *Record = Site->getType()->getAsCXXRecordDecl();
  const std::uint64_t Bytes = Context.Code.sizeOf(Site->getType());
  // Other instances of a template have other sizes.
  if (!Record || (Bytes != 8 && Bytes != 16) || Context.Code.alignOf(Site->getType()) == Bytes ||
      Record->getTemplateInstantiationPattern() || Record->hasAttr<AlignedAttr>() ||
      Record->hasAttr<PackedAttr>() || Record->hasAttr<MaxFieldAlignmentAttr>())
    return std::nullopt;
  Prover &Proofs = Context.prover();
  Editor Change(Proofs);
  Change.doubt("it changes the ABI, and every such struct in memory must then be aligned");
  Change.restOn(Record->getDefinition());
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
      (Context.OldestArch != 0 && Context.OldestArch < FirstArchitecture))
    return std::nullopt;
  Prover &Proofs = Context.prover();
  // An explicit instantiation or specialization has to say so too, and the AST does not keep the
  // text of each.
  if (const FunctionTemplateDecl *Template = Kernel->getPrimaryTemplate();
      !Proofs.Names.knowsEveryMention(Kernel) ||
      (Template && llvm::any_of(Template->specializations(), [](const FunctionDecl *Instance) {
         return Instance->getTemplateSpecializationKind() > TSK_ImplicitInstantiation;
       })))
    return std::nullopt;
  Editor Change(Proofs);
  Change.restOn(Kernel);
  for (const FunctionDecl *Instance : Proofs.Names.instancesOf(Kernel))
    if (Instance->getNumParams() != Kernel->getNumParams() ||
        !provesUnwritten(Proofs, Instance,
                         Instance->getParamDecl(Parameter->getFunctionScopeIndex()), Change))
      return std::nullopt;
  // Every declaration has to say so.
  for (const FunctionDecl *Declaration : lower::patternOf(Kernel)->redecls()) {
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
  Prover &Proofs = Context.prover();
  for (const FunctionDecl *Instance : Proofs.Names.instancesOf(Kernel))
    for (const Reference &Use : Proofs.Names.referencesTo(Instance))
      if (Use.Launch && sharesWrittenArray(Use.Launch))
        return std::nullopt;
  Editor Change(Proofs);
  Change.restOn(Kernel);
  Change.doubt("no caller may then pass arrays that overlap");
  for (const ParmVarDecl *Parameter : lower::patternOf(Kernel)->parameters())
    if (const QualType Type = Parameter->getType();
        Type->isObjectPointerType() && !Type.isRestrictQualified() && Parameter->getIdentifier() &&
        !Parameter->getOriginalType()->isArrayType())
      Change.insertBefore(Parameter->getLocation(), "__restrict__ ");
  return Change.finish("declare the kernel's pointers __restrict__");
}

} // namespace cudalint
