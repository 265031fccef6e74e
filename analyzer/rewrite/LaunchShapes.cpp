#include "analyzer/rewrite/LaunchShapes.h"

namespace cudalint {

using namespace clang;

bool allowsNewShape(Prover &Proofs, const FunctionDecl *Kernel, Editor &Change) {
  const Footprint &Does = Proofs.Effects.of(Kernel);
  const Prover::Attributes Declared = Proofs.attributesOf(Kernel);
  Change.restOn(Kernel);
  Change.doubtUnknown(Does.Unknown);
  Change.doubtUnknown(Declared.Unknown);
  Change.doubtUnless(
      !Does.Cooperates && Does.Shared.empty(),
      "its threads cooperate, by atomics, barriers or shared or volatile memory, and "
      "other ones will run together");
  Change.doubtUnless(!Does.Prints, "its threads will print in another order");
  return !Does.UsesWarp && !Declared.FixesGrid && Proofs.readsOwnIndices(Kernel);
}

bool isFromHost(const Reference &Launch) {
  const auto *Device = Launch.Within ? Launch.Within->getAttr<CUDADeviceAttr>() : nullptr;
  return Launch.Within && !Launch.Within->hasAttr<CUDAGlobalAttr>() &&
         (!Device || Device->isImplicit());
}

} // namespace cudalint
