#include "rules/Rules.h"

#include "RulePages.inc"

#include <string>

namespace cudalint {
namespace {

/// A page opens with its title, an empty line and a summary of one line.
Rule makeRule(std::string_view Name, void (*Check)(RuleContext &), RuleInfo Traits = {}) {
  Rule Made{Traits, Check};
  Made.Name = Name;
  for (const auto &Page : RulePages)
    if (Page.Name == std::string(Name) + ".md")
      Made.Page = Page.Text;
  Made.Summary = Made.Page.substr(Made.Page.find("\n\n") + 2);
  Made.Summary = Made.Summary.substr(0, Made.Summary.find('\n'));
  return Made;
}

} // namespace

std::vector<Rule> allRules() {
  const RuleInfo Note{.Usual = Severity::Note};
  const RuleInfo Fault{.FixedImpact = Impact::High};
  const RuleInfo Error{.Usual = Severity::Error, .FixedImpact = Impact::High};
  return {
      makeRule("array-bounds", checkArrayBounds, Error),
      makeRule("bad-suppression", nullptr),
      makeRule("bank-conflict", checkBankConflict),
      makeRule("block-size", checkBlockSize),
      makeRule("divergent-barrier", checkDivergentBarrier, Fault),
      makeRule("divergent-branch", checkDivergentBranch),
      makeRule("divergent-constant-access", checkDivergentConstantAccess),
      makeRule("double-promotion", checkDoublePromotion, Note),
      makeRule("index-overflow", checkIndexOverflow,
               {.Usual = Severity::Note, .FixedImpact = Impact::High}),
      makeRule("launch-limits", checkLaunchLimits, Error),
      makeRule("local-array-spill", checkLocalArraySpill),
      makeRule("low-occupancy", checkLowOccupancy, Note),
      makeRule("misaligned-access", checkMisalignedAccess, Error),
      makeRule("missing-barrier", checkMissingBarrier, Fault),
      makeRule("missing-restrict", checkMissingRestrict, {.IsOptIn = true}),
      makeRule("pageable-async-copy", checkPageableAsyncCopy, Note),
      makeRule("register-spill", checkRegisterSpill, {.NeedsPtxas = true}),
      makeRule("removed-api", checkRemovedApi, Fault),
      makeRule("unchecked-error", checkUncheckedError,
               {.FixedImpact = Impact::Medium, .IsOptIn = true}),
      makeRule("uncoalesced-access", checkUncoalescedAccess),
      makeRule("unsynchronized-timing", checkUnsynchronizedTiming, Fault),
      makeRule("warp-mask", checkWarpMask, Fault),
      makeRule("wrong-memory-space", checkWrongMemorySpace, Fault),
  };
}

} // namespace cudalint
