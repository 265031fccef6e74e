#include "analyzer/restructure/Writer.h"

#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

namespace cudalint {

using namespace clang;
using llvm::StringRef;
using llvm::Twine;

namespace {

constexpr StringRef Blanks = " \t", LineEnds = "\r\n";

std::string prefixed(StringRef Lines, StringRef Prefix) {
  std::string Text;
  for (; !Lines.empty(); Lines = Lines.split('\n').second)
    Text += ((Lines.front() == '\n' ? "" : Prefix) + Lines.split('\n').first + "\n").str();
  return Text;
}

/// The part of \p Written, through pointers and arrays, that has \p Wanted as its type.
TypeLoc partWithType(TypeLoc Written, QualType Wanted) {
  for (; Written; Written = Written.getNextTypeLoc())
    if (Written = Written.getUnqualifiedLoc();
        ASTContext::hasSameUnqualifiedType(Written.getType(), Wanted))
      return Written.getType()->getContainedAutoType() ? TypeLoc() : Written;
  return {};
}

} // namespace

Writer::Writer(Prover &Proofs, const FunctionDecl *Function, Editor &Change)
    : Proofs(Proofs), Function(Function), Change(Change),
      Parents(Proofs.Names.parentsIn(Function)) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  const auto *Body = cast<CompoundStmt>(Function->getBody());
  File = Sources.getFileID(Sources.getExpansionLoc(Body->getBeginLoc()));
  Buffer = Sources.getBufferData(File);
  Step =
      Body->body_empty() ? "" : Change.indentation(Body->body_front()->getBeginLoc()).value_or("");
  Step.erase(0, indentationAt(Sources.getDecomposedExpansionLoc(Body->getEndLoc()).second).size());
  Step = Step.empty() ? "  " : Step;
  for (const TextIndex::Word &Next :
       llvm::concat<const TextIndex::Word>(Proofs.Text.wordsIn(Function->getSourceRange()),
                                           Proofs.Text.skippedWordsIn(Function->getSourceRange())))
    Taken.insert(Next.Name->getName());
  // Lines that a string runs through cannot be indented.
  if (const std::string Text = Change.text(Body->getSourceRange());
      Body->getBeginLoc().isMacroID() || StringRef(Text).contains("R\""))
    Change.giveUp();
}

std::string Writer::name(const Twine &Wanted) {
  std::string Name = Wanted.str();
  for (unsigned Number = 2;
       Proofs.Code.Context.Idents.get(Name).hadMacroDefinition() || !Taken.insert(Name).second;
       ++Number)
    Name = (Wanted + Twine(Number)).str();
  return Name;
}

std::string Writer::nameAfter(StringRef Old, StringRef Suffix) {
  const bool IsCamel =
      !Old.contains('_') && Old.drop_front().lower() != Old.drop_front() && Old.upper() != Old;
  return name(IsCamel ? Old + Suffix.take_front().upper() + Suffix.drop_front()
                      : Old + "_" + Suffix);
}

std::string Writer::typeText(QualType Type, const Expr *Near) {
  for (const Stmt *Node : nodesOf(Near)) {
    const ValueDecl *Named = isa<DeclRefExpr>(Node) ? cast<DeclRefExpr>(Node)->getDecl() : nullptr;
    // A member's type may have a name that only its class knows.
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
        Variable && Variable->getTypeSourceInfo() && ownerOf(Variable) == Function &&
        (Node == Near->IgnoreParenImpCasts() || !Variable->getType()->isArithmeticType()))
      if (const TypeLoc Part = partWithType(Variable->getTypeSourceInfo()->getTypeLoc(), Type);
          Part && Change.canReach(Part.getSourceRange()))
        return Change.text(Part.getSourceRange());
  }
  return Type.getCanonicalType().getUnqualifiedType().getAsString(
      Proofs.Code.Context.getPrintingPolicy());
}

std::string Writer::typeText(const VarDecl *Variable) {
  const TypeLoc Written = Variable->getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  if (Variable->getType()->isPointerType())
    return "auto";
  return Written.getType()->getContainedAutoType() || !Change.canReach(Written.getSourceRange())
             ? typeText(Variable->getType(), nullptr)
             : Change.text(Written.getSourceRange());
}

const Stmt *Writer::whole(const Stmt *Statement) const {
  const Stmt *Parent = Parents.getParent(Statement);
  return isa_and_nonnull<AttributedStmt>(Parent) ? Parent : Statement;
}

unsigned Writer::lineStartOf(unsigned Offset) const {
  return Buffer.take_front(Offset).find_last_of(LineEnds) + 1;
}

StringRef Writer::marginAt(unsigned Offset) const {
  return Buffer.substr(lineStartOf(Offset)).take_while([](char Next) {
    return Blanks.contains(Next);
  });
}

bool Writer::startsLine(unsigned Offset) const {
  return Buffer.slice(lineStartOf(Offset), Offset).trim(Blanks).empty();
}

unsigned Writer::beginOf(const Stmt *Statement) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  const SourceLocation First = Statement->getBeginLoc();
  const auto [In, Offset] = Sources.getDecomposedExpansionLoc(First);
  if (In != File || (First.isMacroID() && !Lexer::isAtStartOfMacroExpansion(
                                              First, Sources, Proofs.Code.Context.getLangOpts())))
    Change.giveUp();
  const StringRef Line = Buffer.substr(lineStartOf(Offset)).ltrim(Blanks);
  return isa<AttributedStmt>(Statement) && Line.starts_with("#") ? Buffer.size() - Line.size()
                                                                 : Offset;
}

unsigned Writer::endOf(const Stmt *Statement) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  const LangOptions &Language = Proofs.Code.Context.getLangOpts();
  SourceLocation Last = Statement->getEndLoc();
  if ((Last.isMacroID() && !Lexer::isAtEndOfMacroExpansion(Last, Sources, Language, &Last)) ||
      Sources.getFileID(Last) != File) {
    Change.giveUp();
    return 0;
  }
  // The range of most statements ends before their semicolon.
  if (const auto Next = Lexer::findNextToken(Last, Sources, Language); Next && Next->is(tok::semi))
    Last = Next->getLocation();
  return Sources.getFileOffset(Lexer::getLocForEndOfToken(Last, 0, Sources, Language));
}

unsigned Writer::pastComment(unsigned Offset) const {
  const StringRef Rest = Buffer.slice(Offset, Buffer.find_first_of(LineEnds, Offset));
  const StringRef Words = Rest.trim(Blanks);
  const bool IsComment = (Words.starts_with("//") && !Words.ends_with("\\")) ||
                         (Words.starts_with("/*") && Words.find("*/") + 2 == Words.size());
  return Words.empty() || IsComment ? Offset + Rest.size() : Offset;
}

unsigned Writer::aboveComments(unsigned Offset) const {
  unsigned Start = lineStartOf(Offset);
  while (Start > 0) {
    const unsigned Above =
        lineStartOf(Start - (Buffer.take_front(Start).ends_with("\r\n") ? 2 : 1));
    if (!Buffer.substr(Above).ltrim(Blanks).starts_with("//"))
      break;
    Start = Above;
  }
  return Start;
}

std::string Writer::indentationAt(unsigned Offset) const {
  std::string Text = marginAt(Offset).str();
  for (const auto [Begin, End] : Wrapped)
    Text.insert(0, Begin < Offset && Offset < End ? Step : "");
  return Text;
}

std::string Writer::splice(unsigned Begin, unsigned End, const Substitutions &With) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  // Of two that begin together, the outer comes first.
  std::map<std::pair<unsigned, int>, StringRef> Parts;
  for (const auto &[Node, Text] : With)
    if (const unsigned Near = Sources.getDecomposedExpansionLoc(Node->getBeginLoc()).second;
        Near >= Begin && Near < End)
      if (const CharSourceRange Range = Change.written(Node->getSourceRange()); Range.isValid())
        Parts[{Sources.getFileOffset(Range.getBegin()),
               -static_cast<int>(Sources.getFileOffset(Range.getEnd()))}] = Text;
  std::string Made;
  for (const auto &[Place, Text] : Parts)
    if (Place.first >= Begin) {
      Made += (Buffer.slice(Begin, Place.first) + Text).str();
      Begin = -Place.second;
    }
  return llvm::join(llvm::to_vector(SourceText(Made += Buffer.slice(Begin, End)).lines()), "\n");
}

std::string Writer::text(const Stmt *Node, const Substitutions &With) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  const CharSourceRange Range = Change.written(Node->getSourceRange());
  if (Change.hasFailed() || Sources.getFileID(Range.getBegin()) != File) {
    Change.giveUp();
    return "";
  }
  return splice(Sources.getFileOffset(Range.getBegin()), Sources.getFileOffset(Range.getEnd()),
                With);
}

std::string Writer::lines(const Stmt *First, const Stmt *Last, const Substitutions &With) {
  const unsigned Begin = beginOf(whole(First));
  const StringRef Margin = marginAt(Begin);
  const std::string Text =
      splice(startsLine(Begin) ? aboveComments(Begin) : Begin, pastComment(endOf(Last)), With);
  std::string Made;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line.consume_front(Margin);
    (Made += Line) += '\n';
  }
  return Made;
}

std::string Writer::indented(StringRef Lines) const { return prefixed(Lines, Step); }

std::string Writer::block(const Twine &Head, StringRef Lines) const {
  return (Head + " {\n" + indented(Lines) + "}\n").str();
}

std::string Writer::clause(const Twine &Head, const Twine &Statement) const {
  return (Head + "\n" + Step + Statement + "\n").str();
}

void Writer::first(const Twine &Lines) {
  Around[cast<CompoundStmt>(Function->getBody())->body_front()].Before.insert(0, Lines.str());
}

void Writer::before(const Stmt *Statement, const Twine &Lines) {
  Around[whole(Statement)].Before += Lines.str();
}

void Writer::after(const Stmt *Statement, const Twine &Lines) {
  Around[whole(Statement)].After += Lines.str();
}

void Writer::wrap(const Stmt *First, const Stmt *Last, const Twine &Head, const Twine &Opening,
                  const Twine &Closing) {
  const unsigned Begin = beginOf(whole(First));
  before(First, Head + " {\n" + indented(Opening.str()));
  Around[whole(Last)].After.insert(0, indented(Closing.str()) + "}\n");
  Wrapped.push_back({Begin, endOf(Last) - 1});
}

std::string Writer::negation(const Expr *Condition, const Substitutions &With) {
  const Expr *E = Condition->IgnoreParenImpCasts();
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && Binary->getOpcode() == BO_LOr && Change.canReach(Binary->getOperatorLoc()))
    return negation(Binary->getLHS(), With) + " && " + negation(Binary->getRHS(), With);
  // No float is less than a NaN, or at least as large.
  if (Binary && Binary->isComparisonOp() && Binary->getLHS()->getType()->isIntegerType() &&
      Binary->getOperatorLoc().isFileID())
    return text(Binary->getLHS(), With) + " " +
           BinaryOperator::getOpcodeStr(BinaryOperator::negateComparisonOp(Binary->getOpcode()))
               .str() +
           " " + text(Binary->getRHS(), With);
  return "!(" + text(E, With) + ")";
}

void Writer::invertReturn(const IfStmt *Exit) {
  replaceReturn(Exit, "if (" + negation(Exit->getCond()) + ")");
}

void Writer::replaceReturn(const IfStmt *Exit, const Twine &Head) {
  const Stmt *Last = cast<CompoundStmt>(Function->getBody())->body_back();
  const unsigned Begin = beginOf(Exit), End = endOf(Exit);
  put(Begin, End, Head + " {");
  Removed.push_back({Begin, End});
  // The blocks of earlier exits close later.
  std::string Brace = "}\n";
  for (const Wrapping Outer : Wrapped)
    Brace = Outer.Begin < Begin && Begin < Outer.End ? indented(Brace) : Brace;
  Around[Last].After.insert(0, Brace);
  Wrapped.push_back({End, endOf(Last) - 1});
}

void Writer::remove(const Stmt *Statement) {
  unsigned Begin = beginOf(Statement), End = endOf(Statement);
  if (const StringRef Rest = Buffer.substr(End).ltrim(Blanks);
      startsLine(Begin) && LineEnds.contains(Rest.front())) {
    Begin = lineStartOf(Begin);
    End = Buffer.size() - Rest.size() + (Rest.starts_with("\r\n") ? 2 : 1);
  }
  put(Begin, End, "");
  Removed.push_back({Begin, End});
}

void Writer::put(unsigned Begin, unsigned End, const Twine &Text) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  if (!Change.hasFailed())
    Change.replace(CharSourceRange::getCharRange(Sources.getComposedLoc(File, Begin),
                                                 Sources.getComposedLoc(File, End)),
                   Text);
}

void Writer::surround(const Stmt *Statement, const Surroundings &New) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  const unsigned Begin = beginOf(Statement), End = endOf(Statement);
  const Stmt *Parent = Parents.getParent(Statement);
  const bool NeedsBraces = !isa<CompoundStmt>(Parent);
  const unsigned Head = Sources.getDecomposedExpansionLoc(Parent->getBeginLoc()).second;
  // A pragma may stand at the margin, and its loop tells the depth.
  const auto *Hinted = dyn_cast<AttributedStmt>(Statement);
  const unsigned Own = Hinted ? beginOf(Hinted->getSubStmt()) : Begin;
  std::string Outer = marginAt(Own).str();
  Outer += !startsLine(Begin) && lineStartOf(Head) == lineStartOf(Begin) ? Step : "";
  for (const Wrapping Next : Wrapped)
    Outer.insert(0, Next.Begin < Begin && End - 1 < Next.End ? Step : "");
  if (NeedsBraces) {
    const auto Previous =
        Lexer::findPreviousToken(Sources.getComposedLoc(File, Begin), Sources,
                                 Proofs.Code.Context.getLangOpts(), /*IncludeComments=*/false);
    const unsigned Opening = Previous ? Sources.getFileOffset(Previous->getEndLoc()) : Begin;
    put(Opening, Opening, " {");
  }
  const bool IsWrapped = llvm::any_of(Wrapped, [&](Wrapping Next) { return Next.Begin == Begin; });
  if (!startsLine(Begin))
    put(Buffer.take_front(Begin).rtrim(Blanks).size(), Begin,
        "\n" + prefixed(New.Before, Outer) + Outer + (IsWrapped ? Step : ""));
  else if (const unsigned At = IsWrapped ? lineStartOf(Begin) : aboveComments(Begin);
           !New.Before.empty())
    put(At, At, prefixed(New.Before, Outer));
  const std::string Behind =
      prefixed(New.After, Outer) + (NeedsBraces ? indentationAt(Head) + "}\n" : "");
  if (const unsigned At = pastComment(End); !Behind.empty())
    put(At, At, "\n" + StringRef(Behind).drop_back());
}

void Writer::finish() {
  // What closes an inner statement comes before what closes an outer one at the same place.
  auto All = Around.takeVector();
  std::ranges::stable_sort(All, std::greater(),
                           [&](const auto &Entry) { return beginOf(Entry.first); });
  for (const auto &[Statement, New] : All)
    if (!Change.hasFailed())
      surround(Statement, New);
  std::map<unsigned, std::string> Margins;
  for (const auto [Begin, End] : Wrapped)
    for (std::size_t Line = startsLine(Begin) ? lineStartOf(Begin) : Buffer.find('\n', Begin) + 1;
         Line != 0 && Line <= End; Line = Buffer.find('\n', Line) + 1)
      if (!StringRef("#\r\n").contains(Buffer[Line]) && llvm::none_of(Removed, [&](Wrapping Gone) {
            return Gone.Begin <= Line && Line < Gone.End;
          }))
        Margins[Line] += Step;
  for (const auto &[Line, Text] : Margins)
    put(Line, Line, Text);
}

} // namespace cudalint
