// Reports global accesses whose lanes touch many more sectors than their data fills.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

/// Below this, neighbouring lanes are more likely in the records of an array than in rows.
constexpr std::int64_t LargestRecordBytes = 64;
/// Past this, not even the members of a struct lie apart because of its size.
constexpr std::int64_t LargestStructBytes = 256;

/// A number type such as `half` is a struct too, but of one member.
bool hasFields(const clang::Expr *Site) {
  const clang::RecordDecl *Record = Site->getType()->getAsRecordDecl();
  return isa<clang::MemberExpr>(Site->IgnoreParens()) || (Record && Record->getNumFields() > 1);
}

std::string advise(const Finding &F, const observe::AccessFact &Fact, const clang::Expr *Site,
                   gpu::Dim3 Block) {
  const std::int64_t Stride = strideOf(Fact.Example);
  if (F.Level == Severity::Note && Fact.From.has(exec::Provenance::Scattered))
    return "order the data so that neighbouring lanes get nearby indices, or let a warp share each "
           "item";
  if (Stride <= Fact.Example.Bytes)
    return "neighbouring lanes cover only short runs; give each warp at least 32 adjacent bytes of "
           "each row";
  if (hasFields(Site) && Stride <= LargestStructBytes)
    return "keep each field in an array of its own, or align the struct and move it whole";
  if (Stride <= LargestRecordBytes)
    return "interleave the threads' elements, or move each thread's run with one vector type such "
           "as float4";
  if (Block.Y > 1)
    return "let threadIdx.x step along the contiguous dimension, or transpose through a tile in "
           "shared memory";
  return "let neighbouring threads take neighbouring elements: transpose the data, or give each "
         "row to a warp";
}

} // namespace

void checkUncoalescedAccess(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    for (const observe::AccessFact &Fact : Run.Accesses) {
      if (Fact.Where != exec::Space::Global || !Fact.IsWasteful)
        continue;
      Finding F = accessFinding(Context, Launched, Fact);
      const gpu::Access &Example = Fact.Example;
      F.Message =
          (F.Level == Severity::Note ? "possibly uncoalesced access " : "uncoalesced access ") +
          describeAccess(Fact) + ": " + counted(Fact.Actual, "sector") + " per request, " +
          formatCount(Fact.Ideal) + " would do";
      F.Evidence = F.Level == Severity::Note && Fact.From.has(exec::Provenance::Scattered)
                       ? "each lane's address depends on data"
                       : describeLanes(Example, Example.Active,
                                       Example.Addresses[gpu::firstLane(Example.Active)]) +
                             ", " + std::to_string(Example.Bytes) + " each";
      F.Evidence += " (" + describeLaunch(Context, Run.Start) + ")";
      const clang::Expr *Site = Context.Map[Fact.Site];
      const clang::FunctionDecl *Kernel = Context.Map[Run.Start.Kernel];
      F.Advice = advise(F, Fact, Site, Run.Start.Block.Size);
      Context.offer(F, exchangeAxes, Kernel);
      Context.offer(F, interleaveChunks, Kernel, Site);
      Context.offer(F, alignStruct, Site);
      for (const auto Rewrite :
           {exchangeQuotient, exchangeBlockIndex, transposeThroughTile, giveRowsToWarps,
            sweepThroughTile, keepSumsInRegisters, moveVectors})
        Context.offer(F, Rewrite, Kernel);
      Context.report(std::move(F), Run, Fact);
    }
  });
}

} // namespace cudalint
