// What `cuda-lint verify --format json` measured, matched to the findings of a report.
#pragma once

#include "analyzer/finding/Finding.h"

#include <llvm/Support/Error.h>

namespace cudalint {

class Measurements {
public:
  static llvm::Expected<Measurements> parse(llvm::StringRef Text);

  /// "confirmed on NVIDIA H100: 32 sectors per request, …", or nothing.
  std::string describe(const Finding &F) const;
  bool isEmpty() const { return ByPlace.empty(); }

private:
  struct Entry {
    std::string File, Text;
  };
  /// By rule, line and column.
  std::multimap<std::tuple<std::string, unsigned, unsigned>, Entry> ByPlace;
};

} // namespace cudalint
