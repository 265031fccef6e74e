#include "analyzer/rewrite/Probes.h"

#include "analyzer/lower/Ast.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

namespace cudalint {

using namespace clang;

namespace {

Probe obstacle(std::string Reason) { return {"none", std::move(Reason), {}}; }

/// Adds a wrap around \p Code, or turns \p Made into an obstacle if that is not the user's own
/// text.
void wrap(const TranslationUnit &Unit, const Stmt *Code, const llvm::Twine &Before,
          const llvm::Twine &After, Probe &Made) {
  const CharSourceRange Text =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Code->getSourceRange()),
                               Unit.sources(), Unit.context().getLangOpts());
  if (Text.isInvalid())
    Made = obstacle("it is inside a macro");
  if (Made.Kind == "none")
    return;
  const Location Where = Unit.locate(Code->getSourceRange());
  Made.Wraps.push_back({Where.File, Where.Offset, Where.EndOffset, Before.str(), After.str()});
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

} // namespace

Probe probeAccess(const TranslationUnit &Unit, const lower::SourceMap &Map,
                  const observe::AccessFact &Fact) {
  if (Fact.IsInConstexpr)
    return obstacle("it is in a constexpr function");
  const Expr *Site = Map[Fact.Site];
  const Expr *Pointer = pointerArgument(Unit, Site);
  const bool IsObject = Site->isLValue() && !Fact.IsInLibrary;
  if (!Pointer && !IsObject)
    return obstacle("it is made by a library, an initializer or inline PTX");
  if (Site->refersToBitField())
    return obstacle("it is to a bit-field");

  const bool IsShared = Fact.Where == exec::Space::Shared;
  const QualType Type = Pointer ? Pointer->getType()->getPointeeType() : Site->getType();
  const bool IsMerged = Type->isIncompleteType() ||
                        Fact.Example.Bytes > Unit.context().getTypeAlignInChars(Type).getQuantity();
  const std::string Call = std::string(Pointer ? "::cuda_lint::pointer(" : "::cuda_lint::object(") +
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
       llvm::Twine("::cuda_lint::way(") + llvm::Twine(ProbeNumber) +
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

  Probe Made{"launch", "", {}};
  std::string Arguments = std::string(1, ProbeNumber) + ", __PRETTY_FUNCTION__";
  if (Chevrons && !Chevrons->getDirectCallee() &&
      !Chevrons->getCallee()->HasSideEffects(Unit.context()))
    if (const std::string Text = Unit.spelling(Chevrons->getCallee()->getSourceRange());
        !Text.empty() && Text.find("//") == std::string::npos)
      Arguments += ", (const void *)(" + Text + ")";
  wrap(Unit, Map[Start.Site], "(::cuda_lint::Launch(" + Arguments + "), ", ")", Made);
  unsigned Written = Given.size();
  // Clang stands in for what was left out with a default argument, or with a 0 at the `<<<`.
  while (Given[Written - 1]->isDefaultArgument() ||
         (Chevrons && Written > Block + 1 &&
          Unit.sources().isBeforeInTranslationUnit(Given[Written - 1]->getBeginLoc(),
                                                   Given[Block]->getBeginLoc())))
    --Written;
  if (Written == Given.size())
    wrap(Unit, Given[Written - 1], "::cuda_lint::Launch::stream(", ")", Made);
  else
    wrap(Unit, Given[Written - 1], "",
         llvm::Twine(Written + 1 < Given.size() ? ", 0" : "") + ", ::cuda_lint::Launch::stream(0)",
         Made);
  wrap(Unit, Given[Block], "::cuda_lint::Launch::block(", ")", Made);
  return Made;
}

} // namespace cudalint
