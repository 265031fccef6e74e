// Writes a module as text, for `cuda-lint inspect --ir`.
#pragma once

#include "analyzer/ir/Module.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint::ir {

/// Prints the functions that have been lowered.
void print(const Module &Code, llvm::raw_ostream &Out);

} // namespace cudalint::ir
