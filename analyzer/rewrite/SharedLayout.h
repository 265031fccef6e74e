// What the rewrites that move the elements of a shared array have to know of it.
#pragma once

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

#include <clang/AST/TypeLoc.h>
#include <llvm/ADT/MapVector.h>

namespace cudalint {

struct Shape {
  Shape(lower::Ast &Code, const clang::ValueDecl *Array);
  std::uint64_t rowBytes() const { return Sides.back() * ElementBytes; }

  std::vector<std::uint64_t> Sides; ///< 0 for one that is not given.
  std::uint64_t ElementBytes = 0;
};

/// One instance of an array, and everything that reaches it.
struct Reach {
  std::vector<const observe::AccessFact *> Facts;
  std::vector<const exec::Launch *> Launches;
};

using Reaches = llvm::MapVector<const clang::ValueDecl *, Reach>;

Reaches instancesOf(const RewriteContext &Context, const clang::ValueDecl *Array);

/// The subscripts of each use of an array in each instance of its function, outermost first.
struct Uses {
  std::vector<std::vector<const clang::Expr *>> Subscripts;
  bool AreInPlace = true; ///< So that nothing can step from an element's address to a neighbour's.
  bool AreColumnsInRange = true, AreRowsInRange = true;
};

/// Nothing if the array decays, is measured or is used out of sight.
std::optional<Uses> findUses(Prover &Proofs, const clang::VarDecl *Array);

/// For a proof that needs the launches' blocks, which are what bounds the indices.
void restOnLaunches(Prover &Proofs, const clang::VarDecl *Array, Editor &Change);

/// The innermost pair of brackets in the array's declaration, or null.
clang::ArrayTypeLoc lastBrackets(const clang::ValueDecl *Array, std::size_t Rank);

} // namespace cudalint
