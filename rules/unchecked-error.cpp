// Reports launches and calls of the runtime whose status nobody looks at.

#include "analyzer/lint/Evidence.h"
#include "analyzer/proof/Syntax.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using namespace clang;

/// A call, in the order in which the calls of its function end.
struct Step {
  const CallExpr *Call;
  llvm::StringRef Name;
  bool IsStatus;  ///< It is the runtime's, and gives a cudaError_t.
  bool IsDropped; ///< Its result.
};

bool isStatus(QualType Type) { return lower::plainName(Type->getAsEnumDecl()) == "cudaError"; }

/// A cast to void says that the status is dropped on purpose, and so does not count.
bool isDropped(const ParentMap &Parents, const CallExpr *Call) {
  const Stmt *User = Parents.getParentIgnoreParens(Call);
  if (isa_and_nonnull<ExprWithCleanups>(User))
    User = Parents.getParent(User);
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(User))
    return Declarations->isSingleDecl() && !Declarations->getSingleDecl()->isReferenced();
  if (isa_and_nonnull<CompoundStmt>(User))
    return !isa_and_nonnull<StmtExpr>(Parents.getParent(User));
  // A condition converts the status first.
  return isa_and_nonnull<IfStmt, ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchCase,
                         LabelStmt>(User);
}

class Auditor {
public:
  explicit Auditor(RuleContext &Context) {
    const SourceManager &Sources = Context.Unit.sources();
    for (const FunctionDecl *Function : Context.Functions) {
      // What was dropped as broken may have been the check.
      if (Function->isDependentContext() || Context.Code.errorIn(Function))
        continue;
      const ParentMap Parents(Function->getBody());
      std::vector<Step> &Calls = Steps[Function->getCanonicalDecl()];
      for (const Stmt *Node : nodesOf(Function->getBody()))
        if (const auto *Call = dyn_cast<CallExpr>(Node)) {
          const FunctionDecl *Callee = Call->getDirectCallee();
          const llvm::StringRef Name = lower::plainName(Callee);
          Calls.push_back({Call, Name,
                           Name.starts_with("cuda") && isStatus(Call->getType()) &&
                               !Context.Code.isInProject(Callee),
                           isDropped(Parents, Call)});
        }
      llvm::stable_sort(Calls, [&](const Step &A, const Step &B) {
        return Sources.isBeforeInTranslationUnit(A.Call->getEndLoc(), B.Call->getEndLoc());
      });
      for (const auto [Index, Next] : llvm::enumerate(Calls))
        if (const FunctionDecl *Callee = Next.Call->getDirectCallee())
          Callers[Callee->getCanonicalDecl()].emplace_back(Function->getCanonicalDecl(), Index);
    }
  }

  /// Whether something after the step at \p Index looks at the last error, here or in each caller.
  bool isCheckedLater(const FunctionDecl *Function, std::size_t Index, bool IsLaunch,
                      unsigned Depth = 0) {
    if (checks(llvm::ArrayRef(Steps[Function]).drop_front(Index + 1), IsLaunch, 0))
      return true;
    const auto Entry = Callers.find(Function);
    return Depth < MaxDepth && Entry != Callers.end() &&
           llvm::all_of(
               Entry->second,
               [&](const auto &Caller) {
                 return isCheckedLater(Caller.first, Caller.second, IsLaunch, Depth + 1);
               });
  }

  llvm::MapVector<const FunctionDecl *, std::vector<Step>> Steps;

private:
  static constexpr unsigned MaxDepth = 3;

  bool checks(llvm::ArrayRef<Step> Later, bool IsLaunch, unsigned Depth) const {
    return llvm::any_of(Later, [&](const Step &Next) {
      if (Next.IsStatus)
        return !Next.IsDropped &&
               (Next.Name.ends_with("LastError") ||
                (IsLaunch && (Next.Name.contains("Synchronize") || Next.Name == "cudaMemcpy")));
      const FunctionDecl *Callee = Next.Call->getDirectCallee();
      const auto *Inner = Callee ? Steps.find(Callee->getCanonicalDecl()) : Steps.end();
      return Depth < MaxDepth && Inner != Steps.end() && checks(Inner->second, IsLaunch, Depth + 1);
    });
  }

  llvm::DenseMap<const FunctionDecl *, std::vector<std::pair<const FunctionDecl *, std::size_t>>>
      Callers;
};

} // namespace

void checkUncheckedError(RuleContext &Context) {
  Auditor Calls(Context);
  for (const auto &[Function, Steps] : Calls.Steps)
    for (const auto [Index, Next] : llvm::enumerate(Steps)) {
      const bool IsLaunch = isa<CUDAKernelCallExpr>(Next.Call);
      // Dropping the last error is the way to clear it.
      if (!IsLaunch && (!Next.IsStatus || !Next.IsDropped || Next.Name == "cudaGetLastError"))
        continue;
      if (Calls.isCheckedLater(Function, Index, IsLaunch))
        continue;
      Finding F;
      F.Message = IsLaunch ? "nothing checks whether the launch succeeded"
                           : "nothing looks at the status of '" + Next.Name.str() + "'";
      F.Evidence = "no later code in '" + Function->getNameAsString() +
                   "' or its callers asks for the last error";
      F.Advice = IsLaunch ? "check cudaGetLastError() after it"
                          : "check it, or cast the call to void if a failure does not matter";
      Context.report(std::move(F), Next.Call->getSourceRange(), {});
    }
}

} // namespace cudalint
