// The rewrites that change which thread does what, or write new accesses. Each looks at a whole
// kernel, and rests on the dependences in its trace.
#pragma once

#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

std::optional<Fix> giveRowsToWarps(const RewriteContext &Context,
                                   const clang::FunctionDecl *Kernel);
std::optional<Fix> transposeThroughTile(const RewriteContext &Context,
                                        const clang::FunctionDecl *Kernel);
std::optional<Fix> sweepThroughTile(const RewriteContext &Context,
                                    const clang::FunctionDecl *Kernel);
std::optional<Fix> exchangeQuotient(const RewriteContext &Context,
                                    const clang::FunctionDecl *Kernel);
std::optional<Fix> exchangeBlockIndex(const RewriteContext &Context,
                                      const clang::FunctionDecl *Kernel);
std::optional<Fix> mergeBlocks(const RewriteContext &Context, const clang::FunctionDecl *Kernel);
/// The grid grows by \p Factor, rounded down to a power of two, and at least doubles.
std::optional<Fix> enlargeGrid(const RewriteContext &Context, const clang::FunctionDecl *Kernel,
                               double Factor);
std::optional<Fix> moveVectors(const RewriteContext &Context, const clang::FunctionDecl *Kernel);
std::optional<Fix> combineAtomics(const RewriteContext &Context, const clang::FunctionDecl *Kernel);
std::optional<Fix> keepSumsInRegisters(const RewriteContext &Context,
                                       const clang::FunctionDecl *Kernel);

} // namespace cudalint
