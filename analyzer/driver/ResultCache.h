// Keeps each file's result for as long as nothing that it was made from has changed.
#pragma once

#include "analyzer/config/RunOptions.h"
#include "analyzer/frontend/Workspace.h"

namespace cudalint {

class ResultCache {
public:
  explicit ResultCache(Workspace &Shared) : Shared(Shared) {}

  /// The bytes of encodeResult().
  std::optional<std::string> find(const std::string &File, const RunOptions &Options);
  /// To be called in the worker, whose Workspace has logged the inputs.
  void store(const std::string &File, const RunOptions &Options, const std::string &Result) const;

private:
  Workspace &Shared;
};

} // namespace cudalint
