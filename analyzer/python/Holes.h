// Gives each part of a source that is not known a stand-in, by what the C++ around it expects.
#pragma once

#include "analyzer/python/Program.h"

namespace cudalint::python {

/// A number becomes a constant of unknown value, which is declared at \p Top. A type becomes
/// `float`, and statements are left out; both are gaps and assumptions of \p Made.
void fillHoles(Program &Made, const Unknowns &Symbols, const Origin &Top);

/// How the hole at \p From is called in messages.
std::string spellHole(const Origin &From, const Unknowns &Symbols);

} // namespace cudalint::python
