// The text that combines the values of a warp's lanes.
#pragma once

#include "analyzer/restructure/Patch.h"

namespace cudalint {

/// Whether a shuffle moves it, and `+`, `min` and `max` keep it.
bool isShuffled(clang::QualType Type);

/// The statement that folds \p Value into \p Target.
std::string foldInto(ir::Operator How, const std::string &Target, const std::string &Value);

/// A loop that leaves in each of \p Values, in every lane, what it has in all lanes together.
std::string reduceInWarp(Writer &Write, const std::string &Offset,
                         llvm::ArrayRef<std::pair<std::string, ir::Operator>> Values);

/// The operator of \p Statement, if it is nothing but an atomic whose order makes no difference.
std::optional<ir::Operator> combiningAtomic(Patch &P, const clang::Stmt *Statement);

} // namespace cudalint
