// Loads, stores and copies: what they do to values, and the requests that they make.

#include "analyzer/warp/Interpreter.h"

#include <bit>

namespace cudalint::warp {

using namespace clang;
using gpu::Operation;

namespace {

/// A large struct is sampled by its first pieces.
constexpr unsigned MaxPieces = 64;

bool isFollowed(Address At) { return At.space() == Space::Local || At.space() == Space::Static; }

bool holdsArray(QualType Type) {
  if (Type->isArrayType())
    return true;
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && !Record->isInvalidDecl() &&
         llvm::any_of(Record->fields(),
                      [](const FieldDecl *F) { return holdsArray(F->getType()); });
}

/// Calls \p Visit for each distinct key among \p Active, with a lane and all lanes that have it.
template <typename KeyFn, typename VisitFn>
void forEachKey(LaneMask Active, KeyFn KeyOf, VisitFn Visit) {
  while (Active != 0) {
    const unsigned First = gpu::firstLane(Active);
    LaneMask Same = 0;
    for (const unsigned Lane : lanesOf(Active))
      Same |= KeyOf(Lane) == KeyOf(First) ? gpu::laneBit(Lane) : 0;
    Visit(First, Same);
    Active &= ~Same;
  }
}

struct BitRange {
  Value Shift, Mask;
};

BitRange bitsOf(const FieldDecl *Field, Scalar Type) {
  const unsigned Width = std::min(Field->getBitWidthValue(), 63U);
  return {Value::constant(Field->getASTContext().getFieldOffset(Field) % (8ULL * Type.Bytes)),
          Value::constant((std::uint64_t{1} << Width) - 1)};
}

} // namespace

Value Interpreter::allocate(const void *Node, const ValueDecl *Declaration) {
  const auto [Entry, IsNew] = frame().Slots.try_emplace(Node, Slots.size());
  if (IsNew)
    Slots.push_back({Declaration, mix(keyOf(Node), isHost() ? Copy : 0),
                     Declaration && !isHost() && holdsArray(Declaration->getType())});
  if (Entry->second < Now.Locals.size())
    Now.Locals[Entry->second] = nullptr;
  return Value::constant(Address(Space::Local, Entry->second).bits());
}

const Contents *Interpreter::contentsAt(Address At) const {
  const unsigned Index = At.object();
  if (At.space() == Space::Local)
    return Index < Now.Locals.size() ? Now.Locals[Index].get() : nullptr;
  if (At.space() != Space::Static || Index >= Code.InitialStatics.size())
    return nullptr;
  return (Index < Now.Statics.size() && Now.Statics[Index] ? Now.Statics
                                                           : Code.InitialStatics)[Index]
      .get();
}

ContentsRef *Interpreter::writableContents(Address At) {
  const unsigned Index = At.object();
  const bool IsLocal = At.space() == Space::Local;
  if (!isFollowed(At) || Index >= (IsLocal ? Slots.size() : Code.InitialStatics.size()))
    return nullptr;
  std::vector<ContentsRef> &All = IsLocal ? Now.Locals : Now.Statics;
  if (Index >= All.size())
    All.resize(Index + 1);
  if (!IsLocal && !All[Index])
    All[Index] = Code.InitialStatics[Index];
  makeWritable(All[Index]);
  return &All[Index];
}

Value Interpreter::readCell(Address At, Scalar Type, const Expr *Site) {
  const Contents *Held = contentsAt(At);
  auto Found = Held ? Held->read(At.offset(), Type) : std::nullopt;
  if (At.space() == Space::Local) {
    if (Found)
      return std::move(*Found);
    const Slot Home = At.object() < Slots.size() ? Slots[At.object()] : Slot{};
    if (isHost() || Home.IsKernelParameter)
      return unknown(mix(Home.Key, At.offset()), Type, plainName(Home.Declaration));
    return scattered(laneNumbers().zip(At.bits(), mix), Type, mix(At.bits(), Clock), Site);
  }

  const Object *Home = Code.objectAt(At);
  const llvm::StringRef Name = Home ? plainName(Home->Declaration) : "";
  if (!Found) {
    Value Missing = unknown(At.bits(), Type, Name);
    Code.Unknown.name(Missing, Name);
    return Missing;
  }
  if (!Home->Declaration || Home->Declaration->getType().isConstant(Code.Context))
    return std::move(*Found);
  if (!isHost() || HasMissedCode) {
    Found->From.add(Origin::Shaky);
    if (!isHost())
      return deviceValue(*Found, Type, At.bits(), Name);
  }
  // Code that we did not run may have replaced a global's first value.
  if (!StartsAtMain && Held == Code.InitialStatics[At.object()].get()) {
    Found->From.add(Origin::Assumed);
    Found->Shape = Form::opaque(At.bits());
    Found->Unsure = AllLanes;
  }
  return std::move(*Found);
}

Value Interpreter::read(const Value &Pointer, Scalar Type, const Expr *Site) {
  const Address First(Pointer.Bits[leader()]);
  if (Pointer.isConstant() && isFollowed(First))
    return readCell(First, Type, Site);

  const Object *Home = First.space() == Space::Global ? Code.objectAt(First) : nullptr;
  const Contents *Table = Home ? Home->Table.get() : contentsAt(First);
  // An index that is only a stand-in says nothing about which element is read.
  const bool IsSure = (Pointer.Unsure & Now.Active) == 0 || !Pointer.From.has(Origin::Indexed);
  if (First.space() == Space::Static || Home) {
    if (!Table || !IsSure)
      return data(Pointer, Type, Site);
    for (const unsigned Lane : lanesOf(Now.Active))
      if (!Table->read(Address(Pointer.Bits[Lane]).offset(), Type))
        return data(Pointer, Type, Site);
  } else if (First.space() != Space::Local) {
    return data(Pointer, Type, Site);
  } else if (!IsSure && (!Table || !Table->read(First.offset(), Type))) {
    const bool IsShared =
        isHost() || (First.object() < Slots.size() && Slots[First.object()].IsKernelParameter);
    return IsShared ? data(Pointer, Type, Site)
                    : scattered(laneNumbers().zip(Pointer.Bits, mix), Type, Clock, Site);
  }

  std::optional<Value> Result;
  forEachKey(
      Now.Active, [&](unsigned Lane) { return Pointer.Bits[Lane]; },
      [&](unsigned Lane, LaneMask Same) {
        const Address At(Pointer.Bits[Lane]);
        const Value Part =
            Home ? Table->read(At.offset(), Type).value_or(Value()) : readCell(At, Type, Site);
        Result = Result ? select(Same, Part, *Result) : Part;
      });
  if (!Result)
    return {};
  Result->From.add(Pointer.From.flags() & (Origin::Uncertain | Origin::Thread));
  if (Type == PointerType && !Pointer.From.isKnown())
    Result->From.add(Origin::Shaky);
  Result->Unsure |= Pointer.Unsure;
  Result->Shape = Form::opaque(mix(Pointer.Shape.hash(), Result->Shape.hash()));
  return std::move(*Result);
}

void Interpreter::write(const Value &Pointer, Scalar Type, const Value &New) {
  const Address First(Pointer.Bits[leader()]);
  if (!isFollowed(First) || !Now.isLive())
    return;
  if (Pointer.isConstant()) {
    if (ContentsRef *Target = writableContents(First))
      (*Target)->write(First.offset(), Type, New, Clock);
    return;
  }
  if ((Pointer.Unsure & Now.Active) != 0 && Pointer.From.has(Origin::Indexed)) {
    // Any element may be the one. Other members of a struct around the array are safe.
    const Contents *Held = contentsAt(First);
    const bool IsOneType =
        !Held || llvm::all_of(Held->Cells, [&](const Cell &C) { return C.Type == Type; });
    forget(IsOneType ? Value::constant(First.base().bits()) : Pointer,
           IsOneType ? ~0U : Type.Bytes);
    return;
  }
  forEachKey(
      Now.Active, [&](unsigned Lane) { return Pointer.Bits[Lane]; },
      [&](unsigned Lane, LaneMask Same) {
        const Address At(Pointer.Bits[Lane]);
        ContentsRef *Target = writableContents(At);
        if (!Target)
          return;
        const auto Old = Same == Now.Active ? std::nullopt : (*Target)->read(At.offset(), Type);
        Value Merged = Old ? select(Same, New, *Old) : New;
        Merged.Shape = Form::opaque(mix(At.bits(), Clock));
        (*Target)->write(At.offset(), Type, Merged, Clock);
      });
}

void Interpreter::forget(const Value &Pointer, std::uint64_t Bytes) {
  const Address At(Pointer.Bits[leader()]);
  const Contents *Held = contentsAt(At);
  if (At.space() == Space::Static && Held && Held->Cells.empty())
    return;
  if (ContentsRef *Target = Now.isLive() ? writableContents(At) : nullptr) {
    (*Target)->erase(At.offset(), Bytes);
    (*Target)->HasGaps = true;
  }
}

void Interpreter::touchLocal(const Value &Pointer, unsigned Bytes, bool IsStore, const Expr *Site) {
  const Address At(Pointer.Bits[leader()]);
  if (At.object() >= Slots.size() || !Slots[At.object()].HoldsArray)
    return;
  Slot &Home = Slots[At.object()];
  Home.IsWritten |= IsStore;
  if (Pointer.isConstant() || !Pointer.From.has(Origin::Indexed | Origin::Counter) ||
      !Code.isInProject(Home.Declaration))
    return;
  ArrayFact &Fact = Sink->arrayFact(Home.Declaration);
  Fact.IsWritten |= Home.IsWritten;
  Sink->recordLocal(Fact, Pointer, Now.Active, IsStore, Weight);
  if (!Fact.Index) {
    const Contents *Held = contentsAt(At);
    Fact.Index = Site;
    Fact.ElementBytes = Bytes;
    Fact.IsTable = !Home.IsWritten && Held && !Held->Cells.empty() &&
                   llvm::all_of(Held->Cells, [](const Cell &C) { return C.Held.isConstant(); });
  }
  if (!Sink->isNewInstruction(mix(mix(Copy, keyOf(Site)), IsStore ? 1 : 0)))
    return;
  if (RolledDepth == 0) {
    ++(IsStore ? Fact.Writes : Fact.Reads);
  } else {
    ++(IsStore ? Fact.LoopWrites : Fact.LoopReads);
    Fact.IsIndexedByData |= Pointer.From.has(Origin::Data);
  }
}

void Interpreter::touch(const Value &Pointer, unsigned Bytes, Operation Kind, const Expr *Site,
                        LaneMask Among) {
  if (isHost())
    touchOnHost(Pointer, Site);
  if (!isRecording() || (Now.Active & Among) == 0)
    return;
  checkAccess(Pointer, std::min(std::bit_floor(Bytes), gpu::WidestAccess), Kind,
              Site->IgnoreParens(), Now.Active & Among);
  const Space FirstSpace = Address(Pointer.Bits[leader()]).space();
  const bool IsVolatile = Site->getType().isVolatileQualified();
  Site = frame().Charged ? frame().Charged : Site->IgnoreParens();
  if (FirstSpace == Space::Local) {
    touchLocal(Pointer, Bytes, Kind != Operation::Load, Site);
    return;
  }
  Epoch += Kind == Operation::Store || Kind == Operation::Atomic || IsVolatile ? 1 : 0;
  forEachKey(
      Now.Active & Among, [&](unsigned Lane) { return Address(Pointer.Bits[Lane]).space(); },
      [&](unsigned Lane, LaneMask Same) {
        const Address At(Pointer.Bits[Lane]);
        const Object *Target = Code.objectAt(At);
        if (!Target || At.space() == Space::Function)
          return;
        Request Next{Site, Kind,  std::min(std::bit_floor(Bytes), gpu::WidestAccess), Pointer, Same,
                     Copy, Weight};
        Next.IsDoubtful = Now.Way.IsThin || Now.Way.Contradicted.sharesUnknownWith(Pointer.From);
        Next.IsMaskKnown = Now.Way.Mask.isKnown();
        Next.IsInLibrary = frame().Charged != nullptr;
        Next.IsInConstexpr = isInConstexpr();
        Next.IsRestrict = Target->IsRestrict;
        Next.IsVolatile = IsVolatile;
        if (Same != WarpLanes)
          Next.Pointer.From.add(Now.Way.Mask.flags() & Origin::Assumed);
        if (At.space() == Space::Static) {
          Sink->recordConstant(Next, *Target);
          return;
        }
        Sink->watchAliases(Next, *Target);
        Stream->submit(std::move(Next));
      });
  spend(1);
}

void Interpreter::touchObject(const Value &Pointer, std::uint64_t Bytes, unsigned Alignment,
                              Operation Kind, const Expr *Site) {
  if (!isRecording())
    return;
  const unsigned Piece = std::min(Alignment, gpu::WidestAccess);
  const std::uint64_t Outer = Copy;
  for (std::uint64_t Index = 0; Index < std::min<std::uint64_t>(Bytes / Piece, MaxPieces);
       ++Index) {
    Copy = mix(Outer, Index);
    touch(advance(Pointer, static_cast<std::int64_t>(Index * Piece)), Piece, Kind, Site);
  }
  Copy = Outer;
}

Value Interpreter::load(const Place &From, Scalar Type, const Expr *Site) {
  touch(From.Pointer, Type.Bytes, Operation::Load, Site);
  if (!From.BitField)
    return read(From.Pointer, Type, Site);
  const Scalar Unit{Scalar::Unsigned, Type.Bytes};
  const auto [Shift, Mask] = bitsOf(From.BitField, Type);
  Value Bits =
      apply(Op::And, apply(Op::Shr, read(From.Pointer, Unit, Site), Shift, Unit), Mask, Unit);
  if (Type.Kind != Scalar::Signed)
    return Bits;
  const Value Sign = Value::constant(Mask.Bits[0] / 2 + 1);
  return apply(Op::Sub, apply(Op::Xor, Bits, Sign, Type), Sign, Type);
}

void Interpreter::store(const Place &To, Scalar Type, const Value &New, const Expr *Site) {
  touch(To.Pointer, Type.Bytes, Operation::Store, Site);
  if (!To.BitField) {
    write(To.Pointer, Type, New);
    return;
  }
  const Scalar Unit{Scalar::Unsigned, Type.Bytes};
  const auto [Shift, Mask] = bitsOf(To.BitField, Type);
  const Address At(To.Pointer.Bits[leader()]);
  const Contents *Held = contentsAt(At);
  const Value Old = (Held ? Held->read(At.offset(), Unit) : std::nullopt).value_or(Value());
  const Value Others = apply(Op::And, Old, Value::constant(~(Mask.Bits[0] << Shift.Bits[0])), Unit);
  write(To.Pointer, Unit,
        apply(Op::Or, Others, apply(Op::Shl, apply(Op::And, New, Mask, Unit), Shift, Unit), Unit));
}

void Interpreter::copyContents(const Value &To, const Value &From, std::uint64_t Bytes) {
  const Address Source(From.Bits[leader()]);
  const Address Target(To.Bits[leader()]);
  const Contents *Held = From.isConstant() && To.isConstant() ? contentsAt(Source) : nullptr;
  if (!Held || !Now.isLive()) {
    forget(To, Bytes);
    return;
  }
  const bool HasGaps = Held->HasGaps;
  const auto Cells = llvm::to_vector<4>(Held->overlapping(Source.offset(), Bytes));
  ContentsRef *Into = writableContents(Target);
  if (!Into)
    return;
  (*Into)->erase(Target.offset(), Bytes);
  (*Into)->HasGaps |= HasGaps;
  for (const Cell &C : Cells)
    if (C.Offset >= Source.offset() && std::cmp_less_equal(C.end() - Source.offset(), Bytes))
      (*Into)->write(Target.offset() + C.Offset - Source.offset(), C.Type, C.Held, Clock);
}

void Interpreter::copy(const Value &To, const Value &From, QualType Type, const Expr *ToSite,
                       const Expr *FromSite) {
  if (const auto *Record = Type->getAsCXXRecordDecl();
      Record && Record->hasDefinition() && Record->isEmpty())
    return;
  const std::uint64_t Bytes = Code.sizeOf(Type);
  const Address Source(From.Bits[leader()]);
  if (isHost()) {
    touchOnHost(From, FromSite);
    touchOnHost(To, ToSite);
  }
  touchObject(From, Bytes, Code.alignOf(Type), Operation::Load, FromSite);
  const Contents *Held =
      Source.space() == Space::Local && From.isConstant() ? contentsAt(Source) : nullptr;
  const auto Cells = Held ? Held->overlapping(Source.offset(), Bytes) : llvm::ArrayRef<Cell>();
  // A struct that is cut from a wider scalar, or put at a run-time index, goes scalar by scalar.
  if (To.isConstant() && !Cells.empty() && Cells.front().Offset >= Source.offset() &&
      std::cmp_less_equal(Cells.back().end() - Source.offset(), Bytes)) {
    copyContents(To, From, Bytes);
  } else if (isFollowed(Address(To.Bits[leader()]))) {
    if (To.isConstant())
      forget(To, Bytes);
    for (const Leaf &Part : Code.leavesOf(Type)) {
      const auto Offset = static_cast<std::int64_t>(Part.Offset);
      write(advance(To, Offset), Part.Type, read(advance(From, Offset), Part.Type, FromSite));
      ++Clock;
    }
  }
  touchObject(To, Bytes, Code.alignOf(Type), Operation::Store, ToSite);
}

void Interpreter::barrier() {
  ++Epoch;
  if (!isRecording())
    return;
  Stream->flush();
  Sink->forgetLoads();
}

} // namespace cudalint::warp
