// Changes the shape of launches: exchanges x and y, and rounds a block up to whole warps.

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"
#include "analyzer/rewrite/Syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include <set>

namespace cudalint {

using namespace clang;

namespace {

constexpr std::int64_t MaxGridY = 65535;

/// \p E without the copies and conversions that make a dim3 argument of it.
const Expr *asWritten(const Expr *E) {
  E = E->IgnoreImplicit();
  const auto *Construction = dyn_cast<CXXConstructExpr>(E);
  if (Construction && !isa<CXXTemporaryObjectExpr>(E) &&
      Construction->getParenOrBraceRange().isInvalid() && Construction->getNumArgs() > 0)
    return asWritten(Construction->getArg(0));
  return E;
}

/// The sides that are written for a grid or a block, or nothing if they cannot be told.
std::vector<const Expr *> sidesOf(Syntax &Tree, const Expr *E) {
  E = asWritten(E);
  if (E->getType()->isIntegerType())
    return {E};
  if (const VarDecl *Variable = variableOf(E))
    return Tree.isFixed(Variable) && !isa<ParmVarDecl>(Variable) && Variable->getInit()
               ? sidesOf(Tree, Variable->getInit())
               : std::vector<const Expr *>();
  const auto *Construction = dyn_cast<CXXConstructExpr>(E->IgnoreParenCasts()->IgnoreImplicit());
  std::vector<const Expr *> Sides;
  if (Construction && Construction->getNumArgs() == 3)
    llvm::copy_if(Construction->arguments(), std::back_inserter(Sides),
                  [](const Expr *Side) { return !Side->isDefaultArgument(); });
  return Sides;
}

bool exchangeSides(Syntax &Tree, const Expr *Argument, Editor &Change) {
  const Expr *E = asWritten(Argument);
  if (const VarDecl *Variable = variableOf(E); Variable && Variable->getType()->isRecordType()) {
    const std::string Name = Change.text(E->getSourceRange());
    Change.replace(E->getSourceRange(), "dim3(" + Name + ".y, " + Name + ".x, " + Name + ".z)");
    return true;
  }
  const std::vector<const Expr *> Sides = sidesOf(Tree, E);
  if (Sides.empty() || !llvm::all_of(Sides, [&](const Expr *Side) { return Tree.isPure(Side); }))
    return false;
  const auto Text = [&](std::size_t Axis) {
    return Axis < Sides.size() ? Change.text(Sides[Axis]->getSourceRange()) : "1";
  };
  Change.replace(E->getSourceRange(), "dim3(" + Text(1) + ", " + Text(0) +
                                          (Sides.size() > 2 ? ", " + Text(2) : "") + ")");
  return true;
}

/// Whether all that the kernel does is under `index < n`. Gives the parameter n.
const ParmVarDecl *guardOf(Syntax &Tree, const FunctionDecl *Kernel) {
  const auto *Body = dyn_cast<CompoundStmt>(Kernel->getBody());
  if (!Body)
    return nullptr;
  for (const Stmt *S : Body->body()) {
    if (isa<DeclStmt>(S) && llvm::none_of(nodesOf(S), [](const Stmt *Node) {
          const auto *Unary = dyn_cast<UnaryOperator>(Node);
          const auto *Member = dyn_cast<MemberExpr>(Node);
          return isa<CallExpr, CXXConstructExpr, ArraySubscriptExpr>(Node) ||
                 (Member && Member->isArrow()) ||
                 (Unary && (Unary->getOpcode() == UO_Deref || Unary->isIncrementDecrementOp())) ||
                 (isa<BinaryOperator>(Node) && cast<BinaryOperator>(Node)->isAssignmentOp());
        }))
      continue;
    const auto *If = dyn_cast<IfStmt>(S);
    if (!If || If->getElse() || If->getInit())
      return nullptr;
    const Stmt *Then = If->getThen();
    if (const auto *Block = dyn_cast<CompoundStmt>(Then); Block && Block->size() == 1)
      Then = Block->body_front();
    const bool Leaves = isa<ReturnStmt>(Then) && !cast<ReturnStmt>(Then)->getRetValue();
    const auto *Test = dyn_cast<BinaryOperator>(If->getCond()->IgnoreParenImpCasts());
    if (!Test || Test->getOpcode() != (Leaves ? BO_GE : BO_LT) ||
        (!Leaves && S != Body->body_back()) || !Tree.isGlobalIndex(Test->getLHS()) ||
        !Tree.isFixed(variableOf(Test->getRHS())))
      return nullptr;
    return dyn_cast<ParmVarDecl>(variableOf(Test->getRHS()));
  }
  return nullptr;
}

/// Whether \p Grid is `(Count + Threads - 1) / Threads`, in one of its usual forms.
bool isCeiling(Syntax &Tree, const Expr *Grid, const Expr *Count, std::int64_t Threads) {
  if (const auto Blocks = Tree.constantOf(Grid); Blocks && Tree.constantOf(Count))
    return *Blocks == (*Tree.constantOf(Count) + Threads - 1) / Threads;
  const BinaryOperator *Quotient = asBinary(Tree.resolve(Grid), BO_Div);
  if (!Quotient || !Quotient->getType()->isIntegerType() ||
      Tree.constantOf(Quotient->getRHS()) != Threads)
    return false;
  std::int64_t Added = 0;
  const Expr *Rest = Quotient->getLHS();
  while (!Tree.isSame(Rest, Count)) {
    const auto *Sum = dyn_cast<BinaryOperator>(Tree.resolve(Rest));
    const auto Term = Sum && Sum->isAdditiveOp() ? Tree.constantOf(Sum->getRHS()) : std::nullopt;
    if (!Term)
      return false;
    Added += Sum->getOpcode() == BO_Add ? *Term : -*Term;
    Rest = Sum->getLHS();
  }
  return Added == Threads - 1;
}

} // namespace

std::optional<Fix> exchangeAxes(const RewriteContext &Context, const FunctionDecl *Kernel) {
  Syntax Tree(Context.Code);
  Editor Change(Context.Code.Unit);
  Change.touch(Kernel);
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern()
                                    ? Kernel->getTemplateInstantiationPattern()
                                    : Kernel;
  std::set<SourceLocation> Sites;
  for (const warp::LaunchFact &Fact : Context.Studied.Launches) {
    if (!Fact.Start.Kernel || Fact.Start.Kernel->getLocation() != Kernel->getLocation())
      continue;
    const auto *Call = dyn_cast<CUDAKernelCallExpr>(Fact.Start.Site);
    const Traits Does = Tree.traitsOf(Fact.Start.Kernel);
    // A block of one row keeps its warps, and one that is not known cannot be judged.
    if (Fact.Start.Block.Size.Y == 1 || !Fact.Start.Block.origin().isKnown())
      return std::nullopt;
    if (!Call || !Call->getDirectCallee() || Fact.Start.IsFromDevice || Does.HidesIndices ||
        !exchangeSides(Tree, warp::configurationOf(Call)[0], Change) ||
        !exchangeSides(Tree, warp::configurationOf(Call)[1], Change) ||
        (Fact.Start.Grid.From[0].isKnown() && Fact.Start.Grid.Size.X > MaxGridY))
      return std::nullopt;
    Sites.insert(Call->getBeginLoc());
    const std::vector<const Expr *> Grid = sidesOf(Tree, warp::configurationOf(Call)[0]);
    Change.doubtUnless(!Grid.empty() && Tree.constantOf(Grid[0]).value_or(MaxGridY + 1) <= MaxGridY,
                       "the grid's new y is not proved to be at most 65,535");
    Change.doubtUnless(!Does.Cooperates && Does.Shared.empty(),
                       "its threads cooperate, and other ones will share a warp");
  }
  // Any other mention of the kernel may be a launch that would be left as it is.
  if (Sites.empty() || Context.Code.Unit.log().Mentions.lookup(Kernel->getIdentifier()) !=
                           Sites.size() + llvm::range_size(Pattern->redecls()))
    return std::nullopt;
  Change.doubtUnless(!Kernel->isExternallyVisible(), "another file may launch it too");
  Change.doubtUnless(Context.Code.Unit.sources().isInMainFile(Kernel->getLocation()),
                     "other files may include it");

  for (const PseudoObjectExpr *Read : Tree.traitsOf(Pattern).IndexReads) {
    const SourceLocation Member = Read->getSyntacticForm()->getEndLoc();
    const unsigned Axis = Tree.registerOf(Read)->Axis;
    if (Axis < 2 && Change.text(Member) != (Axis == 0 ? "x" : "y"))
      return std::nullopt;
    if (Axis < 2)
      Change.replace(Member, Axis == 0 ? "y" : "x");
  }
  return Change.finish("exchange x and y in '" + Kernel->getName() + "' and its launches");
}

std::optional<Fix> roundBlock(const RewriteContext &Context, const warp::Launch &Start) {
  Syntax Tree(Context.Code);
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(Start.Site);
  if (!Call || !Call->getDirectCallee() || Start.IsFromDevice || !Start.Kernel ||
      !Start.Kernel->hasBody() || Start.Kernel->hasAttr<CUDALaunchBoundsAttr>())
    return std::nullopt;
  const Expr *GridArgument = warp::configurationOf(Call)[0];
  const Expr *BlockArgument = warp::configurationOf(Call)[1];
  const std::vector<const Expr *> Grid = sidesOf(Tree, GridArgument);
  const std::vector<const Expr *> Block = sidesOf(Tree, BlockArgument);
  const auto IsFlat = [&](const std::vector<const Expr *> &Sides) {
    return !Sides.empty() && Tree.isPure(Sides[0]) &&
           llvm::all_of(llvm::drop_begin(Sides),
                        [&](const Expr *Side) { return Tree.constantOf(Side) == 1; });
  };
  const ParmVarDecl *Guard = guardOf(Tree, Start.Kernel);
  const Traits Does = Tree.traitsOf(Start.Kernel);
  if (!IsFlat(Grid) || !IsFlat(Block) || !Tree.constantOf(Block[0]) || !Guard ||
      Guard->getFunctionScopeIndex() >= Call->getNumArgs() || Does.HidesIndices ||
      Does.IndexReads.size() != 3 || !Does.Shared.empty())
    return std::nullopt;
  const Expr *Count = Call->getArg(Guard->getFunctionScopeIndex());
  if (!Tree.isPure(Count) || !Count->IgnoreParenImpCasts()->getType()->isIntegerType())
    return std::nullopt;

  Editor Change(Context.Code.Unit);
  Change.touch(Start.Kernel);
  Change.touch(Guard);
  // The three reads are those of the global index, unless variables hand them on.
  for (const Stmt *Node : nodesOf(Start.Kernel->getBody()))
    if (const auto *Use = dyn_cast<DeclRefExpr>(Node);
        Use && (Tree.registerOf(Use) || asBinary(Tree.resolve(Use), BO_Mul)) &&
        usesOf(Use->getDecl(), Start.Kernel->getBody()).size() > 1 &&
        llvm::any_of(nodesOf(Tree.resolve(Use)), llvm::IsaPred<PseudoObjectExpr>))
      return std::nullopt;
  const std::int64_t Threads = *Tree.constantOf(Block[0]);
  const std::uint64_t Rounded = llvm::alignTo(Threads, gpu::WarpSize);
  Change.doubtUnless(!Does.Cooperates, "it has atomics, barriers or warp intrinsics");
  Change.doubtUnless(isCeiling(Tree, Grid[0], Count, Threads),
                     "the grid is not proved to cover just the guarded range");
  Change.replace(asWritten(GridArgument)->getSourceRange(), "(" + Change.operand(Count) + " + " +
                                                                llvm::Twine(Rounded - 1) + ") / " +
                                                                llvm::Twine(Rounded));
  Change.replace(asWritten(BlockArgument)->getSourceRange(), llvm::Twine(Rounded));
  return Change.finish("launch blocks of " + llvm::Twine(Rounded) + " threads");
}

} // namespace cudalint
