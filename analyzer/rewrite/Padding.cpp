// Mends bank conflicts by padding the rows of a shared array.

#include "analyzer/gpu/Occupancy.h"
#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Rewrites.h"
#include "analyzer/rewrite/SharedLayout.h"

namespace cudalint {

using namespace clang;

namespace {

/// The most by which a cost may exceed its ideal and still count as free of conflicts.
constexpr double Tolerance = 1.1;

bool isServedBy(const observe::AccessFact &Fact, std::uint64_t RowBytes, std::uint64_t PadBytes) {
  return llvm::all_of(Fact.Samples, [&](gpu::Access Access) {
    for (const unsigned Lane : gpu::lanesOf(Access.Active)) {
      const std::uint64_t Offset = exec::Address(Access.Addresses[Lane]).offset();
      Access.Addresses[Lane] = Offset + Offset / RowBytes * PadBytes;
    }
    const gpu::Cost Price = gpu::wavefronts(Access);
    // No layout helps what data scatters.
    return PadBytes % Access.Bytes == 0 &&
           (Price.Actual <= Tolerance * Price.Ideal || Fact.From.has(exec::Provenance::Scattered));
  });
}

std::optional<unsigned> leastPaddingOf(lower::Ast &Code, const Reaches &Instances) {
  for (unsigned Pad = 1; Pad <= gpu::LineBytes; ++Pad)
    if (llvm::all_of(Instances, [&](const auto &Instance) {
          const Shape Layout(Code, Instance.first);
          return Layout.Sides.size() >= 2 && Layout.rowBytes() != 0 &&
                 Pad * Layout.ElementBytes <= gpu::LineBytes &&
                 llvm::all_of(Instance.second.Facts, [&](const observe::AccessFact *Fact) {
                   return isServedBy(*Fact, Layout.rowBytes(), Pad * Layout.ElementBytes);
                 });
        }))
      return Pad;
  return std::nullopt;
}

/// The most static shared memory that \p Kernel can take, in whichever order it is laid out, with
/// \p Pad more elements in each row of \p Array.
std::uint64_t sharedBytesOf(Prover &Proofs, const FunctionDecl *Kernel, const VarDecl *Array,
                            unsigned Pad) {
  const auto &Variables = Proofs.Effects.of(Kernel).Shared;
  std::uint64_t Alignment = 1;
  for (const VarDecl *Shared : Variables)
    if (Proofs.Code.sizeOf(Shared->getType()) != 0)
      Alignment = std::max<std::uint64_t>(Alignment,
                                          Proofs.Code.Context.getDeclAlign(Shared).getQuantity());
  std::uint64_t Total = 0;
  for (const VarDecl *Shared : Variables) {
    std::uint64_t Bytes = Proofs.Code.sizeOf(Shared->getType());
    if (Shared->getLocation() == Array->getLocation() && Bytes != 0)
      Bytes += Bytes / Shape(Proofs.Code, Shared).Sides.back() * Pad;
    Total += llvm::alignTo(Bytes, Alignment);
  }
  return Total;
}

/// Whether \p Shared is an array whose address is used, perhaps for wide accesses that
/// work only because of where it happens to lie.
bool mayRelyOnItsPlace(Prover &Proofs, const VarDecl *Shared) {
  return Shared->getType()->isArrayType() && !Shared->hasAttr<AlignedAttr>() &&
         llvm::any_of(Proofs.Names.referencesTo(Shared), [&](const Reference &Next) {
           return useOf(Proofs.Code, Proofs.Names.parentsIn(Next.Within), Next.Name,
                        Members::WithArrays) > Use::Written;
         });
}

/// For a padding that shifts what lies after \p Array by a part of a line.
void doubtNeighbours(Prover &Proofs, const Footprint &Does, const VarDecl *Array, Editor &Change) {
  for (const VarDecl *Other : Does.Shared)
    if (Other->getLocation() != Array->getLocation() && mayRelyOnItsPlace(Proofs, Other))
      Change.doubt("'" + Other->getName() +
                   "' may move, and lose an alignment that it does not declare");
}

/// Fails if a kernel that holds the array, whether it was studied or not, has no room for \p Pad.
bool hasRoom(Prover &Proofs, const VarDecl *Array, unsigned Pad, Editor &Change) {
  for (const FunctionDecl *Owner : Proofs.Names.instancesOf(ownerOf(Array))) {
    Change.doubtUnless(!Proofs.hasUnseenCallers(Owner),
                       "a kernel out of sight may hold the array, and have no room");
    for (const FunctionDecl *Kernel : Proofs.kernelsRunning(Owner)) {
      const std::uint64_t Bytes = sharedBytesOf(Proofs, Kernel, Array, Pad);
      if (Bytes > gpu::MaxStaticSharedBytes)
        return false;
      const Footprint &Does = Proofs.Effects.of(Kernel);
      if ((Bytes - sharedBytesOf(Proofs, Kernel, Array, 0)) % gpu::LineBytes != 0)
        doubtNeighbours(Proofs, Does, Array, Change);
      Change.doubtUnless(!Does.CallsUnseenCode, "code out of sight may take more shared memory");
      // A kernel's address can be launched with any amount.
      const auto MayAskForMore = [&](const Reference &Use) {
        const auto Shape =
            Use.Launch ? lower::configurationOf(Use.Launch) : llvm::ArrayRef<const Expr *>();
        return Shape.empty() || Proofs.Tree.constantOf(Shape[2]) != 0;
      };
      Change.doubtUnless(
          llvm::none_of(Does.Shared, std::mem_fn(&VarDecl::hasExternalStorage)) &&
              llvm::none_of(Proofs.Names.referencesTo(Kernel), MayAskForMore),
          "dynamic shared memory may leave no room, and hides the effect on occupancy");
    }
  }
  return true;
}

} // namespace

std::optional<unsigned> leastPadding(const RewriteContext &Context, const ValueDecl *Array) {
  const auto [Entry, IsNew] = Context.Paddings.try_emplace(Array);
  if (IsNew)
    Entry->second = leastPaddingOf(Context.Code, instancesOf(Context, Array));
  return Entry->second;
}

std::optional<Fix> padRows(const RewriteContext &Context, const ValueDecl *Name) {
  const auto *Array = dyn_cast<VarDecl>(Name);
  // The launches would have to ask for the padding of a dynamic array.
  if (!Array || Array->hasExternalStorage())
    return std::nullopt;
  const auto Pad = leastPadding(Context, Array);
  if (!Pad)
    return std::nullopt;
  Prover &Proofs = Context.prover();
  const auto Used = findUses(Proofs, Array);
  const ArrayTypeLoc Brackets = lastBrackets(Array, Shape(Context.Code, Array).Sides.size());
  Editor Change(Proofs);
  if (!Used || !Brackets || !Brackets.getSizeExpr() || !hasRoom(Proofs, Array, *Pad, Change))
    return std::nullopt;

  restOnLaunches(Proofs, Array, Change);
  Change.doubtUnless(Used->AreInPlace, "the address of an element is taken");
  Change.doubtUnless(Used->AreColumnsInRange, "a subscript is not proved to stay within its row");
  for (const auto &[Instance, Reached] : instancesOf(Context, Array))
    for (const exec::Launch *Start : Reached.Launches) {
      const auto Resident = [&](unsigned Elements) {
        return gpu::occupancy(Context.Arch,
                              {static_cast<unsigned>(Start->Block.Size.volume()),
                               sharedBytesOf(Proofs, Context.Map[Start->Kernel], Array, Elements)})
            .Blocks;
      };
      Change.doubtUnless(Resident(*Pad) == Resident(0), "fewer blocks fit a multiprocessor");
    }

  const Expr *Size = Brackets.getSizeExpr()->IgnoreImplicit();
  const auto *Sum = dyn_cast<BinaryOperator>(Size);
  const Expr *LastTerm = Sum && Sum->getOpcode() == BO_Add ? Sum->getRHS()->IgnoreImpCasts() : Size;
  // A template's argument is a literal too, at the place of its parameter.
  if (const auto *Number = dyn_cast<IntegerLiteral>(LastTerm);
      Number && Number->getLocation().isFileID() &&
      llvm::isDigit(*Context.Code.Unit.sources().getCharacterData(Number->getLocation()))) {
    Change.replace(Number->getSourceRange(), llvm::Twine(Number->getValue().getZExtValue() + *Pad));
  } else if (isa<AbstractConditionalOperator, CXXOperatorCallExpr>(Size) ||
             (Sum && !Sum->isAdditiveOp() && !Sum->isMultiplicativeOp())) {
    Change.insertAfter(Brackets.getLBracketLoc(), "(");
    Change.insertBefore(Brackets.getRBracketLoc(), ") + " + llvm::Twine(*Pad));
  } else {
    Change.insertBefore(Brackets.getRBracketLoc(), " + " + llvm::Twine(*Pad));
  }
  return Change.finish("pad the rows of '" + Array->getName() + "' by " + llvm::Twine(*Pad));
}

} // namespace cudalint
