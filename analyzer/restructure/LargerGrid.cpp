// Launches more blocks for a kernel that is a grid-stride loop.

#include "analyzer/restructure/StrideLoops.h"

#include <bit>
#include <cmath>

namespace cudalint {

using namespace clang;
using dependence::Effect;

std::optional<Fix> enlargeGrid(const RewriteContext &Context, const FunctionDecl *Kernel,
                               double Factor) {
  static constexpr char Key = 0;
  const std::string Times =
      std::to_string(std::bit_floor(static_cast<unsigned>(std::max(Factor, 2.0))));
  return restructure(Context, Kernel, &Key, [&](Patch &P) -> std::optional<std::string> {
    const std::vector<StrideLoop> Loops = findStrideLoops(P);
    // A thread that goes on from one loop to the next may rely on what it has stored.
    if (!P.hasLoneThreads() || Loops.size() != 1 || !Loops.front().IsOverGrid ||
        !Loops.front().Folds.empty() || !Loops.front().View.Own.Around.empty() ||
        llvm::any_of(P.Whole.Effects, [&](const Effect &Next) {
          return Next.Is != Effect::Load && !Loops.front().View.holds(Next);
        }))
      return std::nullopt;
    doubtOrder(P, Loops.front());
    P.Change.claims().Mapping = Claim::Blocks::Scattered;
    const bool IsEdited = P.editLaunches([&](LaunchText &Launch) {
      Launch.resizeGrid([&](const std::string &Old) { return Old + " * " + Times; });
      return true;
    });
    return IsEdited ? std::optional("launch " + Times + " times as many blocks") : std::nullopt;
  });
}

} // namespace cudalint
