// Mends bank conflicts by moving the elements of a shared array: padding, and swizzling.

#include "analyzer/gpu/Occupancy.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Ranges.h"
#include "analyzer/rewrite/Rewrites.h"

#include <clang/AST/TypeLoc.h>

#include <bit>
#include <set>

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

  /// Empty unless every launch has a known block.
  std::vector<gpu::Dim3> blocks(const warp::Study &Studied) const {
    std::vector<gpu::Dim3> Blocks;
    for (const warp::Launch *Start : Launches) {
      if (!Start->Site)
        return {};
      for (const warp::LaunchFact &Other : Studied.Launches) {
        if (!Other.Start.Kernel ||
            (Other.Start.Kernel == Start->Kernel && !Other.Start.Block.origin().isKnown()))
          return {};
        if (Other.Start.Kernel == Start->Kernel)
          Blocks.push_back(Other.Start.Block.Size);
      }
    }
    return Blocks;
  }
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

/// Whether the element \p E is read or written in place, or by an atomic, so that nothing can step
/// from its address to a neighbour's.
bool isUsedInPlace(warp::Program &Code, const ParentMap &Parents, const Expr *E) {
  const Stmt *User = Parents.getParent(E);
  if (isa_and_nonnull<ParenExpr, MemberExpr>(User) ||
      (isa_and_nonnull<ConditionalOperator>(User) && cast<Expr>(User)->isLValue()))
    return isUsedInPlace(Code, Parents, cast<Expr>(User));
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User))
    return Cast->getCastKind() == CK_LValueToRValue ||
           (Cast->getCastKind() == CK_NoOp && isUsedInPlace(Code, Parents, Cast));
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User);
      Unary && Unary->getOpcode() == UO_AddrOf) {
    const auto *Call = dyn_cast_or_null<CallExpr>(userOf(Parents, Unary));
    return Call && Call->getDirectCallee() &&
           Code.calleeOf(Call->getDirectCallee()).Kind == warp::Builtin::Atomic;
  }
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(User);
  const FunctionDecl *Taker = Call           ? Call->getDirectCallee()
                              : Construction ? Construction->getConstructor()
                                             : nullptr;
  return Taker ? Taker->isTrivial() || !Code.isInProject(Taker)
               : isa_and_nonnull<BinaryOperator, UnaryOperator>(User);
}

/// The function in whose body \p Array is declared, even if it is `extern`.
const FunctionDecl *ownerOf(const ValueDecl *Array) {
  return dyn_cast<FunctionDecl>(Array->getLexicalDeclContext());
}

/// The subscripts of each use of an array, outermost first.
struct Uses {
  std::vector<std::vector<const Expr *>> Subscripts;
  bool AreFull = true; ///< If not, the array decays, is measured or is used out of sight.
  bool AreInPlace = true;
  bool AreInRange = true; ///< In the last dimension.
};

Uses findUses(const RewriteContext &Context, const ValueDecl *Array) {
  Uses Found;
  Syntax Tree(Context.Code);
  std::set<SourceLocation> Seen;
  const auto *Owner = ownerOf(Array);
  Found.AreFull = Owner != nullptr;
  for (const auto &[Instance, Reached] : Owner ? instancesOf(Context.Studied, Array)
                                               : decltype(instancesOf(Context.Studied, Array))()) {
    Stmt *Body = ownerOf(Instance)->getBody();
    const ParentMap Parents(Body);
    const Shape Layout(Context.Code, Instance);
    RangeProver Prover(Tree, Parents, Reached.blocks(Context.Studied));
    for (const Expr *Use : usesOf(Instance, Body)) {
      Seen.insert(Use->getBeginLoc());
      std::vector<const Expr *> &Indices = Found.Subscripts.emplace_back();
      while (Indices.size() < Layout.Sides.size()) {
        const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(userOf(Parents, Use));
        if (!Element || Element->getBase()->IgnoreParenImpCasts() != Use)
          return {{}, false};
        Indices.push_back(Element->getIdx());
        Use = Element;
      }
      const auto Last = Prover.rangeOf(Indices.back());
      Found.AreInPlace &= isUsedInPlace(Context.Code, Parents, Use);
      Found.AreInRange &= Last && std::cmp_less(Last->High, Layout.Sides.back());
    }
  }
  // `if constexpr` may hide a use from every instance that we saw.
  if (const FunctionDecl *Pattern = Owner ? Owner->getTemplateInstantiationPattern() : nullptr)
    for (const Stmt *Node : nodesOf(Pattern->getBody()))
      if (const auto *Use = dyn_cast<DeclRefExpr>(Node);
          Use && Use->getDecl()->getLocation() == Array->getLocation())
        Found.AreFull &= Seen.contains(Use->getBeginLoc());
  return Found;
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

std::optional<Fix> padRows(const RewriteContext &Context, const ValueDecl *Array) {
  const auto Pad = leastPadding(Context, Array);
  if (!Pad)
    return std::nullopt;
  const Uses Used = findUses(Context, Array);
  const ArrayTypeLoc Brackets = lastBrackets(Array, Shape(Context.Code, Array).Sides.size());
  if (!Used.AreFull || !Brackets || !Brackets.getSizeExpr())
    return std::nullopt;

  Editor Change(Context.Code.Unit);
  Change.touch(Array);
  Change.doubtUnless(Used.AreInPlace, "the address of an element is taken");
  Change.doubtUnless(Used.AreInRange, "a subscript is not proved to stay within its row");
  for (const auto &[Instance, Reached] : instancesOf(Context.Studied, Array))
    for (const warp::Launch *Start : Reached.Launches) {
      std::uint64_t Before = 0;
      for (const VarDecl *Shared : Syntax(Context.Code).traitsOf(Start->Kernel).Shared) {
        Change.doubtUnless(Context.Code.sizeOf(Shared->getType()) != 0,
                           "dynamic shared memory hides the effect on occupancy");
        Before += Context.Code.sizeOf(Shared->getType());
      }
      const Shape Layout(Context.Code, Instance);
      const std::uint64_t After =
          Before + Context.Code.sizeOf(Instance->getType()) / Layout.Sides.back() * *Pad;
      if (After > gpu::MaxStaticSharedBytes)
        return std::nullopt;
      const auto Resident = [&](std::uint64_t Bytes) {
        return gpu::occupancy(Context.Arch,
                              {static_cast<unsigned>(Start->Block.Size.volume()), Bytes})
            .Blocks;
      };
      Change.doubtUnless(Resident(After) == Resident(Before), "fewer blocks fit a multiprocessor");
    }

  const Expr *Size = Brackets.getSizeExpr()->IgnoreImplicit();
  const auto *Sum = dyn_cast<BinaryOperator>(Size);
  const Expr *LastTerm = Sum && Sum->getOpcode() == BO_Add ? Sum->getRHS()->IgnoreImpCasts() : Size;
  if (const auto *Number = dyn_cast<IntegerLiteral>(LastTerm);
      Number && Number->getLocation().isFileID()) {
    Change.replace(Number->getSourceRange(), llvm::Twine(Number->getValue().getZExtValue() + *Pad));
  } else if (isa<AbstractConditionalOperator>(Size) ||
             (Sum && !Sum->isAdditiveOp() && !Sum->isMultiplicativeOp())) {
    Change.insertAfter(Brackets.getLBracketLoc(), "(");
    Change.insertBefore(Brackets.getRBracketLoc(), ") + " + llvm::Twine(*Pad));
  } else {
    Change.insertBefore(Brackets.getRBracketLoc(), " + " + llvm::Twine(*Pad));
  }
  return Change.finish("pad the rows of '" + Array->getName() + "' by " + llvm::Twine(*Pad));
}

std::optional<Fix> swizzle(const RewriteContext &Context, const ValueDecl *Array) {
  const Shape Layout(Context.Code, Array);
  if (Layout.Sides.empty() || Layout.ElementBytes < gpu::BankBytes ||
      Layout.ElementBytes > gpu::WidestAccess || !std::has_single_bit(Layout.ElementBytes))
    return std::nullopt;
  const Uses Used = findUses(Context, Array);
  if (!Used.AreFull || !Used.AreInPlace)
    return std::nullopt;

  // The XOR permutes each aligned run of this many elements, so it is one-to-one if they are whole.
  const bool IsFlat = Layout.Sides.size() == 1;
  const std::uint64_t Banks = gpu::LineBytes / Layout.ElementBytes;
  const std::uint64_t Run =
      IsFlat ? Banks : std::min(Banks, Layout.Sides.back() & -Layout.Sides.back());
  Editor Change(Context.Code.Unit);
  Change.touch(Array);
  Change.doubtUnless(Layout.Sides.back() != 0,
                     "the size of dynamic shared memory must be a multiple of 128 bytes");
  Change.doubtUnless(IsFlat || Used.AreInRange, "a subscript is not proved to stay within its row");
  for (const auto &[Instance, Reached] : instancesOf(Context.Studied, Array)) {
    if (Run < 2 || Shape(Context.Code, Instance).Sides.back() % Run != 0)
      return std::nullopt;
    // All dynamic arrays of a kernel are one memory, and the others would not be swizzled.
    for (const warp::Launch *Start : Reached.Launches)
      if (Layout.Sides.back() == 0 &&
          llvm::count_if(Syntax(Context.Code).traitsOf(Start->Kernel).Shared,
                         [](const VarDecl *V) { return V->hasExternalStorage(); }) > 1)
        return std::nullopt;
  }
  const Expr *Declared = lastBrackets(Array, Layout.Sides.size())
                             ? lastBrackets(Array, Layout.Sides.size()).getSizeExpr()
                             : nullptr;
  Change.doubtUnless(
      !Declared || llvm::none_of(nodesOf(Declared), llvm::IsaPred<SubstNonTypeTemplateParmExpr>),
      "other arguments of the template may give another size");

  for (const std::vector<const Expr *> &Indices : Used.Subscripts) {
    const Expr *Row = Indices[IsFlat ? 0 : Indices.size() - 2];
    if (!Syntax(Context.Code).isPure(Row) || !Syntax(Context.Code).isPure(Indices.back()))
      return std::nullopt;
    if (const auto Number = Syntax(Context.Code).constantOf(Row);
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
