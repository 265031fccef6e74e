#include "analyzer/rewrite/Rewrites.h"

#include "analyzer/dependence/Trace.h"
#include "analyzer/proof/Prover.h"

namespace cudalint {

Prover &RewriteContext::prover() const {
  if (!Proofs)
    Proofs = std::make_shared<Prover>(Code);
  return *Proofs;
}

const dependence::Trace &RewriteContext::traceOf(const clang::FunctionDecl *Kernel) const {
  std::shared_ptr<dependence::Trace> &Known = Traces[Kernel];
  if (!Known)
    Known = std::make_shared<dependence::Trace>(
        dependence::traceKernel(Module, Module.functionOf(Kernel)));
  return *Known;
}

} // namespace cudalint
