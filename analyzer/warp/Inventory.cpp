#include "analyzer/warp/Inventory.h"

#include <clang/ASTMatchers/ASTMatchFinder.h>
#include <clang/ASTMatchers/ASTMatchers.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint::warp {

using namespace clang;
using namespace clang::ast_matchers;

namespace {

class Collector : public MatchFinder::MatchCallback {
public:
  void run(const MatchFinder::MatchResult &Match) override {
    if (const auto *Function = Match.Nodes.getNodeAs<FunctionDecl>("function"))
      Functions.insert(Function);
    if (const auto *Call = Match.Nodes.getNodeAs<Expr>("launch"))
      Launches.insert({Call, Match.Nodes.getNodeAs<FunctionDecl>("within")});
  }

  llvm::SetVector<const FunctionDecl *> Functions;
  llvm::MapVector<const Expr *, const FunctionDecl *> Launches;
};

/// Matches only below the project's own declarations, so the precompiled headers stay on disk.
Collector collect(Program &Code) {
  std::vector<Decl *> Scope;
  for (Decl *D : Code.Context.getTranslationUnitDecl()->noload_decls())
    if (Code.isInProject(D))
      Scope.push_back(D);
  Code.Context.setTraversalScope(Scope);

  const auto Launch =
      anyOf(cudaKernelCallExpr(),
            callExpr(callee(functionDecl(hasAnyName(llvm::ArrayRef(LaunchFunctions))))));
  Collector Found;
  MatchFinder Finder;
  Finder.addMatcher(functionDecl(isDefinition()).bind("function"), &Found);
  Finder.addMatcher(callExpr(Launch, forCallable(functionDecl().bind("within"))).bind("launch"),
                    &Found);
  Finder.matchAST(Code.Context);
  Code.Context.setTraversalScope({Code.Context.getTranslationUnitDecl()});
  return Found;
}

/// The marks that lie in none of \p Ranges.
std::vector<SourceLocation> marksOutside(llvm::ArrayRef<SourceLocation> Marks,
                                         llvm::ArrayRef<SourceRange> Ranges,
                                         const SourceManager &Sources) {
  std::vector<SourceLocation> Lost;
  for (const SourceLocation Mark : Marks)
    if (llvm::none_of(Ranges, [&](SourceRange Range) {
          const CharSourceRange Text = Sources.getExpansionRange(Range);
          return Range.isValid() && Sources.isPointWithin(Sources.getExpansionLoc(Mark),
                                                          Text.getBegin(), Text.getEnd());
        }))
      Lost.push_back(Mark);
  return Lost;
}

/// Whether a declaration that starts at \p Mark goes on to a body.
bool leadsToBody(SourceLocation Mark, const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Mark);
  const llvm::StringRef Rest = Sources.getBufferData(File).substr(Offset);
  return !Rest.substr(Rest.find_first_of("{;")).starts_with(";");
}

} // namespace

Inventory takeInventory(Program &Code) {
  const Collector Found = collect(Code);
  Inventory Result;
  std::vector<SourceRange> KernelRanges;
  std::vector<SourceRange> LaunchRanges;
  for (const FunctionDecl *Function : Found.Functions) {
    if (!Function->doesThisDeclarationHaveABody() || !Code.isInProject(Function))
      continue;
    Result.Functions.push_back(Function);
    if (!Function->hasAttr<CUDAGlobalAttr>()) {
      if (!Function->isDependentContext() && !Function->hasAttr<CUDADeviceAttr>() &&
          (Function->isMain() || !Function->isReferenced()) &&
          (Code.summarize(Function->getBody()).HasLaunch ||
           Code.summarize(Function->getBody()).UsesRuntime))
        Result.Entries.insert(Function->isMain() ? Result.Entries.begin() : Result.Entries.end(),
                              Function);
      continue;
    }
    FunctionTemplateDecl *Template = Function->getDescribedFunctionTemplate();
    KernelRanges.push_back(Function->getSourceRange());
    KernelRanges.push_back(Function->getAttr<CUDAGlobalAttr>()->getRange());
    if (!Function->isDependentContext())
      Result.Kernels.push_back(Function);
    else if (Template &&
             llvm::none_of(Template->specializations(), [](const FunctionDecl *Instance) {
               return Instance->isTemplateInstantiation() && Instance->hasBody();
             }))
      Result.UnusedTemplates.push_back(Template);
  }
  for (const auto &[Call, Within] : Found.Launches) {
    LaunchRanges.push_back(Call->getSourceRange());
    if (!Within->isDependentContext())
      Result.Launches.push_back({Call, Within});
  }

  const ParseLog &Log = Code.Unit.log();
  if (Log.Errors.empty())
    return Result;
  Result.LostKernels = marksOutside(Log.KernelMarks, KernelRanges, Code.Unit.sources());
  llvm::erase_if(Result.LostKernels,
                 [&](SourceLocation Mark) { return !leadsToBody(Mark, Code.Unit.sources()); });
  Result.LostLaunches = marksOutside(Log.LaunchMarks, LaunchRanges, Code.Unit.sources());
  return Result;
}

} // namespace cudalint::warp
