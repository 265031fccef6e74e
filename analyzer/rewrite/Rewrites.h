// The rewrites. Each gives a candidate that the driver has yet to check, or nothing if the code is
// not of a form that it understands. What it cannot prove on the AST becomes the fix's doubt.
#pragma once

#include "analyzer/finding/Fix.h"
#include "analyzer/warp/Study.h"

namespace cudalint {

struct RewriteContext {
  warp::Program &Code;
  const warp::Study &Studied;
  gpu::Architecture Arch;
};

/// The least number of elements to add to the rows of a shared array so that none of its sampled
/// accesses conflicts, in any instance of its template and under any launch.
std::optional<unsigned> leastPadding(const RewriteContext &Context, const clang::ValueDecl *Array);

// SharedLayout.cpp
std::optional<Fix> padRows(const RewriteContext &Context, const clang::ValueDecl *Array);
std::optional<Fix> swizzle(const RewriteContext &Context, const clang::ValueDecl *Array);

// LaunchShapes.cpp
std::optional<Fix> exchangeAxes(const RewriteContext &Context, const clang::FunctionDecl *Kernel);
std::optional<Fix> roundBlock(const RewriteContext &Context, const warp::Launch &Start);

// LoopForms.cpp
std::optional<Fix> interleaveChunks(const RewriteContext &Context,
                                    const clang::FunctionDecl *Kernel, const clang::Expr *Site);
std::optional<Fix> boundLoops(const RewriteContext &Context, const clang::ValueDecl *Array);
std::optional<Fix> addressSequentially(const RewriteContext &Context, const warp::Launch &Start,
                                       const clang::Stmt *Branch);

// Declarations.cpp
std::optional<Fix> alignStruct(const RewriteContext &Context, const clang::Expr *Site);
std::optional<Fix> markGridConstant(const RewriteContext &Context, const clang::ValueDecl *Name);
std::optional<Fix> markRestrict(const RewriteContext &Context, const clang::FunctionDecl *Kernel);

} // namespace cudalint
