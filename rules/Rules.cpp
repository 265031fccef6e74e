#include "rules/Rules.h"

#include "RulePages.inc"

#include <string>

namespace cudalint {
namespace {

/// A page opens with its title, an empty line and a summary of one line.
Rule makeRule(std::string_view Name, void (*Check)(RuleContext &), observe::Topics Reads,
              RuleInfo Traits = {}) {
  Rule Made{Traits, Check, Reads};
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
  using namespace observe::topic;
  constexpr observe::Topics Syntax = 0;
  const RuleInfo Note{.Usual = Severity::Note};
  const RuleInfo Opportunity{.IsOpportunity = true};
  const RuleInfo Fault{.FixedImpact = Impact::High};
  const RuleInfo Error{.Usual = Severity::Error, .FixedImpact = Impact::High};
  return {
      makeRule("array-bounds", checkArrayBounds, Addresses, Error),
      makeRule("atomic-contention", checkAtomicContention, Traffic),
      makeRule("bad-suppression", nullptr, Syntax),
      makeRule("bank-conflict", checkBankConflict, Traffic),
      makeRule("block-size", checkBlockSize, Launches),
      makeRule("deadlock", checkDeadlock, Deadlocks, Fault),
      makeRule("divergent-barrier", checkDivergentBarrier, Barriers, Fault),
      makeRule("divergent-branch", checkDivergentBranch, Divergence | Traffic),
      makeRule("divergent-constant-access", checkDivergentConstantAccess, Constants | Traffic),
      makeRule("double-promotion", checkDoublePromotion, Doubles | Traffic, Note),
      makeRule("global-race", checkGlobalRace, GlobalRaces, Fault),
      makeRule("index-overflow", checkIndexOverflow, Overflow,
               {.Usual = Severity::Note, .FixedImpact = Impact::High}),
      makeRule("launch-limits", checkLaunchLimits, Launches | Addresses | Traffic, Error),
      makeRule("local-array-spill", checkLocalArraySpill, LocalArrays | Traffic),
      makeRule("low-occupancy", checkLowOccupancy, Launches | Traffic, Note),
      makeRule("misaligned-access", checkMisalignedAccess, Addresses, Error),
      makeRule("missing-barrier", checkMissingBarrier, Races, Fault),
      makeRule("missing-restrict", checkMissingRestrict, Reloads | Traffic, {.IsOptIn = true}),
      makeRule("missing-wait", checkMissingWait, Races, Fault),
      makeRule("narrow-access", checkNarrowAccess, Traffic, Opportunity),
      makeRule("pageable-async-copy", checkPageableAsyncCopy, Host, Note),
      makeRule("register-spill", checkRegisterSpill, Divergence | Traffic, {.NeedsPtxas = true}),
      makeRule("removed-api", checkRemovedApi, Syntax, Fault),
      makeRule("small-grid", checkSmallGrid, Launches | Divergence, Opportunity),
      makeRule("unchecked-error", checkUncheckedError, Syntax,
               {.FixedImpact = Impact::Medium, .IsOptIn = true}),
      makeRule("uncoalesced-access", checkUncoalescedAccess, Traffic),
      makeRule("uncovered-tail", checkUncoveredTail, Tails,
               {.Usual = Severity::Note, .FixedImpact = Impact::High}),
      makeRule("uninitialized-shared", checkUninitializedShared, Undefined, Fault),
      makeRule("unsynchronized-timing", checkUnsynchronizedTiming, Host, Fault),
      makeRule("warp-mask", checkWarpMask, Masks, Fault),
      makeRule("wrong-memory-space", checkWrongMemorySpace, Host | Addresses, Fault),
      makeRule("wrong-stream", checkWrongStream, Host, Fault),
  };
}

} // namespace cudalint
