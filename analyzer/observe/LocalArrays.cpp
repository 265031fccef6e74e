// Observes the uses of local arrays that registers cannot serve: run-time indices and escapes.

#include "analyzer/exec/Memory.h"
#include "analyzer/gpu/Caches.h"
#include "analyzer/observe/Observers.h"

#include <cmath>
#include <numeric>

namespace cudalint::observe {
namespace {

/// The words of each lane that \p Event stands for.
double wordsOf(const Warp &W, const AccessEvent &Event) {
  return W.weight() * std::max(Event.Made.Bytes / gpu::BankBytes, 1U);
}

class LocalArrays : public Observer {
public:
  using Observer::Observer;

  void onEscape(const Warp & /*W*/, const exec::Slot &Lent, ir::SiteId Site) override {
    if (const ir::Variable &Array = Notes.Code.Variables[Lent.Variable];
        Array.IsInProject && !Array.IsGridConstant)
      factFor(Lent.Variable).Escape = Site;
  }

  void onAccess(const Warp &W, const AccessEvent &Event) override {
    const exec::Value &Pointer = Event.Pointer;
    if (!Event.Local || !Notes.Code.Variables[Event.variable()].IsInProject ||
        !Sample.admits(W, Event.Site) || Pointer.isConstant() ||
        !Pointer.From.has(Provenance::Indexed | Provenance::Counter))
      return;
    const bool IsStore = Event.Made.Op != gpu::Operation::Load;
    ArrayFact &Fact = factFor(Event.variable());
    Fact.IsWritten |= Event.Local->IsWritten;
    charge(Fact, W, Event);
    if (!Fact.Index) {
      const exec::Contents *Held = contentsAt(W.T, Event.First);
      Fact.Index = Event.Site;
      Fact.ElementBytes = Event.Made.Bytes;
      Fact.IsTable =
          !Event.Local->IsWritten && Held && !Held->Cells.empty() &&
          llvm::all_of(Held->Cells, [](const exec::Cell &C) { return C.Held.isConstant(); });
    }
    if (!Instructions.insert(ir::mix(ir::mix(W.T.Copy, Event.Site.key()), IsStore ? 1 : 0) >> 1)
             .second)
      return;
    if (W.T.RolledDepth == 0) {
      ++(IsStore ? Fact.Writes : Fact.Reads);
    } else {
      ++(IsStore ? Fact.LoopWrites : Fact.LoopReads);
      Fact.IsIndexedByData |= Pointer.From.has(Provenance::Data);
    }
  }

private:
  ArrayFact &factFor(ir::VariableId Id) {
    return Result.Arrays.insert({Id, {Id, Notes.Code.Variables[Id].Bytes}}).first->second;
  }

  /// Local memory interleaves the lanes' words, so lanes with one index are coalesced.
  void charge(ArrayFact &Fact, const Warp &W, const AccessEvent &Event) {
    const bool IsStore = Event.Made.Op != gpu::Operation::Load;
    gpu::Access Access{gpu::Operation::Load, gpu::BankBytes, Event.Lanes};
    for (const unsigned Lane : gpu::lanesOf(Event.Lanes)) {
      const std::uint64_t Offset =
          Address(Event.Pointer.Bits[Lane]).offset() % std::max<std::uint64_t>(Fact.Bytes, 1);
      Access.Addresses[Lane] = (Offset / gpu::BankBytes * gpu::WarpSize + Lane) * gpu::BankBytes;
    }
    const double Words = wordsOf(W, Event);
    Fact.Traffic.Instructions += W.weight();
    Fact.Traffic.CachePasses += Words * gpu::cachePasses(Access);
    // L1 passes each store on.
    if (IsStore) {
      Fact.Traffic.StoreSectors += Words * gpu::sectors(Access).Actual;
      Fact.Traffic.StoreLines += Words * gpu::lines(Access);
    }
    if (W.Owner.Chosen.IsTimed)
      chargeMisses(Fact, W, Event, Access);
  }

  /// Counts what may miss the caches, for ArrayFact::addMisses.
  void chargeMisses(ArrayFact &Fact, const Warp &W, const AccessEvent &Event,
                    const gpu::Access &Access) {
    const bool IsStore = Event.Made.Op != gpu::Operation::Load;
    // An array whose used part hangs on an unknown is sized for the worst case, and mostly empty.
    if (const Provenance &From = Event.Pointer.From;
        !W.T.IsWeightKnown || !(From.isKnown() || From.has(Provenance::Scattered)))
      return;
    // An element that is used again at once is still in the caches.
    if (const std::uint64_t Element = Event.First.bits();
        std::exchange(LastElement[ir::mix(Event.Site.key(), IsStore ? 1 : 0) >> 1], Element) ==
        Element)
      return;
    const gpu::Cost Sectors = gpu::sectors(Access);
    const double Words = wordsOf(W, Event);
    const double Moved = Words * gpu::bursts(Access) * gpu::BurstBytes / gpu::SectorBytes;
    if (IsStore) {
      // A burst that is only partly written has to be read as well.
      Fact.Evicted += Sectors.Actual > Sectors.Ideal ? 2 * Moved : Moved;
      Fact.FilledBytes += W.weight() * Event.Made.Bytes;
    } else {
      Fact.Reloaded += Words * Sectors.Actual;
      Fact.Refetched += Moved;
    }
  }

  FairSample Sample;
  llvm::DenseMap<std::uint64_t, std::uint64_t> LastElement; ///< Of each site's loads, and stores.
  llvm::DenseSet<std::uint64_t> Instructions;
};

} // namespace

bool ArrayFact::leavesRegisters(const ir::Module &Code) const {
  // ptxas turns a run-time index into a chain of selects if the elements are words and the chain is
  // short. These are the lengths from which it does not, as nvcc 13.0 shows for sm_90.
  constexpr unsigned WrittenInLoop = 5, GatheredInLoop = 8, ReadInLoop = 33, WrittenOnce = 64;
  constexpr unsigned SelectsForReads = 128, TableLength = 32;
  const ir::Variable &Array = Code.Variables[Variable];
  if (Escape)
    return true;
  // A parameter that is only read stays where the caller put it.
  if (Array.IsParameter && !IsWritten)
    return false;
  const std::uint64_t Length = Bytes / std::max(ElementBytes, 1U);
  if (Length <= 2)
    return false;
  if (IsTable && !IsWritten)
    return Length >= TableLength && !Array.IsConst;
  if (ElementBytes != gpu::BankBytes)
    return true;
  return (LoopWrites > 0 && Length >= WrittenInLoop) ||
         (LoopReads > 0 && Length >= (IsIndexedByData ? GatheredInLoop : ReadInLoop)) ||
         (Writes > 0 && Length >= WrittenOnce) || Reads * Length >= SelectsForReads;
}

void ArrayFact::addMisses(const gpu::Card &Gpu, const gpu::Workload &Load) {
  const gpu::CacheRoom Room(Gpu, Load);
  // A loop may fill only a part of it. Other arrays are taken to have their turn at other times.
  const double Used = std::min(static_cast<double>(Bytes),
                               LoopWrites > 0 && !IsIndexedByData ? FilledBytes : HUGE_VAL);
  const double BlockBytes = Used * gpu::warpsIn({Load.Block.Threads}) * gpu::WarpSize;
  const double PastL1 = Room.pastL1(BlockBytes * Room.Resident);
  Traffic.L2Sectors += Reloaded * PastL1;
  Traffic.MemorySectors += Refetched * PastL1 * Room.pastL2(BlockBytes * Room.Wave) +
                           Evicted * Room.writtenBack(BlockBytes * Room.Wave);
}

gpu::Work ArrayFact::cost() const {
  // Unless a loop fills it, each store that does so moves a line through the caches. nvcc makes
  // them no wider than what divides its size, so a string of 65 bytes takes 65.
  const double Stores = static_cast<double>(Bytes) /
                        static_cast<double>(std::gcd(Bytes, std::uint64_t{gpu::BankBytes}));
  return Traffic + gpu::Work{.Instructions = 1,
                             .CachePasses = 1,
                             .StoreSectors = double{gpu::LineBytes} / gpu::SectorBytes} *
                       (LoopWrites > 0 && !IsIndexedByData ? 0 : Stores);
}

std::unique_ptr<Observer> observeLocalArrays(Notebook &Notes) {
  return std::make_unique<LocalArrays>(Notes);
}

} // namespace cudalint::observe
