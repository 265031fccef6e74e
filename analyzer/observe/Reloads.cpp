// Observes the loads that the compiler has to repeat, because a store may have hit their address.

#include "analyzer/observe/Observers.h"

namespace cudalint::observe {
namespace {

class Reloads : public Observer {
public:
  using Observer::Observer;

  void onFence(const Warp &W) override { Warps[W.Index].Loaded.clear(); }

  void onAccess(const Warp &W, const AccessEvent &Event) override {
    if (Event.First.space() != Space::Global || Event.Target->IsRestrict || Event.Made.IsVolatile ||
        Event.variable() || isDoubtful(W, Event) || W.isExtra())
      return;
    History &Past = Warps[W.Index];
    if (Event.Made.Op == gpu::Operation::Store || Event.Made.Op == gpu::Operation::Atomic) {
      ++Past.Stores;
      Past.LastStore = Event.Site;
      return;
    }
    const auto Entry =
        Past.Loaded
            .try_emplace(ir::mix(Event.Pointer.Shape.hash(), Event.First.bits()) >> 1, Past.Stores)
            .first;
    if (std::exchange(Entry->second, Past.Stores) == Past.Stores || W.T.frame().Charged)
      return;
    ReloadFact &Fact = Result.Reloads[Event.Site];
    Fact.Array = Event.First.base();
    Fact.Store = Past.LastStore;
    Fact.Count += W.weight();
    Fact.CachePasses += W.weight() * gpu::cachePasses(accessOf(Event.Made.Op, Event.Made.Bytes,
                                                               Event.Lanes, Event.Pointer.Bits));
  }

private:
  struct History {
    /// How many stores there had been when each address was last loaded.
    llvm::DenseMap<std::uint64_t, unsigned> Loaded;
    unsigned Stores = 0;
    ir::SiteId LastStore;
  };
  std::map<unsigned, History> Warps;
};

} // namespace

std::unique_ptr<Observer> observeReloads(Notebook &Notes) {
  return std::make_unique<Reloads>(Notes);
}

} // namespace cudalint::observe
