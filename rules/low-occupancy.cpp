// Reports large grids whose blocks leave much of each multiprocessor empty.

#include "analyzer/gpu/Occupancy.h"
#include "analyzer/lint/Faults.h"
#include "analyzer/proof/Syntax.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using gpu::Limiter;

constexpr unsigned SmallBlockThreads = 128, LargeBlockThreads = 256;
/// From here on, starting the blocks is what a kernel waits for.
constexpr double ShortKernelSlowdown = 1.5;

/// Whether \p E is a count of elements over a block's share, so that any block would serve.
bool isQuotient(const clang::Expr *E, unsigned Depth = 0) {
  return Depth < 4 &&
         llvm::any_of(
             nodesOf(E),
             [&](const clang::Stmt *Node) {
               const auto *Part = dyn_cast<clang::Expr>(Node);
               const clang::VarDecl *Variable = Part ? variableOf(Part) : nullptr;
               return Part && (asBinary(Part, clang::BO_Div) ||
                               (isa<clang::DeclRefExpr>(Part) && Variable && Variable->hasInit() &&
                                isQuotient(Variable->getInit(), Depth + 1)));
             });
}

/// The nearest change to the limiter that lets more warps in.
std::string advise(const gpu::Architecture &Arch, const gpu::Demand &Block,
                   const gpu::Occupancy &Now) {
  const auto [Step, Count] = Now.Cause == Limiter::Registers ? std::pair(1U, Block.Registers)
                             : Now.Cause == Limiter::SharedMemory
                                 ? std::pair(128U, static_cast<unsigned>(Block.SharedBytes))
                                 : std::pair(gpu::WarpSize, Block.Threads);
  const bool IsBlock = Now.Cause == Limiter::BlockSize;
  for (unsigned Next = Count / Step * Step;
       Next >= Step && (!IsBlock || Next <= gpu::MaxBlockThreads);
       Next = IsBlock && Count < SmallBlockThreads ? Next + Step : Next - Step) {
    gpu::Demand Changed = Block;
    if (Now.Cause == Limiter::SharedMemory)
      Changed.SharedBytes = Next;
    else
      (IsBlock ? Changed.Threads : Changed.Registers) = Next;
    if (const unsigned Warps = gpu::occupancy(Arch, Changed).Warps; Warps > Now.Warps)
      return std::array{"launch blocks of ", "use at most ",
                        "use at most "}[static_cast<unsigned>(Now.Cause)] +
             std::to_string(Next) +
             std::array{" threads", " bytes of shared memory in a block",
                        " registers, by __launch_bounds__"}[static_cast<unsigned>(Now.Cause)] +
             ", which gives " + std::to_string(Warps) + " warps";
  }
  return "let more threads share each block's shared memory";
}

void checkLaunch(RuleContext &Context, const observe::Trial &Run) {
  const exec::Launch &Start = Run.Start;
  const gpu::Architecture &Arch = Context.Rewriting.Arch;
  if (!Start.Site || !Start.Block.provenance().isKnown() || Start.Block.Size.volume() == 1)
    return;
  // A sweep over block sizes tries the poor ones on purpose.
  if (llvm::any_of(Context.Studied.Launches, [&](const study::LaunchFact &Other) {
        return Context.Map.rangeOf(Other.Start.Site) == Context.Map.rangeOf(Start.Site) &&
               Other.Start.Block.Size.volume() > Start.Block.Size.volume();
      }))
    return;
  const Resources *Real = Context.Compiled.find(Context.Map[Start.Kernel]);
  const gpu::Demand Block{static_cast<unsigned>(Start.Block.Size.volume()),
                          staticSharedBytes(Context, Run) + Start.SharedBytes.value_or(0),
                          Real ? Real->Registers : 0};
  const gpu::Occupancy Now = gpu::occupancy(Arch, Block);
  const bool IsGridKnown = Start.Grid.provenance().isKnown();
  // A grid that fits onto the GPU at once is held back by nothing.
  if (Now.Blocks == 0 || (IsGridKnown && static_cast<double>(Start.Grid.Size.volume()) <=
                                             Now.Blocks * Context.Times.Gpu.Multiprocessors))
    return;
  const bool IsSmall = Block.Threads < SmallBlockThreads && Now.Cause == Limiter::BlockSize;
  if (2 * Now.Warps > Arch.Warps && !IsSmall)
    return;

  const gpu::Workload &Load = Context.Times.of(Run).Load;
  gpu::Workload Mended = Now.Cause == Limiter::BlockSize ? Load.regrouped(LargeBlockThreads) : Load;
  Mended.Block.SharedBytes = 0;
  Mended.Block.Registers = Now.Cause == Limiter::Registers ? 0 : Load.Block.Registers;
  const bool IsShort =
      IsSmall && gpu::slowdown(Context.Times.Gpu, Load, Mended) >= ShortKernelSlowdown;
  if (2 * Now.Warps > Arch.Warps && !IsShort)
    return;
  Finding F;
  const std::string Cause = std::array{
      "blocks of " + counted(Block.Threads, "thread"),
      counted(Block.SharedBytes, "byte") + " of shared memory in each block",
      counted(Block.Registers, "register") + " in each thread"}[static_cast<unsigned>(Now.Cause)];
  F.Message = 2 * Now.Warps > Arch.Warps ? Cause + " end faster than the GPU can start new ones"
                                         : Cause + " hold the occupancy to " +
                                               std::to_string(100 * Now.Warps / Arch.Warps) + "%";
  F.Evidence = "a multiprocessor of " + Arch.Name + " runs " + counted(Now.Blocks, "block") +
               " at once, which fill " + std::to_string(Now.Warps) + " of its " +
               std::to_string(Arch.Warps) + " warps";
  F.Advice = IsShort ? "launch blocks of 256 threads: the kernel is too short for smaller ones"
                     : advise(Arch, Block, Now);
  F.Price = Cost{"warp-slots-per-multiprocessor", static_cast<double>(Arch.Warps),
                 static_cast<double>(Now.Warps)};
  if (!IsGridKnown)
    F.Assumptions.emplace_back("the grid has thousands of blocks");

  const auto *Call = dyn_cast<clang::CUDAKernelCallExpr>(Context.Map[Start.Site]);
  const bool IsLarge = IsGridKnown || (IsShort && !Start.IsFromDevice && !Start.IsConditional &&
                                       Call && isQuotient(lower::configurationOf(Call).front()));
  if (Block.Threads != gpu::WarpSize || Now.Cause != Limiter::BlockSize || !IsLarge)
    F.Level = Severity::Note;
  Context.offer(F, mergeBlocks, Context.Map[Start.Kernel]);
  Context.report(std::move(F), Context.Map.rangeOf(Start.Site), Run,
                 [&](const auto &) { return Mended; });
}

} // namespace

void checkLowOccupancy(RuleContext &Context) {
  Context.forEachLaunch(
      [&](const study::LaunchStudy &Launched) { checkLaunch(Context, Launched.main()); });
}

} // namespace cudalint
