// Mends bank conflicts by permuting the elements of a shared array with an XOR.

#include "analyzer/rewrite/Rewrites.h"
#include "analyzer/rewrite/SharedLayout.h"

#include <bit>

namespace cudalint {

using namespace clang;

namespace {

/// Whether the compiler moves several neighbouring elements at once. An XOR would part them, and
/// the further accesses with their indices cost more than the conflict.
bool isMovedInVectors(const RewriteContext &Context, const VarDecl *Array) {
  for (const auto &[Instance, Reached] : instancesOf(Context, Array))
    for (const observe::AccessFact *Fact : Reached.Facts)
      if (Fact->Example.Bytes > Shape(Context.Code, Instance).ElementBytes)
        return true;
  return false;
}

} // namespace

std::optional<Fix> swizzle(const RewriteContext &Context, const ValueDecl *Name) {
  const auto *Array = dyn_cast<VarDecl>(Name);
  const Shape Layout(Context.Code, Name);
  if (!Array || Layout.Sides.empty() || Layout.ElementBytes < gpu::BankBytes ||
      Layout.ElementBytes > gpu::WidestAccess || !std::has_single_bit(Layout.ElementBytes))
    return std::nullopt;
  Prover &Proofs = Context.prover();
  const auto Used = findUses(Proofs, Array);
  if (!Used || !Used->AreInPlace || isMovedInVectors(Context, Array))
    return std::nullopt;

  // The XOR permutes each aligned run of this many elements, so it is one-to-one if they are whole.
  const bool IsFlat = Layout.Sides.size() == 1;
  const std::uint64_t Banks = gpu::LineBytes / Layout.ElementBytes;
  const std::uint64_t Run =
      IsFlat ? Banks : std::min(Banks, Layout.Sides.back() & -Layout.Sides.back());
  Editor Change(Proofs);
  if (IsFlat)
    Change.restOn(ownerOf(Array));
  else
    restOnLaunches(Proofs, Array, Change);
  Change.doubtUnless(Used->AreColumnsInRange && Used->AreRowsInRange,
                     "a subscript is not proved to stay within its row");
  for (const VarDecl *Instance : Proofs.Names.instancesOf(Array)) {
    if (Run < 2 || Shape(Context.Code, Instance).Sides.back() % Run != 0)
      return std::nullopt;
    if (!Array->hasExternalStorage())
      continue;
    Change.doubt("the size of dynamic shared memory must be a multiple of 128 bytes");
    // All dynamic arrays of a kernel are one memory, and the others would not be swizzled.
    for (const FunctionDecl *Kernel : Proofs.kernelsRunning(ownerOf(Instance))) {
      const Footprint &Does = Proofs.Effects.of(Kernel);
      Change.doubtUnknown(Does.Unknown);
      if (llvm::count_if(Does.Shared, std::mem_fn(&VarDecl::hasExternalStorage)) > 1)
        return std::nullopt;
    }
  }
  const ArrayTypeLoc Brackets = lastBrackets(Array, Layout.Sides.size());
  Change.doubtUnless(!Brackets || llvm::none_of(nodesOf(Brackets.getSizeExpr()),
                                                llvm::IsaPred<SubstNonTypeTemplateParmExpr>),
                     "other arguments of the template may give another size");

  for (const std::vector<const Expr *> &Indices : Used->Subscripts) {
    const Expr *Row = Indices[IsFlat ? 0 : Indices.size() - 2];
    // An enumeration or a class may have operators of its own.
    for (const Expr *Index : {Row, Indices.back()})
      if (!Proofs.Tree.isPure(Index) || !Index->IgnoreParenImpCasts()->getType()->isBuiltinType())
        return std::nullopt;
    if (const auto Number = Proofs.Tree.constantOf(Row);
        Number && isa<IntegerLiteral>(Row->IgnoreParenImpCasts()) &&
        *Number / (IsFlat ? Run : 1) % Run == 0)
      continue;
    const std::string Key =
        Change.operand(Row) + (IsFlat ? " >> " + std::to_string(std::countr_zero(Run)) : "");
    Change.replace(Indices.back()->getSourceRange(), Change.operand(Indices.back()) + " ^ (" +
                                                         (IsFlat ? "(" + Key + ")" : Key) + " & " +
                                                         llvm::Twine(Run - 1) + ")");
  }
  return Change.finish("swizzle the index of '" + Array->getName() + "' at each access");
}

} // namespace cudalint
