#include "rules/Rules.h"

#include "RulePages.inc"

#include <string>

namespace cudalint {
namespace {

/// A page opens with its title, an empty line and a summary of one line.
Rule makeRule(std::string_view Name, void (*Check)(RuleContext &)) {
  Rule Made{{Name}, Check};
  for (const auto &Page : RulePages)
    if (Page.Name == std::string(Name) + ".md")
      Made.Page = Page.Text;
  Made.Summary = Made.Page.substr(Made.Page.find("\n\n") + 2);
  Made.Summary = Made.Summary.substr(0, Made.Summary.find('\n'));
  return Made;
}

} // namespace

std::vector<Rule> allRules() {
  return {
      makeRule("bad-suppression", nullptr),
      makeRule("bank-conflict", checkBankConflict),
      makeRule("block-size", checkBlockSize),
      makeRule("divergent-branch", checkDivergentBranch),
      makeRule("local-array-spill", checkLocalArraySpill),
      makeRule("uncoalesced-access", checkUncoalescedAccess),
  };
}

} // namespace cudalint
