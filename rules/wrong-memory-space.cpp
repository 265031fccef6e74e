// Reports pointers that are used on the side that cannot reach their memory.

#include "analyzer/lint/Faults.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using observe::Hazard;
using observe::HostFact;

/// On such a system a kernel can reach all of the host's memory.
bool asksForPageableAccess(const RuleContext &Context) {
  return llvm::any_of(Context.Unit.log().Preprocessed.Words, [](const auto &Word) {
    return Word.Name->getName().contains_insensitive("pageableMemoryAccess");
  });
}

void checkKernels(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    for (const Hazard &Seen : Run.Hazards) {
      if (Seen.What != Hazard::HostPointer || asksForPageableAccess(Context))
        continue;
      Finding F;
      F.Message =
          "the kernel is given a host pointer for '" + Seen.Array + "', and dereferences it";
      F.Evidence = "it points to " + describeMemory(Context, Seen.Memory) + ", and the kernel is " +
                   describeAccess(Seen) + " at " + Context.describe(Seen.Site);
      F.Advice = "pass a copy from cudaMalloc, or allocate it with cudaMallocManaged";
      Context.relate(F, "dereferenced here", Seen.Site);
      Context.relate(F, "allocated here", Seen.Memory.Site);
      Context.report(std::move(F), Context.Map.rangeOf(Run.Start.Site), Run.Start.Kernel);
    }
  });
}

} // namespace

void checkWrongMemorySpace(RuleContext &Context) {
  checkKernels(Context);
  for (const HostFact &Fact : Context.Studied.Host) {
    Finding F;
    if (Fact.What == HostFact::DeviceMemoryTouched) {
      F.Message = "host code dereferences a device pointer";
      F.Advice = "move the data with cudaMemcpy, or allocate it with cudaMallocManaged";
    } else if (Fact.What == HostFact::WrongSource || Fact.What == HostFact::WrongDestination) {
      F.Message = std::string("the direction of the copy contradicts its ") +
                  (Fact.What == HostFact::WrongSource ? "source" : "destination") +
                  ", which is on the " + (Fact.Memory.isPageable() ? "host" : "device");
      F.Advice = "put the destination first and correct the direction, or pass cudaMemcpyDefault";
    } else {
      continue;
    }
    F.Evidence = "it points to " + describeMemory(Context, Fact.Memory);
    Context.relate(F, "allocated here", Fact.Memory.Site);
    Context.report(std::move(F), Context.Map.rangeOf(Fact.Site), {});
  }
}

} // namespace cudalint
