// Bounds the loops over a local array by its size, so that they unroll and it stays in registers.
//
// The new loop ends at the array's end, where the old one went on. That changes nothing if such an
// iteration was sure to overrun the array.

#include "analyzer/proof/Ranges.h"
#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>

#include <set>

namespace cudalint {

using namespace clang;

namespace {

/// A longer array would not fit the registers anyway.
constexpr std::uint64_t MaxUnrolledBytes = 512;

/// Whether each iteration of \p Loop that gets to its end has evaluated \p Use.
bool isUnconditional(const ParentMap &Parents, const CountedLoop &Loop, const Stmt *Use) {
  for (const Stmt *Outer = Parents.getParent(Use); Outer != Loop.Loop;
       Use = Outer, Outer = Parents.getParent(Outer)) {
    const auto *Binary = dyn_cast<BinaryOperator>(Outer);
    const auto *If = dyn_cast<IfStmt>(Outer);
    const auto *Choice = dyn_cast<ConditionalOperator>(Outer);
    const auto *Call = dyn_cast<CallExpr>(Outer);
    if (Binary   ? Binary->isLogicalOp() && Binary->getLHS() != Use
        : If     ? If->getCond() != Use
        : Choice ? Choice->getCond() != Use
        : Call   ? Call->isUnevaluatedBuiltinCall(Loop.Counter->getASTContext())
                 : !isa<CompoundStmt, DeclStmt, ParenExpr, CastExpr, UnaryOperator, MemberExpr,
                        ArraySubscriptExpr, CXXConstructExpr, InitListExpr, ExprWithCleanups,
                        MaterializeTemporaryExpr, CXXBindTemporaryExpr>(Outer))
      return false;
  }
  return true;
}

/// A subscript by the loop's counter.
struct Indexing {
  const Expr *Size = nullptr; ///< Of that dimension.
  bool IsCertain = false;     ///< Each iteration reads or writes the element.
  bool LeavesArray = false;   ///< Past the size, it is outside the array and not in another row.
};

Indexing findIndexing(Prover &Proofs, const VarDecl *Array, const CountedLoop &Loop) {
  const ParentMap &Parents = Proofs.Names.parentsIn(ownerOf(Array));
  RangeProver Ranges(Proofs.Tree, Parents, {});
  Indexing Best;
  for (const Expr *Name : usesIn(Loop.Loop, Array)) {
    const auto Subscripts = subscriptsOn(Parents, Name);
    TypeLoc Type = Array->getTypeSourceInfo()->getTypeLoc();
    for (const ArraySubscriptExpr *Element : Subscripts) {
      const auto Brackets = Type.getAsAdjusted<ArrayTypeLoc>();
      if (!Brackets)
        break;
      Type = Brackets.getElementLoc();
      if (variableOf(Element->getIdx()) != Loop.Counter || !Brackets.getSizeExpr())
        continue;
      const Use Kind = useOf(Proofs.Code, Parents, Subscripts.back());
      const Indexing Found{
          Brackets.getSizeExpr(),
          (Kind == Use::Read || Kind == Use::Written) && isUnconditional(Parents, Loop, Element),
          Element == Subscripts.front() &&
              llvm::all_of(llvm::drop_begin(Subscripts), [&](const ArraySubscriptExpr *Inner) {
                return Ranges.rangeOf(Inner->getIdx()).has_value();
              })};
      if (!Best.Size || Found.IsCertain + Found.LeavesArray > Best.IsCertain + Best.LeavesArray)
        Best = Found;
    }
  }
  return Best;
}

/// Whether the text of \p Size means at the head of \p Loop what it means where it stands.
bool canRepeat(const Prover &Proofs, const Expr *Size, const ForStmt *Loop) {
  const SourceRange Between(Size->getBeginLoc(), Loop->getRParenLoc());
  const auto IsRedefined = [&](const TextIndex::Word &Word) {
    return Word.Name->isStr("__LINE__") || Word.Name->isStr("__COUNTER__") ||
           llvm::any_of(Proofs.Text.definitionsIn(Between),
                        [&](const TextIndex::Word &Macro) { return Macro.Name == Word.Name; }) ||
           llvm::any_of(Proofs.Names.declarationsOf(Word.Name), [&](const NamedDecl *Other) {
             return Proofs.Text.contains(Between, Other->getLocation());
           });
  };
  // It is empty if the array is declared inside the loop.
  const llvm::ArrayRef<TextIndex::Word> Words = Proofs.Text.wordsIn(Between);
  return !Words.empty() &&
         llvm::none_of(Proofs.Text.wordsIn(Size->getSourceRange()), IsRedefined) &&
         llvm::none_of(Proofs.Text.expansionsIn(Size->getSourceRange()), IsRedefined) &&
         llvm::none_of(Words,
                       [](const TextIndex::Word &Word) { return Word.Name->isStr("namespace"); });
}

/// Puts braces around a body that has none, with \p Exit first.
bool encloseBody(const TranslationUnit &Unit, const ForStmt *For, const std::string &Exit,
                 const std::string &Closing, Editor &Change) {
  const SourceManager &Sources = Unit.sources();
  const LangOptions &Language = Unit.context().getLangOpts();
  SourceLocation Last = For->getEndLoc();
  // A macro may go on after the body's end, with statements that follow the loop.
  if (Last.isMacroID() && !Lexer::isAtEndOfMacroExpansion(Last, Sources, Language, &Last))
    return false;
  llvm::SmallString<8> Buffer;
  const llvm::StringRef Ending =
      Lexer::getSpelling(Sources.getSpellingLoc(For->getEndLoc()), Buffer, Sources, Language);
  const auto Next = Lexer::findNextToken(Last, Sources, Language);
  if (Ending != ";" && Next && Next->is(tok::semi))
    Last = Next->getLocation();
  else if (Ending != ";" && Ending != "}")
    return false;
  Change.insertAfter(For->getRParenLoc(), " {" + Exit);
  Change.insertAfter(Last, Closing);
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
  const auto *Block = dyn_cast<CompoundStmt>(For->getBody());
  const auto Inner =
      Change.indentation((Block ? Block->body_front() : For->getBody())->getBeginLoc());
  const std::string Exit = (Inner ? "\n" + *Inner : " ") + "if (" + Counter +
                           (Loop.IsInclusive ? " > " : " >= ") +
                           Change.text(Loop.Limit->getSourceRange()) + ") break;";
  Change.replace(For->getCond()->getSourceRange(), Counter + " < " + Size);
  if (!Block)
    return encloseBody(Unit, For, Exit, Inner && Indent ? "\n" + *Indent + "}" : " }", Change);
  Change.insertAfter(Block->getLBracLoc(), Exit);
  return true;
}

/// Nothing unless it counts up from a constant that is not negative.
std::optional<CountedLoop> risingLoop(Syntax &Tree, const Stmt *S) {
  const auto Loop = Tree.countedLoop(S);
  return Loop && Tree.constantOf(Loop->Start).value_or(-1) >= 0 &&
                 isWideInteger(Loop->Limit->getType()) &&
                 (!Loop->Step || Tree.constantOf(Loop->Step).value_or(0) > 0)
             ? Loop
             : std::nullopt;
}

/// Bounds the loops at \p Chosen in one instance of the array's function.
bool boundInstance(Prover &Proofs, const VarDecl *Array, const std::set<SourceLocation> &Chosen,
                   Editor &Change) {
  for (const Stmt *Node : nodesOf(ownerOf(Array)->getBody())) {
    if (!isa<ForStmt>(Node) || !Chosen.contains(Node->getBeginLoc()))
      continue;
    const auto Loop = risingLoop(Proofs.Tree, Node);
    const Indexing Found = Loop ? findIndexing(Proofs, Array, *Loop) : Indexing();
    if (!Found.Size || !canRepeat(Proofs, Found.Size, Loop->Loop))
      return false;
    const Footprint Does = Proofs.Effects.of(Loop->Loop->getBody());
    Change.doubtUnknown(Does.Unknown);
    Change.doubtUnless(Found.IsCertain,
                       "a turn may skip the array, so the loop may be longer than it");
    Change.doubtUnless(Found.LeavesArray, "the index may run on into the next row");
    Change.doubtUnless(!Does.MayStop, "an assert or a trap may be what keeps the index in range");
    Change.doubtUnless(llvm::none_of(nodesOf(Loop->Loop->getBody()),
                                     llvm::IsaPred<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>),
                       "a turn may end early, so the loop may be longer than the array");
    if (!boundLoop(Proofs.Code.Unit, Proofs.Names.parentsIn(ownerOf(Array)), *Loop,
                   Change.operand(Found.Size), Change))
      return false;
  }
  return true;
}

} // namespace

std::optional<Fix> boundLoops(const RewriteContext &Context, const ValueDecl *Name) {
  const auto *Array = dyn_cast<VarDecl>(Name);
  if (!Array || !ownerOf(Array) || !Array->getType()->isArrayType() ||
      Context.Code.sizeOf(Array->getType()) > MaxUnrolledBytes)
    return std::nullopt;
  Prover &Proofs = Context.prover();
  std::set<SourceLocation> Chosen;
  for (const Stmt *Node : nodesOf(ownerOf(Array)->getBody()))
    if (const auto Loop = risingLoop(Proofs.Tree, Node);
        Loop && !Proofs.Tree.constantOf(Loop->Limit) && findIndexing(Proofs, Array, *Loop).Size)
      Chosen.insert(Node->getBeginLoc());
  Editor Change(Proofs);
  Change.restOn(ownerOf(Array));
  for (const VarDecl *Instance : Proofs.Names.instancesOf(Array))
    if (!boundInstance(Proofs, Instance, Chosen, Change))
      return std::nullopt;
  // The text of a generic lambda has instances of its own, which were not looked at.
  for (const Stmt *Node : nodesOf(ownerOf(Array)->getBody()))
    if (const auto *Lambda = dyn_cast<LambdaExpr>(Node); Lambda && Lambda->isGenericLambda())
      for (const SourceLocation Where : Chosen)
        Change.doubtUnless(!Proofs.Text.contains(Lambda->getSourceRange(), Where),
                           "a loop is in a generic lambda");
  return Change.finish("unroll the loops over '" + Array->getName() + "' to its size");
}

} // namespace cudalint
