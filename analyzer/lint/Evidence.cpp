#include "analyzer/lint/Evidence.h"

#include "analyzer/rewrite/Probes.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace cudalint {

using exec::Provenance;

namespace {

/// If at most one in so many instances of a template wastes, the cost depends on which is used.
constexpr unsigned RareInstance = 4;

/// Of the instances of \p Kernel's template: how many waste at the site of \p Fact, and how many
/// reach it.
std::pair<unsigned, unsigned> countInstances(const RuleContext &Context,
                                             const clang::FunctionDecl *Kernel,
                                             const observe::AccessFact &Fact) {
  unsigned Wasting = 0;
  unsigned Reaching = 0;
  for (const study::KernelStudy &Instance : Context.Studied.Kernels) {
    if (Context.Map[Instance.Kernel]->getLocation() != Kernel->getLocation())
      continue;
    bool Reaches = false;
    bool Wastes = false;
    for (const study::LaunchStudy &Launched : Instance.Launches)
      if (const observe::AccessFact *Twin = Launched.main().find(Fact)) {
        Reaches = true;
        Wastes |= Twin->IsWasteful;
      }
    Reaching += Reaches ? 1 : 0;
    Wasting += Wastes ? 1 : 0;
  }
  return {std::max(Wasting, 1U), Reaching};
}

/// Likely if the waste shows under every choice of stand-ins that reaches the access.
Certainty certaintyOf(const study::LaunchStudy &Launched, const observe::AccessFact &Fact) {
  Certainty Sureness = Certainty::Likely & certainIf(!Fact.IsDoubtful);
  for (const observe::Trial &Other : llvm::drop_begin(Launched.Trials)) {
    const observe::AccessFact *Twin = Other.find(Fact);
    // Only the benign trial can show that an address from data is wasteful whatever the data. And
    // an instance that does not get here may be the one that is used.
    const bool MustReach =
        Other.Start.Kernel != Launched.main().Start.Kernel ||
        (Other.Case == exec::Scenario::Benign && Fact.From.has(Provenance::Scattered));
    Sureness &= certainIf(Twin ? Twin->IsWasteful : !MustReach);
  }
  return Sureness & certainIf(hasOtherGuesses(Launched));
}

/// Whether the layout is a library's own, which its caller can only take as it is.
bool isOpaque(const RuleContext &Context, const observe::AccessFact &Fact) {
  const clang::Expr *Site = Context.Map[Fact.OwnCall ? Fact.OwnCall : Fact.Site];
  const auto *Call = dyn_cast<clang::CallExpr>(Site);
  if (const clang::FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr)
    if (Context.Code.intrinsicOf(Callee).Does == ir::Effect::Random ||
        (Fact.Where == exec::Space::Shared && lower::isInNamespace(Callee, "cub")))
      return true;
  return lower::plainName(Site->getType()->getAsCXXRecordDecl()).starts_with("curandState");
}

/// Whether it is a member of a packed struct, whose layout a format mostly dictates.
bool isPacked(const RuleContext &Context, const observe::AccessFact &Fact) {
  const auto *Member = dyn_cast<clang::MemberExpr>(Context.Map[Fact.Site]);
  const auto *Field = Member ? dyn_cast<clang::FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field &&
         Context.Code.alignOf(Context.Code.Context.getCanonicalTagType(Field->getParent())) <
             Context.Code.alignOf(Field->getType());
}

/// Leaves out the arguments of arguments, and then the last ones, until \p Name fits a line.
std::string shorten(const std::string &Name) {
  constexpr std::size_t MaxLength = 80;
  if (Name.size() <= MaxLength)
    return Name;
  std::string Short;
  int Depth = 0;
  for (const char Next : Name) {
    Depth -= Next == '>' ? 1 : 0;
    if (Depth <= 1)
      Short += Next;
    Short += Next == '<' && ++Depth == 2 ? "…" : "";
  }
  if (Short.size() <= MaxLength)
    return Short;
  const std::size_t Comma = Short.rfind(", ", MaxLength);
  return Comma != std::string::npos ? Short.substr(0, Comma) + ", …>"
                                    : Short.substr(0, Short.find('<')) + "<…>";
}

bool hasSamePattern(const gpu::Access &A, const gpu::Access &B) {
  const unsigned First = gpu::firstLane(A.Active);
  bool IsSame = A.Active == B.Active;
  for (const unsigned Lane : gpu::lanesOf(A.Active))
    IsSame &= A.Addresses[Lane] - A.Addresses[First] == B.Addresses[Lane] - B.Addresses[First];
  return IsSame;
}

/// What a warning still rests on: the sizes that no trial made small, unless they only move all
/// lanes alike.
Provenance untested(const RuleContext &Context, const study::LaunchStudy &Launched,
                    const observe::AccessFact &Fact) {
  Provenance Sizes;
  const observe::AccessFact *Twin =
      Launched.Trials.size() > 1 ? Launched.Trials[1].find(Fact) : nullptr;
  if (!Twin || !hasSamePattern(Fact.Example, Twin->Example))
    for (const exec::UnknownId Id : Fact.From.unknowns())
      if (Context.World.Unknown.roleOf(Id) != exec::Role::Any)
        Sizes.addUnknown(Id);
  return Sizes;
}

} // namespace

bool isPassedOver(const RuleContext &Context, const exec::Launch &Start) {
  return !Start.Site && llvm::any_of(Context.Studied.Kernels, [&](const study::KernelStudy &Other) {
    return Context.Map[Other.Kernel]->getLocation() == Context.Map[Start.Kernel]->getLocation() &&
           !Other.Launches.empty() && Other.Launches.front().main().Start.Site;
  });
}

bool hasOtherGuesses(const study::LaunchStudy &Launched) {
  const exec::Launch &First = Launched.main().Start;
  return !First.IsInstanceGuessed || llvm::any_of(Launched.Trials, [&](const observe::Trial &Run) {
    return Run.Start.Kernel != First.Kernel;
  });
}

std::string instanceName(const clang::FunctionDecl *Kernel) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Kernel->getNameForDiagnostic(Out, Kernel->getASTContext().getPrintingPolicy(),
                               /*Qualified=*/false);
  return Name;
}

std::vector<std::string> assumptionsOf(const RuleContext &Context, const observe::Trial &Run,
                                       const Provenance &From) {
  std::vector<std::string> Assumptions;
  const exec::Launch &Start = Run.Start;
  if (!Start.Block.provenance().isKnown())
    Assumptions.push_back("the block is " + Start.Block.Size.str());
  if (Start.IsInstanceGuessed)
    Assumptions.push_back("the template is used as " +
                          shorten(instanceName(Context.Map[Start.Kernel])));
  for (const exec::UnknownId Id : From.unknowns()) {
    const llvm::StringRef Name = Context.World.Unknown.nameOf(Id);
    const std::string Text =
        Name.empty() ? "a size that is set at run time is large" : "'" + Name.str() + "' is large";
    if (Context.World.Unknown.roleOf(Id) < exec::Role::BlockThreads &&
        !llvm::is_contained(Assumptions, Text))
      Assumptions.push_back(Text);
  }
  if (From.has(Provenance::Scattered))
    Assumptions.emplace_back("the data is in no particular order");
  return Assumptions;
}

std::string describeLaunch(const RuleContext &Context, const exec::Launch &Start,
                           bool NamesInstance) {
  std::string Text = "block " + Start.Block.Size.str();
  if (Start.IsBlockStated)
    Text += " as stated";
  else if (!Start.Block.provenance().isKnown())
    Text += " assumed";
  if (NamesInstance && Context.Map[Start.Kernel]->isTemplateInstantiation() &&
      !Start.IsInstanceGuessed)
    Text = shorten(instanceName(Context.Map[Start.Kernel])) + ", " + Text;
  return Text +
         (Start.Site ? ", launched at " + Context.describe(Start.Site) : ", no launch in sight");
}

std::string abridge(llvm::ArrayRef<std::int64_t> Numbers) {
  constexpr unsigned Shown = 3;
  const auto List = [](llvm::ArrayRef<std::int64_t> Part) {
    return llvm::join(llvm::map_range(Part, llvm::itostr), ", ");
  };
  return Numbers.size() <= Shown + 1
             ? List(Numbers)
             : List(Numbers.take_front(Shown)) + " … " + List(Numbers.back());
}

std::string abridgeLanes(gpu::LaneMask Lanes) {
  llvm::SmallVector<std::int64_t, gpu::WarpSize> Numbers;
  for (const unsigned Lane : gpu::lanesOf(Lanes))
    Numbers.push_back(Lane);
  return (Numbers.size() == 1 ? "lane " : "lanes ") + abridge(Numbers);
}

std::string describeLanes(const gpu::Access &Access, gpu::LaneMask Lanes, std::uint64_t Base) {
  llvm::SmallVector<std::int64_t, gpu::WarpSize> Offsets;
  for (const unsigned Lane : gpu::lanesOf(Lanes))
    Offsets.push_back(static_cast<std::int64_t>(Access.Addresses[Lane] - Base));
  const char *Verb =
      std::array{" read", " write", " update", " read"}[static_cast<unsigned>(Access.Op)];
  return abridgeLanes(Lanes) + Verb + " bytes " + abridge(Offsets);
}

std::int64_t strideOf(const gpu::Access &Access) {
  const std::uint64_t First = Access.Addresses[gpu::firstLane(Access.Active)];
  for (const unsigned Lane : gpu::lanesOf(Access.Active))
    if (Access.Addresses[Lane] != First)
      return std::abs(static_cast<std::int64_t>(Access.Addresses[Lane] - First));
  return 0;
}

std::string describeAccess(const observe::AccessFact &Fact) {
  const std::string Verb =
      std::array{"reading ", "writing ", "updating ", "reading "}[static_cast<unsigned>(Fact.Op)];
  return Verb + (Fact.Array.empty() ? "memory" : "'" + Fact.Array + "'");
}

Cost priceOf(const observe::AccessFact &Fact) {
  const auto Rounded = [](double Count) { return std::round(Count * 100) / 100; };
  return {Fact.Where == exec::Space::Shared ? "wavefronts-per-request" : "sectors-per-request",
          Rounded(Fact.Actual), Rounded(Fact.Ideal)};
}

Picture pictureOf(const observe::AccessFact &Fact) {
  const gpu::Access &Access = Fact.Example;
  Picture Drawing{Fact.Where == exec::Space::Shared ? Picture::Kind::Banks : Picture::Kind::Sectors,
                  Access.Bytes};
  const std::uint64_t Base =
      Access.Addresses[gpu::firstLane(Access.Active)] / gpu::LineBytes * gpu::LineBytes;
  for (const unsigned Lane : gpu::lanesOf(Access.Active))
    Drawing.Lanes[Lane] = static_cast<std::int64_t>(Access.Addresses[Lane] - Base);
  return Drawing;
}

Picture pictureOf(const observe::BranchFact &Fact) {
  const bool IsLoop = Fact.Kind == observe::BranchKind::Loop;
  Picture Drawing{IsLoop ? Picture::Kind::Turns : Picture::Kind::Arms};
  for (const unsigned Lane : gpu::lanesOf(IsLoop ? Fact.Entered : 0))
    Drawing.Lanes[Lane] = Fact.Trips[Lane];
  for (const auto [Index, Lanes] : llvm::enumerate(Fact.Arms))
    for (const unsigned Lane : gpu::lanesOf(IsLoop ? 0 : Lanes))
      Drawing.Lanes[Lane] = static_cast<std::int64_t>(Index);
  return Drawing;
}

Picture pictureOf(gpu::LaneMask Lanes) {
  Picture Drawing{Picture::Kind::Arms};
  for (const unsigned Lane : gpu::lanesOf(Lanes))
    Drawing.Lanes[Lane] = 0;
  return Drawing;
}

Finding accessFinding(const RuleContext &Context, const study::LaunchStudy &Launched,
                      const observe::AccessFact &Fact) {
  const clang::FunctionDecl *Kernel = Context.Map[Launched.main().Start.Kernel];
  Finding F;
  F.Level = severityOf(certaintyOf(Launched, Fact));
  F.Subject = Fact.Array;
  F.Price = priceOf(Fact);
  F.Drawing = pictureOf(Fact);
  F.Check = probeAccess(Context.Unit, Context.Map, Fact);
  F.Assumptions =
      assumptionsOf(Context, Launched.main(),
                    F.Level == Severity::Note ? Fact.From : untested(Context, Launched, Fact));
  if (const auto [Wasting, Reaching] = countInstances(Context, Kernel, Fact);
      Wasting * RareInstance <= Reaching) {
    F.Level = Severity::Note;
    F.Assumptions.push_back(shorten(instanceName(Kernel)) + " takes much of the time; " +
                            std::to_string(Reaching - Wasting) + " of the template's " +
                            std::to_string(Reaching) + " instances waste nothing here");
  }
  if (!untested(Context, Launched, Fact).unknowns().empty() &&
      isPassedOver(Context, Launched.main().Start)) {
    F.Level = Severity::Note;
    F.Assumptions.push_back(shorten(instanceName(Kernel)) + " is used with such sizes");
  }
  if (isOpaque(Context, Fact)) {
    F.Level = Severity::Note;
    F.Assumptions.emplace_back(
        "another function of the library would do, as the layout is its own");
  }
  if (isPacked(Context, Fact)) {
    F.Level = Severity::Note;
    F.Assumptions.emplace_back("the struct need not be packed");
  }
  Context.attribute(F, Fact.OwnCall);
  if (Fact.IsDoubtful)
    F.Assumptions.emplace_back("most lanes of a warp get here");
  return F;
}

} // namespace cudalint
