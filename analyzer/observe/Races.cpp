// Observes races in shared memory: one thread reads a byte that another writes, with nothing
// between them that orders the two.
//
// Order is kept by epochs. Each warp is in an interval, named by the last point at which it may
// have been ordered with others, and only accesses of the same interval can race. A named barrier,
// an mbarrier, a fence, a shared atomic and a loop that polls all start a new one, which may hide a
// race and never invents one. Within a warp, each collective starts a new phase.

#include "analyzer/observe/Observers.h"

namespace cudalint::observe {
namespace {

constexpr unsigned LineWords = gpu::LineBytes / gpu::BankBytes;
constexpr unsigned MaxWarps = gpu::MaxBlockThreads / gpu::WarpSize;

class Races : public Observer {
public:
  using Observer::Observer;

  void beginWarp(const Warp &W) override { Clocks[W.Index] = {0, ++Phases}; }
  void endBlock() override { dropLines(); }

  void onOrder(const Warp &W, const exec::OrderEvent &Event) override {
    Clocks[W.Index] = {Event.Whom == ir::Ordering::Warp ? Clocks[W.Index].Interval : Event.Point,
                       ++Phases};
  }

  void onMeeting(std::uint64_t Point) override {
    for (Epoch &Next : Clocks)
      Next.Interval = Point;
    dropLines();
  }

  void onAccess(const Warp &W, const AccessEvent &Event) override {
    // Only the path that the stand-ins take is logged, so two arms that exclude each other never
    // race.
    const exec::PathCondition &Path = W.T.Now.Path;
    if (Event.First.space() != Space::Shared || Event.Made.Op == gpu::Operation::Atomic ||
        !isExact(Event) || !Path.isLikely() || Path.Parted.has(Provenance::Data))
      return;
    if (Lines.size() >= tuning::MaxRaceLines) {
      Result.omit({Event.Site,
                   "too much shared memory is touched between two barriers to compare all accesses",
                   topic::Races});
      dropLines();
    }
    const unsigned Bytes = gpu::firstLanes(std::min(Event.Made.Bytes, gpu::BankBytes));
    std::uint64_t Last = 0;
    Line *Held = nullptr;
    for (const unsigned Lane : gpu::lanesOf(lanesInFirstObject(Event) & Path.Likely))
      for (unsigned Done = 0; Done < Event.Made.Bytes; Done += gpu::BankBytes) {
        const Address At = Address(Event.Pointer.Bits[Lane]) + Done;
        if (std::exchange(Last, At.bits() / gpu::LineBytes) != At.bits() / gpu::LineBytes)
          Held = &lineAt(ir::mix(Clocks[W.Index].Interval, Last));
        touch(W, Event, At, (*Held)[At.bits() / gpu::BankBytes % LineWords],
              {Event.Site, static_cast<std::uint8_t>(W.Index), static_cast<std::uint8_t>(Lane),
               static_cast<std::uint8_t>(Bytes << At.bits() % gpu::BankBytes),
               Event.Made.IsVolatile});
      }
  }

private:
  struct Epoch {
    std::uint64_t Interval = 0;
    unsigned Phase = 0;
  };
  struct Party {
    ir::SiteId Site;
    std::uint8_t Warp = 0, Lane = 0, Bytes = 0;
    bool IsVolatile = false;
  };
  /// Who touched a word in one interval.
  struct Word {
    Party Reader, Writer;
    std::uint32_t WritingWarps = 0;
    unsigned Phase = 0; ///< When it was last written.
  };
  using Line = std::array<Word, LineWords>;

  Line &lineAt(std::uint64_t Key) {
    const auto [Entry, IsNew] = Lines.try_emplace(Key >> 1, Lines.size());
    if (Entry->second == Pool.size())
      Pool.emplace_back();
    else if (IsNew)
      Pool[Entry->second] = {};
    return Pool[Entry->second];
  }
  void dropLines() { Lines.clear(); }

  void report(const Warp &W, const AccessEvent &Event, Hazard::Kind What, Address At,
              const Party &Reader, const Party &Writer) {
    if (Notes.has(What, Reader.Site))
      return;
    Hazard Seen = Notes.hazardAt(W, What, Event);
    Seen.Site = Reader.Site;
    Seen.Text = Notes.Code.Sites[Reader.Site].Text;
    Seen.Warp = Reader.Warp;
    Seen.Lanes = gpu::laneBit(Reader.Lane);
    Seen.Offset = At.offset();
    Seen.Other = Writer.Site;
    Seen.OtherParty = What == Hazard::RaceInWarp ? Writer.Lane : Writer.Warp;
    Notes.add(std::move(Seen));
  }

  void touch(const Warp &W, const AccessEvent &Event, Address At, Word &Held, Party Next) {
    const unsigned Phase = Clocks[W.Index].Phase;
    // A flag that warps signal with is volatile, and racing on it is its purpose.
    const auto Clashes = [&](const Party &Other) {
      return (Other.Bytes & Next.Bytes) != 0 && Other.Warp != Next.Warp &&
             !(Other.IsVolatile && Next.IsVolatile);
    };
    if (Event.Made.Op == gpu::Operation::Store) {
      if (Clashes(Held.Reader))
        report(W, Event, Hazard::RaceBetweenWarps, At, Held.Reader, Next);
      // Lanes that all store to one word each read back their own.
      if (Held.Phase == Phase && Held.Writer.Site == Next.Site && Held.Writer.Lane != Next.Lane)
        Next.Lane = gpu::WarpSize;
      Held = {Held.Reader, Next, Held.WritingWarps | gpu::laneBit(Next.Warp), Phase};
    } else if (!gpu::hasLane(Held.WritingWarps, Next.Warp)) {
      if (Clashes(Held.Writer))
        report(W, Event, Hazard::RaceBetweenWarps, At, Next, Held.Writer);
      Held.Reader = Held.Reader.Site ? Held.Reader : Next;
    } else if (Held.Phase == Phase && (Held.Writer.Bytes & Next.Bytes) != 0 &&
               Held.Writer.Lane != Next.Lane && Held.Writer.Lane != gpu::WarpSize) {
      report(W, Event, Hazard::RaceInWarp, At, Next, Held.Writer);
    }
  }

  std::array<Epoch, MaxWarps> Clocks;
  unsigned Phases = 0;
  llvm::DenseMap<std::uint64_t, unsigned> Lines; ///< Into Pool, by interval and address.
  std::deque<Line> Pool;
};

} // namespace

std::unique_ptr<Observer> observeRaces(Notebook &Notes) { return std::make_unique<Races>(Notes); }

} // namespace cudalint::observe
