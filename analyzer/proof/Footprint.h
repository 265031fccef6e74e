// All that a piece of device code can do, through every function that it can come to run.
#pragma once

#include "analyzer/lower/Ast.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

/// It goes by a list of the constructs that it knows. Any other is in Unknown, and while that is
/// not empty, nothing here is proved absent.
struct Footprint {
  /// Definitions: callees, and constructors and destructors that no call names.
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  llvm::SetVector<const clang::PseudoObjectExpr *> IndexReads; ///< `threadIdx.x` and its kin.
  llvm::SetVector<const clang::VarDecl *> Shared;
  bool HidesIndices = false; ///< It reads an index in another way: whole, or by PTX.
  bool UsesWarp = false;     ///< Shuffles, votes, the lane's number or matrix fragments.
  bool Cooperates = false;   ///< Barriers, fences, atomics or volatile objects.
  bool MayStop = false;      ///< By an assertion or a trap.
  bool Prints = false;
  bool DropsConst = false;
  bool CallsUnseenCode = false; ///< Through a pointer, or in another file. It is in Unknown too.
  /// "the call of 'f' at a.cu:3", and the like.
  std::vector<std::string> Unknown;
};

class Footprints {
public:
  explicit Footprints(lower::Ast &Code) : Code(Code) {}

  /// Its Functions start with \p Function.
  const Footprint &of(const clang::FunctionDecl *Function);
  Footprint of(const clang::Stmt *Statement);

private:
  void close(Footprint &Whole);

  lower::Ast &Code;
  std::map<const clang::FunctionDecl *, Footprint> Direct, Closed;
};

} // namespace cudalint
