// Adds up what the sampled warps of one launch did, and boils it down to facts.
#pragma once

#include "analyzer/warp/Facts.h"
#include "analyzer/warp/Program.h"
#include "analyzer/warp/Scheduler.h"

#include <llvm/ADT/DenseSet.h>

namespace cudalint::warp {

/// The lanes that ran one arm of a branch, and the instructions that it took.
struct Arm {
  LaneMask Lanes;
  double Cost;
};

class Recorder {
public:
  Recorder(Program &Code, Trial &Result) : Code(Code), Result(Result) {}

  /// \p Share is the part of all the launch's warps that this one stands for.
  void beginWarp(unsigned Warp, double Share);
  void finish();

  /// An instruction. Where several sites share one, each has a \p Part of its cost.
  void record(const Request &R, double Part);
  void recordInstructions(double Count) { Result.Total.Instructions += Count * WarpShare; }
  BranchFact &recordBranch(const clang::Stmt *Site, BranchKind Kind, const Origin &From,
                           llvm::ArrayRef<Arm> Arms, double Weight);
  BranchFact &recordLoop(const clang::Stmt *Site, const Origin &From, LaneMask Entered,
                         const std::array<unsigned, WarpSize> &Trips, double CostPerTurn,
                         double Weight);

  void recordConstant(const Request &R, const Object &Target);
  /// Sees each access before the compiler has dropped any, for the loads that it cannot drop.
  void watchAliases(const Request &R, const Object &Target);
  void forgetLoads() { Loaded.clear(); }

  ArrayFact &arrayFact(const clang::ValueDecl *Declaration);
  /// Whether this is the first time that the instruction \p Key is seen.
  bool isNewInstruction(std::uint64_t Key) { return Seen.insert(Key >> 1).second; }
  void recordLocal(ArrayFact &Fact, const Value &Pointer, LaneMask Active, bool IsStore,
                   double Weight) const;
  double warpShare() const { return WarpShare; }
  Trial &result() { return Result; }

  /// Whether a barrier or a mask stands under a guard, which only the last block may fail.
  bool WantsLastBlock = false;

private:
  struct Instruction {
    unsigned Fact = 0;
    double Requests = 0, Actual = 0, Ideal = 0;
    Origin From;
    bool IsDoubtful = false;
    unsigned ExampleCost = 0;
    Lanes Example;
    LaneMask ExampleLanes = 0;
    unsigned Bytes = 0;
  };
  /// The loads, or the stores, of one global array.
  struct Traffic {
    double Touched = 0; ///< Distinct sectors.
    double Needed = 0;  ///< Distinct bytes, in sectors.
    double Excess = 0;
    llvm::MapVector<unsigned, double> ExcessByFact;
  };

  unsigned factFor(const Request &R);
  void recordTraffic(unsigned Fact, const gpu::Access &Access, gpu::Cost Price, double Weight);
  void shareOutTraffic(const Traffic &Array, bool IsLoad);
  BranchFact &branchFact(const clang::Stmt *Site, BranchKind Kind, double Weight);

  Program &Code;
  Trial &Result;
  unsigned WarpIndex = 0;
  double WarpShare = 1;
  llvm::DenseMap<std::uint64_t, unsigned> FactByKey;
  llvm::MapVector<std::uint64_t, Instruction> Instructions;
  llvm::MapVector<std::uint64_t, Traffic> Arrays;
  llvm::DenseSet<std::uint64_t> Seen;
  /// How many stores there had been when each global address was last loaded.
  llvm::DenseMap<std::uint64_t, unsigned> Loaded;
  unsigned Stores = 0;
  const clang::Expr *LastStore = nullptr;
  /// The bytes that the sampled warps have touched in each sector. The caches let them share it.
  llvm::DenseMap<std::uint64_t, std::uint32_t> UsedBytes;
};

} // namespace cudalint::warp
