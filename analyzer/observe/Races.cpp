// Observes races in shared memory: two accesses to one byte, of which one changes it, and neither
// happens before the other in exec::Order.
//
// Each word remembers a few of its accesses, as in FastTrack, so a race may be missed and is never
// invented. An arm that the stand-ins speak against is compared only with itself and with code
// under no unknown condition, so two arms that exclude each other never race.

#include "analyzer/observe/Observers.h"

namespace cudalint::observe {
namespace {

using exec::Scenario;
using exec::SpanEvent;
using gpu::Operation;

constexpr unsigned LineWords = gpu::LineBytes / gpu::BankBytes;

/// What an address rests on.
enum class Basis : std::uint8_t { Exact, Sizes, Data };

/// One access of one warp.
struct Record {
  ir::SiteId Site;
  unsigned Trail = 0; ///< In Races::Trails.
  std::uint64_t Point = 0;
  exec::Epoch At;
  exec::Stretch Followed;
  Provenance From;
  std::uint32_t Against = 0; ///< See exec::PathCondition. 0 on the path of the stand-ins.
  Operation Op = Operation::Load;
  Basis Rests = Basis::Exact;
  std::optional<ir::Queue> On;
  std::uint8_t Warp = 0;
  LaneMask Running = 0;
  bool IsAsync = false, IsVolatile = false, IsAtomic = false, IsCollective = false;
  bool IsConditional = false; ///< On data that differs between the threads.
  bool IsSteady = false;      ///< Each iteration of the loops around it makes the same.
  bool IsValueKnown = false;
  bool IsBounded = false; ///< Its index moves, up to an unknown.
  bool IsSure = false;    ///< No unknown decides whether it happens.

  bool writes() const { return Op == Operation::Store || Op == Operation::Atomic; }
};

/// What some lanes of a record did to one word.
struct Touch {
  std::uint32_t Record = 0; ///< 0 for none.
  LaneMask Lanes = 0;
  std::uint32_t Bits = 0; ///< That were stored, in their places.
  std::uint8_t Bytes = 0;
  bool HasBits = false;
};

struct Word {
  std::array<Touch, 2> Writes, Reads;
  Touch Update;
};

/// Whether it is the lanes' own data that leads them here, and so may lead any of them.
bool isOnOwnData(const exec::PathCondition &Path) {
  return Path.Parted.has(Provenance::Scattered) && Path.Contradicted.isCertain();
}

/// Whether some input leads the running lanes to addresses that rest on \p From.
bool isPlausible(const exec::Thread &T, const Provenance &From) {
  const exec::PathCondition &Path = T.Now.Path;
  if (isOnOwnData(Path))
    return true;
  // The stand-in for a bound from data knows nothing of its range.
  if (Path.IsThin ||
      (Path.Parted.has(Provenance::Data) && From.has(Provenance::Counter) &&
       llvm::any_of(T.Position, [](const exec::TrailStep &Step) { return Step.Iteration != 0; })))
    return false;
  // Against the stand-ins, no number that rests on one is any good.
  return Path.Doubt == 0 || (Path.Parted | From).isCertain();
}

class Races : public Observer {
public:
  using Observer::Observer;

  void finish() override {
    for (auto &[Key, Seen] : InOneCall)
      if (!Synchronizing.contains(Key.first))
        Bounded.insert({Key, std::move(Seen)});
    for (Hazard &Seen : llvm::make_second_range(Bounded))
      if (!Result.Overlapping.contains(Seen.Variable))
        Notes.add(std::move(Seen));
  }
  void endBlock(const exec::Block &Ended) override {
    for (auto &[Key, Seen] : Volatile.takeVector())
      if (!Ended.HasPolled)
        Bounded.insert({Key, std::move(Seen)});
    Lines.clear();
    Objects.clear();
    Trails.clear();
    Records.resize(1);
  }
  void onSpan(const Warp &W, const SpanEvent &Event) override;
  void onBarrier(const Warp & /*W*/, ir::SiteId Site) override { Synchronizing.insert(Site); }
  void onMask(const Warp &W, const exec::Call &C) override {
    Synchronizing.insert(W.T.charged(C.Op.Site));
  }
  void onCut(const Warp &W, const exec::CutEvent &Event) override;
  void onUnfitMask(const Warp &W, const Provenance &Size) override {
    shorten(W, Size, tuning::ShortTrips);
    HasUnfitMask = true;
  }

private:
  using Line = std::array<Word, LineWords>;

  /// Proposes for the deep trial powers of two that are \p Factor times below the stand-ins.
  void shorten(const Warp &W, const Provenance &Sizes, double Factor);
  Word &wordAt(Address At);
  std::optional<Record> recordOf(const Warp &W, const SpanEvent &Event);
  void touch(const Warp &W, Address At, const Touch &New);
  void touchObject(const Warp &W, Address At, const Touch &New);
  /// One access, reached through the same calls.
  bool isSameCode(const Record &A, const Record &B) const {
    return std::ranges::equal(Trails[A.Trail], Trails[B.Trail], {}, &exec::TrailStep::Site,
                              &exec::TrailStep::Site);
  }
  bool conflicts(const Touch &Old, const Touch &New) const;
  /// A lane of each that nothing orders.
  std::optional<std::pair<unsigned, unsigned>> unordered(const Warp &W, const Touch &Old,
                                                         const Touch &New) const;
  void check(const Warp &W, Address At, const Touch &Old, const Touch &New);
  void report(const Warp &W, Address At, const Touch &Old, const Touch &New,
              std::pair<unsigned, unsigned> Lanes);

  /// The races of bounded accesses, by site and kind. They stand if nothing overlaps.
  llvm::MapVector<std::pair<ir::SiteId, unsigned>, Hazard> Bounded;
  /// The same of volatile ones, which stand only if no warp of the block polls.
  llvm::MapVector<std::pair<ir::SiteId, unsigned>, Hazard> Volatile;
  /// Those within one call of a library that rest on a guess. A call that synchronizes
  /// knows its data and its block better than the stand-ins do.
  llvm::MapVector<std::pair<ir::SiteId, unsigned>, Hazard> InOneCall;
  llvm::DenseSet<ir::SiteId> Synchronizing;
  bool HasUnfitMask = false;
  std::vector<Record> Records{1};
  std::vector<exec::Trail> Trails;
  llvm::DenseMap<std::uint64_t, unsigned> Lines; ///< Into Pool.
  std::deque<Line> Pool;
  std::pair<std::uint64_t, Line *> Latest;
  /// Each object as if it were one word: its exact accesses, and those by data.
  llvm::DenseMap<unsigned, std::array<Word, 2>> Objects;
};

Word &Races::wordAt(Address At) {
  const std::uint64_t Key = At.bits() / gpu::LineBytes;
  if (Lines.empty() || Latest.first != Key) {
    const auto [Entry, IsNew] = Lines.try_emplace(Key, Lines.size());
    if (Entry->second == Pool.size())
      Pool.emplace_back();
    else if (IsNew)
      Pool[Entry->second] = {};
    Latest = {Key, &Pool[Entry->second]};
  }
  return (*Latest.second)[At.bits() / gpu::BankBytes % LineWords];
}

std::optional<Record> Races::recordOf(const Warp &W, const SpanEvent &Event) {
  const exec::PathCondition &Path = W.T.Now.Path;
  const Provenance &From = Event.Pointer.From;
  // The sizes that stand in end before this block does.
  Notes.WantsFirstBlock |= Path.Contradicted.has(Provenance::Block) && Path.Doubt != 0;
  if (!isPlausible(W.T, From) || W.followsFlag() || From.has(Provenance::Polled) ||
      (From.has(Provenance::Inexact) && !From.has(Provenance::Scattered)))
    return std::nullopt;
  if (exec::Trail Here = trailTo(W, Event.Site); Trails.empty() || Trails.back() != Here)
    Trails.push_back(std::move(Here));
  constexpr unsigned Varying = Provenance::Counter | Provenance::Carried;
  return Record{.Site = Event.Site,
                .Trail = static_cast<unsigned>(Trails.size() - 1),
                .Point = W.pointOf(Event.Site),
                .At = Event.Async ? Event.Async->Ends : W.Owner.Ordered.now(W.Index),
                .Followed = W.Owner.Ordered.stretchOf(W.Index),
                .From = From,
                .Against = Path.Doubt != 0 && !isOnOwnData(Path) ? Path.Against | 1 : 0,
                .Op = Event.Op,
                .Rests = From.has(Provenance::Data) ? Basis::Data
                         : From.isKnown()           ? Basis::Exact
                                                    : Basis::Sizes,
                .On = Event.Async ? Event.Async->On : std::nullopt,
                .Warp = static_cast<std::uint8_t>(W.Index),
                .Running = W.T.Now.Active,
                .IsAsync = Event.Async.has_value(),
                .IsVolatile = Event.IsVolatile,
                .IsAtomic = Event.IsAtomic || Event.Op == Operation::Atomic,
                .IsCollective = Event.IsCollective,
                .IsConditional = Path.Parted.has(Provenance::Data),
                .IsSteady = !Event.Async && !From.has(Varying) && !Path.Parted.has(Varying),
                .IsValueKnown = Event.Stored && Event.Stored->From.isCertain(),
                .IsBounded = isBounded(W, From),
                .IsSure = Path.Mask.isCertain()};
}

void Races::shorten(const Warp &W, const Provenance &Sizes, double Factor) {
  for (const exec::UnknownId Id : Sizes.unknowns()) {
    const std::uint64_t Size = Notes.World.Unknown.standIn(Id, ir::IntType, W.T.Case).Bits[0];
    const auto Short =
        std::bit_floor(static_cast<std::uint64_t>(static_cast<double>(Size) / Factor));
    if (Notes.World.Unknown.roleOf(Id) < exec::Role::BlockThreads && Short > 1 && Short < Size)
      Result.ShortSizes[Id] = std::max(Result.ShortSizes[Id], Short);
  }
}

void Races::onCut(const Warp &W, const exec::CutEvent &Event) {
  if (Event.Synchronizes && !Event.Count.From.has(Provenance::Data))
    shorten(W, Event.Count.From,
            Event.Count.IsLinear ? std::max<double>(Event.Count.Most, 1) / tuning::ShortTrips
                                 : tuning::ShortTrips);
}

void Races::onSpan(const Warp &W, const SpanEvent &Event) {
  Result.WantsDeepRun |=
      HasUnfitMask || W.T.isShortOfSteps() || W.Owner.Ordered.stretchOf(W.Index) != exec::Stretch();
  const exec::PathCondition &Path = W.T.Now.Path;
  // An index from data is any good only where it has passed the tests of that data.
  const bool IsTested = Result.Case == Scenario::Benign &&
                        Event.Pointer.From.has(Provenance::Data) &&
                        Path.Parted.has(Provenance::Data);
  const bool TakesAll = !IsTested && (Event.IsCollective || Path.Doubt != 0 || isOnOwnData(Path));
  const LaneMask Lanes = Event.Lanes & (TakesAll ? gpu::AllLanes : Path.Likely);
  const auto Made = Lanes != 0 ? recordOf(W, Event) : std::nullopt;
  if (!Made)
    return;
  Records.push_back(*Made);
  const auto Number = static_cast<std::uint32_t>(Records.size() - 1);
  const exec::Lanes &Pointer = Event.Pointer.Bits;
  const Address First(Pointer[gpu::firstLane(Lanes)]);
  if (Result.Case == Scenario::Round && Made->Rests != Basis::Sizes)
    touchObject(W, First, {Number, Lanes, 0, 1});
  // Random data leads anywhere. The benign scenario has data that is small.
  if (Made->Rests == Basis::Data && Result.Case != Scenario::Benign)
    return;

  const exec::Value *Stored = Event.Op == Operation::Store ? Event.Stored : nullptr;
  for (LaneMask Left = Lanes; Left != 0;) {
    // Neighbours that do the same count as one.
    const unsigned Lane = gpu::firstLane(Left);
    LaneMask Same = 0;
    for (const unsigned Next : gpu::lanesOf(Left)) {
      if (Pointer[Next] != Pointer[Lane] || (Stored && Stored->Bits[Next] != Stored->Bits[Lane]))
        break;
      Same |= gpu::laneBit(Next);
    }
    Left &= ~Same;
    for (std::uint64_t Done = 0; Done < Event.Bytes; Done += gpu::BankBytes) {
      const Address At = Address(Pointer[Lane]) + Done;
      if (!exec::isInSharedRange(At) || At.base() != First.base())
        break;
      const bool HasBits = Stored && Done < sizeof(std::uint64_t);
      touch(W, At,
            {Number, Same,
             HasBits ? static_cast<std::uint32_t>(Stored->Bits[Lane] >>
                                                  8 * Done << 8 * (At.offset() % gpu::BankBytes))
                     : 0,
             exec::byteMask(At, Event.Bytes - Done), HasBits});
    }
  }
}

/// Whether two stores are taken to leave the same in the bytes that they share. Equal stand-ins
/// show equal data only where each lane has read its own, or both are at the same point.
bool storeAlike(const Record &A, const Touch &First, const Record &B, const Touch &Second) {
  if (!First.HasBits || !Second.HasBits)
    return A.Point == B.Point;
  for (const unsigned Byte : gpu::lanesOf(First.Bytes & Second.Bytes))
    if (((First.Bits ^ Second.Bits) >> 8 * Byte & 0xFF) != 0)
      return false;
  return true;
}

bool Races::conflicts(const Touch &Old, const Touch &New) const {
  const Record &A = Records[Old.Record];
  const Record &B = Records[New.Record];
  // Of a loop that was cut short, only what its last iteration does too comes before what follows.
  if (A.Followed.Start != B.Followed.Start ||
      (A.Followed.Cuts != B.Followed.Cuts && !(A.Followed.Cuts < B.Followed.Cuts ? A : B).IsSteady))
    return false;
  if (A.Against != B.Against && !A.IsSure && !B.IsSure)
    return false;
  // A flag that warps signal with is volatile, and racing on it is its purpose. An array with an
  // element for each thread may be so for the sake of a warp's last steps.
  const bool IsFlag =
      A.Warp != B.Warp && (!A.From.has(Provenance::Thread) || !B.From.has(Provenance::Thread));
  if ((A.IsAtomic || A.IsVolatile) && (B.IsAtomic || B.IsVolatile) &&
      (A.IsAtomic || B.IsAtomic || IsFlag))
    return false;
  // Two conditions on data may exclude each other, and two indices from data never meet.
  if ((A.IsConditional || A.Rests == Basis::Data) && (B.IsConditional || B.Rests == Basis::Data))
    return false;
  if ((A.Rests == Basis::Data || B.Rests == Basis::Data) && A.Warp == B.Warp)
    return false;
  // Different sizes have the same stand-in.
  if (A.Rests == Basis::Sizes && B.Rests == Basis::Sizes &&
      !std::ranges::is_permutation(A.From.unknowns(), B.From.unknowns()))
    return false;
  if (A.Op != Operation::Store || B.Op != Operation::Store)
    return true;
  // Two copies whose addresses rest on sizes are no race, but may show that parts overlap.
  if (A.IsAsync && B.IsAsync && (A.IsBounded || B.IsBounded) && !isSameCode(A, B))
    return std::max(A.Rests, B.Rests) != Basis::Data;
  return A.Rests == Basis::Exact && B.Rests == Basis::Exact && !storeAlike(A, Old, B, New) &&
         (A.IsAsync || B.IsAsync || (Old.HasBits && New.HasBits));
}

std::optional<std::pair<unsigned, unsigned>> Races::unordered(const Warp &W, const Touch &Old,
                                                              const Touch &New) const {
  const Record &A = Records[Old.Record];
  const Record &B = Records[New.Record];
  const exec::Order &Ordered = W.Owner.Ordered;
  const bool IsInWarp = A.Warp == B.Warp && !A.IsAsync;
  // The lanes make such accesses in step.
  if (IsInWarp && A.IsCollective && B.IsCollective)
    return std::nullopt;
  const LaneMask Earlier = A.IsAsync && !A.On ? 1 : A.IsCollective ? A.Running : Old.Lanes;
  const LaneMask Later = B.IsCollective
                             ? gpu::laneBit(gpu::firstLane(B.Running)) | std::bit_floor(B.Running)
                             : New.Lanes;
  const LaneMask Exchanged =
      IsInWarp && !A.writes() ? Ordered.exchangedSince(A.Warp, A.At.When) : 0;
  for (const unsigned Lane : gpu::lanesOf(Later)) {
    const LaneMask Before = Ordered.before(A.At, Earlier, B.Warp, Lane) |
                            (gpu::hasLane(Exchanged, Lane) ? Exchanged & Earlier : 0);
    // Of lanes that have all stored the same, one is enough.
    if (A.Op == Operation::Store && !A.IsCollective ? Before == 0 : Before != Earlier)
      return std::pair(gpu::firstLane(A.IsAsync && !A.On ? Old.Lanes : Earlier & ~Before), Lane);
  }
  return std::nullopt;
}

void Races::check(const Warp &W, Address At, const Touch &Old, const Touch &New) {
  if ((Old.Bytes & New.Bytes) == 0 || W.Owner.Ordered.isPast(Records[Old.Record].At) ||
      !conflicts(Old, New))
    return;
  if (const auto Lanes = unordered(W, Old, New))
    report(W, At, Old, New, *Lanes);
}

void Races::touch(const Warp &W, Address At, const Touch &New) {
  Word &Held = wordAt(At);
  const Record &Made = Records[New.Record];
  const auto IsPast = [&](const Touch &Old) {
    return Old.Record == 0 || W.Owner.Ordered.isPast(Records[Old.Record].At);
  };
  Touch &Last = Held.Writes[0];
  if (Made.Op == Operation::Store && !IsPast(Last) && Last.Bytes == New.Bytes) {
    // A store that repeats another thread's changes nothing for those who have read that.
    const Record &Before = Records[Last.Record];
    if ((Before.Point == Made.Point || (Before.IsValueKnown && Made.IsValueKnown)) &&
        storeAlike(Before, Last, Made, New) && unordered(W, Last, New)) {
      Last = {New.Record, New.Lanes | (Last.Record == New.Record ? Last.Lanes : 0), New.Bits,
              New.Bytes, New.HasBits};
      return;
    }
  }
  for (const Touch &Old : Held.Writes)
    check(W, At, Old, New);
  if (Made.Op != Operation::Atomic)
    check(W, At, Held.Update, New);
  if (Made.writes())
    for (const Touch &Old : Held.Reads)
      check(W, At, Old, New);

  // What the stand-ins lead to is likelier to meet a later access.
  if (const Touch &Rival = Made.Op == Operation::Store ? Last : Held.Reads[1];
      Made.Against != 0 && !IsPast(Rival) && Records[Rival.Record].Against == 0)
    return;
  if (Made.Op == Operation::Atomic) {
    // Another warp's is likelier to race with what comes next.
    if (IsPast(Held.Update) || Records[Held.Update.Record].Warp != Made.Warp ||
        Held.Update.Record != New.Record)
      Held.Update = New;
    else
      Held.Update.Lanes |= New.Lanes;
  } else if (Made.Op == Operation::Store) {
    Held.Writes[1].Bytes &= ~New.Bytes;
    Last.Bytes &= ~New.Bytes;
    if (Last.Bytes != 0)
      Held.Writes[1] = Last;
    Last = New;
  } else {
    // The first read stays for as long as it can race, and the other is the latest.
    const Record &Oldest = Records[Held.Reads[0].Record];
    const bool Replaces = IsPast(Held.Reads[0]) || Oldest.Followed != Made.Followed ||
                          (Oldest.At.When != Made.At.When && !unordered(W, Held.Reads[0], New));
    Held.Reads[Replaces ? 0 : 1] = New;
  }
}

/// An index from data may meet any other access. Whether it does is left to another trial.
void Races::touchObject(const Warp &W, Address At, const Touch &New) {
  const Record &Made = Records[New.Record];
  auto &[Exact, ByData] = Objects[At.object()];
  const Word &Others = Made.Rests == Basis::Data ? Exact : ByData;
  for (const Touch &Old : Others.Writes)
    check(W, At, Old, New);
  if (Made.writes())
    for (const Touch &Old : Others.Reads)
      check(W, At, Old, New);
  Word &Own = Made.Rests == Basis::Data ? ByData : Exact;
  std::array<Touch, 2> &Kept = Made.writes() ? Own.Writes : Own.Reads;
  if (Records[Kept[0].Record].Warp != Made.Warp)
    Kept[1] = Kept[0];
  Kept[0] = New;
}

void Races::report(const Warp &W, Address At, const Touch &Old, const Touch &New,
                   std::pair<unsigned, unsigned> Lanes) {
  using Progress = exec::Order::Progress;
  const Record &A = Records[Old.Record];
  const Record &B = Records[New.Record];
  const exec::Order &Ordered = W.Owner.Ordered;
  Progress Stage = A.On ? Ordered.progress(A.Warp, Lanes.first, *A.On, A.At.When) : Progress::None;
  // A warp that has yet to run will wait as this one has.
  if (A.On && A.Warp != B.Warp &&
      Ordered.progress(B.Warp, gpu::firstLane(B.Running), *A.On, A.At.When) == Progress::Done)
    Stage = Progress::Done;
  const bool IsUnfinished = A.IsAsync ? Stage != Progress::Done : B.IsAsync && !B.On;
  const Hazard::Kind What = IsUnfinished       ? Hazard::Unfinished
                            : A.Warp == B.Warp ? Hazard::RaceInWarp
                                               : Hazard::RaceBetweenWarps;
  // It stands on the access that comes too early, or else on the read.
  const bool IsOnOld = !IsUnfinished && A.Op != Operation::Store && B.writes();
  const Basis Rests = std::max(A.Rests, B.Rests);
  const Certainty Sureness = Rests == Basis::Exact ? Certainty::Likely : Certainty::Possible;
  const exec::Object &Array = *Notes.World.objectAt(At);
  const bool IsBounded = A.IsBounded || B.IsBounded;
  // Parts of an array run into each other, as they do if the stand-in is longer than a part.
  if (IsBounded && A.Op == Operation::Store && B.Op == Operation::Store &&
      (!IsUnfinished || !isSameCode(A, B))) {
    Result.Overlapping.insert(Array.Variable);
    return;
  }
  const std::pair<ir::SiteId, unsigned> Key((IsOnOld ? A : B).Site, What);
  const bool IsInOneCall = W.T.frame().Charged && Trails[A.Trail] == Trails[B.Trail] &&
                           (Rests != Basis::Exact || !W.launch().Block.provenance().isKnown());
  if (const auto *Held = Bounded.find(Key);
      Notes.has(What, Key.first, Sureness) || (IsInOneCall && InOneCall.contains(Key)) ||
      (IsBounded && Held != Bounded.end() && Held->second.Sureness >= Sureness))
    return;

  const auto PartyOf = [&](const Record &R, unsigned Lane) {
    return Party{Trails[R.Trail], R.Op, W.Owner.Chosen.Index, R.Warp, Lane, R.IsAsync, R.On};
  };
  Hazard Seen = Notes.hazardAt(W, What, B.Site, 0);
  Seen.Pair = {PartyOf(B, Lanes.second), PartyOf(A, Lanes.first)};
  if (IsOnOld)
    std::swap(Seen.Pair[0], Seen.Pair[1]);
  Seen.Site = Seen.Pair[0].site();
  Seen.Text = Notes.Code.Sites[Seen.Site].Text;
  Seen.Function = Seen.Pair[0].Position.back().Within;
  Seen.Array = Array.Name;
  Seen.Variable = Array.Variable;
  Seen.Offset = At.offset();
  Seen.Progress = Stage;
  Seen.Sureness = Sureness;
  Seen.RestsOn = A.From | B.From;
  if (Rests != Basis::Exact)
    Seen.Witness = Rests == Basis::Data ? Scenario::Benign : Scenario::Odd;
  if (A.IsVolatile && B.IsVolatile && A.Warp != B.Warp)
    Volatile.insert({Key, std::move(Seen)});
  else if (IsInOneCall)
    InOneCall.insert({Key, std::move(Seen)});
  else if (IsBounded)
    Bounded[Key] = std::move(Seen);
  else
    Notes.add(std::move(Seen));
}

} // namespace

std::unique_ptr<Observer> observeRaces(Notebook &Notes) { return std::make_unique<Races>(Notes); }

} // namespace cudalint::observe
