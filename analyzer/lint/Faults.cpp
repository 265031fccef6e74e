#include "analyzer/lint/Faults.h"

#include <clang/AST/Expr.h>

namespace cudalint {

using warp::Hazard;

void reportHazards(
    RuleContext &Context, std::initializer_list<Hazard::Kind> Kinds,
    llvm::function_ref<void(Finding &, const Hazard &, const warp::Trial &)> Describe) {
  Context.forEachLaunch([&](const warp::LaunchStudy &Launched) {
    const warp::Trial &Run = Launched.main();
    for (const Hazard &Seen : Run.Hazards) {
      if (!llvm::is_contained(Kinds, Seen.What))
        continue;
      Finding F;
      F.Level = std::array{Severity::Note, Severity::Warning, Severity::Error}[Seen.Sureness];
      if (Seen.Sureness != Hazard::Certain) {
        F.Assumptions = assumptionsOf(Context, Run, {});
        const auto Agrees = [&](const warp::Trial &Other) { return Other.find(Seen) != nullptr; };
        if (Run.Start.IsInstanceGuessed ||
            (!F.Assumptions.empty() && !llvm::all_of(Launched.Trials, Agrees)))
          F.Level = Severity::Note;
      }
      if (!Run.Gap.empty()) {
        F.Level = Severity::Note;
        F.Assumptions.emplace_back(
            "the part of the kernel that was not understood changes nothing");
      }
      Describe(F, Seen, Run);
      if (F.Message.empty())
        continue;
      F.Evidence += " (" + describeLaunch(Context.Unit, Run.Start) + ")";
      Context.relate(F, "launched here", Run.Start.Site);
      Context.report(std::move(F), Seen.Site->getSourceRange(), Run.Start.Kernel);
    }
  });
}

std::string describeThreads(const Hazard &Seen) {
  return abridgeLanes(Seen.Lanes) + " of warp " + std::to_string(Seen.Warp);
}

std::string describeAccess(const Hazard &Seen) {
  return describeAccess(warp::AccessFact{.Op = Seen.Op, .Array = Seen.Array});
}

std::string describeMemory(const TranslationUnit &Unit, const warp::Allocation &Memory) {
  if (Memory.Kind == warp::MemoryKind::Variable)
    return "the host variable '" + Memory.Source + "'";
  return "memory from " + Memory.Source + " at " + Unit.describe(Memory.Site->getBeginLoc());
}

std::uint64_t staticSharedBytes(const RuleContext &Context, const warp::Trial &Run) {
  std::uint64_t Bytes = 0;
  for (const clang::ValueDecl *Name : Run.SharedRead)
    if (const auto *Variable = llvm::dyn_cast_or_null<clang::VarDecl>(Name);
        Variable && !Variable->hasExternalStorage())
      Bytes += Context.Code.sizeOf(Variable->getType());
  return Bytes;
}

} // namespace cudalint
