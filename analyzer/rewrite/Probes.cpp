#include "analyzer/rewrite/Probes.h"

#include "analyzer/lower/Ast.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

using namespace clang;

namespace {

Probe obstacle(std::string Reason) { return {"none", std::move(Reason), {}}; }

/// Where \p Code is written: in a file's own text, or else whole in the body of one macro.
struct Written {
  CharSourceRange Text;
  bool IsInMacro = false;
};

/// With \p Body, it is looked for in that expansion of a macro alone.
Written writtenOf(const TranslationUnit &Unit, const Stmt *Code, FileID Body = {}) {
  const SourceManager &Sources = Unit.sources();
  const LangOptions &Language = Unit.context().getLangOpts();
  const CharSourceRange Text = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Code->getSourceRange()), Sources, Language);
  if (Text.isValid() && Body.isInvalid())
    return {Text};
  // An end that begins or ends an argument, or an inner macro, stands for the name in the body.
  const auto Outward = [&](SourceLocation Where, bool IsEnd) {
    llvm::SmallVector<SourceLocation> Places{Where};
    while (Where.isMacroID() &&
           (IsEnd ? Sources.isAtEndOfImmediateMacroExpansion(
                        Where.getLocWithOffset(static_cast<int>(Lexer::MeasureTokenLength(
                            Sources.getSpellingLoc(Where), Sources, Language))),
                        &Where)
                  : Sources.isAtStartOfImmediateMacroExpansion(Where, &Where)))
      Places.push_back(Where);
    return Places;
  };
  SourceLocation First = Code->getBeginLoc(), Last = Code->getEndLoc();
  const auto InBody = [&]() -> Written {
    for (const SourceLocation Begin : Outward(First, /*IsEnd=*/false))
      for (const SourceLocation End : Outward(Last, /*IsEnd=*/true))
        if (Sources.isMacroBodyExpansion(Begin) &&
            Sources.getFileID(Begin) == Sources.getFileID(End) &&
            (Body.isInvalid() || Sources.getFileID(Begin) == Body) &&
            Unit.isInProject(Sources.getSpellingLoc(Begin)))
          return {
              Lexer::getAsCharRange({Sources.getSpellingLoc(Begin), Sources.getSpellingLoc(End)},
                                    Sources, Language),
              /*IsInMacro=*/true};
    return {};
  };
  // All of it may be the argument of a macro, in the body of another.
  while (Sources.isMacroArgExpansion(First) && Sources.isMacroArgExpansion(Last) &&
         Sources.getImmediateExpansionRange(First).getBegin() ==
             Sources.getImmediateExpansionRange(Last).getBegin() &&
         (Body.isInvalid() || !InBody().IsInMacro)) {
    First = Sources.getImmediateSpellingLoc(First);
    Last = Sources.getImmediateSpellingLoc(Last);
  }
  return InBody();
}

/// Adds a wrap around \p Code, or turns \p Made into an obstacle if that is not the user's own
/// text. In a macro's body, the probe's number holds only for this use of the macro.
void wrap(const TranslationUnit &Unit, const Stmt *Code, const llvm::Twine &Before,
          const llvm::Twine &After, Probe &Made, const Written &Place) {
  if (Place.Text.isInvalid())
    Made = obstacle("it is inside a macro");
  if (Made.Kind == "none")
    return;
  std::string Opening = Before.str();
  if (const Location Use = Unit.locate(Code->getSourceRange());
      Place.IsInMacro && Opening.find(ProbeNumber) != std::string::npos)
    Opening.replace(Opening.find(ProbeNumber), 1,
                    llvm::formatv("::cuda_lint::within({0}, __LINE__, {1}, {2})", ProbeNumber,
                                  Use.Line, Use.EndLine));
  const Location Where = Unit.locate(Place.Text);
  Made.Wraps.push_back({Where.File, Where.Offset, Where.EndOffset, Opening, After.str()});
}

void wrap(const TranslationUnit &Unit, const Stmt *Code, const llvm::Twine &Before,
          const llvm::Twine &After, Probe &Made) {
  wrap(Unit, Code, Before, After, Made, writtenOf(Unit, Code));
}

Probe probePtx(const TranslationUnit &Unit, const lower::SourceMap::PtxAccess &Operands,
               const observe::AccessFact &Fact) {
  const bool IsShared = Fact.Where == exec::Space::Shared;
  Probe Made{IsShared ? "wavefronts" : "sectors", "", {}};
  if (!Fact.Source) {
    const bool IsMatrix = Fact.Instruction.ends_with("matrix");
    wrap(Unit, Operands.Address,
         llvm::formatv(" CUDA_LINT_ADDRESS({0}, ::cuda_lint::{1}, {2}, {3}, {4}, (", ProbeNumber,
                       IsShared ? "Shared" : "Global", static_cast<unsigned>(Fact.Op),
                       Fact.Example.Bytes,
                       IsMatrix ? std::bit_width(Fact.Example.Active) : gpu::WarpSize),
         "))", Made);
    return Made;
  }
  const Written Source = Operands.Source ? writtenOf(Unit, Operands.Source) : Written();
  if (Source.Text.isInvalid() || Operands.Source->HasSideEffects(Unit.context()))
    return obstacle("the source of the copy cannot be worked out twice");
  // Both must be read from the same text: that of the file, or that of the macro.
  const llvm::StringRef Text =
      Lexer::getSourceText(Source.Text, Unit.sources(), Unit.context().getLangOpts());
  if (Source.IsInMacro != writtenOf(Unit, Operands.Address).IsInMacro || Text.contains('\n'))
    return obstacle("the source of the copy cannot be worked out twice");
  wrap(Unit, Operands.Address,
       llvm::formatv(" CUDA_LINT_COPY({0}, {1}, {2}, ({3}), (", ProbeNumber, Fact.Example.Bytes,
                     !Fact.IsUncached, Text),
       "))", Made);
  return Made;
}

/// The argument whose target an intrinsic such as atomicAdd or __ldg accesses.
const Expr *pointerArgument(const TranslationUnit &Unit, const Expr *Site) {
  const auto *Call = dyn_cast<CallExpr>(Site);
  const FunctionDecl *Function = Call ? Call->getDirectCallee() : nullptr;
  if (!Function || Unit.isInProject(Function->getLocation()) || Call->getNumArgs() == 0)
    return nullptr;
  const llvm::StringRef Name = lower::plainName(Function);
  const bool IsIntrinsic = Name.starts_with("atomic") || Name.starts_with("__nv_atomic") ||
                           Name.starts_with("__ld") || Name.starts_with("__st");
  return IsIntrinsic && Call->getArg(0)->getType()->isPointerType() ? Call->getArg(0) : nullptr;
}

const Expr *conditionOf(const Stmt *Site) {
  const auto Plain = [](const auto *S) {
    return S->getConditionVariable() ? nullptr : S->getCond();
  };
  if (const auto *If = dyn_cast<IfStmt>(Site))
    return Plain(If);
  if (const auto *Switch = dyn_cast<SwitchStmt>(Site))
    return Plain(Switch);
  if (const auto *For = dyn_cast<ForStmt>(Site))
    return Plain(For);
  if (const auto *While = dyn_cast<WhileStmt>(Site))
    return Plain(While);
  return isa<DoStmt>(Site) ? cast<DoStmt>(Site)->getCond() : nullptr;
}

/// Wraps the parts of a launch, all in the text that has its closing parenthesis: that of the file,
/// or the body of one macro.
class LaunchWraps {
public:
  LaunchWraps(const TranslationUnit &Unit, const CallExpr *Launch)
      : Unit(Unit), Body(bodyWith(Launch->getRParenLoc())) {
    // Arguments are added between the chevrons, so all uses of a macro must have as many there.
    const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Launch);
    const StringRef Text = Lexer::getSourceText(writtenOf(Unit, Launch, Body).Text, Unit.sources(),
                                                Unit.context().getLangOpts());
    const StringRef Shape = Chevrons ? Text.split("<<<").second.rsplit(">>>").first : Text;
    if ((Chevrons && bodyWith(Chevrons->getConfig()->getRParenLoc()) != Body) ||
        Shape.contains("__VA_"))
      Made = obstacle("it is inside a macro");
  }

  bool isInMacro() const { return Body.isValid(); }

  void add(const Stmt *Code, const llvm::Twine &Before, const llvm::Twine &After) {
    const Written Place = writtenOf(Unit, Code, Body);
    wrap(Unit, Code, Before, After, Made, Place.IsInMacro == isInMacro() ? Place : Written());
  }

  /// Shows the probe the pointers that the kernel can write through.
  void addBuffers(const CUDAKernelCallExpr *Launch) {
    for (const auto [Index, Argument] : llvm::enumerate(Launch->arguments()))
      if (const QualType Type = Argument->getType();
          Type->isPointerType() && !Type->getPointeeType().isConstQualified() &&
          !Type->getPointeeType()->isIncompleteType() && Type->isObjectPointerType() &&
          Argument->IgnoreParenImpCasts()->getType()->isPointerType() &&
          !Argument->isDefaultArgument() && hasOwnText(Argument))
        add(Argument, "CUDA_LINT_BUFFER(" + llvm::Twine(Index) + ", ", ")");
  }

  Probe Made{"launch", "", {}};

private:
  FileID bodyWith(SourceLocation Token) const {
    while (Unit.sources().isMacroArgExpansion(Token))
      Token = Unit.sources().getImmediateSpellingLoc(Token);
    return Token.isMacroID() ? Unit.sources().getFileID(Token) : FileID();
  }

  /// A parameter of a macro may stand for anything in another use, and the elements of a pack share
  /// their text.
  bool hasOwnText(const Expr *Argument) const {
    const SourceManager &Sources = Unit.sources();
    const CharSourceRange Text = writtenOf(Unit, Argument, Body).Text;
    const auto IsOwn = [&](SourceLocation Where) {
      return isInMacro() ? Text.isValid() && Sources.isPointWithin(Sources.getSpellingLoc(Where),
                                                                   Text.getBegin(), Text.getEnd())
                         : Where.isFileID();
    };
    return IsOwn(Argument->getBeginLoc()) && IsOwn(Argument->getEndLoc()) &&
           !Lexer::findNextToken(Sources.getSpellingLoc(Argument->getEndLoc()), Sources,
                                 Unit.context().getLangOpts())
                ->is(tok::ellipsis);
  }

  const TranslationUnit &Unit;
  FileID Body;
};

} // namespace

Probe probeAccess(const TranslationUnit &Unit, const lower::SourceMap &Map,
                  const observe::AccessFact &Fact) {
  if (Fact.IsInConstexpr)
    return obstacle("it is in a constexpr function");
  const Expr *Site = Map[Fact.Site];
  if (Map.isProxy(Site))
    return obstacle("it is in a function that another file defines");
  if (const auto Operands = Map.PtxAccesses.find({Fact.Site, static_cast<unsigned>(Fact.Op)});
      Operands != Map.PtxAccesses.end())
    return probePtx(Unit, Operands->second, Fact);
  const Expr *Pointer = pointerArgument(Unit, Site);
  const bool IsObject = Site->isLValue() && !Fact.IsInLibrary && Fact.Instruction.empty();
  if (!Pointer && !IsObject)
    return obstacle(
        "it is made by a library, an initializer, or inline PTX that works out its address");
  if (Site->refersToBitField())
    return obstacle("it is to a bit-field");

  const bool IsShared = Fact.Where == exec::Space::Shared;
  const QualType Type = Pointer ? Pointer->getType()->getPointeeType() : Site->getType();
  const bool IsMerged = Type->isIncompleteType() ||
                        Fact.Example.Bytes > Unit.context().getTypeAlignInChars(Type).getQuantity();
  const std::string Call = std::string(Pointer ? "CUDA_LINT_POINTER(" : "CUDA_LINT_OBJECT(") +
                           ProbeNumber +
                           (IsShared ? ", ::cuda_lint::Shared, " : ", ::cuda_lint::Global, ") +
                           std::to_string(static_cast<unsigned>(Fact.Op)) + ", " +
                           std::to_string(IsMerged ? Fact.Example.Bytes : 0);
  Probe Made{IsShared ? "wavefronts" : "sectors", "", {}};
  // The space keeps the scope operator apart from a colon before it.
  wrap(Unit, Pointer ? Pointer : Site, " " + Call + ", (", "))", Made);
  return Made;
}

Probe probeBranch(const TranslationUnit &Unit, const lower::SourceMap &Map,
                  const observe::BranchFact &Fact) {
  const Expr *Condition = conditionOf(Map.Sites[Fact.Site]);
  if (Fact.IsInConstexpr)
    return obstacle("it is in a constexpr function");
  if (!Condition)
    return obstacle("its condition is not a plain expression");
  Probe Made{Fact.Kind == observe::BranchKind::Loop ? "loop" : "branch", "", {}};
  wrap(Unit, Condition,
       llvm::Twine("CUDA_LINT_WAY(") + llvm::Twine(ProbeNumber) +
           (Fact.Kind == observe::BranchKind::Switch ? ", ((" : ", static_cast<bool>(("),
       ")))", Made);
  return Made;
}

Probe probeLaunch(const TranslationUnit &Unit, const lower::SourceMap &Map,
                  const exec::Launch &Start) {
  const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Map[Start.Site]);
  const auto *Call = dyn_cast<CallExpr>(Map[Start.Site]);
  // Where the block is among the arguments. The stream is the last, after the shared bytes.
  const unsigned Block = Chevrons ? 1 : 2;
  if (Start.IsFromDevice)
    return obstacle("it is a launch from device code");
  llvm::ArrayRef<const Expr *> Given;
  if (Call)
    Given = Chevrons ? lower::configurationOf(Chevrons)
                     : llvm::ArrayRef(Call->getArgs(), Call->getNumArgs());
  if (Given.size() != (Chevrons ? 4 : 6) ||
      (!Chevrons && lower::plainName(Call->getDirectCallee()).starts_with("cudaLaunchKernelEx")))
    return obstacle("its block and its stream are not arguments of the launch");

  LaunchWraps Wraps(Unit, Call);
  std::string Arguments = std::string(1, ProbeNumber) + ", __PRETTY_FUNCTION__";
  if (Chevrons && !Chevrons->getDirectCallee() && !Wraps.isInMacro() &&
      !Chevrons->getCallee()->HasSideEffects(Unit.context()))
    if (const std::string Text = Unit.spelling(Chevrons->getCallee()->getSourceRange());
        !Text.empty() && Text.find("//") == std::string::npos)
      Arguments += ", (const void *)(" + Text + ")";
  Wraps.add(Call, "(::cuda_lint::Launch(" + Arguments + "), ", ")");
  unsigned Written = Given.size();
  // Clang stands in for what was left out with a default argument, or with a 0 at the `<<<`.
  while (Given[Written - 1]->isDefaultArgument() ||
         (Chevrons && Written > Block + 1 &&
          Unit.sources().isBeforeInTranslationUnit(Given[Written - 1]->getBeginLoc(),
                                                   Given[Block]->getBeginLoc())))
    --Written;
  if (Written == Given.size())
    Wraps.add(Given[Written - 1], "CUDA_LINT_STREAM(", ")");
  else
    Wraps.add(Given[Written - 1], "",
              llvm::Twine(Written + 1 < Given.size() ? ", 0" : "") + ", CUDA_LINT_STREAM(0)");
  Wraps.add(Given[Block], "CUDA_LINT_BLOCK(", ")");
  if (Chevrons)
    Wraps.addBuffers(Chevrons);
  return Wraps.Made;
}

} // namespace cudalint
