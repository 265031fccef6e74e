#include "runtime-checks/Session.h"

#include "runtime-checks/Buffers.h"
#include "runtime-checks/Files.h"

#include <iostream>
#include <span>

namespace cudalint::verify {
namespace {

/// Of the old program, while a difference stands. A short time may well come out the same twice.
constexpr std::size_t MostRuns = 5;

/// The largest stack frame of the kernels that a fix has changed.
unsigned comparedFrame(const Build &Built) {
  unsigned Largest = 0;
  for (const auto &[Signature, Used] : gpu::parsePtxasLog(Built.Compilation.Output))
    for (const Probe &Site : Built.Source->Probes)
      if (Site.ComparesBuffers &&
          std::ranges::count(Site.Kernels, gpu::plainKernelName(Signature)) != 0)
        Largest = std::max(Largest, Used.StackBytes);
  return Largest;
}

Outcome run(const Build &Built, const SessionOptions &Options) {
  setenv("CUDA_LINT_STACK_BYTES", std::to_string(comparedFrame(Built)).c_str(), /*replace=*/1);
  std::vector<std::string> Arguments = Built.Source->Arguments;
  Arguments.insert(Arguments.begin(), Built.executable());
  return runProcess(
      {Arguments, {}, Built.Folder / "output.log", Options.TimeLimit, Built.Source->Name});
}

std::string logOf(const Build &Built) {
  return std::filesystem::exists(Built.probeLog()) ? readFile(Built.probeLog()) : "";
}

/// Whether \p Ended is a failure. If so, it goes into \p Result.
bool fails(const Outcome &Ended, const std::string &Subject, ProgramResult &Result) {
  if (!Ended.Failure.empty()) {
    Result.Failure = Subject + " " + Ended.Failure;
    Result.Output = Ended.Output;
  }
  return !Ended.Failure.empty();
}

std::string variantOf(const Build &Second) {
  return Second.Mode == Probing::All ? "with probes, " : "with the fixes, ";
}

void measureSample(const Build &Built, const SessionOptions &Options, ProgramResult &Result) {
  const Outcome Ended = run(Built, Options);
  if (fails(Ended, "the sample", Result))
    return;
  Result.Sample = judgeSample(*Built.Source, Ended.Output);
  if (Result.Sample.Result == Verdict::Failed)
    fails({"printed no times", Ended.Output}, "the sample", Result);
}

/// What differs between the runs of the old program too says nothing about the new one.
void compareRuns(const Build &Old, const std::string &OldOutput, const Build &New,
                 const std::string &NewOutput, const SessionOptions &Options,
                 ProgramResult &Result) {
  const Digests Before = parseDigests(logOf(Old));
  std::set<BufferKey> Changed = changedBuffers(Before, parseDigests(logOf(New))), Unsteady;
  for (std::vector<std::string> Outputs{OldOutput};;) {
    if (!Old.Source->ChecksItself)
      Result.Lines = compareOutputs(Outputs, NewOutput, New.Source->Rounds);
    if ((Changed.empty() && Result.Lines.Changed.empty()) || Outputs.size() == MostRuns)
      break;
    std::filesystem::remove(Old.probeLog());
    const Outcome Again = run(Old, Options);
    if (fails(Again, "the program", Result))
      return;
    Outputs.push_back(Again.Output);
    Unsteady.merge(changedBuffers(Before, parseDigests(logOf(Old))));
    std::erase_if(Changed, [&](const BufferKey &Key) { return Unsteady.contains(Key); });
  }
  Result.ComparedBuffers = Before.size() - Unsteady.size();
  for (const BufferKey &Key : Changed)
    Result.ChangedBuffers.push_back(describe(*Old.Source, Key));
}

/// \p Probed is the program with all probes, or with the fixes.
void measureProgram(const Build &Plain, const Build &Probed, const SessionOptions &Options,
                    ProgramResult &Result) {
  // A program may ignore a failed CUDA call and exit with 0, and its findings would look unreached.
  const auto Runs = [&](const Build &Built, const std::string &Subject, Outcome &Ended,
                        ProbeLog &Log) {
    Ended = run(Built, Options);
    Log = ProbeLog::parse(logOf(Built));
    if (Ended.Failure.empty() && !Log.FirstError.empty())
      Ended.Failure = "met a CUDA error: " + Log.FirstError;
    return !fails(Ended, Subject, Result);
  };
  Outcome First;
  Outcome Second;
  ProbeLog Counted;
  if (!Runs(Plain, "the program", First, Result.Timed) ||
      !Runs(Probed, variantOf(Probed) + "the program", Second, Counted))
    return;
  compareRuns(Plain, First.Output, Probed, Second.Output, Options, Result);
  if (Probed.Source != Plain.Source)
    Result.Speedups = compareKernels(*Plain.Source, Result.Timed, *Probed.Source, Counted);
  Result.Findings = judgeFindings(*Plain.Source, Result.Timed, Counted,
                                  gpu::parsePtxasLog(Plain.Compilation.Output));
}

} // namespace

std::vector<ProgramResult> runBundle(const Bundle &From, const SessionOptions &Options) {
  const ScratchFolder Scratch;
  const bool OfSamples = From.Kind == BundleKind::Samples;
  std::vector<Probing> Modes = {OfSamples ? Probing::None : Probing::Launches};
  if (From.Kind == BundleKind::Program)
    Modes.push_back(Probing::All);
  std::vector<Build> Builds;
  for (const Program &Source : From.Programs)
    for (const Probing Mode : Modes)
      Builds.push_back({Scratch.path() / std::to_string(Builds.size()), Mode, &Source, {}});
  std::cerr << "cuda-lint-verify: compiling for " << Options.Tool.Arch << '\n';
  compileAll(From, Options.Tool, Builds);

  // Or a kernel's first launch would include the time that it takes to load it.
  setenv("CUDA_MODULE_LOADING", "EAGER", /*replace=*/0);
  std::vector<ProgramResult> Results;
  for (std::span<const Build> Left = Builds; !Left.empty();
       Left = Left.subspan(OfSamples ? 1 : 2)) {
    ProgramResult &Result = Results.emplace_back();
    Result.Source = Left[0].Source;
    if (fails(Left[0].Compilation, "nvcc", Result) ||
        (!OfSamples && fails(Left[1].Compilation, variantOf(Left[1]) + "nvcc", Result)) ||
        Options.OnlyBuilds)
      continue;
    if (OfSamples)
      measureSample(Left[0], Options, Result);
    else
      measureProgram(Left[0], Left[1], Options, Result);
  }
  return Results;
}

} // namespace cudalint::verify
