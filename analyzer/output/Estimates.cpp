#include "analyzer/output/Estimates.h"

#include "analyzer/output/JsonWriting.h"
#include "analyzer/output/Terminal.h"
#include "analyzer/output/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Unicode.h>

#include <cmath>

namespace cudalint {
namespace {

constexpr int FormatVersion = 1;
constexpr std::size_t MaxGains = 4;
constexpr const char *NotKnown = "?";

std::string percent(double Share) { return formatCount(std::round(100 * Share)) + "%"; }

std::string formatBytes(double Bytes) {
  unsigned Unit = 0;
  for (; Bytes >= 999.5 && Unit < 4; ++Unit)
    Bytes /= 1000;
  return llvm::formatv(Bytes < 9.95 && Unit > 0 ? "{0:F1} {1}" : "{0:F0} {1}", Bytes,
                       std::array{"B", "kB", "MB", "GB", "TB"}[Unit]);
}

std::string factor(double Speedup) { return llvm::formatv("{0:F2}×", Speedup); }

Row rowOf(const Estimate &Launch, std::size_t Number, std::optional<double> Share) {
  const gpu::Timing Time = Launch.timing();
  const auto Sized = [&](const std::string &Text) { return Launch.IsSized ? Text : NotKnown; };
  Row Cells{std::to_string(Number),
            Launch.Kernel,
            Launch.Grid ? Launch.Grid->str() : NotKnown,
            Launch.Block ? Launch.Block->str() : NotKnown,
            Launch.Count ? formatCount(std::round(*Launch.Count)) : NotKnown,
            Sized(formatTime(Time.Microseconds)),
            Share ? percent(*Share) : NotKnown,
            nameOf(Time.limiter()),
            percent(Launch.occupancy()),
            Launch.Grid ? llvm::formatv(Time.Waves < 9.995 ? "{0:F2}" : "{0:F0}", Time.Waves).str()
                        : NotKnown};
  for (const double Bytes : Launch.traffic())
    Cells.push_back(Sized(formatBytes(Bytes)));
  Cells.push_back(percent(Launch.roofline()));
  return Cells;
}

/// To four digits, which is more than the model knows.
Json rounded(double Number) { return std::stod(llvm::formatv("{0:E3}", Number).str()); }

Json launchJson(const Estimate &Launch, std::optional<double> Share) {
  const gpu::Timing Time = Launch.timing();
  const auto Sized = [&](double Number) { return Launch.IsSized ? rounded(Number) : Json(); };
  const auto Shape = [](const std::optional<gpu::Dim3> &Size) {
    return Size ? Json{Size->X, Size->Y, Size->Z} : Json();
  };
  Json Units = Json::object();
  for (unsigned Which = 0; Which < gpu::BoundCount; ++Which)
    Units[nameOf(static_cast<gpu::Bound>(Which))] = rounded(Time.Alone[Which] / Time.Microseconds);
  const std::array<double, 3> Bytes = Launch.traffic();
  return {{"kernel", Launch.Kernel},
          {"instance", Launch.Instance},
          {"file", Launch.Where.File},
          {"line", Launch.Where.Line},
          {"count", Launch.Count ? Json(std::llround(*Launch.Count)) : Json()},
          {"grid", Shape(Launch.Grid)},
          {"block", Shape(Launch.Block)},
          {"microseconds", Sized(Time.Microseconds)},
          {"share", Share ? rounded(*Share) : Json()},
          {"limiter", nameOf(Time.limiter())},
          {"demands", Units},
          {"occupancy", rounded(Launch.occupancy())},
          {"registers", Launch.Load.Block.Registers},
          {"registers_from_ptxas", Launch.AreRegistersReal},
          {"shared_bytes", Launch.Load.Block.SharedBytes},
          {"waves", Launch.Grid ? rounded(Time.Waves) : Json()},
          {"traffic_bytes",
           {{"l1", Sized(Bytes[0])}, {"l2", Sized(Bytes[1])}, {"device_memory", Sized(Bytes[2])}}},
          {"flops", Sized(Launch.flops())},
          {"roofline", rounded(Launch.roofline())},
          {"speedup", rounded(Launch.Speedup)},
          {"gains", listOf(Launch.Gains,
                           [](const Gain &Next) {
                             return Json{
                                 {"rule", Next.Rule},
                                 {"severity", nameOf(Next.Level)},
                                 {"array", Next.Subject.empty() ? Json() : Json(Next.Subject)},
                                 {"file", Next.Where.File},
                                 {"line", Next.Where.Line},
                                 {"speedup", rounded(Next.Speedup)}};
                           })},
          {"unknowns", Launch.Unknowns},
          {"assumptions", Launch.Assumptions}};
}

void writeRows(const std::vector<Row> &Rows, llvm::raw_ostream &Out) {
  const auto WidthOf = [](const std::string &Cell) {
    return std::max(llvm::sys::unicode::columnWidthUTF8(printable(Cell)), 0);
  };
  std::vector<int> Widths(Rows.front().size());
  for (const Row &Cells : Rows)
    for (const auto [Width, Cell] : llvm::zip_equal(Widths, Cells))
      Width = std::max(Width, WidthOf(Cell));
  for (const Row &Cells : Rows) {
    for (const auto [Column, Cell] : llvm::enumerate(Cells)) {
      const bool IsWord = llvm::is_contained({"kernel", "limiter"}, Rows.front()[Column]);
      const int Spare = Widths[Column] - WidthOf(Cell);
      Out.indent((Column > 0 ? 2 : 0) + (IsWord ? 0 : Spare)) << printable(Cell);
      Out.indent(IsWord ? Spare : 0);
    }
    Out << '\n';
  }
}

} // namespace

std::vector<Row> tabulate(const std::vector<Estimate> &All) {
  std::vector<Row> Rows{{"#", "kernel", "grid", "block", "count", "time", "share", "limiter",
                         "occupancy", "waves", "L1", "L2", "DRAM", "roofline"}};
  for (const auto [Index, Launch, Share] : llvm::enumerate(All, sharesOf(All)))
    Rows.push_back(rowOf(Launch, Index + 1, Share));
  return Rows;
}

std::vector<std::string> remarksOn(const Estimate &Launch) {
  std::vector<std::string> Lines;
  for (const Gain &Next : llvm::ArrayRef(Launch.Gains).take_front(MaxGains))
    Lines.push_back((Next.Level == Severity::Note ? "may gain " : "gains ") + factor(Next.Speedup) +
                    ": " + Next.Rule + (Next.Subject.empty() ? "" : " on '" + Next.Subject + "'") +
                    " at " + fileAndLine(Next.Where));
  if (Launch.Gains.size() > 1 && Launch.Speedup > Launch.Gains.front().Speedup + 0.01)
    Lines.push_back("gains " + factor(Launch.Speedup) + ": all warnings together");
  if (!Launch.Unknowns.empty())
    Lines.push_back("not known: " + llvm::join(Launch.Unknowns, ", "));
  if (!Launch.Assumptions.empty())
    Lines.push_back("assumes: " + llvm::join(Launch.Assumptions, "; "));
  return Lines;
}

void writeEstimates(const Report &Whole, llvm::raw_ostream &Out) {
  const std::vector<Estimate> &All = Whole.Estimates;
  if (All.empty()) {
    writeGaps(Whole, Out);
    Out << "No launch to estimate.\n";
    return;
  }
  writeRows(tabulate(All), Out);
  Out << '\n';
  for (const auto [Index, Launch] : llvm::enumerate(All)) {
    Out << '#' << Index + 1 << ' ' << printable(Launch.Kernel + " at " + fileAndLine(Launch.Where))
        << '\n';
    for (const std::string &Line : remarksOn(Launch))
      Out << "   " << printable(Line) << '\n';
  }
  Out << '\n';
  writeGaps(Whole, Out);
  const gpu::Card &Gpu = All.front().Gpu;
  double Total = 0;
  for (const Estimate &Launch : All)
    Total += Launch.Count.value_or(0) * Launch.microseconds().value_or(0);
  Out << "Estimated for the " << printable(Gpu.Name)
      << (Gpu.IsMeasured ? "" : ", by its data sheet")
      << (sharesOf(All).front() ? ": " + formatTime(Total) + " in all" : "") << ".\n";
}

void writeEstimatesJson(const Report &Whole, const std::string &Gpu, llvm::raw_ostream &Out) {
  const std::vector<Estimate> &All = Whole.Estimates;
  Json Document = {{"version", FormatVersion},
                   {"gpu", All.empty() ? Gpu : All.front().Gpu.Name},
                   {"launches", Json::array()},
                   {"files", listOf(Whole.Files, [](const FileReport &File) {
                      return Json{{"path", File.Path},
                                  {"status", nameOf(File.State)},
                                  {"reason", File.Reason.empty() ? Json() : Json(File.Reason)}};
                    })}};
  for (const auto [Launch, Share] : llvm::zip_equal(All, sharesOf(All)))
    Document["launches"].push_back(launchJson(Launch, Share));
  Out << textOf(Document) << '\n';
}

} // namespace cudalint
