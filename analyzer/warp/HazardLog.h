// Collects the hazards of one launch, and finds those that show only between its warps.
#pragma once

#include "analyzer/warp/Address.h"
#include "analyzer/warp/Hazard.h"
#include "analyzer/warp/Value.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>

#include <list>
#include <vector>

namespace cudalint::warp {

class HazardLog {
public:
  explicit HazardLog(std::vector<Hazard> &Found) : Found(Found) {}

  /// \p Exists says whether the grid is sure to have this block.
  void beginWarp(gpu::Dim3 Block, unsigned Warp, bool Exists);
  void endWarp();
  void finish();

  /// Keeps the surest of each kind and site.
  void add(Hazard Seen);

  /// A `__syncthreads()`, reached past conditions on the thread that rest on \p Parted.
  void arrive(const Hazard &At, const Origin &Parted);
  /// Some thread of the warp has returned from the kernel on a condition of its own.
  void leaveEarly() { Warps.back().LeftEarly = true; }
  /// Turns of a loop with a barrier were left out, so its arrivals cannot be counted.
  void loseCount() { Warps.back().IsCounted = false; }
  /// Lanes that are missing from \p Call. That is no fault if they make the same call elsewhere.
  void awaitLanes(Hazard Call, const clang::FunctionDecl *Intrinsic, LaneMask Present);

  /// Whatever may order the warps. Those that pass the same \p Point are in step.
  void orderBlock(std::uint64_t Point);
  void orderWarp() { ++WarpPhase; }
  /// A read or a write of shared memory by the lanes of \p Access, which serves as the hazard.
  void touchShared(const Hazard &Access, const Lanes &Pointer, bool IsVolatile);

  /// Whether the present warp showed what would be certain if its block were.
  bool needsConfirming() const { return NeedsConfirming; }

private:
  struct Arrivals {
    Hazard First;
    Origin Parted;
    unsigned Count = 0;
  };
  struct WarpRecord {
    gpu::Dim3 Block;
    unsigned Index = 0;
    llvm::MapVector<const clang::Expr *, Arrivals> Barriers;
    bool LeftEarly = false;
    bool IsCounted = true;
  };
  struct Awaited {
    Hazard Call;
    const clang::FunctionDecl *Intrinsic;
    LaneMask Present;
  };
  /// Who touched a word of shared memory since the last barrier.
  struct Party {
    const clang::Expr *Site = nullptr;
    std::uint8_t Warp = 0, Lane = 0, Bytes = 0;
    bool IsVolatile = false;
  };
  struct Word {
    Party Reader, Writer;
    std::uint32_t WritingWarps = 0;
    unsigned WarpPhase = 0; ///< When it was last written.
  };

  void touchWord(const Hazard &Access, Address At, Party Next);
  void compareBarriers(const WarpRecord &Here, const WarpRecord &There);

  std::vector<Hazard> &Found;
  llvm::DenseMap<std::pair<const clang::Expr *, unsigned>, unsigned> Positions;
  std::list<WarpRecord> Warps;
  bool BlockExists = false;
  bool NeedsConfirming = false;
  llvm::MapVector<std::uint64_t, Awaited> Awaiting;
  llvm::DenseMap<std::uint64_t, Word> Words;
  std::uint64_t Interval = 0;
  unsigned WarpPhase = 0;
};

} // namespace cudalint::warp
