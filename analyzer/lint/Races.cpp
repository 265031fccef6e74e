#include "analyzer/lint/Races.h"

#include <clang/AST/Expr.h>

namespace cudalint {

using gpu::Operation;
using observe::Party;

namespace {

const char *verbFor(const Party &Access) {
  return std::array{"reads", "writes", "updates", "reads"}[static_cast<unsigned>(Access.Op)];
}

std::string describeThread(const Party &Access, bool NamesBlock) {
  return "lane " + std::to_string(Access.Lane) + " of warp " + std::to_string(Access.Warp) +
         (NamesBlock ? " in " + describeBlock(Access.Block) : "");
}

} // namespace

std::string nounFor(const Party &Access) {
  if (Access.IsAsync)
    return Access.On == ir::Queue::Matrices ? "wgmma"
           : Access.On == ir::Queue::Copies ? "asynchronous copy"
                                            : "bulk copy";
  return Access.Op == Operation::Atomic  ? "atomic update"
         : Access.Op == Operation::Store ? "write"
                                         : "read";
}

void describeRace(const RuleContext &Context, Finding &F, const observe::Hazard &Seen,
                  const observe::Trial &Run) {
  const auto &[Here, There] = Seen.Pair;
  const bool NamesBlocks = Here.Block != There.Block;
  // With rows of the wrong length, two threads meet that never would.
  if (!Run.Start.Block.provenance().isKnown() &&
      (Run.Start.Block.Size.Y > 1 ||
       Context.World.Code.Functions[Run.Start.Kernel].Holds.ThreadAxes > 1))
    F.Level = Severity::Note;
  F.Subject = Seen.Array;
  F.Evidence = describeThread(Here, NamesBlocks) + " " + verbFor(Here) + " byte " +
               std::to_string(Seen.Offset) + ", which " + describeThread(There, NamesBlocks) + " " +
               verbFor(There) + " at " + Context.describe(There.site());
  if (Seen.RestsOn.has(exec::Provenance::Data))
    F.Assumptions.emplace_back("the index from data can lead to another warp's element");
  if (There.site() != Here.site())
    Context.relate(F,
                   There.Op == Operation::Store    ? "written here"
                   : There.Op == Operation::Atomic ? "updated here"
                                                   : "read here",
                   There.site());

  F.Drawing.Shows = Picture::Kind::Race;
  const bool IsFirst = !runsAfter(Context.Rewriting, Here.Position, There.Position);
  for (const Party *Access : {IsFirst ? &Here : &There, IsFirst ? &There : &Here})
    F.Drawing.Racers.push_back(
        {describeThread(*Access, NamesBlocks), nounFor(*Access),
         Context.Unit.locateForReader(Context.Map.rangeOf(Access->site())).Line,
         Access->Op == Operation::Store || Access->Op == Operation::Atomic, Access->IsAsync});
}

} // namespace cudalint
