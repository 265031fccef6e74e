// Changes the form of loops: interleaves chunks, bounds loops over arrays, and reorders a tree.

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"
#include "analyzer/rewrite/Syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ParentMap.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>

#include <bit>

namespace cudalint {

using namespace clang;

namespace {

/// A longer array would not fit the registers anyway.
constexpr std::uint64_t MaxUnrolledBytes = 512;
constexpr const char *GridThreads = "(gridDim.x * blockDim.x)";

/// The operand of \p Binary beside one for which \p Holds is true.
template <typename Test> const Expr *otherOperand(const BinaryOperator *Binary, Test Holds) {
  if (Binary && Holds(Binary->getLHS()))
    return Binary->getRHS();
  return Binary && Holds(Binary->getRHS()) ? Binary->getLHS() : nullptr;
}

/// The C in `global index * C`.
const Expr *chunkOf(Syntax &Tree, const Expr *E) {
  return otherOperand(asBinary(Tree.resolve(E), BO_Mul),
                      [&](const Expr *Side) { return Tree.isGlobalIndex(Side); });
}

/// Whether a turn depends on no other, and on its thread only through the element that it takes.
bool hasIndependentTurns(Syntax &Tree, const CountedLoop &Loop,
                         llvm::ArrayRef<const Expr *> Elements) {
  llvm::SmallPtrSet<const Stmt *, 32> InElement;
  for (const Expr *Element : Elements)
    InElement.insert_range(nodesOf(Element));
  const SourceManager &Sources = Tree.Code.Unit.sources();
  const auto IsOuter = [&](const ValueDecl *Name) {
    return isa<VarDecl>(Name) &&
           Sources.isBeforeInTranslationUnit(Name->getLocation(), Loop.Loop->getBeginLoc());
  };
  std::function<bool(const Stmt *)> DependsOnThread = [&](const Stmt *Node) {
    const VarDecl *Variable = isa<DeclRefExpr>(Node) ? variableOf(cast<Expr>(Node)) : nullptr;
    if (!Variable || !IsOuter(Variable) || Variable == Loop.Counter || !Variable->hasLocalStorage())
      return isa<PseudoObjectExpr>(Node);
    return !Tree.isFixed(Variable) || llvm::any_of(nodesOf(Variable->getInit()), DependsOnThread);
  };
  return llvm::none_of(nodesOf(Loop.Loop->getBody()), [&](const Stmt *Node) {
    return isa<ReturnStmt, BreakStmt, GotoStmt>(Node) ||
           (!InElement.contains(Node) && DependsOnThread(Node));
  });
}

/// `for (k = 0; k < C; ++k) … a[index * C + k]`.
bool interleaveOffsets(Syntax &Tree, const CountedLoop &Loop, const ParentMap &Parents,
                       Editor &Change) {
  std::vector<const Expr *> Sums;
  for (const DeclRefExpr *Use : usesOf(Loop.Counter, Loop.Loop->getBody())) {
    const auto *Sum = asBinary(dyn_cast_or_null<Expr>(userOf(Parents, Use)), BO_Add);
    const Expr *First =
        otherOperand(Sum, [&](const Expr *Side) { return variableOf(Side) == Loop.Counter; });
    const Expr *Chunk = First ? chunkOf(Tree, First) : nullptr;
    if (!Chunk || !Tree.isSame(Chunk, Loop.Limit))
      return false;
    Sums.push_back(Sum);
    Change.replace(Sum->getSourceRange(), Change.operand(First) + " / " +
                                              Change.operand(Loop.Limit) + " + " +
                                              Loop.Counter->getName() + " * " + GridThreads);
  }
  return !Sums.empty() && hasIndependentTurns(Tree, Loop, Sums);
}

/// `for (i = index * C; i < index * C + C; ++i)`, perhaps with `min(…, n)` as its limit.
bool interleaveRange(Syntax &Tree, const CountedLoop &Loop, Editor &Change) {
  const Expr *Chunk = chunkOf(Tree, Loop.Start);
  const auto IsEnd = [&](const Expr *E) {
    const Expr *Length = otherOperand(asBinary(Tree.resolve(E), BO_Add), [&](const Expr *Side) {
      return Tree.isSame(Side, Loop.Start);
    });
    return Length && Tree.isSame(Length, Chunk);
  };
  if (!Chunk || !Tree.isSame(Chunk, Chunk) || !hasIndependentTurns(Tree, Loop, {}))
    return false;
  const std::string Counter = Loop.Counter->getName().str();
  std::string Test = Counter + " < " + GridThreads + " * " + Change.operand(Chunk);
  if (const auto *Call = dyn_cast<CallExpr>(Tree.resolve(Loop.Limit))) {
    if (!Call->getDirectCallee() ||
        Tree.Code.calleeOf(Call->getDirectCallee()).Kind != warp::Builtin::Min)
      return false;
    const Expr *Cap = IsEnd(Call->getArg(0))   ? Call->getArg(1)
                      : IsEnd(Call->getArg(1)) ? Call->getArg(0)
                                               : nullptr;
    if (!Cap || !Tree.isSame(Cap, Cap))
      return false;
    Test += " && " + Counter + " < " + Change.operand(Cap);
  } else if (!IsEnd(Loop.Limit)) {
    return false;
  }
  Change.replace(Loop.Start->getSourceRange(), "blockIdx.x * blockDim.x + threadIdx.x");
  Change.replace(Loop.Loop->getCond()->getSourceRange(), Test);
  Change.replace(Loop.Loop->getInc()->getSourceRange(), Counter + " += " + GridThreads);
  return true;
}

/// Whether each turn of \p Loop evaluates \p Use.
bool isReachedEveryTurn(const ParentMap &Parents, const CountedLoop &Loop, const Stmt *Use) {
  for (const Stmt *Node : nodesOf(Loop.Loop->getBody())) {
    if (Node == Use)
      break;
    if (isa<ContinueStmt, GotoStmt>(Node))
      return false;
  }
  for (const Stmt *Outer = Parents.getParent(Use); Outer != Loop.Loop;
       Outer = Parents.getParent(Outer)) {
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    const auto *Unary = dyn_cast<UnaryOperator>(Outer);
    if (!isa<Expr, CompoundStmt, DeclStmt>(Outer) ||
        isa<AbstractConditionalOperator, LambdaExpr, UnaryExprOrTypeTraitExpr>(Outer) ||
        (Binary && Binary->isLogicalOp()) || (Unary && Unary->getOpcode() == UO_AddrOf))
      return false;
  }
  return true;
}

bool boundLoop(const TranslationUnit &Unit, const ParentMap &Parents, const CountedLoop &Loop,
               const std::string &Size, Editor &Change) {
  const ForStmt *For = Loop.Loop;
  const auto Indent = Change.indentation(For->getForLoc());
  if (const auto *Hinted = dyn_cast_or_null<AttributedStmt>(Parents.getParent(For))) {
    const auto *Hint = dyn_cast<LoopHintAttr>(Hinted->getAttrs().front());
    if (!Hint || Hint->getOption() != LoopHintAttr::Unroll ||
        Hint->getState() == LoopHintAttr::Disable)
      return false;
  } else {
    Change.insertBefore(For->getForLoc(),
                        Indent ? "#pragma unroll\n" + *Indent : "_Pragma(\"unroll\") ");
  }
  const std::string Counter = Loop.Counter->getName().str();
  const std::string Exit = "if (" + Counter + (Loop.IsInclusive ? " > " : " >= ") +
                           Change.text(Loop.Limit->getSourceRange()) + ") break;";
  Change.replace(For->getCond()->getSourceRange(), Counter + " < " + Size);

  const auto *Block = dyn_cast<CompoundStmt>(For->getBody());
  const auto Inner =
      Change.indentation((Block ? Block->body_front() : For->getBody())->getBeginLoc());
  const std::string Lead = Inner ? "\n" + *Inner : " ";
  if (Block) {
    Change.insertAfter(Block->getLBracLoc(), Lead + Exit);
    return true;
  }
  const SourceLocation Last = Unit.sources().getExpansionRange(For->getEndLoc()).getEnd();
  const auto Semicolon = Lexer::findNextToken(Last, Unit.sources(), Unit.context().getLangOpts());
  const bool IsClosed = Change.text(Last) == "}" || Change.text(Last) == ";";
  if (!IsClosed && (!Semicolon || Semicolon->isNot(tok::semi)))
    return false;
  Change.insertAfter(For->getRParenLoc(), " {" + Lead + Exit);
  Change.insertAfter(Semicolon && Semicolon->is(tok::semi) && Change.text(Last) != ";"
                         ? Semicolon->getLocation()
                         : Last,
                     Inner && Indent ? "\n" + *Indent + "}" : " }");
  return true;
}

} // namespace

std::optional<Fix> interleaveChunks(const RewriteContext &Context, const FunctionDecl *Kernel,
                                    const Expr *Site) {
  Syntax Tree(Context.Code);
  const ParentMap Parents(Kernel->getBody());
  const Traits Does = Tree.traitsOf(Kernel);
  for (const Stmt *Outer = Parents.getParent(Site);
       Outer && !Does.HidesIndices && Does.Shared.empty(); Outer = Parents.getParent(Outer)) {
    const auto Loop = Tree.countedLoop(Outer);
    if (!Loop || Loop->Step || Loop->IsInclusive)
      continue;
    // Under a test of its thread, a loop would skip other elements than before.
    for (const Stmt *S : cast<CompoundStmt>(Kernel->getBody())->body())
      if (!isa<DeclStmt>(S) && S != Outer &&
          (!isa<AttributedStmt>(S) || cast<AttributedStmt>(S)->getSubStmt() != Outer))
        return std::nullopt;
    Editor Change(Context.Code.Unit);
    Change.doubtUnless(false, "each element goes to another thread");
    if (Tree.constantOf(Loop->Start) == 0 ? interleaveOffsets(Tree, *Loop, Parents, Change)
                                          : interleaveRange(Tree, *Loop, Change))
      return Change.finish("interleave the threads' elements");
  }
  return std::nullopt;
}

std::optional<Fix> boundLoops(const RewriteContext &Context, const ValueDecl *Array) {
  const auto *Owner = dyn_cast_or_null<FunctionDecl>(Array->getParentFunctionOrMethod());
  if (!Owner || !Array->getType()->isArrayType() ||
      Context.Code.sizeOf(Array->getType()) > MaxUnrolledBytes)
    return std::nullopt;
  Syntax Tree(Context.Code);
  const ParentMap Parents(Owner->getBody());
  Editor Change(Context.Code.Unit);
  Change.touch(Array);
  for (const Stmt *Node : nodesOf(Owner->getBody())) {
    const auto Loop = Tree.countedLoop(Node);
    if (!Loop || Tree.constantOf(Loop->Limit) || Tree.constantOf(Loop->Start).value_or(-1) < 0 ||
        (Loop->Step && Tree.constantOf(Loop->Step).value_or(0) <= 0))
      continue;
    const Expr *Size = nullptr;
    bool IsBounded = false;
    for (const Expr *Use : usesOf(Array, Loop->Loop->getBody())) {
      TypeLoc Type = cast<VarDecl>(Array)->getTypeSourceInfo()->getTypeLoc();
      for (const ArraySubscriptExpr *Element = nullptr;
           !IsBounded && Type.getAsAdjusted<ArrayTypeLoc>() &&
           (Element = dyn_cast_or_null<ArraySubscriptExpr>(userOf(Parents, Use)));
           Use = Element, Type = Type.getAsAdjusted<ArrayTypeLoc>().getElementLoc())
        if (variableOf(Element->getIdx()) == Loop->Counter) {
          Size = Type.getAsAdjusted<ArrayTypeLoc>().getSizeExpr();
          IsBounded = isReachedEveryTurn(Parents, *Loop, Element);
        }
    }
    if (!Size)
      continue;
    Change.doubtUnless(IsBounded, "a turn may skip the array, so the loop may be longer than it");
    // A name in the size could mean something else at the loop.
    for (const Stmt *Part : nodesOf(Size))
      if (const auto *Name = dyn_cast<DeclRefExpr>(Part))
        for (const Decl *Local : Owner->decls())
          Change.doubtUnless(Local == Name->getDecl() ||
                                 warp::plainName(dyn_cast<NamedDecl>(Local)) !=
                                     warp::plainName(Name->getDecl()),
                             "a name in the array's size is declared twice");
    if (!boundLoop(Context.Code.Unit, Parents, *Loop, Change.operand(Size), Change))
      return std::nullopt;
  }
  return Change.finish("unroll the loops over '" + Array->getName() + "' to its size");
}

std::optional<Fix> addressSequentially(const RewriteContext &Context, const warp::Launch &Start,
                                       const Stmt *Branch) {
  Syntax Tree(Context.Code);
  const auto *If = dyn_cast<IfStmt>(Branch);
  const BinaryOperator *Test = If && !If->getElse()
                                   ? dyn_cast<BinaryOperator>(If->getCond()->IgnoreParenImpCasts())
                                   : nullptr;
  const BinaryOperator *Modulo =
      Test && Test->getOpcode() == BO_EQ && Tree.constantOf(Test->getRHS()) == 0
          ? asBinary(Test->getLHS(), BO_Rem)
          : nullptr;
  if (!Modulo || !Tree.isRegister(Modulo->getLHS(), warp::Register::ThreadIdx))
    return std::nullopt;
  const auto DoubledIn = [&](const Expr *E, BinaryOperatorKind Times, BinaryOperatorKind Shift) {
    const BinaryOperator *Shifted = asBinary(E, Shift);
    return variableOf(Shifted && Tree.constantOf(Shifted->getRHS()) == 1
                          ? Shifted->getLHS()
                          : otherOperand(asBinary(E, Times), [&](const Expr *Side) {
                              return Tree.constantOf(Side) == 2;
                            }));
  };
  const VarDecl *Gap = DoubledIn(Modulo->getRHS(), BO_Mul, BO_Shl);
  const auto *Owner =
      Gap ? dyn_cast_or_null<FunctionDecl>(Gap->getParentFunctionOrMethod()) : nullptr;
  if (!Owner || !Gap->getInit() || Tree.constantOf(Gap->getInit()) != 1)
    return std::nullopt;
  const ParentMap Parents(Owner->getBody());
  const auto *For = dyn_cast_or_null<ForStmt>(Parents.getParent(Parents.getParent(If)));
  const auto *Limit = For && For->getCond()
                          ? dyn_cast<BinaryOperator>(For->getCond()->IgnoreParenImpCasts())
                          : nullptr;
  if (!Limit || Limit->getOpcode() != BO_LT || variableOf(Limit->getLHS()) != Gap ||
      !isa_and_nonnull<DeclStmt>(For->getInit()) ||
      DoubledIn(For->getInc(), BO_MulAssign, BO_ShlAssign) != Gap)
    return std::nullopt;
  // Halving reaches every element only from a power of two.
  const auto Length = Tree.isRegister(Limit->getRHS(), warp::Register::BlockDim)
                          ? Start.Block.Size.X
                          : Tree.constantOf(Limit->getRHS());
  if (!Length || !std::has_single_bit<std::uint64_t>(*Length))
    return std::nullopt;
  for (const DeclRefExpr *Use : usesOf(Gap, For->getBody())) {
    const Expr *Thread =
        otherOperand(asBinary(dyn_cast_or_null<Expr>(userOf(Parents, Use)), BO_Add),
                     [&](const Expr *Side) { return variableOf(Side) == Gap; });
    if (!llvm::is_contained(nodesOf(Modulo), Use) &&
        (!Thread || !Tree.isSame(Thread, Modulo->getLHS())))
      return std::nullopt;
  }

  Editor Change(Context.Code.Unit);
  Change.doubtUnless(false, "it reorders the sums, and needs a block that is a power of two");
  Change.replace(Gap->getInit()->getSourceRange(), Change.operand(Limit->getRHS()) + " / 2");
  Change.replace(Limit->getSourceRange(), Gap->getName() + " > 0");
  Change.replace(For->getInc()->getSourceRange(), Gap->getName() + " /= 2");
  Change.replace(If->getCond()->getSourceRange(),
                 Change.operand(Modulo->getLHS()) + " < " + Gap->getName());
  return Change.finish("address the tree sequentially");
}

} // namespace cudalint
