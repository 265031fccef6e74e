// Mends bank conflicts by moving the elements of a shared array: padding, and swizzling.

#include "analyzer/gpu/Occupancy.h"
#include "analyzer/proof/Ranges.h"
#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

#include <clang/AST/TypeLoc.h>

#include <bit>

namespace cudalint {

using namespace clang;

namespace {

/// The most by which a cost may exceed its ideal and still count as free of conflicts.
constexpr double Tolerance = 1.1;

struct Shape {
  std::vector<std::uint64_t> Sides; ///< 0 for one that is not given.
  std::uint64_t ElementBytes = 0;

  Shape(warp::Program &Code, const ValueDecl *Array) {
    QualType Element = Array->getType();
    for (; Element->isArrayType();
         Element = Code.Context.getAsArrayType(Element)->getElementType()) {
      const auto *Level = Code.Context.getAsConstantArrayType(Element);
      Sides.push_back(Level ? Level->getZExtSize() : 0);
    }
    ElementBytes = Code.sizeOf(Element);
  }
  std::uint64_t rowBytes() const { return Sides.back() * ElementBytes; }
};

/// One instance of the array, and everything that reaches it.
struct Reach {
  std::vector<const warp::AccessFact *> Facts;
  std::vector<const warp::Launch *> Launches;
};

llvm::MapVector<const ValueDecl *, Reach> instancesOf(const warp::Study &Studied,
                                                      const ValueDecl *Array) {
  llvm::MapVector<const ValueDecl *, Reach> Instances;
  for (const warp::KernelStudy &Kernel : Studied.Kernels)
    for (const warp::LaunchStudy &Launched : Kernel.Launches)
      for (const warp::AccessFact &Fact : Launched.main().Accesses)
        if (Fact.Declaration && Fact.Declaration->getLocation() == Array->getLocation()) {
          Reach &Seen = Instances[Fact.Declaration];
          Seen.Facts.push_back(&Fact);
          if (!llvm::is_contained(Seen.Launches, &Launched.main().Start))
            Seen.Launches.push_back(&Launched.main().Start);
        }
  return Instances;
}

bool isServedBy(const warp::AccessFact &Fact, std::uint64_t RowBytes, std::uint64_t PadBytes) {
  return llvm::all_of(Fact.Samples, [&](gpu::Access Access) {
    for (const unsigned Lane : gpu::lanesOf(Access.Active)) {
      const std::uint64_t Offset = warp::Address(Access.Addresses[Lane]).offset();
      Access.Addresses[Lane] = Offset + Offset / RowBytes * PadBytes;
    }
    const gpu::Cost Price = gpu::wavefronts(Access);
    // No layout helps what data scatters.
    return PadBytes % Access.Bytes == 0 &&
           (Price.Actual <= Tolerance * Price.Ideal || Fact.From.has(warp::Origin::Scattered));
  });
}

/// The subscripts of each use of an array in each instance of its function, outermost first.
struct Uses {
  std::vector<std::vector<const Expr *>> Subscripts;
  bool AreInPlace = true; ///< So that nothing can step from an element's address to a neighbour's.
  bool AreColumnsInRange = true, AreRowsInRange = true;
};

/// Nothing if the array decays, is measured or is used out of sight.
std::optional<Uses> findUses(Prover &Proofs, const VarDecl *Array) {
  if (!ownerOf(Array) || !Proofs.Names.knowsEveryMention(Array))
    return std::nullopt;
  Uses Found;
  for (const VarDecl *Instance : Proofs.Names.instancesOf(Array)) {
    const Shape Layout(Proofs.Code, Instance);
    const std::size_t Rank = Layout.Sides.size();
    if (Rank != Shape(Proofs.Code, Array).Sides.size())
      return std::nullopt;
    const std::vector<gpu::Dim3> Blocks = Proofs.blocksOf(ownerOf(Instance));
    std::map<const FunctionDecl *, RangeProver> Ranges;
    for (const Reference &Next : Proofs.Names.referencesTo(Instance)) {
      // Each function's `extern` array of one name is the same variable.
      if (cast<DeclRefExpr>(Next.Name)->getDecl() != Instance)
        continue;
      const ParentMap &Parents = Proofs.Names.parentsIn(Next.Within);
      const auto Elements = subscriptsOn(Parents, Next.Name);
      if (Elements.size() != Rank)
        return std::nullopt;
      std::vector<const Expr *> &Indices = Found.Subscripts.emplace_back();
      for (const ArraySubscriptExpr *Element : Elements)
        Indices.push_back(Element->getIdx());
      RangeProver &Here =
          Ranges.try_emplace(Next.Within, Proofs.Tree, Parents, Blocks).first->second;
      const auto IsInRange = [&](std::size_t Dimension) {
        const auto Bounds = Here.rangeOf(Indices[Dimension]);
        return Bounds && std::cmp_less(Bounds->High, Layout.Sides[Dimension]);
      };
      Found.AreInPlace &= useOf(Proofs.Code, Parents, Elements.back()) <= Use::Written;
      Found.AreColumnsInRange &= Rank < 2 || IsInRange(Rank - 1);
      Found.AreRowsInRange &= Rank < 3 || IsInRange(Rank - 2);
    }
  }
  return Found;
}

/// The launches' blocks are what bounds the indices.
void restOnLaunches(Prover &Proofs, const VarDecl *Array, Editor &Change) {
  Change.restOn(ownerOf(Array));
  for (const FunctionDecl *Owner : Proofs.Names.instancesOf(ownerOf(Array)))
    for (const FunctionDecl *Kernel : Proofs.kernelsRunning(Owner))
      for (const Reference &Use : Proofs.Names.referencesTo(Kernel))
        if (Use.Launch && Use.Launch->getConfig())
          Change.restOn(Use);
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
        for (const VarDecl *Other : Does.Shared)
          Change.doubtUnless(Other->getLocation() == Array->getLocation() ||
                                 !mayRelyOnItsPlace(Proofs, Other),
                             "'" + Other->getName() +
                                 "' may move, and lose an alignment that it does not declare");
      Change.doubtUnless(!Does.CallsUnseenCode, "code out of sight may take more shared memory");
      const auto AsksForMore = [&](const Reference &Use) {
        const auto Shape =
            Use.Launch ? warp::configurationOf(Use.Launch) : llvm::ArrayRef<const Expr *>();
        return !Shape.empty() && Proofs.Tree.constantOf(Shape[2]) != 0;
      };
      Change.doubtUnless(
          llvm::none_of(Does.Shared, std::mem_fn(&VarDecl::hasExternalStorage)) &&
              llvm::none_of(Proofs.Names.referencesTo(Kernel), AsksForMore),
          "dynamic shared memory may leave no room, and hides the effect on occupancy");
    }
  }
  return true;
}

/// The innermost pair of brackets in the array's declaration.
ArrayTypeLoc lastBrackets(const ValueDecl *Array, std::size_t Rank) {
  ArrayTypeLoc Brackets;
  TypeLoc Type = cast<VarDecl>(Array)->getTypeSourceInfo()->getTypeLoc();
  for (; Rank > 0 && (Brackets = Type.getAsAdjusted<ArrayTypeLoc>()); --Rank)
    Type = Brackets.getElementLoc();
  return Rank == 0 ? Brackets : ArrayTypeLoc();
}

} // namespace

std::optional<unsigned> leastPadding(const RewriteContext &Context, const ValueDecl *Array) {
  const auto Instances = instancesOf(Context.Studied, Array);
  for (unsigned Pad = 1; Pad <= gpu::LineBytes; ++Pad)
    if (llvm::all_of(Instances, [&](const auto &Instance) {
          const Shape Layout(Context.Code, Instance.first);
          return Layout.Sides.size() >= 2 && Layout.rowBytes() != 0 &&
                 Pad * Layout.ElementBytes <= gpu::LineBytes &&
                 llvm::all_of(Instance.second.Facts, [&](const warp::AccessFact *Fact) {
                   return isServedBy(*Fact, Layout.rowBytes(), Pad * Layout.ElementBytes);
                 });
        }))
      return Pad;
  return std::nullopt;
}

std::optional<Fix> padRows(const RewriteContext &Context, const ValueDecl *Name) {
  const auto *Array = dyn_cast<VarDecl>(Name);
  // The launches would have to ask for the padding of a dynamic array.
  const auto Pad =
      Array && !Array->hasExternalStorage() ? leastPadding(Context, Array) : std::nullopt;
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
  for (const auto &[Instance, Reached] : instancesOf(Context.Studied, Array))
    for (const warp::Launch *Start : Reached.Launches) {
      const auto Resident = [&](unsigned Elements) {
        return gpu::occupancy(Context.Arch, {static_cast<unsigned>(Start->Block.Size.volume()),
                                             sharedBytesOf(Proofs, Start->Kernel, Array, Elements)})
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

std::optional<Fix> swizzle(const RewriteContext &Context, const ValueDecl *Name) {
  const auto *Array = dyn_cast<VarDecl>(Name);
  const Shape Layout(Context.Code, Name);
  if (!Array || Layout.Sides.empty() || Layout.ElementBytes < gpu::BankBytes ||
      Layout.ElementBytes > gpu::WidestAccess || !std::has_single_bit(Layout.ElementBytes))
    return std::nullopt;
  Prover &Proofs = Context.prover();
  const auto Used = findUses(Proofs, Array);
  if (!Used || !Used->AreInPlace)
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
