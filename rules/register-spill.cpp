// Reports the kernels in which ptxas has run out of registers.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>

namespace cudalint {

void checkRegisterSpill(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    const clang::FunctionDecl *Kernel = Context.Map[Run.Start.Kernel];
    const Resources *Real = Context.Compiled.find(Kernel);
    if (!Real || Real->SpillStoreBytes + Real->SpillLoadBytes == 0)
      return;
    Finding F;
    F.Message = "the kernel spills registers: " + counted(Real->SpillStoreBytes, "byte") +
                " of stores and " + counted(Real->SpillLoadBytes, "byte") + " of loads per thread";
    F.Evidence = "ptxas gives " + instanceName(Kernel) + " " +
                 counted(Real->Registers, "register") + " on " + Context.Rewriting.Arch.Name;
    F.Advice = Kernel->hasAttr<clang::CUDALaunchBoundsAttr>()
                   ? "loosen __launch_bounds__, unroll less, or give each thread a smaller tile"
                   : "unroll less, or give each thread a smaller tile";
    F.Price = Cost{"spill-bytes-per-thread",
                   static_cast<double>(Real->SpillStoreBytes + Real->SpillLoadBytes), 0};
    // ptxas counts each instruction once. Half of them are taken to be in the busiest loop, and a
    // spilled word is a line for the warp.
    const double Turns = (1 + Run.MostTurns) / 2;
    const double Words = F.Price->Actual / gpu::BankBytes * Turns;
    const double Stored = static_cast<double>(Real->SpillStoreBytes) / gpu::BankBytes * Turns;
    const gpu::Workload &Load = Context.Times.of(Run).Load;
    gpu::Workload Actual = Load;
    Actual.PerWarp += {.Instructions = Words,
                       .CachePasses = Words,
                       .StoreSectors = Stored * gpu::LineBytes / gpu::SectorBytes};
    Context.report(std::move(F), Kernel->getLocation(), Run, Actual, Load);
  });
}

} // namespace cudalint
