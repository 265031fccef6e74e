// Reports block barriers that only some threads of a block reach.

#include "analyzer/lint/Faults.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {

using observe::Hazard;

void checkDivergentBarrier(RuleContext &Context) {
  const auto Describe = [&](Finding &F, const Hazard &Seen, const observe::Trial &) {
    const std::string Others =
        Seen.Lanes != 0 ? describeThreads(Seen) : "warp " + std::to_string(Seen.OtherParty);
    F.Advice = "move the barrier out of the condition, and guard only the work around it";
    if (Seen.What == Hazard::SplitBarrier) {
      F.Level = Severity::Note;
      F.Message = "the warps of a block wait at different barriers";
      F.Evidence = "warp " + std::to_string(Seen.Warp) + " waits here, and " + Others + " at " +
                   Context.describe(Seen.Other);
      F.Advice = "let all warps pass one barrier, or use a named barrier or cuda::barrier";
      Context.relate(F, "the other barrier", Seen.Other);
    } else if (Seen.Sureness == Certainty::Possible) {
      F.Message = Seen.What == Hazard::BarrierAfterExit
                      ? "some threads of the block may have returned before this barrier"
                      : "possibly only some threads of the block reach this barrier";
      F.Evidence = "a condition on the way rests on the thread and on something unknown";
      F.Assumptions.emplace_back("the condition differs within a block");
    } else if (Seen.What == Hazard::BarrierAfterExit) {
      F.Level = Severity::Note;
      F.Message = "some threads of the block return before this barrier";
      F.Evidence = "gone by then: " + Others;
      F.Advice = "let those threads skip the work in place of returning";
    } else {
      F.Message = "only some threads of the block reach this barrier, while the others go on";
      F.Evidence = "warp " + std::to_string(Seen.Warp) + " waits here without " +
                   (Seen.Lanes != 0 ? "its " + abridgeLanes(Seen.Lanes) : Others);
    }
  };
  reportHazards(Context, {Hazard::PartialBarrier, Hazard::BarrierAfterExit, Hazard::SplitBarrier},
                Describe);
}

} // namespace cudalint
