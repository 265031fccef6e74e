// Pads the rows of a tile that `wmma` or `ldmatrix` reads, or that is dynamic, by 16 bytes. Its
// leading dimensions, the offsets into it and the size that its launches ask for follow.

#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Rewrites.h"
#include "analyzer/rewrite/SharedLayout.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

using namespace clang;
using llvm::formatv;

namespace {

/// Follows the pointers into one array.
class Pointers {
public:
  Pointers(Prover &Proofs, const VarDecl *Array)
      : Proofs(Proofs), Parents(Proofs.Names.parentsIn(ownerOf(Array))),
        ElementBytes(Shape(Proofs.Code, Array).ElementBytes) {
    follow(Array, {});
  }

  /// What is added to a pointer, in elements.
  struct Offset {
    const Expr *Added;
    std::vector<const Expr *> Dimensions; ///< The leading ones of the fragments that it leads to.
  };
  std::vector<Offset> Offsets;
  std::vector<const Expr *> Dimensions;
  bool IsWhole = true; ///< None is kept where it cannot be followed.

private:
  void follow(const VarDecl *Variable, const std::vector<std::size_t> &Behind) {
    for (const Reference &Use : Proofs.Names.referencesTo(Variable))
      if (cast<DeclRefExpr>(Use.Name)->getDecl() == Variable)
        follow(Use.Name, Behind);
  }

  /// \p E is the array, a row or an element, or a pointer to one. \p Behind are the offsets so far.
  void follow(const Expr *E, std::vector<std::size_t> Behind) {
    const Stmt *User = Parents.getParent(E);
    const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(User);
    const auto *Sum = dyn_cast_or_null<BinaryOperator>(User);
    const auto *Call = dyn_cast_or_null<CallExpr>(User);
    if (Element || (Sum && Sum->getOpcode() == BO_Add)) {
      const QualType Pointee = E->getType()->getPointeeType();
      // The subscripts of an array of rows need no help, and a wider type stays within its row.
      const auto *Row = dyn_cast<ImplicitCastExpr>(E);
      const bool IsColumn = Row && Row->getCastKind() == CK_ArrayToPointerDecay &&
                            !isa<DeclRefExpr>(Row->getSubExpr()->IgnoreParens());
      if (!IsColumn && !Pointee->isArrayType() && Proofs.Code.sizeOf(Pointee) == ElementBytes) {
        Behind.push_back(Offsets.size());
        Offsets.push_back({Element              ? Element->getIdx()
                           : Sum->getLHS() == E ? Sum->getRHS()
                                                : Sum->getLHS()});
      }
    } else if (Call) {
      const ir::Effect Does = Call->getDirectCallee()
                                  ? Proofs.Code.intrinsicOf(Call->getDirectCallee()).Does
                                  : ir::Effect::None;
      if (Does != ir::Effect::LoadFragment && Does != ir::Effect::StoreFragment)
        return;
      Dimensions.push_back(Call->getArg(2));
      for (const std::size_t Index : Behind)
        Offsets[Index].Dimensions.push_back(Call->getArg(2));
      return;
    } else if (const auto *Declared = dyn_cast_or_null<DeclStmt>(User)) {
      for (const Decl *D : Declared->decls())
        if (const auto *Holder = dyn_cast<VarDecl>(D); Holder && Holder->getInit() == E) {
          IsWhole &= Proofs.Tree.isFixed(Holder);
          follow(Holder, Behind);
        }
      return;
    } else if (!isa_and_nonnull<ParenExpr, CastExpr, UnaryOperator>(User)) {
      return;
    }
    const auto *Next = cast<Expr>(User);
    if (Next->isGLValue() || Next->getType()->isPointerType())
      follow(Next, std::move(Behind));
  }

  Prover &Proofs;
  const ParentMap &Parents;
  const std::uint64_t ElementBytes;
};

class Padder {
public:
  Padder(Prover &Proofs, Editor &Change, std::int64_t Pitch, std::int64_t Pad)
      : Tree(Proofs.Tree), Change(Change), Pitch(Pitch), Pad(Pad) {}

  bool isPitch(const Expr *E) { return Tree.constantOf(E) == Pitch; }
  void lengthen(const Expr *E) {
    Change.replace(E->getSourceRange(), formatv("{0} + {1}", Change.operand(E), Pad));
  }

  /// Gives each whole row in a number of elements its padding.
  void stretch(const Expr *Elements) {
    if (Tree.constantOf(Elements).value_or(Pitch) < Pitch || stretchRows(Elements))
      return;
    if (!Tree.isPure(Elements))
      Change.giveUp();
    Change.replace(Elements->getSourceRange(),
                   formatv("({0} + {0} / {1} * {2})", Change.operand(Elements), Pitch, Pad));
  }

  /// The same for bytes, of which there need be no whole rows.
  void scale(const Expr *Bytes) {
    Change.replace(Bytes->getSourceRange(),
                   formatv("{0} * ({1} + {2}) / {1}", Change.operand(Bytes), Pitch, Pad));
  }

private:
  /// For `row * pitch + column`.
  bool stretchRows(const Expr *E) {
    if (const BinaryOperator *Sum = asBinary(E, BO_Add)) {
      const bool HasRows = stretchRows(Sum->getLHS());
      return stretchRows(Sum->getRHS()) || HasRows;
    }
    const BinaryOperator *Product = asBinary(E, BO_Mul);
    for (const Expr *Factor :
         Product ? std::vector{Product->getRHS(), Product->getLHS()} : std::vector<Expr *>())
      if (isPitch(Factor) && Change.canReach(Factor->getSourceRange())) {
        Change.replace(Factor->getSourceRange(),
                       formatv("({0} + {1})", Change.operand(Factor), Pad));
        return true;
      }
    return Product && (stretchRows(Product->getLHS()) || stretchRows(Product->getRHS()));
  }

  Syntax &Tree;
  Editor &Change;
  const std::int64_t Pitch, Pad;
};

/// Fails unless \p Kernel is only launched, and allowed its dynamic size.
bool askForMore(Prover &Proofs, const FunctionDecl *Kernel, Padder &Grow) {
  return Proofs.Names.knowsEveryMention(Kernel) &&
         llvm::all_of(Proofs.Names.referencesTo(Kernel), [&](const Reference &Use) {
           if (Use.Launch) {
             const llvm::ArrayRef<const Expr *> Shape = lower::configurationOf(Use.Launch);
             if (Shape.empty() || Proofs.Tree.constantOf(Shape[2]) == 0)
               return false;
             Grow.scale(Shape[2]);
             return true;
           }
           const auto *Call =
               dyn_cast_or_null<CallExpr>(userOf(Proofs.Names.parentsIn(Use.Within), Use.Name));
           if (!Call || lower::plainName(Call->getDirectCallee()) != "cudaFuncSetAttribute")
             return false;
           if (const auto *Which = dyn_cast<DeclRefExpr>(Call->getArg(1)->IgnoreParenImpCasts());
               Which &&
               Which->getDecl()->getName() == "cudaFuncAttributeMaxDynamicSharedMemorySize")
             Grow.scale(Call->getArg(2));
           return true;
         });
}

bool padInstance(Prover &Proofs, const VarDecl *Array, Editor &Change) {
  const Shape Layout(Proofs.Code, Array);
  const Pointers Found(Proofs, Array);
  const bool HasRows = Layout.Sides.size() > 1, IsDynamic = Array->hasExternalStorage();
  const auto Pitch = HasRows                    ? std::optional<std::int64_t>(Layout.Sides.back())
                     : Found.Dimensions.empty() ? std::nullopt
                                                : Proofs.Tree.constantOf(Found.Dimensions.front());
  const ArrayTypeLoc Brackets = lastBrackets(Array, Layout.Sides.size());
  if (!Found.IsWhole || Pitch.value_or(0) <= 0 || !Brackets || Layout.ElementBytes == 0 ||
      gpu::WidestAccess % Layout.ElementBytes != 0 || (Found.Dimensions.empty() && !IsDynamic))
    return false;
  Padder Grow(Proofs, Change, *Pitch, gpu::WidestAccess / Layout.ElementBytes);
  const auto IsPitch = [&](const Expr *E) { return Grow.isPitch(E); };
  if (Brackets.getSizeExpr())
    HasRows ? Grow.lengthen(Brackets.getSizeExpr()) : Grow.stretch(Brackets.getSizeExpr());
  // The array may hold a tile of another shape at another time.
  for (const Expr *Dimension : llvm::make_filter_range(Found.Dimensions, IsPitch))
    Grow.lengthen(Dimension);
  for (const Pointers::Offset &Next : Found.Offsets)
    if (Next.Dimensions.empty() ? !HasRows : llvm::all_of(Next.Dimensions, IsPitch))
      Grow.stretch(Next.Added);
  const auto HasRoom = [&](const FunctionDecl *Kernel) {
    return llvm::count_if(Proofs.Effects.of(Kernel).Shared,
                          std::mem_fn(&VarDecl::hasExternalStorage)) == 1 &&
           askForMore(Proofs, Kernel, Grow);
  };
  return !IsDynamic || llvm::all_of(Proofs.kernelsRunning(ownerOf(Array)), HasRoom);
}

} // namespace

std::optional<Fix> padTile(const RewriteContext &Context, const ValueDecl *Name) {
  const auto *Array = dyn_cast<VarDecl>(Name);
  Prover &Proofs = Context.prover();
  if (!Array || !ownerOf(Array) || !Array->getType()->isArrayType() ||
      !Proofs.Names.knowsEveryMention(Array))
    return std::nullopt;
  Editor Change(Proofs);
  for (const VarDecl *Instance : Proofs.Names.instancesOf(Array))
    if (!padInstance(Proofs, Instance, Change))
      return std::nullopt;
  restOnLaunches(Proofs, Array, Change);
  Change.doubt("the pointers into the tile are not proved to stay within their rows");
  return Change.finish("pad the rows of '" + Array->getName() + "' by 16 bytes");
}

} // namespace cudalint
