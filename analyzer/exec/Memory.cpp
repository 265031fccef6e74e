#include "analyzer/exec/Memory.h"

#include "analyzer/exec/StandIns.h"
#include "analyzer/exec/host/Host.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace cudalint::exec {

using gpu::Operation;
using ir::Storage;

namespace {

/// ptxas lays shared memory out itself, so it knows the alignment of each array.
constexpr unsigned SharedZeros = std::countr_zero(gpu::WidestAccess);

Space spaceOf(const Thread &T, Storage Home) {
  if (Home == Storage::Shared || Home == Storage::DynamicShared)
    return Space::Shared;
  return Home == Storage::Device        ? Space::Global
         : Home == Storage::StaticLocal ? T.Is.Outside
                                        : Space::Static;
}

Contents *writableContents(Thread &T, Address At) {
  const unsigned Index = At.object();
  const bool IsLocal = At.space() == Space::Local;
  if (!isFollowed(At) || Index >= (IsLocal ? T.Slots.size() : T.World.InitialStatics.size()))
    return nullptr;
  ContentsRef &Held = (IsLocal ? T.Now.Locals : T.Now.Statics).edit(Index, T.Clock);
  if (!IsLocal && !Held)
    Held = T.World.InitialStatics[Index];
  return &makeWritable(Held);
}

/// Whether what nothing wrote at \p At is the same for all lanes.
bool isAlikeForAll(Thread &T, Address At) {
  return !T.Is.HasLanes || (T.slotAt(At) && T.slotAt(At)->IsKernelParameter);
}

/// What the run has not seen written to a local. The lanes may well agree on it.
Value unseen(Thread &T, const Lanes &Pointer, Scalar Type, std::uint64_t Hash, ir::SiteId Site) {
  Value Result = scattered(T, laneNumbers().zip(Pointer, mix), Type, Hash, Site);
  Result.From.add(Provenance::Inexact);
  return Result;
}

/// An index that is only a stand-in says nothing about which element is meant.
bool isSure(const Thread &T, const Value &Pointer) {
  return (Pointer.Unsure & T.Now.Active) == 0 || !Pointer.From.has(Provenance::Indexed);
}

Value gather(Thread &T, const Value &Pointer, Scalar Type,
             llvm::function_ref<Value(Address)> ValueAt) {
  std::optional<Value> Result;
  forEachKey(T.Now.Active, Pointer.Bits, std::identity(), [&](unsigned Lane, LaneMask Same) {
    const Value Part = ValueAt(Address(Pointer.Bits[Lane]));
    Result = Result ? select(Same, Part, *Result) : Part;
  });
  if (!Result)
    return {};
  Result->From.add(Pointer.From.flags() & (Provenance::Uncertain | Provenance::Thread));
  if (Type == ir::PointerType && !Pointer.From.isKnown())
    Result->From.add(Provenance::Inexact);
  Result->Unsure |= Pointer.Unsure;
  Result->Shape = Form::opaque(mix(Pointer.Shape.hash(), Result->Shape.hash()));
  return std::move(*Result);
}

} // namespace

Value addressOfGlobal(Thread &T, ir::VariableId Id) {
  const ir::Variable &Variable = T.Code.Variables[Id];
  const Space Where = spaceOf(T, Variable.Home);
  const auto [At, IsNew] = T.World.Given.Arguments && Where == Space::Static &&
                                   !Variable.IsInProject && Variable.IsExported &&
                                   !Variable.Initializer
                               ? T.World.libraryObject(Variable.Name)
                               : T.World.objectFor(Where, Id.key());
  if (IsNew) {
    Object &Created = *T.World.objectAt(At);
    Created.Name = Variable.Name;
    Created.Variable = Id;
    const bool IsKept = Where == Space::Static || (Variable.IsConst && Where == Space::Global);
    if (ContentsRef First =
            IsKept && Variable.Initializer ? initialContents(T, Variable.Initializer) : nullptr)
      (Where == Space::Static ? T.World.InitialStatics[At.object()] : Created.Table) =
          std::move(First);
  }
  if (Where == Space::Static)
    return Value::constant(At.bits());
  return {At.bits(), {}, Form::opaque(Id.key(), Where == Space::Shared ? SharedZeros : 0)};
}

const Contents *contentsAt(const Thread &T, Address At) {
  const unsigned Index = At.object();
  if (At.space() == Space::Local)
    return T.Now.Locals.find(Index);
  if (At.space() != Space::Static || Index >= T.World.InitialStatics.size())
    return nullptr;
  const Contents *Changed = T.Now.Statics.find(Index);
  return Changed ? Changed : T.World.InitialStatics[Index].get();
}

Value readCell(Thread &T, Address At, Scalar Type, ir::SiteId Site) {
  const Contents *Held = contentsAt(T, At);
  auto Found = Held ? Held->read(At.offset(), Type) : std::nullopt;
  if (At.space() == Space::Local) {
    if (Found)
      return std::move(*Found);
    if (!isAlikeForAll(T, At))
      return unseen(T, At.bits(), Type, mix(At.bits(), T.Clock), Site);
    const Slot Home = T.slotAt(At) ? *T.slotAt(At) : Slot{};
    const ir::Variable &Variable = T.Code.Variables[Home.Variable];
    Value Given = T.unknown(mix(Home.Key, At.offset()), Type, Variable.Name);
    if (Variable.Bytes == Type.Bytes)
      T.World.Unknown.name(Given, Variable.Name);
    return Given;
  }

  const Object *Home = T.World.objectAt(At);
  const ir::VariableId Id = Home ? Home->Variable : ir::VariableId();
  const ir::Variable &Variable = T.Code.Variables[Id];
  if (Found)
    return !Id || Variable.IsConst ? std::move(*Found)
                                   : T.Side.readVariable(std::move(*Found), At, Type);
  Value Missing = T.unknown(At.bits(), Type, Variable.Name);
  T.World.Unknown.name(Missing, Variable.Name);
  return Missing;
}

void writeCell(Thread &T, Address At, Scalar Type, const Value &New) {
  if (Contents *Target = writableContents(T, At))
    Target->write(At.offset(), Type, New, T.Clock);
}

Value read(Thread &T, const Value &Pointer, Scalar Type, ir::SiteId Site) {
  const Address First = T.firstOf(Pointer);
  if (Pointer.isConstant() && isFollowed(First))
    return readCell(T, First, Type, Site);

  const Object *Home = First.space() == Space::Global ? T.World.objectAt(First) : nullptr;
  const Contents *Table = Home ? Home->Table.get() : contentsAt(T, First);
  const auto IsMissing = [&](unsigned Lane) {
    return !Table->read(Address(Pointer.Bits[Lane]).offset(), Type);
  };
  if (First.space() != Space::Local) {
    if (!Table || !isSure(T, Pointer) || IsMissing(T.leader()) ||
        lanesWhere(T.Now.Active, IsMissing) != 0)
      return T.Side.readOutside(Pointer, Type, Site);
  } else if (!isSure(T, Pointer) && (!Table || IsMissing(T.leader()))) {
    return isAlikeForAll(T, First) ? T.Side.readOutside(Pointer, Type, Site)
                                   : unseen(T, Pointer.Bits, Type, T.Clock, Site);
  }
  return gather(T, Pointer, Type, [&](Address At) {
    return Home ? Table->read(At.offset(), Type).value_or(Value()) : readCell(T, At, Type, Site);
  });
}

Value poll(Thread &T, const Value &Pointer, Scalar Type, ir::SiteId Site) {
  const Address First = T.firstOf(Pointer);
  Value Unsettled = Pointer;
  Unsettled.From.add(First.space() == Space::Shared ? Provenance::Inexact : 0);
  Value Result = read(T, Unsettled, Type, Site);
  Result.From.add(isFollowed(First) ? 0 : Provenance::Polled);
  return Result;
}

void write(Thread &T, const Value &Pointer, Scalar Type, const Value &New) {
  const Address First = T.firstOf(Pointer);
  if (!T.Now.isLive())
    return;
  if (!isFollowed(First))
    return T.Side.writeOutside(Pointer, Type.Bytes, &New);
  if (Pointer.isConstant())
    return writeCell(T, First, Type, New);
  if (!isSure(T, Pointer)) {
    // Any element may be the one. Other members of a struct around the array are safe.
    const Contents *Held = contentsAt(T, First);
    const bool IsOneType =
        !Held || llvm::all_of(Held->Cells, [&](const Cell &C) { return C.Type == Type; });
    return forget(T, IsOneType ? Value::constant(First.base().bits()) : Pointer,
                  IsOneType ? ToTheEnd : Type.Bytes);
  }
  forEachKey(T.Now.Active, Pointer.Bits, std::identity(), [&](unsigned Lane, LaneMask Same) {
    const Address At(Pointer.Bits[Lane]);
    Contents *Target = writableContents(T, At);
    if (!Target)
      return;
    const auto Old = Same == T.Now.Active ? std::nullopt : Target->read(At.offset(), Type);
    Value Merged = Old ? select(Same, New, *Old) : New;
    Merged.Shape = Form::opaque(mix(At.bits(), T.Clock));
    Target->write(At.offset(), Type, Merged, T.Clock);
  });
}

void writeBits(Thread &T, const Value &Pointer, Scalar Type, const Value &New, unsigned Shift,
               unsigned Width) {
  const Scalar Unit{Scalar::Unsigned, Type.Bytes};
  const Address At = T.firstOf(Pointer);
  if (!isFollowed(At))
    return forget(T, Pointer, Type.Bytes);
  const auto Mask = llvm::maskTrailingOnes<std::uint64_t>(Width);
  const Contents *Held = contentsAt(T, At);
  const Value Old = (Held ? Held->read(At.offset(), Unit) : std::nullopt).value_or(Value());
  const Value Others = apply(Operator::And, Old, Value::constant(~(Mask << Shift)), Unit);
  const Value Bits = apply(Operator::And, New, Value::constant(Mask), Unit);
  write(
      T, Pointer, Unit,
      apply(Operator::Or, Others, apply(Operator::Shl, Bits, Value::constant(Shift), Unit), Unit));
}

void forget(Thread &T, const Value &Pointer, std::uint64_t Bytes) {
  const Address At = T.firstOf(Pointer);
  const Contents *Held = contentsAt(T, At);
  if (!T.Now.isLive() || (At.space() == Space::Static && Held &&
                          (Held->Cells.empty() || T.World.objectAt(At)->IsReadOnly)))
    return;
  if (!isFollowed(At))
    return T.Side.writeOutside(Pointer, Bytes, nullptr);
  if (Contents *Target = writableContents(T, At)) {
    Target->erase(At.offset(), Bytes);
    Target->HasGaps = true;
  }
}

void distrust(Thread &T, const Value &Pointer, std::uint64_t Bytes) {
  const Address At = T.firstOf(Pointer);
  if (Contents *Target = T.Now.isLive() ? writableContents(T, At) : nullptr)
    for (Cell &C : Target->Cells)
      if (C.Offset >= At.offset() && std::cmp_less(C.Offset - At.offset(), Bytes)) {
        C.Held.weaken(mix(At.bits() + C.Offset, T.Clock));
        C.Held.From.add(Provenance::Inexact);
        C.Changed = T.Clock;
      }
}

void fillWithZeros(Thread &T, const Value &To, const ir::Type &Type) {
  forget(T, To, Type.Bytes);
  for (const ir::Leaf &Part : Type.Leaves)
    write(T, advance(To, Part.Offset), Part.Type, Value());
}

void copyContents(Thread &T, const Value &To, const Value &From, std::uint64_t Bytes) {
  const Address Source = T.firstOf(From);
  const Address Target = T.firstOf(To);
  const Contents *Held = From.isConstant() && To.isConstant() ? contentsAt(T, Source) : nullptr;
  if (!Held || !T.Now.isLive())
    return forget(T, To, Bytes);
  const bool HasGaps = Held->HasGaps;
  const auto Cells = llvm::to_vector<4>(Held->overlapping(Source.offset(), Bytes));
  Contents *Into = writableContents(T, Target);
  if (!Into)
    return;
  Into->erase(Target.offset(), Bytes);
  Into->HasGaps |= HasGaps;
  for (const Cell &C : Cells)
    if (C.Offset >= Source.offset() && std::cmp_less_equal(C.end() - Source.offset(), Bytes))
      Into->write(Target.offset() + C.Offset - Source.offset(), C.Type, C.Held, T.Clock);
}

void copyLeaves(Thread &T, const Value &To, const Value &From, const ir::Type &Type,
                ir::SiteId Site) {
  for (const ir::Leaf &Part : Type.Leaves) {
    write(T, advance(To, Part.Offset), Part.Type,
          read(T, advance(From, Part.Offset), Part.Type, Site));
    T.mark();
  }
}

void requestPieces(Thread &T, const Value &Pointer, std::uint64_t Bytes, Request Piece) {
  assert(Piece.Bytes != 0 && Piece.Bytes <= gpu::WidestAccess);
  if (const Slot *Home = T.slotAt(T.firstOf(Pointer)); Home && !Home->HoldsArray)
    return;
  llvm::SaveAndRestore Outer(T.Copy);
  for (std::uint64_t Index = 0;
       Index < std::min<std::uint64_t>(Bytes / Piece.Bytes, tuning::MaxPieces); ++Index) {
    T.Copy = mix(Outer.get(), Index);
    T.Side.request(advance(Pointer, static_cast<std::int64_t>(Index * Piece.Bytes)), Piece);
  }
}

void requestObject(Thread &T, const Value &Pointer, const ir::Type &Type, Request Piece) {
  Piece.Bytes = std::min(Type.Alignment, gpu::WidestAccess);
  requestPieces(T, Pointer, Type.Bytes, Piece);
}

void copy(Thread &T, const Value &To, const Value &From, const ir::Type &Type, ir::SiteId ToSite,
          ir::SiteId FromSite, bool IsVolatile) {
  const Address Source = T.firstOf(From);
  requestObject(T, From, Type, {FromSite, Operation::Load, 0, IsVolatile});
  const Contents *Held =
      Source.space() == Space::Local && From.isConstant() ? contentsAt(T, Source) : nullptr;
  const auto Cells = Held ? Held->overlapping(Source.offset(), Type.Bytes) : llvm::ArrayRef<Cell>();
  // A struct that is cut from a wider scalar, or put at a run-time index, goes scalar by scalar.
  if (To.isConstant() && !Cells.empty() && Cells.front().Offset >= Source.offset() &&
      std::cmp_less_equal(Cells.back().end() - Source.offset(), Type.Bytes)) {
    copyContents(T, To, From, Type.Bytes);
  } else {
    if (To.isConstant() || !isFollowed(T.firstOf(To)))
      forget(T, To, Type.Bytes);
    if (isFollowed(T.firstOf(To)))
      copyLeaves(T, To, From, Type, FromSite);
  }
  requestObject(T, To, Type, {ToSite, Operation::Store, 0, IsVolatile});
}

} // namespace cudalint::exec
