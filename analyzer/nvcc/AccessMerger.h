// Turns the accesses of the source into the instructions that the compiler would issue for them.
#pragma once

#include "analyzer/exec/Address.h"
#include "analyzer/exec/Value.h"
#include "analyzer/gpu/Access.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <functional>
#include <list>

namespace cudalint::nvcc {

using exec::Address;
using exec::Space;

/// One execution of one access in the source.
struct Request {
  ir::SiteId Site;
  gpu::Operation Op = gpu::Operation::Load;
  unsigned Bytes = 0;
  exec::Value Pointer;
  gpu::LaneMask Active = 0;
  /// Tells apart the copies of a site that inlining and unrolling make.
  std::uint64_t Copy = 0;
  double Weight = 1; ///< How many executions it stands for.
  bool IsMaskKnown = true;
  bool IsDoubtful = false;
  bool IsInLibrary = false;
  bool IsInConstexpr = false;
  bool IsRestrict = false;
  bool IsVolatile = false;
  bool IsAsync = false, IsUncached = false;
  gpu::LaneMask Serialized = 0; ///< See exec::Request.
  unsigned Warp = 0;
  bool IsReal = false;
  bool IsUnderData = false;
  double WorkBefore = 0;       ///< The warp's instructions so far, if it is in no rolled loop.
  float LaneShare = 1;         ///< See exec::PathCondition.
  llvm::StringRef Instruction; ///< If it is more than a load, a store or an atomic.
  ir::SiteId OwnCall;          ///< See exec::Frame.
  std::optional<exec::Lanes> Source; ///< Of an asynchronous copy to shared memory.

  Address first() const { return Address(Pointer.Bits[gpu::firstLane(Active)]); }
};

/// Holds requests back until something orders them. A load of what is already in a register is
/// dropped, and neighbours of known alignment become one wide instruction.
class AccessMerger {
public:
  /// \p Issue gets each instruction. Where several sites share one, each has a part of its cost.
  explicit AccessMerger(std::function<void(const Request &, double)> Issue)
      : Issue(std::move(Issue)) {}

  void submit(Request Next);
  /// Issues everything, as at a barrier.
  void flush();

  /// Code that runs under a condition of its own. It reuses loads from the regions around it, and
  /// merges only within itself.
  void enterRegion() { ++Depth; }
  void leaveRegion();

private:
  /// Requests of one kind whose addresses differ by compile-time constants.
  struct Group {
    unsigned Depth;
    llvm::SmallVector<Request, 1> Members;
    std::int64_t Least = 0, Greatest = 0; ///< Of their offsets from the first member.
    unsigned Widest = 0;

    void add(Request Next);
    /// The members that may overlap \p Next, which has their root.
    llvm::ArrayRef<Request> near(const Request &Next) const;
    bool mayAlias(const Request &Next) const;
  };

  void issue(Group &Ready);
  void issueWindow(llvm::ArrayRef<Request> Members, std::uint64_t Start, unsigned Width);
  template <typename Predicate> void issueIf(Predicate IsDue);

  std::function<void(const Request &, double)> Issue;
  std::list<Group> Pending;
  unsigned Depth = 0;
};

} // namespace cudalint::nvcc
