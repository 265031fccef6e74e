#include "runtime-checks/Results.h"

#include <nlohmann/json.hpp>

#include <iomanip>
#include <ostream>
#include <ranges>
#include <sstream>

namespace cudalint::verify {
namespace {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

constexpr int FormatVersion = 1;
constexpr std::size_t ShownOutputBytes = 4000;
constexpr std::size_t ShownChanges = 5;

std::string fixed(double Number, int Digits) {
  std::ostringstream Text;
  Text << std::fixed << std::setprecision(Digits) << Number;
  return Text.str();
}

std::string ratio(double Actual, double Ideal) {
  const auto Short = [](double Number) {
    return fixed(Number, Number == std::round(Number) ? 0 : Number < 1 ? 2 : 1);
  };
  return Short(Actual) + (Ideal > 0 ? " / " + Short(Ideal) : "");
}

std::string tailOf(const std::string &Output) {
  return Output.size() <= ShownOutputBytes
             ? Output
             : "[...]" + Output.substr(Output.size() - ShownOutputBytes);
}

void writeRows(const std::vector<Row> &Rows, std::ostream &Out) {
  std::vector<std::size_t> Widths(Rows.front().size());
  for (const Row &Cells : Rows)
    for (std::size_t Column = 0; Column < Cells.size(); ++Column)
      Widths[Column] = std::max(Widths[Column], Cells[Column].size());
  for (const Row &Cells : Rows) {
    for (std::size_t Column = 0; Column + 1 < Cells.size(); ++Column)
      Out << std::left << std::setw(static_cast<int>(Widths[Column] + 2))
          << printable(Cells[Column]);
    Out << printable(Cells.back()) << '\n';
  }
}

Row sampleRow(const ProgramResult &Result) {
  const Program &Source = *Result.Source;
  const SampleResult &Seen = Result.Sample;
  const auto Time = [](const Timing &T) {
    return fixed(T.Median, 3) + " (" + fixed(100 * T.Spread, 1) + "%)";
  };
  Row Cells = {Source.Name, Source.IsControl ? "(control)" : Source.Rule,
               fixed(Source.Low, 2) + " to " + fixed(Source.High, 2)};
  if (Seen.Result == Verdict::Failed)
    Cells.insert(Cells.end(), 3, "-");
  else
    Cells.insert(Cells.end(), {fixed(Seen.Slowdown, 2), Time(Seen.Suspect), Time(Seen.Twin)});
  Cells.emplace_back(nameOf(Seen.Result));
  return Cells;
}

Row findingRow(const FindingResult &Result) {
  const Probe &F = *Result.Finding;
  const bool IsMeasured = Result.Result == Verdict::Confirmed || Result.Result == Verdict::Refuted;
  return {fixed(100 * Result.TimeShare, 0) + "%",
          F.File + ":" + std::to_string(F.Line) + ":" + std::to_string(F.Column),
          F.Rule + (F.Severity == "note" ? " (note)" : ""),
          IsMeasured && Result.Metric != F.Metric ? "diverges" : ratio(F.Actual, F.Ideal),
          IsMeasured ? ratio(Result.Actual, Result.Ideal) + " " + Result.Metric : "-",
          nameOf(Result.Result) + (F.Obstacle.empty() ? "" : ": " + F.Obstacle)};
}

/// Each place that launched, with its mean time.
void writeLaunches(const ProgramResult &Result, std::ostream &Out) {
  std::vector<Row> Rows = {{"launch", "kernel", "count", "predicted us", "measured us"}};
  for (const auto &[Index, Seen] : Result.Timed.ByLaunchProbe) {
    const Probe &Site = Result.Source->Probes.at(Index);
    Rows.push_back({Site.File + ":" + std::to_string(Site.Line),
                    Site.Kernels.empty() ? "-" : Site.Kernels.front(), fixed(Seen.Count, 0),
                    Site.Gpu.empty() ? "-" : fixed(Site.Microseconds, 1) + " (" + Site.Gpu + ")",
                    fixed(1000 * Seen.Milliseconds / std::max<double>(Seen.Count, 1), 1)});
  }
  if (Rows.size() == 1)
    return;
  writeRows(Rows, Out);
  Out << '\n';
}

Json costJson(const std::string &Metric, double Actual, double Ideal) {
  return {{"metric", Metric}, {"actual", Actual}, {"ideal", Ideal}};
}

Json sampleJson(const Program &Source, const SampleResult &Seen) {
  const auto Time = [](const Timing &T) {
    return Json{{"median_ms", T.Median}, {"spread", T.Spread}, {"launches", T.Count}};
  };
  Json Object = {
      {"verdict", nameOf(Seen.Result)},
      {"rule", Source.Rule},
      {"control", Source.IsControl},
      {"predicted", {{"slowdown", Source.Predicted}, {"low", Source.Low}, {"high", Source.High}}}};
  if (Seen.Result != Verdict::Failed)
    Object["measured"] = {{"slowdown", Seen.Slowdown},
                          {"noise", Seen.Noise},
                          {"suspect", Time(Seen.Suspect)},
                          {"twin", Time(Seen.Twin)}};
  return Object;
}

Json findingJson(const FindingResult &Result) {
  const Probe &F = *Result.Finding;
  Json Object = {{"rule", F.Rule},
                 {"severity", F.Severity},
                 {"message", F.Message},
                 {"file", F.File},
                 {"line", F.Line},
                 {"column", F.Column},
                 {"kernels", F.Kernels},
                 {"verdict", nameOf(Result.Result)},
                 {"time_share", Result.TimeShare},
                 {"predicted", costJson(F.Metric, F.Actual, F.Ideal)}};
  if (Result.Result == Verdict::Confirmed || Result.Result == Verdict::Refuted)
    Object["measured"] = costJson(Result.Metric, Result.Actual, Result.Ideal);
  if (!F.Obstacle.empty())
    Object["reason"] = F.Obstacle;
  for (const auto &[Key, Seen] : Result.ByLaunch)
    Object["counts"].push_back({{"launch", Key.first},
                                {"ordinal", Key.second},
                                {"sums", {Seen.Executions, Seen.Second, Seen.Third}}});
  return Object;
}

void writeChanges(const ProgramResult &Result, std::ostream &Out) {
  const auto List = [&](const std::string &What, const std::vector<std::string> &Changes) {
    for (const std::string &Next : Changes | std::views::take(ShownChanges))
      Out << printable(Result.Source->Name) << ": " << What << ": " << printable(Next) << '\n';
  };
  List("the output changed", Result.Lines.Changed);
  List("rounded otherwise", Result.Lines.Rounded);
  List("not compared, as it differs from run to run", Result.Lines.Unsteady);
  List("a buffer changed", Result.ChangedBuffers);
}

Json programJson(const ProgramResult &Result) {
  Json Object = {{"launches", Json::array()},
                 {"findings", Json::array()},
                 {"changed_lines", Result.Lines.Changed},
                 {"rounded_lines", Result.Lines.Rounded},
                 {"unsteady_lines", Result.Lines.Unsteady},
                 {"compared_buffers", Result.ComparedBuffers},
                 {"changed_buffers", Result.ChangedBuffers}};
  for (const auto &[Index, Seen] : Result.Timed.ByLaunchProbe) {
    const Probe &Site = Result.Source->Probes.at(Index);
    Object["launches"].push_back(
        {{"id", Index},
         {"file", Site.File},
         {"line", Site.Line},
         {"kernels", Site.Kernels},
         {"count", Seen.Count},
         {"total_ms", Seen.Milliseconds},
         {"predicted_us", Site.Gpu.empty() ? Json() : Json(Site.Microseconds)},
         {"block_threads", Seen.BlockThreads}});
  }
  for (const Speedup &Kernel : Result.Speedups)
    Object["speedups"].push_back(
        {{"kernel", Kernel.Kernel},
         {"before_ms", Kernel.Before},
         {"after_ms", Kernel.After},
         {"predicted", Kernel.Predicted ? Json(*Kernel.Predicted) : Json()}});
  for (const FindingResult &Finding : Result.Findings)
    Object["findings"].push_back(findingJson(Finding));
  return Object;
}

} // namespace

std::string printable(std::string Text) {
  std::ranges::replace_if(
      Text, [](unsigned char C) { return (C < ' ' && C != '\n' && C != '\t') || C == 0x7F; }, '?');
  return Text;
}

int Results::exitCode() const {
  int Code = 0;
  for (const ProgramResult &Result : Programs) {
    const bool IsRefuted = (Kind == BundleKind::Fixes && Result.isChanged()) ||
                           Result.Sample.Result == Verdict::Refuted ||
                           std::ranges::any_of(Result.Findings, [](const FindingResult &F) {
                             return F.Result == Verdict::Refuted && F.Finding->Severity != "note";
                           });
    Code = std::max(Code, !Result.Failure.empty() ? 2 : IsRefuted ? 1 : 0);
  }
  return Code;
}

void writeTable(const Results &All, std::ostream &Out) {
  std::vector<Row> Rows = {
      All.Kind == BundleKind::Samples
          ? Row{"sample", "rule", "predicted", "measured", "ms (spread)", "twin's ms", "verdict"}
          : Row{"GPU time", "finding", "rule", "predicted", "measured", "verdict"}};
  if (All.Kind == BundleKind::Fixes)
    Rows = {{"program", "kernel", "ms before", "ms after", "speed-up", "predicted"}};
  std::map<Verdict, unsigned> Tally;
  unsigned Failures = 0;
  for (const ProgramResult &Result : All.Programs) {
    if (!Result.Failure.empty()) {
      ++Failures;
      Out << printable(Result.Source->Name + ": " + Result.Failure + "\n" + tailOf(Result.Output))
          << '\n';
    }
    writeChanges(Result, Out);
    if (All.Kind == BundleKind::Samples && !All.Card.Name.empty()) {
      Rows.push_back(sampleRow(Result));
      Tally[Result.Sample.Result] += Result.Failure.empty() ? 1 : 0;
    }
    if (All.Kind == BundleKind::Program)
      writeLaunches(Result, Out);
    for (const Speedup &Kernel : Result.Speedups)
      Rows.push_back({Result.Source->Name, Kernel.Kernel, fixed(Kernel.Before, 3),
                      fixed(Kernel.After, 3), fixed(Kernel.Before / Kernel.After, 2),
                      Kernel.Predicted ? fixed(*Kernel.Predicted, 2) : "-"});
    for (const FindingResult &Finding : Result.Findings) {
      Rows.push_back(findingRow(Finding));
      ++Tally[Finding.Result];
    }
  }
  if (All.Card.Name.empty()) {
    Out << All.Programs.size() - Failures << " built, " << Failures
        << " failed; nothing was run.\n";
    return;
  }
  if (Rows.size() > 1)
    writeRows(Rows, Out);
  Tally[Verdict::Failed] = Failures;
  std::string Summary;
  for (const auto &[Result, Count] : Tally)
    if (Count != 0)
      Summary += (Summary.empty() ? "" : ", ") + std::to_string(Count) + " " + nameOf(Result);
  if (All.Kind == BundleKind::Fixes) {
    const auto Same = std::ranges::count_if(
        All.Programs, [](const ProgramResult &R) { return R.Failure.empty() && !R.isChanged(); });
    Summary = std::to_string(Same) + " of " + std::to_string(All.Programs.size()) +
              " gave the same results with the fixes";
  }
  Out << (Summary.empty() ? "No findings to check" : Summary) << " on " << printable(All.Card.Name)
      << " (" << All.Card.Arch << ").\n";
}

void writeJson(const Results &All, std::ostream &Out) {
  Json Document = {{"version", FormatVersion},
                   {"kind", nameOf(All.Kind)},
                   {"gpu", All.Card.Name.empty() ? Json() : Json(All.Card.Name)},
                   {"arch", All.Card.Arch},
                   {"programs", Json::array()}};
  for (const ProgramResult &Result : All.Programs) {
    Json Object = {{"name", Result.Source->Name}};
    if (!Result.Failure.empty())
      Object.update(Json{{"failure", Result.Failure}, {"output", tailOf(Result.Output)}});
    if (!All.Card.Name.empty())
      Object.update(All.Kind == BundleKind::Samples ? sampleJson(*Result.Source, Result.Sample)
                                                    : programJson(Result));
    Document["programs"].push_back(Object);
  }
  Out << Document.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) << '\n';
}

} // namespace cudalint::verify
