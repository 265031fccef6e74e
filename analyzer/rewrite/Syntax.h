// Questions about the AST whose answers hold for every thread and every input.
#pragma once

#include "analyzer/warp/Program.h"

#include <clang/AST/Expr.h>
#include <clang/AST/ParentMap.h>

namespace cudalint {

/// Every statement and expression in \p Code, each before its parts. `threadIdx.x` is one node.
std::vector<const clang::Stmt *> nodesOf(const clang::Stmt *Code);

/// The variable that \p E names, if it is just a name.
const clang::VarDecl *variableOf(const clang::Expr *E);
std::vector<const clang::DeclRefExpr *> usesOf(const clang::ValueDecl *Name,
                                               const clang::Stmt *Code);
/// The parent of \p E, past parentheses and implicit casts.
const clang::Stmt *userOf(const clang::ParentMap &Parents, const clang::Expr *E);
const clang::BinaryOperator *asBinary(const clang::Expr *E, clang::BinaryOperatorKind Kind);

/// `for (T Counter = Start; Counter < Limit; Counter += Step)`, whose body leaves Counter alone.
struct CountedLoop {
  const clang::ForStmt *Loop;
  const clang::VarDecl *Counter;
  const clang::Expr *Start, *Limit;
  const clang::Expr *Step; ///< Null for `++`.
  bool IsInclusive;
};

/// What a function does, together with those that it calls.
struct Traits {
  std::vector<const clang::PseudoObjectExpr *> IndexReads; ///< In its own body.
  /// Whether thread or block indices are read in any other way: whole, in a callee, or by PTX.
  bool HidesIndices = false;
  bool Cooperates = false; ///< Atomics, barriers, warp intrinsics, or code that we cannot see.
  std::vector<const clang::VarDecl *> Shared;
};

class Syntax {
public:
  explicit Syntax(warp::Program &Code) : Code(Code) {}

  /// Whether \p Variable keeps its first value for as long as it lives.
  bool isFixed(const clang::VarDecl *Variable);
  /// \p E without casts, and with a fixed variable replaced by its initializer.
  const clang::Expr *resolve(const clang::Expr *E);
  /// Whether evaluating \p E twice is the same as once.
  bool isPure(const clang::Expr *E);
  std::optional<std::int64_t> constantOf(const clang::Expr *E);
  /// Whether both are the same arithmetic on constants and fixed variables.
  bool isSame(const clang::Expr *A, const clang::Expr *B);

  std::optional<warp::Callee> registerOf(const clang::Expr *E);
  bool isRegister(const clang::Expr *E, warp::Register Which, unsigned Axis = 0);
  /// `blockIdx.x * blockDim.x + threadIdx.x`, in any order.
  bool isGlobalIndex(const clang::Expr *E);

  std::optional<CountedLoop> countedLoop(const clang::Stmt *S);
  Traits traitsOf(const clang::FunctionDecl *Function);

  warp::Program &Code;
};

} // namespace cudalint
