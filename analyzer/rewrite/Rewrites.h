// The rewrites. Each gives a candidate that the driver has yet to check, or nothing if the code is
// not of a form that it understands. Whatever it cannot prove on the AST becomes a doubt of the
// fix, and a fix that is known to change results is not made.
#pragma once

#include "analyzer/finding/Fix.h"
#include "analyzer/lower/Lowering.h"
#include "analyzer/study/Study.h"

#include <unordered_map>

namespace cudalint {

class Prover;
namespace dependence {
struct Trace;
} // namespace dependence

struct RewriteContext {
  /// It is made when first asked for, since most runs want no fixes.
  Prover &prover() const;
  const dependence::Trace &traceOf(const clang::FunctionDecl *Kernel) const;

  lower::Ast &Code;
  const lower::SourceMap &Map;
  const study::Study &Studied;
  gpu::Architecture Arch;
  unsigned OldestArch; ///< Of those that the build compiles for.
  lower::Lowering &Module;
  /// The other files that launch its kernels. Null stands for one that could not be parsed.
  std::vector<lower::Ast *> Launchers;
  mutable std::shared_ptr<Prover> Proofs;
  mutable std::unordered_map<const clang::FunctionDecl *, std::shared_ptr<dependence::Trace>>
      Traces;
  /// The answers of leastPadding(), which each access to an array asks for.
  mutable std::unordered_map<const clang::ValueDecl *, std::optional<unsigned>> Paddings;
  /// What each rewrite of a whole kernel has made of it, since all of its findings ask.
  mutable std::map<std::pair<const void *, clang::SourceLocation>, std::optional<Fix>> Restructured;
};

/// The least number of elements to add to the rows of a shared array so that none of its sampled
/// accesses conflicts, in any instance of its template and under any launch.
std::optional<unsigned> leastPadding(const RewriteContext &Context, const clang::ValueDecl *Array);

std::optional<Fix> padRows(const RewriteContext &Context, const clang::ValueDecl *Name);
std::optional<Fix> padTile(const RewriteContext &Context, const clang::ValueDecl *Name);
std::optional<Fix> swizzle(const RewriteContext &Context, const clang::ValueDecl *Name);

std::optional<Fix> exchangeAxes(const RewriteContext &Context, const clang::FunctionDecl *Kernel);
std::optional<Fix> roundBlock(const RewriteContext &Context, const exec::Launch &Start);

std::optional<Fix> interleaveChunks(const RewriteContext &Context,
                                    const clang::FunctionDecl *Kernel, const clang::Expr *Site);

std::optional<Fix> addressSequentially(const RewriteContext &Context, const exec::Launch &Start,
                                       const clang::Stmt *Branch);

std::optional<Fix> boundLoops(const RewriteContext &Context, const clang::ValueDecl *Name);

/// Whether the code, run in order, comes to \p A after \p B.
bool runsAfter(const RewriteContext &Context, const exec::Trail &A, const exec::Trail &B);

struct BarrierPlace {
  const clang::FunctionDecl *Function;
  const clang::Stmt *Before;
};
/// The last statement between two accesses, in the innermost block that holds both. Nothing if one
/// statement makes the two.
std::optional<BarrierPlace> placeBetween(const RewriteContext &Context, const exec::Trail &A,
                                         const exec::Trail &B);
/// Only where all threads of the block are proved to get.
std::optional<Fix> insertBarrier(const RewriteContext &Context, const BarrierPlace &Place,
                                 bool IsForWarp);

/// For a launch or an asynchronous call in the body of \p Giver.
std::optional<Fix> nameStream(const RewriteContext &Context, const clang::Expr *Work,
                              const clang::FunctionDecl *Giver, const ir::GivenStream &Stream);

/// \p IsSigned says so of each sum in which one of \p Products is a term.
std::optional<Fix> widenProducts(const RewriteContext &Context, const clang::FunctionDecl *Function,
                                 llvm::ArrayRef<const clang::BinaryOperator *> Products,
                                 bool IsSigned);

/// The token of an old name, and the new one.
using Rename = std::pair<clang::SourceLocation, llvm::StringRef>;
std::optional<Fix> renameCalls(const RewriteContext &Context, llvm::ArrayRef<Rename> All);

std::optional<Fix> alignStruct(const RewriteContext &Context, const clang::Expr *Site);
std::optional<Fix> makeTableStatic(const RewriteContext &Context, const clang::ValueDecl *Name);
std::optional<Fix> markGridConstant(const RewriteContext &Context, const clang::ValueDecl *Name);
std::optional<Fix> markRestrict(const RewriteContext &Context, const clang::FunctionDecl *Kernel);

} // namespace cudalint
