#include "analyzer/lower/Attempts.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

namespace cudalint::lower {

using namespace clang;

namespace {

/// The functions that \p Function names, each with the place.
std::vector<std::pair<const FunctionDecl *, SourceLocation>> usesIn(const FunctionDecl *Function) {
  std::vector<std::pair<const FunctionDecl *, SourceLocation>> Uses;
  for (llvm::SmallVector<const Stmt *> Work{Function->getBody()}; !Work.empty();)
    if (const Stmt *Next = Work.pop_back_val()) {
      llvm::append_range(Work, Next->children());
      if (const FunctionDecl *Used = functionUsedBy(Next))
        Uses.emplace_back(Used, Next->getBeginLoc());
    }
  return Uses;
}

} // namespace

Attempts::Attempts(Ast &Code) : Code(Code), Log(Code.Context.getDiagnostics().getClient()) {
  Code.Context.getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
}

Attempts::~Attempts() { Code.Context.getDiagnostics().setClient(Log, /*ShouldOwnClient=*/false); }

void Attempts::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  // The error before this note is one that is forgiven in other cases.
  if (!isRealError(Level, Info) && Info.getID() != diag::note_expr_divide_by_zero)
    return;
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Obstacle &Next = Met.emplace_back(Obstacle{{}, {Info.getLocation(), Message.str().str()}});
  const auto Note = [&](SourceLocation Where) {
    if (liesIn(Where, Text, Code.Unit.sources()))
      Next.Within = Where;
  };
  const Decl *Innermost = nullptr;
  for (const Sema::CodeSynthesisContext &Step : Code.Unit.sema().CodeSynthesisContexts) {
    if (Step.Entity && !liesIn(Step.Entity->getLocation(), Text, Code.Unit.sources()))
      Note(Step.PointOfInstantiation);
    if (isa_and_nonnull<FunctionDecl>(Step.Entity))
      Innermost = Step.Entity;
  }
  Note(Info.getLocation());
  if (Innermost)
    Spoiled.try_emplace(Innermost, Next.Error);
}

const ParseError *Attempts::errorBehind(const FunctionDecl *Function,
                                        llvm::DenseSet<const Decl *> &Seen) const {
  if (const auto Known = Spoiled.find(Function); Known != Spoiled.end())
    return &Known->second;
  if (Seen.insert(Function).second)
    for (const auto &[Used, Where] : usesIn(Function))
      if (const ParseError *Error = errorBehind(Used, Seen))
        return Error;
  return nullptr;
}

Attempt Attempts::instantiate(FunctionDecl *Instance) {
  Sema &Semantics = Code.Unit.sema();
  Semantics.InstantiateFunctionDefinition(Instance->getLocation(), Instance, /*Recursive=*/true,
                                          /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
  Semantics.PerformPendingInstantiations();
  llvm::DenseSet<const Decl *> Seen;
  if (!Spoiled.empty())
    for (const auto &[Used, Where] : usesIn(Instance))
      if (const ParseError *Error = errorBehind(Used, Seen))
        Met.push_back({Where, *Error});
  if (Met.empty() && !Instance->isInvalidDecl() && !Spoiled.contains(Instance))
    return {Instance->getDefinition()};

  const SourceManager &Sources = Code.Unit.sources();
  const auto Order = [&](const Obstacle &Next) {
    return std::pair(Next.Within.isInvalid(),
                     Sources.getExpansionLoc(Next.Within).getRawEncoding());
  };
  std::ranges::stable_sort(Met, {}, Order);
  const auto Repeats = std::ranges::unique(
      Met, {}, [](const Obstacle &Next) { return std::pair(Next.Within, Next.Error.Where); });
  Met.erase(Repeats.begin(), Repeats.end());
  return {nullptr, Met};
}

Attempt Attempts::run(FunctionTemplateDecl *Template, const TemplateArguments &Arguments) {
  llvm::FoldingSetNodeID Key;
  Key.AddPointer(Template);
  for (const TemplateArgument &Argument : Arguments)
    Code.Context.getCanonicalTemplateArgument(Argument).Profile(Key, Code.Context);
  const auto [Known, IsNew] = Made.try_emplace(Key);
  if (IsNew)
    Known->second = substitute(Template, Arguments);
  return Known->second;
}

Attempt Attempts::substitute(FunctionTemplateDecl *Template, const TemplateArguments &Arguments) {
  Text = Template->getSourceRange();
  Met.clear();
  TemplateArgumentListInfo Spelt = spell(Code.Unit.sema(), Arguments, Template->getLocation());
  sema::TemplateDeductionInfo Deduction(Template->getLocation());
  FunctionDecl *Instance = nullptr;
  if (Code.Unit.sema().DeduceTemplateArguments(Template, &Spelt, Instance, Deduction) ==
      TemplateDeductionResult::Success)
    return instantiate(Instance);
  if (Deduction.hasSFINAEDiagnostic()) {
    const auto &[Where, Cause] = Deduction.peekSFINAEDiagnostic();
    llvm::SmallString<128> Message;
    Cause.EmitToString(Code.Context.getDiagnostics(), Message);
    Met.push_back({liesIn(Where, Text, Code.Unit.sources()) ? Where : SourceLocation(),
                   {Where, Message.str().str()}});
  }
  return {nullptr, Met};
}

} // namespace cudalint::lower
