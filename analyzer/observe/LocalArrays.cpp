// Observes the uses of local arrays that registers cannot serve: run-time indices and escapes.

#include "analyzer/exec/Memory.h"
#include "analyzer/observe/Observers.h"

namespace cudalint::observe {
namespace {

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
    Fact.Traffic += trafficOf(Event, Fact.Bytes, IsStore) * W.weight();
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
  static gpu::Work trafficOf(const AccessEvent &Event, std::uint64_t Size, bool IsStore) {
    gpu::Access Access{gpu::Operation::Load, gpu::BankBytes, Event.Lanes};
    for (const unsigned Lane : gpu::lanesOf(Event.Lanes)) {
      const std::uint64_t Offset =
          Address(Event.Pointer.Bits[Lane]).offset() % std::max<std::uint64_t>(Size, 1);
      Access.Addresses[Lane] = (Offset / gpu::BankBytes * gpu::WarpSize + Lane) * gpu::BankBytes;
    }
    const gpu::Cost Price = gpu::sectors(Access);
    gpu::Work Cost{.Instructions = 1, .CachePasses = static_cast<double>(gpu::cachePasses(Access))};
    // L1 passes each store on. With all threads resident, it holds about so much for each.
    constexpr double CachedBytes = 64;
    Cost.L2Sectors =
        IsStore ? 0 : Price.Actual * std::max(1 - CachedBytes / static_cast<double>(Size), 0.0);
    Cost.StoreSectors = IsStore ? Price.Actual : 0;
    Cost.StoreLines = IsStore ? gpu::lines(Access) : 0;
    return Cost;
  }

  FairSample Sample;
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

gpu::Work ArrayFact::cost() const {
  // Unless a loop fills it, that moves a line through the caches for each word.
  const double Words = static_cast<double>(Bytes) / gpu::BankBytes;
  return Traffic + gpu::Work{.Instructions = 1,
                             .CachePasses = 1,
                             .StoreSectors = double{gpu::LineBytes} / gpu::SectorBytes} *
                       (LoopWrites > 0 && !IsIndexedByData ? 0 : Words);
}

std::unique_ptr<Observer> observeLocalArrays(Notebook &Notes) {
  return std::make_unique<LocalArrays>(Notes);
}

} // namespace cudalint::observe
