// The cells of a notebook that are not Python: `%%cuda`, `%%writefile`, and commands of the shell.
#pragma once

#include "analyzer/python/Harvest.h"
#include "analyzer/python/Script.h"

namespace cudalint::python {

void harvestCells(const Script &Linted, Harvest &Found);

} // namespace cudalint::python
