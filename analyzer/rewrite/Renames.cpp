// Calls library functions by their new names.

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

using namespace clang;

std::optional<Fix> renameCalls(const RewriteContext &Context, llvm::ArrayRef<Rename> All) {
  Prover &Proofs = Context.prover();
  const SourceManager &Sources = Context.Code.Unit.sources();
  Editor Change(Proofs);
  for (const auto &[Where, NewName] : All) {
    // A macro that stands for nothing but the name could be replaced whole, and is not meant to be.
    if (Where.isMacroID() && Sources.getFileLoc(Where) != Sources.getSpellingLoc(Where))
      continue;
    // A shim for old toolkits would come to call itself.
    IdentifierInfo &Name = Context.Code.Context.Idents.get(NewName);
    if (Name.hadMacroDefinition() || !Proofs.Names.declarationsOf(&Name).empty())
      return std::nullopt;
    const IdentifierInfo &OldName = Context.Code.Context.Idents.get(Change.text(Where));
    for (const IdentifierInfo *Either : {&OldName, &std::as_const(Name)})
      Change.doubtUnless(!Proofs.Text.isDefinedInSkippedText(Either),
                         "code that #if skips defines '" + Either->getName() + "'");
    Change.replace(Where, NewName);
  }
  Change.claims().MendsFault = true;
  return Change.finish("rename the cudaThread functions to cudaDevice");
}

} // namespace cudalint
