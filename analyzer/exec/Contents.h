// The values that objects hold. States share them until one writes.
#pragma once

#include "analyzer/exec/Value.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <bit>
#include <optional>

namespace cudalint::exec {

/// A reading of a thread's clock, which ticks once for each step.
using Stamp = std::uint32_t;

struct Cell {
  std::uint32_t Offset = 0;
  Scalar Type;
  Stamp Changed = 0;
  Value Held;

  std::uint32_t end() const { return Offset + Type.Bytes; }
  bool is(std::uint64_t At, Scalar As) const { return Offset == At && Type == As; }
};

/// The scalars of one object that have a value, in order of offset. The rest is unknown.
struct Contents : llvm::RefCountedBase<Contents>, Recycled<Contents> {
  llvm::SmallVector<Cell, 1> Cells;
  Stamp Changed = 0;
  /// Whether the missing cells were lost to us, rather than never written.
  bool HasGaps = false;

  /// The cells that overlap a range of bytes.
  llvm::ArrayRef<Cell> overlapping(std::uint64_t Offset, std::uint64_t Bytes) const;
  /// The cell that holds just this scalar, or null.
  const Cell *find(std::uint64_t Offset, Scalar Type) const {
    // Most objects are one scalar, or an array without holes.
    const std::uint64_t Index = Offset >> std::countr_zero(Type.Bytes);
    return Index < Cells.size() && Cells[Index].is(Offset, Type) ? &Cells[Index]
                                                                 : search(Offset, Type);
  }
  /// Puts the scalar together from several cells, or cuts it from one, if the types differ.
  std::optional<Value> read(std::uint64_t Offset, Scalar Type) const;
  void write(std::uint64_t Offset, Scalar Type, const Value &New, Stamp Now);
  void erase(std::uint64_t Offset, std::uint64_t Bytes);

private:
  const Cell *search(std::uint64_t Offset, Scalar Type) const;
};

/// Shared between states until one of them writes.
using ContentsRef = llvm::IntrusiveRefCntPtr<Contents>;
Contents &makeWritable(ContentsRef &Ref);

/// The contents of numbered objects, in pages that are shared too. So splitting and joining a state
/// costs what the arms have changed, and next to nothing for the rest.
class ObjectTable {
  static constexpr unsigned PageSize = 32;
  struct Page : llvm::RefCountedBase<Page>, Recycled<Page> {
    std::array<ContentsRef, PageSize> Objects;
    Stamp Changed = 0;
  };
  using PageRef = llvm::IntrusiveRefCntPtr<Page>;
  struct Directory : llvm::RefCountedBase<Directory>, Recycled<Directory> {
    llvm::SmallVector<PageRef, 8> Pages;
  };

public:
  /// A copy to keep: only the pages that are in use, with their numbers.
  using Snapshot = std::vector<std::pair<unsigned, PageRef>>;

  ObjectTable() = default;
  explicit ObjectTable(const Snapshot &Kept);
  Snapshot snapshot() const;

  /// Null if the object has none.
  const Contents *find(unsigned Index) const {
    const Page *Held = pageAt(Index / PageSize);
    return Held ? Held->Objects[Index % PageSize].get() : nullptr;
  }
  /// No cell that is written through the result may be stamped later than \p Now.
  ContentsRef &edit(unsigned Index, Stamp Now = 0);
  /// Null if the object has none. For changes that stamp no cell.
  Contents *amend(unsigned Index) { return find(Index) ? &makeWritable(edit(Index)) : nullptr; }
  /// Drops the objects from \p Index on.
  void truncate(unsigned Index);
  /// All objects lie below it.
  unsigned end() const { return pages().size() * PageSize; }

  llvm::SmallVector<unsigned> changedAfter(Stamp Since) const;
  /// Replaces each object that \p Other has with other contents by what \p Join makes of the two.
  void
  join(const ObjectTable &Other,
       llvm::function_ref<ContentsRef(unsigned, const ContentsRef &, const ContentsRef &)> Join);

private:
  llvm::ArrayRef<PageRef> pages() const { return All ? All->Pages : llvm::ArrayRef<PageRef>(); }
  const Page *pageAt(unsigned Number) const {
    return Number < pages().size() ? pages()[Number].get() : nullptr;
  }

  llvm::IntrusiveRefCntPtr<Directory> All;
};

} // namespace cudalint::exec
