// Carries a file's result from its worker to the main process. The format is not kept stable.
#pragma once

#include "analyzer/finding/Report.h"

namespace cudalint {

std::string encodeResult(const Report &Result);
std::optional<Report> decodeResult(const std::string &Bytes);

} // namespace cudalint
