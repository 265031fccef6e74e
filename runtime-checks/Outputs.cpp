#include "runtime-checks/Outputs.h"

#include "analyzer/tuning/Fixes.h"
#include "runtime-checks/Files.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <regex>

namespace cudalint::verify {
namespace {

/// With so many decimals, rounding may also turn the last one, however small the number is.
constexpr double ManyDecimals = 4;

enum class Difference : std::uint8_t { None, Rounded, Unsteady, Changed };

/// A line, taken apart. The patterns are bounded, as they need stack for each character.
struct Line {
  Line(const std::vector<std::string> &All, std::size_t Index) {
    static const std::regex Number(R"([-+]?\d{1,40}(\.\d{0,40})?([eE][-+]?\d{1,3})?)");
    static const std::regex AboutTime(
        R"(time|elapsed|took|throughput|bandwidth|perf|speed|flop|/s|per sec|[^a-z](ms|us|ns|s|secs?|[a-z]{0,5}seconds?)\b)",
        std::regex::icase);
    const std::string &Text = All[Index];
    Numbers.assign(std::sregex_token_iterator(Text.begin(), Text.end(), Number), {});
    Words = std::regex_replace(Text, Number, "#");
    // The padding of a column follows its numbers.
    if (!Numbers.empty())
      std::erase_if(Words, [](unsigned char C) { return std::isspace(C) != 0; });
    // A number alone on its line belongs to the line above.
    IsAboutTime =
        std::regex_search(Words == "#" && Index > 0 ? All[Index - 1] + " " : Text, AboutTime);
  }

  bool readsLike(const Line &Other) const {
    return Words == Other.Words && Numbers.size() == Other.Numbers.size();
  }

  std::string Words;
  std::vector<std::string> Numbers;
  bool IsAboutTime = false;
};

Difference differenceOf(const std::string &Then, const std::string &Now) {
  if (Then == Now)
    return Difference::None;
  if ((Then + Now).find_first_of(".eE") == std::string::npos)
    return Difference::Changed;
  const bool IsFixed =
      Then.find('.') != std::string::npos && Then.find_first_of("eE") == std::string::npos;
  const double Decimals = IsFixed ? static_cast<double>(Then.size() - Then.find('.') - 1) : 0;
  const double Old = std::strtod(Then.c_str(), nullptr), New = std::strtod(Now.c_str(), nullptr);
  const double LastPlace = Decimals >= ManyDecimals ? 1.5 * std::pow(10, -Decimals) : 0;
  return std::abs(Old - New) <= std::max(tuning::Rounding * std::abs(Old), LastPlace)
             ? Difference::Rounded
             : Difference::Changed;
}

Difference differenceOf(const std::vector<Line> &Runs, const Line &New, bool MayRound) {
  const Line &Old = Runs.front();
  if (Old.IsAboutTime && Old.readsLike(New))
    return Difference::None;
  if (!std::ranges::all_of(Runs, [&](const Line &Again) { return Old.readsLike(Again); }))
    return Difference::Unsteady;
  if (!Old.readsLike(New))
    return Difference::Changed;
  Difference Worst = Difference::None;
  for (std::size_t Index = 0; Index < Old.Numbers.size(); ++Index) {
    Difference Own = Difference::None;
    for (const Line &Again : Runs)
      Own = std::max(Own, differenceOf(Old.Numbers[Index], Again.Numbers[Index]));
    Difference Next = differenceOf(Old.Numbers[Index], New.Numbers[Index]);
    if (Next != Difference::None && Own == Difference::Changed)
      Next = Difference::Unsteady;
    else if (Next == Difference::Rounded && Own == Difference::None && !MayRound)
      Next = Difference::Changed;
    Worst = std::max(Worst, Next);
  }
  return Worst;
}

} // namespace

LineChanges compareOutputs(const std::vector<std::string> &Old, const std::string &New,
                           bool MayRound) {
  std::vector<std::vector<std::string>> Runs(Old.size());
  std::ranges::transform(Old, Runs.begin(), linesOf);
  std::vector<std::string> After = linesOf(New);
  After.resize(std::max(Runs.front().size(), After.size()));
  for (std::vector<std::string> &Lines : Runs)
    Lines.resize(After.size());
  const std::vector<std::string> &Before = Runs.front();
  LineChanges Found;
  for (std::size_t Index = 0; Index < After.size(); ++Index) {
    if (Before[Index] == After[Index])
      continue;
    std::vector<Line> Versions;
    Versions.reserve(Runs.size());
    for (const std::vector<std::string> &Lines : Runs)
      Versions.emplace_back(Lines, Index);
    const Difference Kind = differenceOf(Versions, {After, Index}, MayRound);
    if (Kind != Difference::None)
      (Kind == Difference::Rounded    ? Found.Rounded
       : Kind == Difference::Unsteady ? Found.Unsteady
                                      : Found.Changed)
          .push_back("'" + Before[Index] + "' became '" + After[Index] + "'");
  }
  return Found;
}

} // namespace cudalint::verify
