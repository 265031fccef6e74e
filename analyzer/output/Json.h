// The JSON format, which docs/output.md describes.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

void writeJson(const Report &Whole, llvm::raw_ostream &Out);

} // namespace cudalint
