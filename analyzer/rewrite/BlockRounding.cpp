// Rounds the block of a launch up to whole warps.

#include "analyzer/proof/Indexing.h"
#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/LaunchShapes.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

using namespace clang;

namespace {

/// Whether \p S declares only numbers and pointers, from arithmetic that touches no memory.
bool isHarmlessDeclaration(Syntax &Tree, const Stmt *S) {
  const auto *Declarations = dyn_cast<DeclStmt>(S);
  return Declarations && llvm::all_of(Declarations->decls(), [&](const Decl *D) {
           const auto *Variable = dyn_cast<VarDecl>(D);
           if (!Variable)
             return isa<TypedefNameDecl, StaticAssertDecl, EnumDecl>(D);
           return Variable->getType()->isScalarType() && !Variable->hasAttrs() &&
                  (!Variable->getInit() || Tree.isPure(Variable->getInit())) &&
                  llvm::none_of(nodesOf(Variable->getInit()), [](const Stmt *Node) {
                    const auto *Unary = dyn_cast<UnaryOperator>(Node);
                    const auto *Member = dyn_cast<MemberExpr>(Node);
                    return isa<ArraySubscriptExpr>(Node) || (Member && Member->isArrow()) ||
                           (Unary && Unary->getOpcode() == UO_Deref);
                  });
         });
}

/// Whether all that the kernel does is under `index < n`. Gives the position of the parameter n.
std::optional<unsigned> guardOf(Syntax &Tree, const FunctionDecl *Kernel) {
  const auto *Body = dyn_cast<CompoundStmt>(Kernel->getBody());
  if (!Body)
    return std::nullopt;
  const auto *First =
      llvm::find_if(Body->body(), [&](const Stmt *S) { return !isHarmlessDeclaration(Tree, S); });
  const auto Guard = First == Body->body_end() ? std::nullopt : asGuard(Tree, *First);
  const VarDecl *Count = Guard ? variableOf(Guard->Count) : nullptr;
  const auto *Position = llvm::find(Kernel->parameters(), Count);
  if (Position == Kernel->param_end() || (!Guard->Leaves && *First != Body->body_back()) ||
      !Tree.isFixed(Count) || !isWideInteger(Count->getType()) ||
      llvm::any_of(Kernel->parameters(), [](const ParmVarDecl *Parameter) {
        return Parameter->getType().isDestructedType() != QualType::DK_none;
      }))
    return std::nullopt;
  return Position - Kernel->param_begin();
}

/// Whether every build still counts \p Other as a use once \p Dropped is gone. One in another
/// launch's shape does not count, since that may be replaced as well.
bool keepsInUse(Prover &Proofs, const Reference &Other, const Expr *Dropped) {
  const SourceLocation Where = Other.Name->getExprLoc();
  const Use Kind = useOf(Proofs.Code, Proofs.Names.parentsIn(Other.Within), Other.Name);
  return !Other.IsInLaunchShape && Kind != Use::Written && Kind != Use::Ignored &&
         !Proofs.Text.isOptionalAt(Where, Dropped->getBeginLoc()) &&
         llvm::none_of(Proofs.Text.expansionsIn(Where),
                       [](const TextIndex::Word &Macro) { return Macro.Name->isStr("assert"); });
}

/// Compilers warn of an unused name, and many builds make that an error.
void doubtUnused(Prover &Proofs, const Expr *Dropped, Editor &Change) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  for (const Stmt *Node : nodesOf(Dropped)) {
    const ValueDecl *Name = isa<DeclRefExpr>(Node) ? cast<DeclRefExpr>(Node)->getDecl() : nullptr;
    if (!isa_and_nonnull<VarDecl, FunctionDecl>(Name) ||
        (!ownerOf(Name) &&
         (Name->isExternallyVisible() || !Sources.isInMainFile(Name->getLocation()))))
      continue;
    Change.doubtUnless(
        llvm::any_of(Proofs.Names.referencesTo(Name),
                     [&](const Reference &Other) { return keepsInUse(Proofs, Other, Dropped); }),
        "it may leave '" + Name->getNameAsString() + "' unused");
  }
}

/// Gives the block's new size.
std::optional<std::uint64_t> roundInstance(Prover &Proofs, const Reference &Use, Editor &Change) {
  Syntax &Tree = Proofs.Tree;
  const FunctionDecl *Callee = Use.Launch->getDirectCallee();
  const FunctionDecl *Kernel = Callee ? Callee->getDefinition() : nullptr;
  const llvm::ArrayRef<const Expr *> Shape = lower::configurationOf(Use.Launch);
  if (!Kernel || !Kernel->getBody() || Shape.empty() || !isFromHost(Use) ||
      !allowsNewShape(Proofs, Kernel, Change) || Proofs.attributesOf(Kernel).BoundsBlock)
    return std::nullopt;
  const std::vector<const Expr *> Grid = Tree.sidesOf(Shape[0]);
  const std::vector<const Expr *> Block = Tree.sidesOf(Shape[1]);
  const auto IsFlat = [&](const std::vector<const Expr *> &Sides) {
    return !Sides.empty() && llvm::all_of(Sides, [&](const Expr *Side) {
      return Tree.isPure(Side) && (Side == Sides.front() || Tree.constantOf(Side) == 1);
    });
  };
  const auto Guard = guardOf(Tree, Kernel);
  const Footprint &Does = Proofs.Effects.of(Kernel);
  if (!IsFlat(Grid) || !IsFlat(Block) || !Guard || *Guard >= Use.Launch->getNumArgs() ||
      !Does.Shared.empty() || !llvm::all_of(Does.IndexReads, [&](const Expr *Read) {
        return feedsOnlyGlobalIndex(Proofs, Kernel, Read);
      }))
    return std::nullopt;
  const Expr *Count = Use.Launch->getArg(*Guard);
  const QualType Written = Count->IgnoreParenImpCasts()->getType();
  const std::int64_t Threads = Tree.constantOf(Block[0]).value_or(0);
  if (Threads <= 0 || Threads > gpu::MaxBlockThreads || !Tree.isPure(Count) ||
      !Written->isIntegerType())
    return std::nullopt;

  Change.doubtUnless(isCeiling(Tree, Grid[0], Count, Threads),
                     "the grid is not proved to cover just the guarded range");
  Change.doubtUnless(Proofs.isOnlyLaunched(Kernel),
                     "the kernel is also used in another way, which may set a cluster's size");
  Change.restOn(Count);
  doubtUnused(Proofs, Shape[0], Change);
  doubtUnused(Proofs, Shape[1], Change);
  const std::uint64_t Rounded = llvm::alignTo(Threads, gpu::WarpSize);
  Change.replace(asWritten(Shape[0])->getSourceRange(), "(" + Change.operand(Count) + " + " +
                                                            llvm::Twine(Rounded - 1) + ") / " +
                                                            llvm::Twine(Rounded));
  Change.replace(asWritten(Shape[1])->getSourceRange(), llvm::Twine(Rounded));
  return Rounded;
}

} // namespace

std::optional<Fix> roundBlock(const RewriteContext &Context, const exec::Launch &Start) {
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(Context.Map[Start.Site]);
  if (!Call)
    return std::nullopt;
  Prover &Proofs = Context.prover();
  Editor Change(Proofs);
  Change.restOn(Proofs.Names.instancesOf(Call));
  std::optional<std::uint64_t> Rounded;
  for (const Reference &Use : Proofs.Names.instancesOf(Call))
    if (Rounded = roundInstance(Proofs, Use, Change); !Rounded)
      return std::nullopt;
  return Change.finish("launch blocks of " + llvm::Twine(Rounded.value_or(0)) + " threads");
}

} // namespace cudalint
