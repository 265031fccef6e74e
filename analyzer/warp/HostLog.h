// What one run of host code knows of its memory, its events and its clocks, and what it got wrong.
#pragma once

#include "analyzer/warp/Address.h"
#include "analyzer/warp/Allocation.h"
#include "analyzer/warp/State.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace cudalint::warp {

struct HostFact {
  enum Kind : std::uint8_t {
    DeviceMemoryTouched,
    WrongSource, ///< Of a copy, for its direction.
    WrongDestination,
    PageableCopy,
    EventNotAwaited,
    ClockNotAwaited,
  };
  Kind What = DeviceMemoryTouched;
  const clang::Expr *Site = nullptr;
  /// The pointer that a copy is given, the event's record, or the launch that is not waited for.
  const clang::Expr *Cause = nullptr;
  Allocation Memory;
  std::optional<std::uint64_t> Bytes; ///< Of a copy.
};

class HostLog {
public:
  /// Pointers with one \p Owner, such as a vector, are pinned together. \p Depth is the number of
  /// arms around the allocation that may not be taken.
  void allocate(Address At, Allocation Made, std::uint64_t Owner, unsigned Depth);
  /// Nothing is known of it from here on: it may have been registered with the runtime.
  void lose(Address At);
  void loseAll() { HasLostAll = true; }
  bool isLost(Address At) const;
  /// Unknown if the allocation was surer to happen than code at \p Depth is. A helper may well
  /// take both kinds of pointer, with a flag that says which.
  Allocation allocationAt(Address At, unsigned Depth = 0) const;

  void recordEvent(std::uint64_t Event, Stamp When, const clang::Expr *Site);
  /// Stamp 0 if it was not seen to be recorded.
  std::pair<Stamp, const clang::Expr *> recordOf(std::uint64_t Event) const;

  void readClock(UnknownId Reading, Stamp When, const Backlog &Queue, const clang::Expr *Site);
  /// A difference of two values, which may be readings of a clock.
  void subtract(const Origin &End, const Origin &Start);

  void add(HostFact Fact);
  std::vector<HostFact> Facts; ///< One of a kind for each site.
  /// Set once code with errors has run, from which Clang may have dropped any statement.
  bool IsUnreliable = false;

private:
  struct Block {
    Allocation Made;
    std::uint64_t Owner = 0;
    unsigned Depth = 0;
  };
  struct ClockReading {
    Stamp When = 0;
    Backlog Queue;
    const clang::Expr *Site = nullptr;
  };

  std::uint64_t ownerOf(Address At) const;

  llvm::DenseMap<std::uint64_t, Block> Blocks;
  llvm::DenseSet<std::uint64_t> Lost;
  bool HasLostAll = false;
  llvm::DenseMap<std::uint64_t, std::pair<Stamp, const clang::Expr *>> Events;
  Stamp LastEvent = 0;
  llvm::DenseMap<unsigned, ClockReading> Readings;
  llvm::DenseSet<std::pair<const clang::Expr *, unsigned>> Seen;
};

} // namespace cudalint::warp
