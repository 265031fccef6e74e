#include "analyzer/rewrite/Rewrites.h"

#include "analyzer/proof/Prover.h"

namespace cudalint {

Prover &RewriteContext::prover() const {
  if (!Proofs)
    Proofs = std::make_shared<Prover>(Code);
  return *Proofs;
}

} // namespace cudalint
