// The formats that code hosts read. In each, a file that was not fully analyzed is reported too.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/finding/RuleInfo.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Gives a path as the host knows it, which is from the top of the outermost repository.
using PathMapper = llvm::function_ref<std::string(llvm::StringRef)>;

void writeSarif(const Report &Whole, llvm::ArrayRef<RuleInfo> Rules, PathMapper HostPath,
                llvm::raw_ostream &Out);
/// Workflow commands, worst first, since GitHub shows only the first few.
void writeGitHub(const Report &Whole, PathMapper HostPath, llvm::raw_ostream &Out);
void writeGitLab(const Report &Whole, PathMapper HostPath, llvm::raw_ostream &Out);

} // namespace cudalint
