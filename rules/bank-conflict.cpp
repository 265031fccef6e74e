// Reports shared accesses whose lanes want different words of one bank.

#include "analyzer/driver/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

#include <set>

namespace cudalint {
namespace {

/// The most ways by which a mean may exceed its ideal and still count as free of conflicts.
constexpr double Tolerance = 1.1;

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

/// Whether the sampled requests of \p Fact are aligned and free of conflicts in longer rows.
bool isServedBy(const warp::AccessFact &Fact, std::uint64_t RowBytes, std::uint64_t PadBytes) {
  return llvm::all_of(Fact.Samples, [&](gpu::Access Access) {
    for (const unsigned Lane : gpu::lanesOf(Access.Active)) {
      const std::uint64_t Offset = warp::Address(Access.Addresses[Lane]).offset();
      Access.Addresses[Lane] = Offset + Offset / RowBytes * PadBytes;
    }
    const gpu::Cost Price = gpu::wavefronts(Access);
    return PadBytes % Access.Bytes == 0 && Price.Actual <= Tolerance * Price.Ideal;
  });
}

/// The least padding of the array's rows that serves all of its accesses, in words.
std::optional<std::string> advisePadding(const RuleContext &Context, const warp::Trial &Run,
                                         const clang::ValueDecl *Array) {
  std::vector<std::uint64_t> Sides;
  clang::QualType Element = Array->getType();
  while (const auto *Level = Context.Code.Context.getAsConstantArrayType(Element)) {
    Sides.push_back(Level->getZExtSize());
    Element = Level->getElementType();
  }
  const std::uint64_t Size = Context.Code.sizeOf(Element);
  if (Sides.size() < 2 || Size * Sides.back() == 0)
    return std::nullopt;
  const std::uint64_t RowBytes = Sides.back() * Size;
  for (std::uint64_t Pad = 1; Pad * Size <= gpu::LineBytes; ++Pad) {
    if (!llvm::all_of(Run.Accesses, [&](const warp::AccessFact &Fact) {
          return Fact.Declaration != Array || isServedBy(Fact, RowBytes, Pad * Size);
        }))
      continue;
    Sides.back() += Pad;
    std::string Text = "declare '" + Array->getNameAsString();
    for (const std::uint64_t Side : Sides)
      Text += "[" + std::to_string(Side) + "]";
    return Text + "' at line " + std::to_string(Context.Unit.locate(Array->getLocation()).Line) +
           ", which leaves no conflict and takes " +
           std::to_string(Context.Code.sizeOf(Array->getType()) / RowBytes * Pad * Size) +
           " more bytes";
  }
  return std::nullopt;
}

std::string advise(const RuleContext &Context, const warp::Trial &Run, const warp::AccessFact &Fact,
                   bool IsData) {
  if (Fact.Op == gpu::Operation::Atomic)
    return "combine the lanes' updates in registers first, or give them copies in different banks";
  if (IsData)
    return "if the indices do collide, keep several copies of the table, or lay it out by lane";
  if (const auto Padding =
          Fact.Declaration ? advisePadding(Context, Run, Fact.Declaration) : std::nullopt)
    return *Padding;
  return "let neighbouring lanes take neighbouring words, make the stride odd, or XOR the column "
         "with the row";
}

} // namespace

void checkBankConflict(RuleContext &Context) {
  Context.forEachLaunch([&](const warp::LaunchStudy &Launched) {
    const warp::Trial &Run = Launched.main();
    for (const warp::AccessFact &Fact : Run.Accesses) {
      if (Fact.Where != warp::Space::Shared || !Fact.IsWasteful)
        continue;
      // A wide access by a few lanes of each quarter takes several passes, and no layout helps
      // that.
      const gpu::LaneMask Lanes = collidingLanes(Fact.Example);
      if (gpu::laneCount(Lanes) < 2)
        continue;
      Finding F = accessFinding(Context, Launched, Fact);
      const bool IsData = F.Level == Severity::Note && Fact.From.has(warp::Origin::Scattered);

      const warp::Address First(Fact.Example.Addresses[gpu::firstLane(Lanes)]);
      F.Message = (F.Level == Severity::Note ? "possible " : "") +
                  formatCount(Fact.Actual / Fact.Ideal) + "-way bank conflict " +
                  describeAccess(Fact) + ": " + counted(Fact.Actual, "wavefront") +
                  " per request, " + formatCount(Fact.Ideal) + " would do";
      F.Evidence = IsData ? "each lane's address depends on data"
                          : describeLanes(Fact.Example, Lanes, First.base().bits()) +
                                ", all in bank " + std::to_string(gpu::bankOf(First.bits()));
      F.Evidence += " (" + describeLaunch(Context.Unit, Run.Start) + ")";
      F.Advice = advise(Context, Run, Fact, IsData);
      if (Fact.Declaration && Context.Code.isInProject(Fact.Declaration))
        F.Related.push_back({"'" + Fact.Array + "' is declared here",
                             Context.Unit.locate(Fact.Declaration->getLocation())});
      Context.report(std::move(F), Fact.Site->getSourceRange(), Run, Fact.Waste);
    }
  });
}

} // namespace cudalint
