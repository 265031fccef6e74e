// Reports shared accesses whose lanes want different words of one bank.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

#include <set>

namespace cudalint {
namespace {

/// The lanes that meet in the busiest bank, among those that the hardware serves together.
gpu::LaneMask collidingLanes(const gpu::Access &Access) {
  const unsigned GroupSize =
      gpu::WarpSize * gpu::BankBytes / std::max(Access.Bytes, gpu::BankBytes);
  std::map<std::pair<unsigned, unsigned>, std::pair<gpu::LaneMask, std::set<std::uint64_t>>> Banks;
  for (const unsigned Lane : gpu::lanesOf(Access.Active)) {
    auto &[Lanes, Words] = Banks[{Lane / GroupSize, gpu::bankOf(Access.Addresses[Lane])}];
    if (Words.insert(Access.Addresses[Lane] / gpu::BankBytes).second ||
        Access.Op == gpu::Operation::Atomic)
      Lanes |= gpu::laneBit(Lane);
  }
  gpu::LaneMask Most = 0;
  for (const auto &Bank : Banks)
    if (gpu::laneCount(Bank.second.first) > gpu::laneCount(Most))
      Most = Bank.second.first;
  return Most;
}

std::optional<std::string> advisePadding(const RuleContext &Context, const clang::ValueDecl *Array,
                                         bool HasFragments) {
  const auto Pad = leastPadding(Context.Rewriting, Array);
  if (!Pad)
    return std::nullopt;
  std::string Text = "declare '" + Array->getNameAsString();
  std::uint64_t Row = 1;
  for (const auto *Level = Context.Code.Context.getAsConstantArrayType(Array->getType()); Level;) {
    Row = Level->getZExtSize();
    Level = Context.Code.Context.getAsConstantArrayType(Level->getElementType());
    Text += "[" + std::to_string(Row + (Level ? 0 : *Pad)) + "]";
  }
  return Text + "' at line " +
         std::to_string(Context.Unit.locateForReader(Array->getLocation()).Line) +
         ", which leaves no conflict and takes " +
         std::to_string(Context.Code.sizeOf(Array->getType()) / Row * *Pad) + " more bytes" +
         (HasFragments ? ", and give its fragments " + std::to_string(Row + *Pad) +
                             " as their leading dimension"
                       : "");
}

std::string advise(const RuleContext &Context, const observe::Trial &Run,
                   const observe::AccessFact &Fact, bool IsData) {
  if (Fact.Op == gpu::Operation::Atomic)
    return "combine the lanes' updates in registers first, or give them copies in different banks";
  if (IsData)
    return "if the indices do collide, keep several copies of the table, or lay it out by lane";
  const auto IsUsedBy = [&](llvm::StringRef Instruction) {
    return llvm::any_of(Run.Accesses, [&](const observe::AccessFact &Other) {
      return Other.Variable == Fact.Variable && Other.Instruction.contains(Instruction);
    });
  };
  if (const auto Padding =
          Fact.Variable && !Context.Map.isProxy(Context.Map[Fact.Variable])
              ? advisePadding(Context, Context.Map[Fact.Variable], IsUsedBy("wmma"))
              : std::nullopt)
    return *Padding;
  // Their rows must stay aligned to 16 bytes.
  if (IsUsedBy("wmma"))
    return "make each row 16 bytes longer, and give its fragments the new length as their leading "
           "dimension";
  if (IsUsedBy("matrix"))
    return "make each row 16 bytes longer, or XOR the number of each 16-byte piece with its row";
  return "let neighbouring lanes take neighbouring words, make the stride odd, or XOR the column "
         "with the row";
}

/// Longer rows cost nothing. In an array without rows, each index takes a shift, a mask and an XOR.
gpu::Work overheadOf(const clang::ValueDecl *Array) {
  const clang::ArrayType *Type = Array ? Array->getType()->getAsArrayTypeUnsafe() : nullptr;
  return Type && Type->getElementType()->isArrayType()
             ? gpu::Work()
             : gpu::Work{.Instructions = 3, .Integers = 3, .ChainCycles = 3};
}

/// For a `cp.async` whose wavefronts come from how its two ends lie to each other.
void reportCopy(RuleContext &Context, const study::LaunchStudy &Launched,
                const observe::AccessFact &Fact) {
  // Past L1, twice the wavefronts slow a copy by half at most, and three times double its time.
  constexpr double CostlyUncached = 2.5;
  const observe::Trial &Run = Launched.main();
  Finding F = accessFinding(Context, Launched, Fact);
  if (Fact.IsUncached && Fact.Actual < CostlyUncached * Fact.Ideal) {
    F.Level = Severity::Note;
    F.Assumptions.emplace_back("the kernel waits for its copies");
  }
  F.Message = "asynchronous copy to " +
              (Fact.Array.empty() ? "shared memory" : "'" + Fact.Array + "'") +
              " in many passes: " + counted(Fact.Actual, "wavefront") + " per request, " +
              formatCount(Fact.Ideal) + " would do";
  const gpu::Access &From = *Fact.Source;
  const gpu::LaneMask Group = From.Active & gpu::firstLanes(gpu::LineBytes / From.Bytes);
  const gpu::LaneMask Shown = Group != 0 ? Group : From.Active;
  F.Evidence = describeLanes(From, Shown, From.Addresses[gpu::firstLane(Shown)]) + ", and " +
               describeLanes(Fact.Example, Shown, Fact.Example.Addresses[gpu::firstLane(Shown)]) +
               " (" + describeLaunch(Context, Run.Start) + ")";
  F.Advice = "let neighbouring lanes copy one whole line of 128 bytes to one row of the banks, and "
             "swizzle by XOR rather than by padding or rotation";
  Context.report(std::move(F), Run, Fact);
}

} // namespace

void checkBankConflict(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    for (const observe::AccessFact &Fact : Run.Accesses) {
      if (Fact.Where != exec::Space::Shared || !Fact.IsWasteful)
        continue;
      // A wide access by a few lanes of each quarter takes several passes, and no layout helps
      // that.
      const gpu::LaneMask Lanes = collidingLanes(Fact.Example);
      if (Fact.Source && (Fact.IsUncached || gpu::laneCount(Lanes) < 2)) {
        reportCopy(Context, Launched, Fact);
        continue;
      }
      if (gpu::laneCount(Lanes) < 2)
        continue;
      Finding F = accessFinding(Context, Launched, Fact);
      const bool IsData = F.Level == Severity::Note && Fact.From.has(exec::Provenance::Scattered);

      const exec::Address First(Fact.Example.Addresses[gpu::firstLane(Lanes)]);
      F.Message = (F.Level == Severity::Note ? "possible " : "") +
                  formatCount(Fact.Actual / Fact.Ideal) + "-way bank conflict " +
                  describeAccess(Fact) + ": " + counted(Fact.Actual, "wavefront") +
                  " per request, " + formatCount(Fact.Ideal) + " would do";
      F.Evidence = IsData ? "each lane's address depends on data"
                          : describeLanes(Fact.Example, Lanes, First.base().bits()) +
                                ", all in bank " + std::to_string(gpu::bankOf(First.bits()));
      F.Evidence += " (" + describeLaunch(Context, Run.Start) + ")";
      F.Advice = advise(Context, Run, Fact, IsData);
      const clang::ValueDecl *Array = Context.Map[Fact.Variable];
      if (Array) {
        Context.offer(F, padRows, Array);
        Context.offer(F, padTile, Array);
        Context.offer(F, swizzle, Array);
      }
      if (Array && Context.Code.isInProject(Array))
        F.Related.push_back(
            {"'" + Fact.Array + "' is declared here", Context.Unit.locate(Array->getLocation())});
      Context.report(std::move(F), Run, Fact, overheadOf(Array));
    }
  });
}

} // namespace cudalint
