// Reports asynchronous copies of memory that is not pinned.

#include "analyzer/lint/Faults.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {

void checkPageableAsyncCopy(RuleContext &Context) {
  // Below this, the call itself takes most of the time.
  constexpr std::uint64_t SmallBytes = 64 << 10;
  for (const observe::HostFact &Fact : Context.Studied.Host) {
    if (Fact.What != observe::HostFact::PageableCopy)
      continue;
    Finding F;
    F.Level = Severity::Note;
    F.Message = "an asynchronous copy of pageable memory holds up the host and does not overlap";
    F.Evidence = "the driver has to stage " +
                 (Fact.Bytes ? counted(*Fact.Bytes, "byte") + " of " : "") +
                 describeMemory(Context, Fact.Memory);
    F.Advice = "allocate it with cudaMallocHost, or pin it with cudaHostRegister";
    F.Slowdown = Fact.Bytes && *Fact.Bytes <= SmallBytes ? 1 : gpu::StagedCopySlowdown;
    Context.relate(F, "allocated here", Fact.Memory.Site);
    Context.report(std::move(F), Context.Map.rangeOf(Fact.Site), {});
  }
}

} // namespace cudalint
