// What decides the findings of one file.
#pragma once

#include "analyzer/finding/Links.h"
#include "analyzer/frontend/ParseOptions.h"
#include "analyzer/gpu/Card.h"
#include "analyzer/lint/Rule.h"

namespace cudalint {

struct LintOptions {
  ParseOptions Parsing;
  std::vector<Rule> Rules; ///< All that there are, until Settings has chosen those of one file.
  /// The rules about faults in kernels that are not among them. A fix has to pass those too.
  std::vector<Rule> FaultRules;
  /// The nvcc that is asked for each kernel's real stack frame, or nothing.
  std::string Nvcc;
  /// From the configuration: the name of a kernel, and a line as its comment would have it.
  std::vector<std::pair<std::string, std::string>> Assumed;
  /// If not empty, nothing is studied but these kernel templates.
  std::vector<TemplateName> Templates;
  std::optional<std::vector<std::string>> Arguments; ///< Of the program.
  std::vector<std::string> Program; ///< The files that the user has named as its parts.
  std::optional<gpu::Card> Gpu;     ///< If the user has chosen one.
  bool Estimates = false;           ///< Only the launches of the run are studied, and with care.
  /// Whether findings get an impact, for which their launches have to be timed.
  bool WeighsFindings = true;
  bool OffersFixes = false;
  /// The first and the last line of the file whose findings get their fixes checked first.
  std::pair<unsigned, unsigned> Focus;
  bool ListsAccesses = false;
};

} // namespace cudalint
