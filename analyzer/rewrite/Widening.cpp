// Computes the products of indices of one function in 64 bits.

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

using namespace clang;

std::optional<Fix> widenProducts(const RewriteContext &Context, const FunctionDecl *Function,
                                 llvm::ArrayRef<const BinaryOperator *> Products, bool IsSigned) {
  Editor Change(Context.prover());
  // A signed sum that overflows had no result to change.
  Change.doubtUnless(IsSigned, "the unsigned arithmetic may be meant to wrap around");
  Change.doubtUnless(!Function->isTemplateInstantiation(),
                     "the factors may have other types in another instance");
  const std::string Cast = std::string("static_cast<") + (IsSigned ? "long long" : "size_t") + ">";
  for (const Expr *Factor : Products) {
    while (const auto *Inner = dyn_cast<BinaryOperator>(Factor->IgnoreImpCasts())) {
      if (Inner->getOpcode() != BO_Mul)
        break;
      Factor = Inner->getLHS();
    }
    if (!Change.canReach(Factor->getSourceRange()))
      continue;
    const std::string Text = Change.text(Factor->getSourceRange());
    const std::string Operand = isa<ParenExpr>(Factor->IgnoreImpCasts()) ? Text : "(" + Text + ")";
    Change.replace(Factor->getSourceRange(), Cast + Operand);
  }
  Change.restOn(Function);
  Change.claims().MendsFault = true;
  return Change.finish("compute the products of indices in 64 bits");
}

} // namespace cudalint
