// Memory for what a run makes and drops at almost every step. Lists of freed objects cost a
// fraction of `malloc`. They have no lock, since a process runs one analysis at a time.
#pragma once

#include <llvm/Support/Allocator.h>
#include <llvm/Support/ArrayRecycler.h>
#include <llvm/Support/Compiler.h>
#include <llvm/Support/Recycler.h>

#include <cstddef>

namespace cudalint::exec {

#if LLVM_ADDRESS_SANITIZER_BUILD
// The sanitizer has to see each object freed.
template <typename T> struct Recycled {};
struct RecycledBySize {};
#else

/// The one \p T. It is never destroyed, since objects in static storage may outlive it.
template <typename T> T &immortal() {
  static T *const Only = new T;
  return *Only;
}

/// The base class of a \p T that is recycled.
template <typename T> struct Recycled { // NOLINT(bugprone-crtp-constructor-accessibility)
  static void *operator new(std::size_t /*Bytes*/) {
    return immortal<llvm::Recycler<T>>().Allocate(immortal<llvm::BumpPtrAllocator>());
  }
  static void operator delete(void *Object) {
    immortal<llvm::Recycler<T>>().Deallocate(immortal<llvm::BumpPtrAllocator>(),
                                             static_cast<T *>(Object));
  }
};

/// The same for the frames of coroutines, which have many sizes.
class RecycledBySize {
public:
  static void *operator new(std::size_t Bytes) { // NOLINT(misc-new-delete-overloads): it is sized.
    return immortal<Lists>().allocate(capacityFor(Bytes), immortal<llvm::BumpPtrAllocator>());
  }
  static void operator delete(void *Object, std::size_t Bytes) {
    immortal<Lists>().deallocate(capacityFor(Bytes), static_cast<std::max_align_t *>(Object));
  }

private:
  using Lists = llvm::ArrayRecycler<std::max_align_t>;

  static Lists::Capacity capacityFor(std::size_t Bytes) {
    return Lists::Capacity::get(llvm::divideCeil(Bytes, sizeof(std::max_align_t)));
  }
};

#endif

} // namespace cudalint::exec
