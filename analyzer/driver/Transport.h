// Carries a file's result from its worker to the main process. The format is not kept stable.
#pragma once

#include "analyzer/driver/FileAnalysis.h"

namespace cudalint {

std::string encodeResult(const FileResult &Result);
std::optional<FileResult> decodeResult(const std::string &Bytes);

} // namespace cudalint
