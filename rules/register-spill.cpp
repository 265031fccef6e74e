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
    Context.report(std::move(F), Kernel->getLocation(), Run,
                   [&](const observe::Trial &Timed) { return spillCost(*Real, Timed); });
  });
}

} // namespace cudalint
