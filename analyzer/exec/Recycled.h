// Memory for what a run makes and drops at almost every step.
#pragma once

#include <llvm/Support/Allocator.h>
#include <llvm/Support/ArrayRecycler.h>

#include <cstddef>

namespace cudalint::exec {

/// A base class whose objects come from lists of freed ones, at a fraction of the cost of `malloc`.
/// A process runs one analysis at a time, so the lists have no lock.
class Recycled {
public:
  static void *operator new(std::size_t Bytes) { // NOLINT(misc-new-delete-overloads): it is sized.
    return pool().Freed.allocate(capacityFor(Bytes), pool().Fresh);
  }
  static void operator delete(void *Object, std::size_t Bytes) {
    pool().Freed.deallocate(capacityFor(Bytes), static_cast<Unit *>(Object));
  }

private:
  using Unit = std::max_align_t;
  struct Pool {
    llvm::BumpPtrAllocator Fresh;
    llvm::ArrayRecycler<Unit> Freed;
  };

  static llvm::ArrayRecycler<Unit>::Capacity capacityFor(std::size_t Bytes) {
    return llvm::ArrayRecycler<Unit>::Capacity::get(llvm::divideCeil(Bytes, sizeof(Unit)));
  }
  /// It is never destroyed, since objects in static storage may outlive it.
  static Pool &pool() {
    static Pool *const Only = new Pool;
    return *Only;
  }
};

} // namespace cudalint::exec
