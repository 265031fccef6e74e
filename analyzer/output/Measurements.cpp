#include "analyzer/output/Measurements.h"

#include <llvm/ADT/iterator_range.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace cudalint {

llvm::Expected<Measurements> Measurements::parse(llvm::StringRef Text) {
  Measurements Read;
  try {
    const auto Results = nlohmann::json::parse(Text.begin(), Text.end());
    if (Results.at("kind") != "program")
      return llvm::createStringError("it measures samples or fixes, and not findings");
    for (const auto &Program : Results.at("programs"))
      for (const auto &F : Program.value("findings", nlohmann::json::array())) {
        std::string Words =
            F.at("verdict").get<std::string>() + " on " + Results.at("gpu").get<std::string>();
        if (F.contains("measured")) {
          std::string Unit = F["measured"].at("metric");
          std::ranges::replace(Unit, '-', ' ');
          Words += ": " + formatCount(F["measured"].at("actual")) + " " + Unit +
                   ", in kernels that take " +
                   formatCount(std::round(100 * F.at("time_share").get<double>())) +
                   "% of the GPU time";
        }
        Read.ByPlace.insert({{F.at("rule"), F.at("line"), F.at("column")}, {F.at("file"), Words}});
      }
  } catch (const nlohmann::json::exception &) {
    return llvm::createStringError("it is not the output of 'cuda-lint verify --format json'");
  }
  return Read;
}

std::string Measurements::describe(const Finding &F) const {
  // A bundle names its files from the folder that holds them all.
  for (const auto &[Place, Seen] :
       llvm::make_range(ByPlace.equal_range({F.Rule, F.Where.Line, F.Where.Column})))
    if (("/" + F.Where.File).ends_with("/" + Seen.File) || Seen.File.ends_with("/" + F.Where.File))
      return Seen.Text;
  return "";
}

} // namespace cudalint
