// Whether an expression has one value in every run, whoever calls the function that holds it.
#pragma once

#include "analyzer/python/Script.h"

namespace cudalint::python {

/// It must consist of numbers, and of names that are bound once to such. \p Function may be null.
bool isConstant(const Node &Expression, const Node *Function, const Script &Module);

} // namespace cudalint::python
