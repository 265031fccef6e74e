// What a file costs before and after some edits, and what they gained or harmed.
#pragma once

#include "analyzer/lint/Examination.h"

#include <set>

namespace cudalint {

/// What a fix is judged by, as plain data.
struct Standing {
  using Site = std::pair<std::string, unsigned>;
  /// Ends with the kernel's position, so that a gain in one instance cannot hide a loss in another.
  using Access = std::tuple<gpu::Operation, exec::Space, std::size_t>;

  Standing(const Examination &Seen, llvm::ArrayRef<Rule> Rules);

  std::size_t Errors = 0, Gaps = 0;
  std::vector<Location> Kernels;
  std::map<Site, std::map<Access, Cost>> Accesses; ///< The worst of each.
  std::map<std::pair<Site, Picture::Kind>, Picture> Drawings;
  /// The worst of each site and rule, with the related places of all.
  std::map<std::pair<Site, std::string>, Finding> Findings;
  std::set<std::pair<Site, std::string>> Warned;
  /// The findings, and what would be one in a kernel that was otherwise faster.
  std::set<std::pair<Site, std::string>> Known;
  /// The warnings about faults, by their rules and the positions of their kernels.
  std::map<std::pair<std::size_t, std::string>, unsigned> Faults;
};

class Outcome {
public:
  /// \p Before has to outlive it.
  Outcome(const Standing &Before, Standing After, const std::vector<Edit> &Edits)
      : Before(Before), After(std::move(After)), Moves(Edits) {}

  /// Those, at their old places, with an access that costs more or a warning that is new. Nothing
  /// if there is harm that is no kernel's, such as a new error. In those that are \p Restructured,
  /// no site is what it was, and only one more fault is harm.
  std::optional<std::set<Location>> harmedKernels(const std::set<Location> &Restructured) const;
  /// "32 → 1 wavefronts per request", or nothing if \p Old is neither gone nor smaller.
  std::optional<std::string> gainOf(const Finding &Old) const;
  Picture drawingOf(const Finding &Old) const;

private:
  Standing::Site moved(const Standing::Site &Where) const;
  /// What is left of \p Old, or null.
  const Finding *restOf(const Finding &Old) const;

  const Standing &Before;
  Standing After;
  OffsetMap Moves;
};

} // namespace cudalint
