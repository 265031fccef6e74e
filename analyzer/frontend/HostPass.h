// Decides whether nvcc's host pass, which has no `__CUDA_ARCH__`, sees other host code in a file.
#pragma once

#include "analyzer/frontend/TranslationUnit.h"

namespace cudalint {

/// It does if the project's own code outside device functions depends on the architecture, and
/// there may be a launch. \p DeviceCode is where the parse found device functions.
bool differsOnHost(const TranslationUnit &Unit, llvm::ArrayRef<clang::SourceRange> DeviceCode,
                   bool HasHostCode);

} // namespace cudalint
