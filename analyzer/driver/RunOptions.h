// Everything that decides the result of a run.
#pragma once

#include "analyzer/driver/Rule.h"
#include "analyzer/finding/Finding.h"
#include "analyzer/frontend/ParseOptions.h"

#include <chrono>

namespace cudalint {

struct RunOptions {
  ParseOptions Parsing;
  std::vector<Rule> Rules;
  Severity MinSeverity = Severity::Warning;
  Impact MinImpact = Impact::Low;
  /// The nvcc that is asked for each kernel's real stack frame, or nothing.
  std::string Nvcc;
  bool OffersFixes = false;
  bool ListsAccesses = false;
  bool ListsLaunches = false;
  unsigned Jobs = 1;
  std::chrono::seconds FileTimeLimit{300};
};

} // namespace cudalint
