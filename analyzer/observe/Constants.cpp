// Observes how many addresses each read of `__constant__` memory asks for.

#include "analyzer/observe/Observers.h"

namespace cudalint::observe {
namespace {

class Constants : public Observer {
public:
  using Observer::Observer;

  void onAccess(const Warp &W, const AccessEvent &Event) override {
    if (Event.First.space() != Space::Static ||
        Notes.Code.Variables[Event.variable()].Home != ir::Storage::Constant ||
        isDoubtful(W, Event) || !Sample.admits(W, Event.Site))
      return;
    unsigned Words = 0;
    exec::forEachKey(
        Event.Lanes, Event.Pointer.Bits, [](std::uint64_t Bits) { return Bits / gpu::BankBytes; },
        [&](unsigned, LaneMask) { ++Words; });
    ConstantFact &Fact = Result.ConstantReads[Event.Site];
    if (Words * Fact.Requests >= Fact.Addresses)
      Fact.Example = accessOf(Event.Made.Op, Event.Made.Bytes, Event.Lanes, Event.Pointer.Bits);
    Fact.Variable = Event.variable();
    Fact.From |= Event.Pointer.From;
    if (Event.Lanes != W.AllItsLanes)
      Fact.From.add(W.T.Now.Path.Mask.flags() & Provenance::Assumed);
    Fact.Requests += W.weight();
    Fact.Addresses += W.weight() * Words;
  }

private:
  FairSample Sample;
};

} // namespace

std::unique_ptr<Observer> observeConstants(Notebook &Notes) {
  return std::make_unique<Constants>(Notes);
}

} // namespace cudalint::observe
