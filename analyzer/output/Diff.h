// Writes changes as a patch that `git apply` takes.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {

void writeDiff(llvm::StringRef Path, llvm::StringRef Before, llvm::StringRef After,
               llvm::raw_ostream &Out);

} // namespace cudalint
