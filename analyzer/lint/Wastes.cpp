#include "analyzer/lint/Wastes.h"

namespace cudalint {
namespace {

bool isData(const observe::AccessFact &Fact) { return Fact.From.has(exec::Provenance::Scattered); }

} // namespace

Wastes::Wastes(const observe::Trial &Timed) : Load(Timed.Load) {
  for (const observe::AccessFact &Fact : Timed.Accesses) {
    const auto AddTo = [&](Sums &Sum) {
      Sum.Requests += Fact.Requests;
      if (Fact.IsWasteful)
        (isData(Fact) ? Sum.Scattered : Sum.Regular) += Fact.Waste;
    };
    AddTo(Causes[{Fact.Where, "", Fact.Site}]);
    if (!Fact.Array.empty())
      AddTo(Causes[{Fact.Where, Fact.Array, {}}]);
    if (Fact.IsWasteful && !isData(Fact))
      Regular += Fact.Waste;
  }
}

Wastes::Cause Wastes::causeOf(const observe::AccessFact &Fact) const {
  const auto Entry =
      Causes.find({Fact.Where, Fact.Array, Fact.Array.empty() ? Fact.Site : ir::SiteId()});
  const Sums Sum = Entry == Causes.end() ? Sums() : Entry->second;
  return isData(Fact) ? Cause{Sum.Scattered, Sum.Requests, mended()}
                      : Cause{Sum.Regular, Sum.Requests, Load.without(Regular - Sum.Regular)};
}

} // namespace cudalint
