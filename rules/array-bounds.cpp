// Reports accesses outside an array whose size is declared, or outside an allocation.

#include "analyzer/exec/device/Arguments.h"
#include "analyzer/lint/Faults.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>
#include <llvm/Support/MathExtras.h>

namespace cudalint {

using observe::Hazard;

namespace {

void checkAllocations(RuleContext &Context) {
  const auto Describe = [&](Finding &F, const Hazard &Seen, const observe::Trial &Run) {
    const std::int64_t Offset = exec::offsetIn(Seen.Memory, Seen.Offset);
    const std::uint64_t Size = Seen.Memory.Bytes.value_or(exec::Value()).Bits[0];
    F.Subject = Seen.Array;
    F.Message = describeAccess(Seen) + (Offset < 0 ? " before the start" : " past the end") +
                " of its allocation" +
                (Seen.Witness ? " when " + describeWitness(Context, Seen.RestsOn, Run) : "");
    F.Evidence = "outside the " + counted(static_cast<double>(Size), "byte") + " of " +
                 describeMemory(Context, Seen.Memory) + ": " + describeThreads(Seen) + " in " +
                 describeBlock(Seen.Block) + ", the first at byte " + std::to_string(Offset);
    F.Advice = "guard the access with the number of elements, or allocate for whole blocks";
    Context.relate(F, "allocated here", Seen.Memory.Site);
  };
  reportHazards(Context, {Hazard::BeyondAllocation}, Describe);
}

} // namespace

void checkArrayBounds(RuleContext &Context) {
  checkAllocations(Context);
  reportHazards(
      Context, {Hazard::OutOfBounds}, [&](Finding &F, const Hazard &Seen, const observe::Trial &) {
        const auto Element = static_cast<std::int64_t>(
            std::max<std::uint64_t>(Context.World.Code.Variables[Seen.Variable].ElementBytes, 1));
        // The first element that is outside, of an access that may cover several.
        const std::int64_t Index = Seen.Offset < 0
                                       ? llvm::divideFloorSigned(Seen.Offset, Element)
                                       : std::max<std::int64_t>(Seen.Offset, Seen.Number) / Element;
        const std::uint64_t Length = Seen.Number / Element;
        F.Subject = Seen.Array;
        F.Message = describeAccess(Seen) + " out of bounds: index " + std::to_string(Index) +
                    " in an array of " + counted(static_cast<double>(Length), "element");
        F.Evidence = "outside its " + counted(Seen.Number, "byte") + ": " + describeThreads(Seen) +
                     ", the first at byte " + std::to_string(Seen.Offset);
        F.Advice = "guard the access, correct the index, or make the array larger";
        if (Context.Code.isInProject(Context.Map[Seen.Variable]))
          F.Related.push_back({"'" + Seen.Array + "' is declared here",
                               Context.Unit.locate(Context.Map[Seen.Variable]->getLocation())});
      });
}

} // namespace cudalint
