// The observers of a launch. Each has a file, which opens with what it observes.
#pragma once

#include "analyzer/exec/device/Warp.h"
#include "analyzer/observe/Facts.h"

#include <llvm/ADT/BitVector.h>

namespace cudalint::observe {

using exec::AccessEvent;
using exec::Warp;

/// What the observers of one trial write to.
class Notebook {
public:
  Notebook(exec::Program &World, Trial &Result) : World(World), Code(World.Code), Result(Result) {}

  Hazard hazardAt(const Warp &W, Hazard::Kind What, ir::SiteId Site, LaneMask Lanes) const;
  Hazard hazardAt(const Warp &W, Hazard::Kind What, const AccessEvent &Event) const;
  /// Keeps the surest of each kind and site.
  void add(Hazard Seen);
  /// Whether one that is as sure is there already.
  bool has(Hazard::Kind What, ir::SiteId Site, Certainty Sureness = Certainty::Likely) const {
    const auto Entry = Positions.find({Site, What});
    return Entry != Positions.end() && Result.Hazards[Entry->second].Sureness >= Sureness;
  }

  exec::Program &World;
  const ir::Module &Code;
  Trial &Result;
  /// A block that the grid may not have showed what would be certain if it had, or had no work.
  bool WantsFirstBlock = false;
  /// A barrier or a mask stands under a guard, which only the last block may fail.
  bool WantsLastBlock = false;
  bool WantsGridEnd = false; ///< Its last warp, even if the grid rests on stand-ins.

private:
  llvm::DenseMap<std::pair<ir::SiteId, unsigned>, unsigned> Positions;
};

/// Lets a run that is no fair sample count only at the sites that no fair one has reached.
class FairSample {
public:
  bool admits(const Warp &W, ir::SiteId Site) {
    if (Site.Index >= Reached.size())
      Reached.resize(2 * Site.Index + 1);
    if (W.isExtra())
      return !Reached[Site.Index];
    Reached.set(Site.Index);
    return true;
  }

private:
  llvm::BitVector Reached;
};

class Observer : public exec::Observer {
public:
  explicit Observer(Notebook &Notes) : Notes(Notes), Result(Notes.Result) {}
  /// After the last block.
  virtual void finish() {}
  /// Whether it would compare the inner block with the blocks next to it.
  virtual bool wantsNeighbours() const { return false; }

protected:
  Notebook &Notes;
  Trial &Result;
};

/// Those for \p Wanted, and the one for coverage.
std::vector<std::unique_ptr<Observer>> makeObservers(Notebook &Notes, Topics Wanted);

std::unique_ptr<Observer> observeTraffic(Notebook &Notes);
std::unique_ptr<Observer> observeDivergence(Notebook &Notes);
std::unique_ptr<Observer> observeLocalArrays(Notebook &Notes);
std::unique_ptr<Observer> observeConstants(Notebook &Notes);
std::unique_ptr<Observer> observeReloads(Notebook &Notes);
std::unique_ptr<Observer> observeDoubles(Notebook &Notes);
std::unique_ptr<Observer> observeAddresses(Notebook &Notes);
std::unique_ptr<Observer> observeBarriers(Notebook &Notes);
std::unique_ptr<Observer> observeMasks(Notebook &Notes);
std::unique_ptr<Observer> observeRaces(Notebook &Notes);
std::unique_ptr<Observer> observeGlobalRaces(Notebook &Notes);
std::unique_ptr<Observer> observeDeadlocks(Notebook &Notes);
std::unique_ptr<Observer> observeUndefined(Notebook &Notes);
std::unique_ptr<Observer> observeTails(Notebook &Notes);
std::unique_ptr<Observer> observeOverflow(Notebook &Notes);
std::unique_ptr<Observer> observeCoverage(Notebook &Notes);

/// The calls and loops of the project that lead \p W to \p Site, and then that.
exec::Trail trailTo(const Warp &W, ir::SiteId Site);
gpu::Access accessOf(gpu::Operation Op, unsigned Bytes, LaneMask Active,
                     const exec::Lanes &Pointer);
/// Whether only a path that the stand-ins speak against leads to \p Event. A warp that is timed
/// weighs its paths instead.
bool isDoubtful(const Warp &W, const AccessEvent &Event);
/// Whether an address that rests on \p From may go further with the stand-ins than it ever does.
inline bool isBounded(const Warp &W, const Provenance &From) {
  return W.T.Now.Path.IsBounded && From.has(Provenance::Thread | Provenance::Counter);
}
/// Whether the addresses of \p Event are known well enough to call anything a fault.
bool isExact(const AccessEvent &Event);
/// The lanes of \p Event that go to the same object as the first.
LaneMask lanesInFirstObject(const AccessEvent &Event);

} // namespace cudalint::observe
