#include "analyzer/warp/State.h"

#include "analyzer/warp/Address.h"
#include "analyzer/warp/Arithmetic.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace cudalint::warp {
namespace {

/// Bounds the cost of copying an object after a split.
constexpr unsigned MaxCells = 1024;
constexpr std::uint64_t MaxOffset = std::uint64_t{1} << 30;

bool isSame(const Value &A, const Value &B) {
  return A.Shape == B.Shape && A.Shape.Bound == B.Shape.Bound && A.Unsure == B.Unsure &&
         A.Bits.differsFrom(B.Bits) == 0;
}

/// A cell that only one of two states has.
Cell joinWithNothing(Cell Only, const Contents &Other, const JoinRules &Rules) {
  if (Other.HasGaps) {
    Only.Held.From.add(Origin::Assumed | Origin::Shaky |
                       (Rules.Condition.flags() & Origin::Uncertain));
    Only.Held.Shape = Form::opaque(Only.Held.Shape.hash());
    Only.Held.Unsure = AllLanes;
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

llvm::ArrayRef<Cell> Contents::overlapping(std::uint64_t Offset, std::uint64_t Bytes) const {
  const Cell *First =
      llvm::partition_point(Cells, [&](const Cell &C) { return C.end() <= Offset; });
  const Cell *Last = First;
  while (Last != Cells.end() && (Last->Offset < Offset || Last->Offset - Offset < Bytes))
    ++Last;
  return {First, Last};
}

std::optional<Value> Contents::read(std::uint64_t Offset, Scalar Type) const {
  const llvm::ArrayRef<Cell> Parts = overlapping(Offset, Type.Bytes);
  if (Parts.size() == 1 && Parts[0].Offset == Offset && Parts[0].Type == Type)
    return Parts[0].Held;

  constexpr Scalar Raw{Scalar::Unsigned, 8};
  Value Whole = Value::constant(0);
  std::uint64_t Covered = 0;
  for (const Cell &Part : Parts) {
    const Value Bits = convert(Part.Held, Raw, {Scalar::Unsigned, Part.Type.Bytes});
    const Value Moved =
        Part.Offset < Offset
            ? apply(Op::Shr, Bits, Value::constant(8 * (Offset - Part.Offset)), Raw)
            : apply(Op::Shl, Bits, Value::constant(8 * (Part.Offset - Offset)), Raw);
    Whole = apply(Op::Or, Moved, Whole, Raw);
    Covered += std::min<std::uint64_t>(Part.end(), Offset + Type.Bytes) -
               std::max<std::uint64_t>(Part.Offset, Offset);
  }
  if (Covered != Type.Bytes)
    return std::nullopt;
  return convert(Whole, Raw, {Type.Kind == Scalar::Signed ? Type.Kind : Raw.Kind, Type.Bytes});
}

void Contents::write(std::uint64_t Offset, Scalar Type, const Value &New, Stamp Now) {
  if (Offset >= MaxOffset)
    return;
  const llvm::ArrayRef<Cell> Old = overlapping(Offset, Type.Bytes);
  Cell *First = Cells.begin() + (Old.begin() - Cells.begin());
  if (Old.size() == 1 && First->Offset == Offset && First->Type == Type) {
    if (!isSame(First->Held, New))
      Changed = First->Changed = Now;
    First->Held = New;
    return;
  }
  Changed = Now;
  const bool Fits = Cells.size() - Old.size() < MaxCells;
  HasGaps |=
      !Fits || (!Old.empty() && (First->Offset < Offset || Old.back().end() > Offset + Type.Bytes));
  First = Cells.erase(First, First + Old.size());
  if (Fits)
    Cells.insert(First, {static_cast<std::uint32_t>(Offset), Type, Now, New});
}

void Contents::erase(std::uint64_t Offset, std::uint64_t Bytes) {
  const llvm::ArrayRef<Cell> Old = overlapping(Offset, Bytes);
  Cells.erase(Old.begin(), Old.end());
}

Contents &makeWritable(ContentsRef &Ref) {
  if (!Ref)
    Ref = llvm::makeIntrusiveRefCnt<Contents>();
  else if (Ref.useCount() > 1)
    Ref = llvm::makeIntrusiveRefCnt<Contents>(*Ref);
  return *Ref;
}

Value State::joinValues(const Value &Mine, const State &Other, const Value &Theirs,
                        const JoinRules &Rules) const {
  if (isSame(Mine, Theirs))
    return Mine;
  const LaneMask Both = Active & Other.Active;
  LaneMask Prefer = Way.Likely | (Way.Doubt <= Other.Way.Doubt ? ~Other.Way.Likely : 0);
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
  if (Differ != 0) {
    Result.From.add(Rules.Condition.flags() & Origin::Uncertain);
    if ((Both & Differ) != 0)
      Result.From.add(Origin::Assumed);
    if (const unsigned Lane = gpu::firstLane(Both & Differ);
        Both != 0 && Address(Mine.Bits[Lane]).base() != Address(Theirs.Bits[Lane]).base())
      Result.From.add(Origin::Shaky);
    if (Active != Other.Active)
      Result.From.add(Origin::Thread);
    if (Result.isConstant())
      Result.Shape = Form::opaque(Mine.Shape.hash());
  }
  return Result;
}

void State::join(State Other, const JoinRules &Rules) {
  if (!Other.isLive())
    return;
  if (!isLive()) {
    *this = std::move(Other);
    return;
  }
  Locals.resize(std::max(Locals.size(), Other.Locals.size()));
  for (auto [Mine, Theirs] : llvm::zip(Locals, Other.Locals))
    if (Theirs && Mine != Theirs)
      Mine = Mine ? joinContents(*this, *Mine, Other, *Theirs, Rules) : Theirs;

  Statics.resize(std::max(Statics.size(), Other.Statics.size()));
  Other.Statics.resize(Statics.size());
  for (auto [Mine, Theirs, Initial] : llvm::zip(Statics, Other.Statics, Rules.InitialStatics))
    if (Mine != Theirs)
      Mine =
          joinContents(*this, Mine ? *Mine : *Initial, Other, Theirs ? *Theirs : *Initial, Rules);

  if (Other.Way.Doubt < Way.Doubt)
    Way.Contradicted = Other.Way.Contradicted;
  Way.Mask |= Other.Way.Mask;
  Way.IsThin = Way.IsThin && Other.Way.IsThin;
  Way.Likely = (Way.Likely & Active) | (Other.Way.Likely & Other.Active);
  Way.Doubt = std::min(Way.Doubt, Other.Way.Doubt);
  Way.Parted |= Other.Way.Parted;
  Way.MayPart |= Other.Way.MayPart;
  Active |= Other.Active;
  Way.Gone = (Way.Gone | Other.Way.Gone) & ~Active;
  Way.Excluded &= Other.Way.Excluded & ~Way.Gone;

  const Stamp Waited = std::max(Queue.Waited, Other.Queue.Waited);
  if (Other.Queue.Launched > Queue.Launched)
    Queue = Other.Queue;
  Queue.Waited = Waited;
}

void State::revise(Stamp Since, llvm::function_ref<void(Cell &, Contents &)> Change) {
  for (std::vector<ContentsRef> *Objects : {&Locals, &Statics})
    for (ContentsRef &Object : *Objects)
      if (Object && Object->Changed > Since) {
        Contents &Writable = makeWritable(Object);
        for (Cell &C : Writable.Cells)
          if (C.Changed > Since)
            Change(C, Writable);
      }
}

} // namespace cudalint::warp
