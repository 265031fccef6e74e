// Turns the fixes of a script's programs into edits of its strings.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/python/Extraction.h"

namespace cudalint::python {

/// \p Results has one report for each program, whose edits are of its text. A fix stays only if the
/// edited script gives exactly the edited programs, and changes no other.
void placeEdits(const Extraction &Found, std::vector<Report> &Results);

} // namespace cudalint::python
