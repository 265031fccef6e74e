#include "analyzer/study/Witnesses.h"

#include "analyzer/gpu/Architecture.h"
#include "analyzer/tuning/Tuning.h"

namespace cudalint::study {

using exec::Launch;
using exec::Provenance;
using exec::UnknownId;

std::vector<GridWitness> findGridWitnesses(HostRuns &Host, const exec::Unknowns &Unknown) {
  // Each size is as large as its guard allows, which may or may not include the limit itself.
  std::map<UnknownId, std::uint64_t> Sizes;
  for (const Launch &Start : Host.launches(exec::Scenario::Round))
    for (const Provenance From = Start.Grid.From[1] | Start.Grid.From[2];
         const UnknownId Id : From.unknowns())
      if (const auto Limit = Start.Guards.Limits.find(Id);
          Unknown.roleOf(Id) < exec::Role::BlockThreads)
        Sizes.try_emplace(Id, Limit == Start.Guards.Limits.end()
                                  ? tuning::HugeSize
                                  : std::min(Limit->second - 1, tuning::HugeSize));
  std::vector<GridWitness> Found;
  if (Sizes.empty())
    return Found;
  std::set<ir::SiteId> Sites;
  for (const Launch &Start : Host.launchesWith({Sizes}))
    for (const unsigned Axis : {1, 2}) {
      const Provenance &From = Start.Grid.From[Axis];
      const auto Ids = From.unknowns();
      if (Start.Grid.Size[Axis] <= gpu::MaxGrid[Axis] || Ids.empty() ||
          From.has(Provenance::Inexact) || Start.Guards.rejects(From) ||
          !llvm::all_of(Ids, [&](UnknownId Id) { return Sizes.contains(Id); }) ||
          !Sites.insert(Start.Site).second)
        continue;
      const auto Limit = Start.Guards.Limits.find(Ids.front());
      // The largest integer is a limit of the type, and says nothing about the input.
      Found.push_back({Start, Axis, Sizes.at(Ids.front()),
                       Ids.size() == 1 && Limit != Start.Guards.Limits.end() &&
                           std::cmp_less_equal(Limit->second, tuning::LargestSize)});
    }
  return Found;
}

} // namespace cudalint::study
