#include "analyzer/observe/Observers.h"

namespace cudalint::observe {

Hazard Notebook::hazardAt(const Warp &W, Hazard::Kind What, ir::SiteId Site, LaneMask Lanes) const {
  Site = W.T.charged(Site);
  return {What,
          Site,
          Code.Sites[Site].Text,
          Certainty::Likely,
          Lanes,
          W.T.frame().Id,
          W.Owner.Chosen.Index,
          W.Index,
          W.T.frame().OwnCall};
}

Hazard Notebook::hazardAt(const Warp &W, Hazard::Kind What, const AccessEvent &Event) const {
  Hazard Seen = hazardAt(W, What, Event.Site, lanesInFirstObject(Event));
  Seen.Variable = Event.variable();
  Seen.Array = Event.Target ? Event.Target->Name : Code.Variables[Seen.Variable].Name;
  Seen.Op = Event.Made.Op;
  Seen.Bytes = Event.Made.Bytes;
  if (const exec::Allocation *Memory = W.Owner.Bound.Pointees.lookup(Event.First.base().bits()))
    Seen.Memory = *Memory;
  return Seen;
}

void Notebook::add(Hazard Seen) {
  const auto [Entry, IsNew] = Positions.try_emplace({Seen.Site, Seen.What}, Result.Hazards.size());
  if (IsNew)
    Result.Hazards.push_back(std::move(Seen));
  else if (Seen.Sureness > Result.Hazards[Entry->second].Sureness)
    Result.Hazards[Entry->second] = std::move(Seen);
}

std::vector<std::unique_ptr<Observer>> makeObservers(Notebook &Notes, Topics Wanted) {
  std::vector<std::unique_ptr<Observer>> Made;
  Made.push_back(observeCoverage(Notes));
  for (const auto &[Topic, Make] : {std::pair(topic::Traffic, &observeTraffic),
                                    {topic::Divergence, &observeDivergence},
                                    {topic::LocalArrays, &observeLocalArrays},
                                    {topic::Constants, &observeConstants},
                                    {topic::Reloads, &observeReloads},
                                    {topic::Doubles, &observeDoubles},
                                    {topic::Addresses, &observeAddresses},
                                    {topic::Barriers, &observeBarriers},
                                    {topic::Masks, &observeMasks},
                                    {topic::Races, &observeRaces},
                                    {topic::GlobalRaces, &observeGlobalRaces},
                                    {topic::Deadlocks, &observeDeadlocks},
                                    {topic::Undefined, &observeUndefined},
                                    {topic::Tails, &observeTails},
                                    {topic::Overflow, &observeOverflow}})
    if ((Wanted & Topic) != 0)
      Made.push_back(Make(Notes));
  return Made;
}

exec::Trail trailTo(const Warp &W, ir::SiteId Site) {
  exec::Trail Steps = W.T.Position;
  const auto *Call = llvm::find_if(Steps, [&](const exec::TrailStep &S) { return S.Site == Site; });
  if (W.T.frame().Charged && Call != Steps.end())
    Steps.truncate(Call - Steps.begin() + 1);
  else
    Steps.push_back({Site, W.T.frame().Id});
  return Steps;
}

gpu::Access accessOf(gpu::Operation Op, unsigned Bytes, LaneMask Active,
                     const exec::Lanes &Pointer) {
  gpu::Access Access{Op, Bytes, Active};
  for (const unsigned Lane : gpu::lanesOf(Active))
    Access.Addresses[Lane] = Pointer[Lane];
  return Access;
}

bool isDoubtful(const Warp &W, const AccessEvent &Event) {
  return !W.Owner.Chosen.IsTimed &&
         (W.T.Now.Path.IsThin || W.T.Now.Path.Contradicted.sharesUnknownWith(Event.Pointer.From));
}

bool isExact(const AccessEvent &Event) {
  return !Event.Made.IsModelled && Event.Pointer.From.isCertain();
}

LaneMask lanesInFirstObject(const AccessEvent &Event) {
  return exec::lanesWhere(Event.Lanes, [&](unsigned Lane) {
    return Address(Event.Pointer.Bits[Lane]).base() == Event.First.base();
  });
}

} // namespace cudalint::observe
