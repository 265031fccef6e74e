#include "analyzer/warp/HostLog.h"

namespace cudalint::warp {

void HostLog::allocate(Address At, Allocation Made, std::uint64_t Owner, unsigned Depth) {
  if (At.space() == Space::Static)
    Blocks[At.base().bits()] = {std::move(Made), Owner >> 1, Depth};
}

std::uint64_t HostLog::ownerOf(Address At) const {
  const auto Entry = Blocks.find(At.base().bits());
  return Entry != Blocks.end() && Entry->second.Owner != 0 ? Entry->second.Owner : At.base().bits();
}

void HostLog::lose(Address At) { Lost.insert(ownerOf(At)); }

bool HostLog::isLost(Address At) const { return HasLostAll || Lost.contains(ownerOf(At)); }

Allocation HostLog::allocationAt(Address At, unsigned Depth) const {
  const auto Entry = Blocks.find(At.base().bits());
  if (Entry == Blocks.end() || Depth > Entry->second.Depth ||
      (Entry->second.Made.isPageable() && isLost(At)))
    return {};
  return Entry->second.Made;
}

void HostLog::recordEvent(std::uint64_t Event, Stamp When, const clang::Expr *Site) {
  Events[Event >> 1] = {When, Site};
  LastEvent = When;
}

std::pair<Stamp, const clang::Expr *> HostLog::recordOf(std::uint64_t Event) const {
  return Events.lookup(Event >> 1);
}

void HostLog::readClock(UnknownId Reading, Stamp When, const Backlog &Queue,
                        const clang::Expr *Site) {
  // Where an event times the GPU, the clock is meant to time the host.
  Readings[Reading] = {When, LastEvent > Queue.Launched ? Backlog() : Queue, Site};
}

void HostLog::subtract(const Origin &End, const Origin &Start) {
  const auto Latest = [&](const Origin &From) {
    ClockReading Last;
    for (const UnknownId Id : From.unknowns())
      if (const ClockReading Next = Readings.lookup(Id); Next.When > Last.When)
        Last = Next;
    return Last;
  };
  const ClockReading Stop = Latest(End);
  const Stamp Began = Latest(Start).When;
  if (Began != 0 && Stop.Queue.Launched > std::max(Began, Stop.Queue.Waited))
    add({HostFact::ClockNotAwaited, Stop.Site, Stop.Queue.Launch});
}

void HostLog::add(HostFact Fact) {
  if (!IsUnreliable && Seen.insert({Fact.Site, Fact.What}).second)
    Facts.push_back(std::move(Fact));
}

} // namespace cudalint::warp
