// One finding, as plain data that outlives the AST.
#pragma once

#include "analyzer/finding/Certainty.h"
#include "analyzer/finding/Fix.h"
#include "analyzer/finding/Probe.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// How certain a finding is. A note rests on data or on an unknown that may well be harmless.
enum class Severity : std::uint8_t { Note, Warning, Error };

/// How much time a finding is likely to cost, if it is real.
enum class Impact : std::uint8_t { Low, Medium, High };

const char *nameOf(Severity Level);
const char *nameOf(Impact Level);

struct Cost {
  std::string Metric;
  double Actual = 0;
  double Ideal = 0;

  double ratio() const { return Ideal > 0 ? Actual / Ideal : Actual; }
};

struct RelatedLocation {
  std::string Message;
  Location Where;

  bool operator==(const RelatedLocation &) const = default;
};

/// The call in the project's own code that leads to a finding in vendored code.
struct Caller {
  Location Where; ///< Without a file if there is none.
  std::string SourceLine, Anchor;
};

struct Finding {
  std::string Rule;
  Severity Level = Severity::Warning;
  Impact Weight = Impact::Medium;
  std::string Message;
  std::string Evidence; ///< What the lanes did.
  std::string Advice;   ///< What to change.
  std::string Subject;  ///< The array concerned, if there is one.
  Location Where;
  std::string SourceLine;
  /// For each piece of code that it stands for, its places in the macros that it came through.
  std::vector<std::vector<Location>> MacroSites;
  std::vector<std::string> Kernels;
  std::optional<Cost> Price;
  /// The estimated time of the kernel with this finding over its time without, all else mended.
  double Slowdown = 1;
  std::vector<std::string> Assumptions;
  std::vector<RelatedLocation> Related; ///< Includes the name of each kernel in Kernels.
  /// What tells it from the others of its file and rule, whatever the layout of the text.
  std::string Anchor;
  std::string Fingerprint;
  Caller OwnCall; ///< Until the finding has been moved there.
  /// Those of the places in vendored code that it stands for, which older baselines hold.
  std::vector<std::string> InnerFingerprints;
  Picture Drawing;
  std::vector<Fix> Fixes; ///< Alternatives, the safe ones first.
  Probe Check;
  bool IsMinor = false; ///< It costs little, and the user has not asked to see such findings.
  bool IsAboutComment = false; ///< A suppression comment, which another should not be added for.
};

constexpr Severity severityOf(Certainty Sureness) {
  return Sureness == Certainty::Certain  ? Severity::Error
         : Sureness == Certainty::Likely ? Severity::Warning
                                         : Severity::Note;
}

/// Whether \p A deserves attention before \p B: more certain, then more costly.
bool isWorse(const Finding &A, const Finding &B);

/// Gives one to each finding that has none. Twins are numbered in order.
void assignFingerprints(std::vector<Finding> &Findings,
                        llvm::function_ref<std::string(llvm::StringRef)> StablePath);

/// Moves each finding that has an OwnCall there, and takes its fingerprint for an inner one.
void moveToOwnCalls(std::vector<Finding> &Findings);

/// The message with the evidence, the assumptions and the advice, a line for each.
std::string describeFully(const Finding &F);

/// "32" or "4.5": a mean count with at most one decimal.
std::string formatCount(double Count);

/// "1 sector" or "4.5 sectors".
std::string counted(double Count, const std::string &Noun);

} // namespace cudalint
