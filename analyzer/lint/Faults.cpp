#include "analyzer/lint/Faults.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {

using observe::Hazard;

namespace {

std::string nameOf(const RuleContext &Context, exec::UnknownId Id) {
  const llvm::StringRef Name = Context.World.Unknown.nameOf(Id);
  return Name.empty() ? "a run-time size" : "'" + Name.str() + "'";
}

} // namespace

void reportHazards(
    RuleContext &Context, std::initializer_list<Hazard::Kind> Kinds,
    llvm::function_ref<void(Finding &, const Hazard &, const observe::Trial &)> Describe) {
  const auto Report = [&](const Hazard &Seen, const observe::Trial &Run, Certainty Sureness) {
    Finding F;
    if (Sureness != Certainty::Certain) {
      F.Assumptions = assumptionsOf(Context, Run, {});
      // An instance that the host passes over may be made for one block alone.
      Sureness &= certainIf(!Run.Start.IsInstanceGuessed &&
                            !(Run.Start.IsBlockGuessed && isPassedOver(Context, Run.Start)));
    }
    if (Run.IsDeep)
      for (const auto &[Id, Size] : Run.ShortSizes)
        F.Assumptions.push_back(nameOf(Context, Id) + " can be " + std::to_string(Size));
    if (Run.Gap)
      F.Assumptions.emplace_back("the part of the kernel that was not understood changes nothing");
    F.Level = severityOf(Sureness & certainIf(!Run.Gap));
    Context.attribute(F, Seen.OwnCall);
    Describe(F, Seen, Run);
    if (F.Message.empty())
      return;
    F.Evidence += " (" + describeLaunch(Context, Run.Start) + ")";
    Context.relate(F, "launched here", Run.Start.Site);
    Context.report(std::move(F), Context.Map.rangeOf(Seen.Site), Run.Start.Kernel);
  };
  Context.forEachLaunchWithLate([&](const study::LaunchStudy &Launched) {
    const observe::Trial &First = Launched.main();
    const bool IsGuessed = !First.Start.Block.provenance().isKnown();
    for (const Hazard &Seen : First.Hazards) {
      if (!llvm::is_contained(Kinds, Seen.What))
        continue;
      const auto Agrees = [&](const observe::Trial &Other) { return Other.find(Seen) != nullptr; };
      if (!Seen.Witness)
        Report(Seen, First,
               Seen.Sureness & certainIf(Seen.Sureness == Certainty::Certain || !IsGuessed ||
                                         llvm::all_of(Launched.Trials, Agrees)));
      else if (const observe::Trial *Run = Launched.trialOf(*Seen.Witness); Run && Agrees(*Run))
        Report(*Run->find(Seen), *Run, Certainty::Likely);
    }
    for (const Hazard &Seen : Launched.Deep ? Launched.Deep->Hazards : std::vector<Hazard>())
      if (const Hazard *Known = First.find(Seen);
          llvm::is_contained(Kinds, Seen.What) && (!Known || Known->Witness) &&
          !First.Overlapping.contains(Seen.Variable) && Seen.Witness != exec::Scenario::Benign)
        Report(Seen, *Launched.Deep, Certainty::Likely & certainIf(!IsGuessed));
  });
}

std::string describeThreads(const Hazard &Seen) {
  return abridgeLanes(Seen.Lanes) + " of warp " + std::to_string(Seen.Warp);
}

std::string describeBlock(gpu::Dim3 Index) {
  return "block (" + std::to_string(Index.X) + ", " + std::to_string(Index.Y) + ", " +
         std::to_string(Index.Z) + ")";
}

std::string describeAccess(const Hazard &Seen) {
  return describeAccess(observe::AccessFact{.Op = Seen.Op, .Array = Seen.Array});
}

std::string describeMemory(const RuleContext &Context, const exec::Allocation &Memory) {
  if (Memory.Kind == exec::MemoryKind::Variable)
    return "the host variable '" + Memory.Source + "'";
  return "memory from " + Memory.Source + " at " + Context.describe(Memory.Site);
}

std::string describeSizes(const RuleContext &Context, const exec::Provenance &From) {
  return llvm::join(
      llvm::map_range(From.unknowns(), [&](exec::UnknownId Id) { return nameOf(Context, Id); }),
      " and ");
}

std::string describeWitness(const RuleContext &Context, const exec::Provenance &From,
                            const observe::Trial &Run) {
  const auto WithValue = [&](exec::UnknownId Id) {
    return nameOf(Context, Id) + " is " +
           std::to_string(Context.World.Unknown.standIn(Id, ir::IntType, Run.Case).Bits[0]);
  };
  return llvm::join(llvm::map_range(From.unknowns(), WithValue), " and ");
}

std::uint64_t staticSharedBytes(const RuleContext &Context, const observe::Trial &Run) {
  std::uint64_t Bytes = 0;
  for (const ir::VariableId Id : Run.SharedRead)
    if (const ir::Variable &Variable = Context.World.Code.Variables[Id];
        Variable.Home == ir::Storage::Shared)
      Bytes += Variable.Bytes;
  return Bytes;
}

} // namespace cudalint
