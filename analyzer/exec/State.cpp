#include "analyzer/exec/State.h"

#include "analyzer/exec/Address.h"
#include "analyzer/exec/Arithmetic.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace cudalint::exec {
namespace {

/// A cell that only one of two states has.
Cell joinWithNothing(Cell Only, const Contents &Other, const JoinRules &Rules) {
  if (Other.HasGaps) {
    Only.Held.weaken(Only.Held.Shape.hash());
    Only.Held.From.add(Provenance::Inexact | (Rules.Condition.flags() & Provenance::Uncertain));
  }
  return Only;
}

ContentsRef joinContents(const State &A, const Contents &Mine, const State &B,
                         const Contents &Theirs, const JoinRules &Rules) {
  auto Joined = llvm::makeIntrusiveRefCnt<Contents>();
  Joined->Changed = std::max(Mine.Changed, Theirs.Changed);
  Joined->HasGaps = Mine.HasGaps || Theirs.HasGaps;
  Joined->Cells.reserve(std::max(Mine.Cells.size(), Theirs.Cells.size()));
  const Cell *X = Mine.Cells.begin();
  const Cell *Y = Theirs.Cells.begin();
  while (X != Mine.Cells.end() || Y != Theirs.Cells.end()) {
    if (Y == Theirs.Cells.end() || (X != Mine.Cells.end() && X->end() <= Y->Offset)) {
      Joined->Cells.push_back(joinWithNothing(*X++, Theirs, Rules));
    } else if (X == Mine.Cells.end() || Y->end() <= X->Offset) {
      Joined->Cells.push_back(joinWithNothing(*Y++, Mine, Rules));
    } else {
      // Where the two were written with different types, this state's layout stands.
      const bool Alike = X->Offset == Y->Offset && X->Type == Y->Type;
      const auto Other = Alike ? Y->Held : Theirs.read(X->Offset, X->Type);
      if (Other)
        Joined->Cells.push_back({X->Offset, X->Type, std::max(X->Changed, Y->Changed),
                                 A.joinValues(X->Held, B, *Other, Rules)});
      Joined->HasGaps |= !Alike;
      const std::uint32_t End = X++->end();
      while (Y != Theirs.Cells.end() && Y->Offset < End)
        ++Y;
    }
  }
  return Joined;
}

} // namespace

Value State::joinValues(const Value &Mine, const State &Other, const Value &Theirs,
                        const JoinRules &Rules) const {
  assert(isLive() && Other.isLive() && "a dead state has no values");
  if (isSame(Mine, Theirs))
    return Mine;
  const LaneMask Both = Active & Other.Active;
  LaneMask Prefer = Path.Likely | (Path.Doubt <= Other.Path.Doubt ? ~Other.Path.Likely : 0);
  // A constant that replaces an unknown because of that unknown's size is a clamp, not a default.
  if (Rules.PrefersDefaults && Mine.From.unknowns().empty() != Theirs.From.unknowns().empty() &&
      !Rules.Condition.sharesUnknownWith(Mine.From | Theirs.From)) {
    const bool MineIsDefault = Mine.From.unknowns().empty();
    // 0 and -1 mean "not set".
    const bool IsSet = static_cast<std::int64_t>((MineIsDefault ? Mine : Theirs).Bits[0]) > 0;
    Prefer = MineIsDefault == IsSet ? AllLanes : 0;
  }
  // Idle lanes follow a running one, which keeps a uniform value uniform.
  LaneMask Chosen = (Active & ~Both) | (Both & Prefer);
  if (gpu::hasLane(Chosen, gpu::firstLane(Active | Other.Active)))
    Chosen |= ~(Active | Other.Active);

  Value Result = select(Chosen, Mine, Theirs);
  const LaneMask Differ = Mine.Bits.differsFrom(Theirs.Bits);
  Result.Unsure |= Both & (Differ | Mine.Unsure | Theirs.Unsure);
  Result.Undefined &= ~Both | (Mine.Undefined & Theirs.Undefined);
  if (Differ != 0) {
    Result.From.add(Rules.Condition.flags() & Provenance::Uncertain);
    if ((Both & Differ) != 0)
      Result.From.add(Provenance::Assumed);
    const Address One(Mine.Bits[gpu::firstLane(Both & Differ)]);
    if (const Address Another(Theirs.Bits[gpu::firstLane(Both & Differ)]);
        Both != 0 && One.base() != Another.base() &&
        (One.space() != Space::None || Another.space() != Space::None))
      Result.From.add(Provenance::Inexact);
    if (Active != Other.Active)
      Result.From.add(Provenance::Thread);
    if (Result.isConstant())
      Result.Shape = Form::opaque(Mine.Shape.hash());
  }
  return Result;
}

void Narrowing::applyTo(Value &Held, Scalar Type) const {
  Held.Bits = normalize(Number, Type);
  // It keeps its unknowns, or it would pass for a default when the arms join.
  if (IsExact) {
    Held.From.remove(Provenance::Uncertain);
    Held.Unsure = 0;
  }
}

void State::join(State Other, const JoinRules &Rules) {
  if (!Other.isLive())
    return;
  if (!isLive()) {
    *this = std::move(Other);
    return;
  }
  Locals.join(Other.Locals, [&](unsigned, const ContentsRef &Mine, const ContentsRef &Theirs) {
    return !Mine ? Theirs : !Theirs ? Mine : joinContents(*this, *Mine, Other, *Theirs, Rules);
  });
  Statics.join(Other.Statics, [&](unsigned Index, const ContentsRef &Mine,
                                  const ContentsRef &Theirs) {
    const Contents &Initial = *Rules.InitialStatics[Index];
    return joinContents(*this, Mine ? *Mine : Initial, Other, Theirs ? *Theirs : Initial, Rules);
  });

  llvm::erase_if(Narrowed,
                 [&](const Narrowing &Own) { return !llvm::is_contained(Other.Narrowed, Own); });
  if (Other.Path.Doubt < Path.Doubt) {
    Path.Contradicted = Other.Path.Contradicted;
    Path.Against = Other.Path.Against;
  }
  Path.Mask |= Other.Path.Mask;
  Path.IsThin = Path.IsThin && Other.Path.IsThin;
  Path.LaneShare = std::max(Path.LaneShare, Other.Path.LaneShare);
  Path.Likely = (Path.Likely & Active) | (Other.Path.Likely & Other.Active);
  Path.Doubt = std::min(Path.Doubt, Other.Path.Doubt);
  Path.Parted |= Other.Path.Parted;
  Path.MayPart |= Other.Path.MayPart;
  Path.IsCounterGuarded |= Other.Path.IsCounterGuarded;
  Path.IsBounded |= Other.Path.IsBounded;
  Active |= Other.Active;
  Path.Gone = (Path.Gone | Other.Path.Gone) & ~Active;
  Path.Excluded &= Other.Path.Excluded & ~Path.Gone;

  const Stamp Waited = std::max(Queue.Waited, Other.Queue.Waited);
  if (Other.Queue.Launched > Queue.Launched)
    Queue = Other.Queue;
  Queue.Waited = Waited;
}

void State::revise(Stamp Since, llvm::function_ref<void(Cell &, Contents &)> Change) {
  for (ObjectTable *Objects : {&Locals, &Statics})
    for (const unsigned Index : Objects->changedAfter(Since)) {
      Contents &Writable = *Objects->amend(Index);
      for (Cell &C : Writable.Cells)
        if (C.Changed > Since)
          Change(C, Writable);
    }
}

} // namespace cudalint::exec
