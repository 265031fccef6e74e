// One self-contained page, with no script.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/output/Measurements.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

void writeHtml(const Report &Whole, const Measurements &Measured,
               llvm::function_ref<std::string(const std::string &)> TextOf, llvm::raw_ostream &Out);

} // namespace cudalint
