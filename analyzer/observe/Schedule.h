// Times one warp: counts the instructions that the compiler would leave of its code, and follows
// the longest chain of those that wait for each other.
#pragma once

#include "analyzer/observe/Observers.h"

#include <deque>

namespace cudalint::observe {

/// An instruction starts when its operands are ready, but not before the branch, the barrier or the
/// store that the compiler cannot move it across. The clock sees each sampled iteration once, and
/// every step by which it advances counts for as many iterations as that one stands for.
class Schedule final : public exec::Meter {
public:
  Schedule(const gpu::Card &Gpu, const Warp &W) : Gpu(Gpu), W(&W) {}

  void operate(ir::Operator How, const exec::Value &A, const exec::Value &B, ir::Scalar Type,
               exec::Value &Result) override;
  void convert(ir::Scalar From, ir::Scalar To, exec::Value &Result) override;
  void index(exec::Value &Pointer) override;
  void call(const exec::Call &C, exec::Value &Result) override;
  void issue(std::uint64_t Instructions, unsigned TensorFlops) override;
  void receive(exec::Value &Loaded) override;
  void branch(const exec::Value &Condition) override;
  void repeat() override;

  /// \p Misses says whether a request to global memory goes past L1.
  void request(const AccessEvent &Event, bool Misses);
  void meet();

  /// The executions that the running code stands for.
  double weight() const { return W->T.Weight * W->likelihood(); }

  gpu::Work Done;
  unsigned Registers = 0; ///< The most that its variables took.

private:
  /// Issues \p Code unless an earlier instruction has given the same \p Result. Nothing is moved
  /// across the branch to a slow path.
  void compute(const gpu::Work &Code, exec::Value &Result, bool HasSlowPath = false);
  /// Gives the cycle in which an instruction starts whose operands are \p Ready.
  float start(float Ready);
  void countRegisters();

  const gpu::Card &Gpu;
  const Warp *W;
  float Floor = 0;   ///< No instruction starts earlier.
  float Horizon = 0; ///< The latest start so far.
  float LastLoad = 0;
  std::array<float, 2> LastStore{}; ///< To global memory, and to shared.
  /// The same for each array, with the form of the address.
  llvm::DenseMap<std::uint64_t, std::pair<float, std::uint64_t>> LastStoreTo;
  std::deque<float> Missing; ///< When the latest loads that missed arrive.
  /// When each expression was ready, by its form. Constants added to an integer cost nothing.
  llvm::DenseMap<std::uint64_t, float> Computed;
  llvm::DenseSet<std::uint64_t> Fusable;  ///< Products, and logic, that the next operator absorbs.
  llvm::DenseSet<std::uint64_t> Absorbed; ///< Those that it did. Another use needs them after all.
  exec::Stamp LastCount = 0;
};

} // namespace cudalint::observe
