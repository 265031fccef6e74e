#include "analyzer/exec/Contents.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/tuning/Tuning.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::exec {
namespace {

constexpr std::uint64_t MaxOffset = std::uint64_t{1} << 30;

template <typename Shared> Shared &unshare(llvm::IntrusiveRefCntPtr<Shared> &Ref) {
  if (!Ref)
    Ref = new Shared;
  else if (Ref.useCount() > 1)
    Ref = new Shared(*Ref);
  return *Ref;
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

const Cell *Contents::search(std::uint64_t Offset, Scalar Type) const {
  const Cell *First =
      llvm::partition_point(Cells, [&](const Cell &C) { return C.Offset < Offset; });
  return First != Cells.end() && First->is(Offset, Type) ? First : nullptr;
}

std::optional<Value> Contents::read(std::uint64_t Offset, Scalar Type) const {
  if (const Cell *Exact = find(Offset, Type))
    return Exact->Held;

  constexpr Scalar Raw{Scalar::Unsigned, 8};
  Value Whole = Value::constant(0);
  std::uint64_t Covered = 0;
  for (const Cell &Part : overlapping(Offset, Type.Bytes)) {
    const Value Bits = convert(Part.Held, Raw, {Scalar::Unsigned, Part.Type.Bytes});
    const Value Moved =
        Part.Offset < Offset
            ? apply(Operator::Shr, Bits, Value::constant(8 * (Offset - Part.Offset)), Raw)
            : apply(Operator::Shl, Bits, Value::constant(8 * (Part.Offset - Offset)), Raw);
    Whole = apply(Operator::Or, Moved, Whole, Raw);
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
  if (const Cell *Exact = find(Offset, Type)) {
    Cell &Own = Cells[Exact - Cells.begin()];
    if (!isSame(Own.Held, New))
      Changed = Own.Changed = Now;
    Own.Held = New;
    return;
  }
  if (Cells.empty()) {
    Changed = Now;
    Cells.emplace_back(static_cast<std::uint32_t>(Offset), Type, Now, New);
    return;
  }
  const llvm::ArrayRef<Cell> Old = overlapping(Offset, Type.Bytes);
  Cell *First = Cells.begin() + (Old.begin() - Cells.begin());
  Changed = Now;
  const bool Fits = Cells.size() - Old.size() < tuning::MaxCells;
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

Contents &makeWritable(ContentsRef &Ref) { return unshare(Ref); }

ObjectTable::ObjectTable(const Snapshot &Kept) {
  auto &Pages = unshare(All).Pages;
  Pages.resize(Kept.empty() ? 0 : Kept.back().first + 1);
  for (const auto &[Number, Held] : Kept)
    Pages[Number] = Held;
}

ObjectTable::Snapshot ObjectTable::snapshot() const {
  Snapshot Kept;
  for (const auto [Number, Held] : llvm::enumerate(pages()))
    if (Held)
      Kept.emplace_back(Number, Held);
  return Kept;
}

ContentsRef &ObjectTable::edit(unsigned Index, Stamp Now) {
  auto &Pages = unshare(All).Pages;
  if (Index >= end())
    Pages.resize(Index / PageSize + 1);
  Page &Own = unshare(Pages[Index / PageSize]);
  Own.Changed = std::max(Own.Changed, Now);
  return Own.Objects[Index % PageSize];
}

void ObjectTable::truncate(unsigned Index) {
  if (Index >= end())
    return;
  if (Index / PageSize + 1 < pages().size())
    unshare(All).Pages.truncate(Index / PageSize + 1);
  const Page *Last = pageAt(Index / PageSize);
  const auto IsSet = [](const ContentsRef &Held) { return Held != nullptr; };
  if (Last && llvm::any_of(llvm::drop_begin(Last->Objects, Index % PageSize), IsSet))
    for (ContentsRef &Held :
         llvm::drop_begin(unshare(unshare(All).Pages.back()).Objects, Index % PageSize))
      Held.reset();
}

llvm::SmallVector<unsigned> ObjectTable::changedAfter(Stamp Since) const {
  llvm::SmallVector<unsigned> Changed;
  const llvm::ArrayRef<PageRef> Pages = pages();
  for (unsigned Number = 0; Number < Pages.size(); ++Number)
    if (Pages[Number] && Pages[Number]->Changed > Since)
      for (const auto [Index, Held] : llvm::enumerate(Pages[Number]->Objects))
        if (Held && Held->Changed > Since)
          Changed.push_back(Number * PageSize + Index);
  return Changed;
}

void ObjectTable::join(
    const ObjectTable &Other,
    llvm::function_ref<ContentsRef(unsigned, const ContentsRef &, const ContentsRef &)> Join) {
  if (All == Other.All)
    return;
  const ContentsRef None;
  for (unsigned Number = 0; Number < std::max(pages().size(), Other.pages().size()); ++Number) {
    const Page *Theirs = Other.pageAt(Number);
    if (pageAt(Number) == Theirs)
      continue;
    for (unsigned Index = Number * PageSize; Index < (Number + 1) * PageSize; ++Index)
      if (const ContentsRef &Their = Theirs ? Theirs->Objects[Index % PageSize] : None;
          Their.get() != find(Index)) {
        ContentsRef &Mine = edit(Index, Theirs ? Theirs->Changed : 0);
        Mine = Join(Index, Mine, Their);
      }
  }
}

} // namespace cudalint::exec
