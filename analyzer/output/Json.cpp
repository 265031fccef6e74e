#include "analyzer/output/Json.h"

#include "analyzer/output/JsonWriting.h"

#include <cmath>

namespace cudalint {
namespace {

constexpr int FormatVersion = 1;

/// 32 rather than 32.0.
Json number(double Number) {
  return Number == std::floor(Number) ? Json(static_cast<std::int64_t>(Number)) : Json(Number);
}

Json located(Json Object, const Location &Where) {
  Object.update(Json{{"file", Where.File},
                     {"line", Where.Line},
                     {"column", Where.Column},
                     {"end_line", Where.EndLine},
                     {"end_column", Where.EndColumn}});
  return Object;
}

Json withStatus(Json Object, Status State, const std::string &Reason) {
  Object["status"] = nameOf(State);
  if (State != Status::Analyzed)
    Object["reason"] = Reason;
  return Object;
}

Json costJson(const Cost &Price) {
  return {
      {"metric", Price.Metric}, {"actual", number(Price.Actual)}, {"ideal", number(Price.Ideal)}};
}

Json fixJson(const Fix &Change) {
  Json Object = {{"title", Change.Title}, {"safety", Change.isSafe() ? "safe" : "unsafe"}};
  if (!Change.isSafe())
    Object["reason"] = Change.reason();
  if (!Change.Speedups.empty())
    Object["speedup"] = number(Change.speedup());
  Object["edits"] = listOf(Change.Edits, [](const Edit &Part) {
    return located(
        {{"text", Part.Text}, {"offset", Part.Where.Offset}, {"end_offset", Part.Where.EndOffset}},
        Part.Where);
  });
  return Object;
}

Json findingJson(const Finding &F) {
  Json Object = located({{"rule", F.Rule},
                         {"severity", nameOf(F.Level)},
                         {"impact", nameOf(F.Weight)},
                         {"message", F.Message}},
                        F.Where);
  Object.update(Json{{"kernels", F.Kernels},
                     {"cost", F.Price ? costJson(*F.Price) : Json()},
                     {"slowdown", number(F.Slowdown)},
                     {"evidence", F.Evidence},
                     {"advice", F.Advice},
                     {"assumptions", F.Assumptions},
                     {"related", listOf(F.Related,
                                        [](const RelatedLocation &R) {
                                          return located({{"message", R.Message}}, R.Where);
                                        })},
                     {"fingerprint", F.Fingerprint},
                     {"fixes", listOf(F.Fixes, fixJson)}});
  return Object;
}

Json launchJson(const LaunchReport &Launch) {
  return {{"instance", Launch.Instance},
          {"launch", Launch.Description},
          {"accesses",
           listOf(Launch.Accesses,
                  [](const AccessReport &A) {
                    return located(
                        {{"space", A.Space},
                         {"operation", A.Operation},
                         {"array", A.Array},
                         {"bytes", A.Bytes},
                         {"cost", costJson(A.Price)},
                         {"basis", A.Basis},
                         {"instruction", A.Instruction.empty() ? Json() : Json(A.Instruction)}},
                        A.Where);
                  })},
          {"instructions", listOf(Launch.Instructions, [](const InstructionReport &I) {
             return located({{"name", I.Name}}, I.Where);
           })}};
}

Json kernelJson(const KernelReport &Kernel, const Finding *Worst) {
  Json Object =
      withStatus({{"name", Kernel.Name}, {"file", Kernel.Where.File}, {"line", Kernel.Where.Line}},
                 Kernel.State, Kernel.Reason);
  Object["slowdown"] = number(Kernel.Slowdown);
  Object["worst_finding"] = Worst ? Json(Worst->Fingerprint) : Json();
  if (const auto &Used = Kernel.Compiled)
    Object["ptxas"] = {{"registers", Used->Registers},
                       {"stack_bytes", Used->StackBytes},
                       {"spill_store_bytes", Used->SpillStoreBytes},
                       {"spill_load_bytes", Used->SpillLoadBytes}};
  if (!Kernel.Launches.empty())
    Object["launches"] = listOf(Kernel.Launches, launchJson);
  return Object;
}

Json fileJson(const FileReport &File) {
  Json Object = withStatus({{"path", File.Path}}, File.State, File.Reason);
  Object["missing_headers"] = File.MissingHeaders;
  Object["toolkit"] = File.HasToolkit;
  Object["unchecked"] = listOf(File.Omissions, [](const Unchecked &U) {
    return Json{{"file", U.Where.File},
                {"line", U.Where.Line},
                {"kernel", U.Kernel.empty() ? Json() : Json(U.Kernel)},
                {"rules", U.Rules},
                {"reason", U.Reason}};
  });
  return Object;
}

} // namespace

void writeJson(const Report &Whole, llvm::raw_ostream &Out) {
  const auto Worst = Whole.worstFindings();
  const Json Document = {
      {"version", FormatVersion},
      {"findings", listOf(Whole.Findings, findingJson)},
      {"kernels", listOf(Whole.Kernels,
                         [&](const KernelReport &K) {
                           const auto Entry = Worst.find(K.Where);
                           return kernelJson(K, Entry == Worst.end() ? nullptr : Entry->second);
                         })},
      {"files", listOf(Whole.Files, fileJson)},
      {"hidden",
       {{"suppressed", Whole.Suppressed},
        {"baselined", Whole.Baselined},
        {"excluded_files", Whole.Excluded}}}};
  Out << textOf(Document) << '\n';
}

} // namespace cudalint
