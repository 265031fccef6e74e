// The output of `estimate`: a table for people, and JSON.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

using Row = std::vector<std::string>;

/// A head, and a row for each estimate.
std::vector<Row> tabulate(const std::vector<Estimate> &All);
/// What the row of \p Launch has no room for, a line for each thing.
std::vector<std::string> remarksOn(const Estimate &Launch);

void writeEstimates(const Report &Whole, llvm::raw_ostream &Out);
/// \p Gpu is named if there is no launch to name one.
void writeEstimatesJson(const Report &Whole, const std::string &Gpu, llvm::raw_ostream &Out);

} // namespace cudalint
