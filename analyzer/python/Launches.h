// Writes the launches of Python as host functions of C++, which the engine then follows as any
// other.
#pragma once

#include "analyzer/python/Program.h"

namespace cudalint::python {

void addLaunches(Program &Made, const Source &Given, const Unknowns &Symbols);

} // namespace cudalint::python
