// Reports times that are taken before the GPU has been waited for.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {

using observe::HostFact;

void checkUnsynchronizedTiming(RuleContext &Context) {
  for (const HostFact &Fact : Context.Studied.Host) {
    const bool IsEvent = Fact.What == HostFact::EventNotAwaited;
    if (!IsEvent && Fact.What != HostFact::ClockNotAwaited)
      continue;
    Finding F;
    F.Message = IsEvent ? "the elapsed time is asked for before the stop event is waited for"
                        : "the clock is read while the kernel that it should time may still run";
    F.Evidence = std::string("nothing waits for the GPU after the ") +
                 (IsEvent ? "event is recorded" : "launch") + " at " + Context.describe(Fact.Cause);
    F.Advice = IsEvent ? "call cudaEventSynchronize on the stop event first"
                       : "call cudaDeviceSynchronize before reading the clock, or time with events";
    Context.relate(F, IsEvent ? "recorded here" : "launched here", Fact.Cause);
    Context.report(std::move(F), Context.Map.rangeOf(Fact.Site), {});
  }
}

} // namespace cudalint
