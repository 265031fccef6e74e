// A module as bytes, for another process of the same build. The format is not kept stable.
#pragma once

#include "analyzer/ir/Module.h"

#include <optional>

namespace cudalint::ir {

std::string serialize(const Module &Code);
std::optional<Module> deserialize(const std::string &Bytes);

} // namespace cudalint::ir
