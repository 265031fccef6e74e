#include "runtime-checks/Bundle.h"

#include "runtime-checks/Files.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace cudalint::verify {
namespace {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;
namespace fs = std::filesystem;

constexpr int FormatVersion = 1;

std::string insidePath(const std::string &Text) {
  const fs::path Path = fs::path(Text).lexically_normal();
  if (Path.empty() || Path.is_absolute() || *Path.begin() == "..")
    throw std::runtime_error("the path '" + Text + "' leads out of the bundle");
  return Path;
}

Probe readProbe(const Json &Object) {
  Probe Read;
  Read.Kind = Object.at("kind");
  Read.Obstacle = Object.value("obstacle", "");
  Read.ComparesBuffers = Object.value("compares_buffers", false);
  Read.Kernels = Object.at("kernels");
  Read.File = Object.at("file");
  Read.Line = Object.at("line");
  Read.Column = Object.at("column");
  for (const Json &W : Object.at("wraps"))
    Read.Wraps.push_back(
        {insidePath(W.at("file")), W.at("begin"), W.at("end"), W.at("before"), W.at("after")});
  if (Object.contains("estimate")) {
    Read.Microseconds = Object.at("estimate").at("microseconds");
    Read.Gpu = Object.at("estimate").at("gpu");
  }
  if (!Object.contains("rule"))
    return Read;
  Read.Rule = Object.at("rule");
  Read.Launches = Object.value("launches", std::vector<int>());
  Read.Severity = Object.at("severity");
  Read.Message = Object.at("message");
  Read.Metric = Object.at("cost").at("metric");
  Read.Actual = Object.at("cost").at("actual");
  Read.Ideal = Object.at("cost").at("ideal");
  return Read;
}

Program readProgram(const Json &Object, bool IsSample) {
  Program Read;
  Read.Name = Object.at("name");
  for (const Json &Unit : Object.at("units"))
    Read.Units.push_back(insidePath(Unit));
  for (const Json &Folder : Object.at("include_dirs"))
    Read.IncludeDirs.push_back(insidePath(Folder));
  Read.Defines = Object.value("defines", Strings());
  Read.NvccFlags = Object.value("nvcc_flags", Strings());
  Read.ChecksItself = Object.value("checks_itself", false);
  Read.Speedups = Object.value("speedups", Read.Speedups);
  Read.Rounds = Object.value("changes_rounding", false);
  Read.Arguments = Object.value("arguments", Strings());
  for (const Json &Entry : Object.value("probes", Json::array()))
    Read.Probes.push_back(readProbe(Entry));
  if (IsSample) {
    const Json &Prediction = Object.at("prediction");
    Read.Rule = Prediction.at("rule");
    Read.IsControl = Prediction.at("control");
    Read.Predicted = Prediction.at("slowdown");
    Read.Low = Prediction.at("low");
    Read.High = Prediction.at("high");
  }
  return Read;
}

} // namespace

const char *nameOf(BundleKind Kind) {
  return std::array{"program", "samples", "fixes"}[static_cast<unsigned>(Kind)];
}

Bundle readBundle(const fs::path &Folder) {
  const fs::path Manifest = Folder / "bundle.json";
  try {
    const Json Root = Json::parse(readFile(Manifest));
    if (const int Version = Root.at("version"); Version != FormatVersion)
      throw std::runtime_error("'" + Manifest.string() + "' has version " +
                               std::to_string(Version) + ", which needs a newer cuda-lint-verify");
    Bundle Read{fs::absolute(Folder / "sources"), BundleKind::Program, Root.at("arch"), {}};
    for (const BundleKind Kind : {BundleKind::Samples, BundleKind::Fixes})
      Read.Kind = Root.at("kind") == nameOf(Kind) ? Kind : Read.Kind;
    if (Root.at("kind") != nameOf(Read.Kind) ||
        (Read.Kind == BundleKind::Fixes && Root.at("programs").size() % 2 != 0))
      throw std::runtime_error("'" + Manifest.string() + "' is of a kind that is not known");
    for (const Json &Entry : Root.at("programs"))
      Read.Programs.push_back(readProgram(Entry, Read.Kind == BundleKind::Samples));
    return Read;
  } catch (const Json::exception &Error) {
    throw std::runtime_error("'" + Manifest.string() + "' is damaged: " + Error.what());
  }
}

std::string applyWraps(const std::string &Text, std::vector<Wrap> Wraps) {
  std::ranges::stable_sort(Wraps, [](const Wrap &A, const Wrap &B) {
    return std::pair(A.Begin, B.End) < std::pair(B.Begin, A.End);
  });
  std::string Result;
  std::size_t Copied = 0;
  const auto CopyTo = [&](std::size_t Offset) {
    if (Offset < Copied || Offset > Text.size())
      throw std::runtime_error(
          "the probes do not fit the bundle's sources; was one of them edited?");
    Result.append(Text, Copied, Offset - Copied);
    Copied = Offset;
  };
  std::vector<const Wrap *> Open;
  const auto CloseUpTo = [&](std::size_t Offset) {
    for (; !Open.empty() && Open.back()->End <= Offset; Open.pop_back()) {
      CopyTo(Open.back()->End);
      Result += Open.back()->After;
    }
  };
  std::set<Wrap> Applied;
  for (const Wrap &Next : Wraps) {
    if (!Applied.insert(Next).second)
      continue;
    CloseUpTo(Next.Begin);
    CopyTo(Next.Begin);
    Result += Next.Before;
    Open.push_back(&Next);
  }
  CloseUpTo(std::string::npos);
  CopyTo(Text.size());
  return Result;
}

} // namespace cudalint::verify
