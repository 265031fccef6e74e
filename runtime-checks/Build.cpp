#include "runtime-checks/Build.h"

#include "ProbeHeaders.inc"
#include "runtime-checks/Files.h"

#include <atomic>
#include <future>
#include <map>

namespace cudalint::verify {
namespace {

namespace fs = std::filesystem;

/// Whether one of them sets a limit of the device.
bool copySources(const Bundle &From, const Build &Job) {
  std::map<std::string, std::vector<Wrap>> WrapsByFile;
  for (const Probe &Site : Job.Source->Probes)
    if (Job.Mode == Probing::All || Site.Kind == "launch")
      for (const Wrap &Around : Site.Wraps)
        WrapsByFile[Around.File].push_back(Around);
  bool SetsLimits = false;
  for (const fs::directory_entry &Entry : fs::recursive_directory_iterator(From.Sources)) {
    if (!Entry.is_regular_file())
      continue;
    const fs::path Name = Entry.path().lexically_relative(From.Sources);
    const std::string Text = readFile(Entry.path());
    SetsLimits |= Text.find("SetLimit") != std::string::npos;
    writeFile(Job.Folder / "sources" / Name, applyWraps(Text, WrapsByFile[Name]));
  }
  return SetsLimits;
}

/// What comes before each unit: the user's macros, and the probes.
std::string preludeOf(const Build &Job) {
  std::string Text;
  for (const std::string &Define : Job.Source->Defines) {
    const std::size_t Equals = Define.find('=');
    Text += "#define " + Define.substr(0, Equals) + " " +
            (Equals == std::string::npos ? "1" : Define.substr(Equals + 1)) + "\n";
  }
  if (Job.Mode == Probing::None)
    return Text;
  for (const auto &Header : ProbeHeaders)
    writeFile(Job.Folder / Header.Name, Header.Text);
  Text += "#define CUDA_LINT_COMPARED";
  for (std::size_t Index = 0; Index < Job.Source->Probes.size(); ++Index)
    Text += Job.Source->Probes[Index].ComparesBuffers ? " " + std::to_string(Index) + "," : "";
  return Text + "\n" + (Job.Mode == Probing::All ? "#define CUDA_LINT_COUNTS\n" : "") +
         "#define CUDA_LINT_PROBES " + std::to_string(Job.Source->Probes.size() + 1) + "\n" +
         "#define CUDA_LINT_LOG \"" + Job.probeLog().string() + "\"\n" +
         "#ifdef __cplusplus\n#include \"probe_launches.cuh\"\n#endif\n";
}

/// nvcc passes its arguments through a shell, so it sees only names of our own: links for the
/// folders, and for each unit a file that includes it.
Outcome compile(const Bundle &From, const Compiler &Tool, const Build &Job) {
  const bool SetsLimits = copySources(From, Job);
  std::vector<std::string> Arguments = {Tool.Nvcc,
                                        "-O3",
                                        "-w",
                                        "-arch=" + Tool.Arch,
                                        "--extended-lambda",
                                        "--expt-relaxed-constexpr",
                                        "-Xptxas",
                                        "-v",
                                        "-o",
                                        "program"};
  // The probes need registers, and a block of 1,024 threads still has to fit.
  if (Job.Mode == Probing::All)
    Arguments.emplace_back("-maxrregcount=64");
  if (SetsLimits)
    Arguments.emplace_back("-DCUDA_LINT_SETS_LIMITS");
  for (const std::string &Folder : Job.Source->IncludeDirs) {
    const std::string Link = "include" + std::to_string(Arguments.size());
    fs::create_directory_symlink(fs::path("sources") / Folder, Job.Folder / Link);
    Arguments.push_back("-I" + Link);
  }
  Arguments.emplace_back("-I.");
  const std::string Prelude = preludeOf(Job);
  for (const std::string &Unit : Job.Source->Units) {
    const std::string Suffix = fs::path(Unit).extension();
    const bool IsHostCode =
        Suffix == ".c" || Suffix == ".cc" || Suffix == ".cpp" || Suffix == ".cxx";
    Arguments.push_back("unit" + std::to_string(Arguments.size()) + (IsHostCode ? Suffix : ".cu"));
    const bool HasQuote = Unit.find('"') != std::string::npos;
    writeFile(Job.Folder / Arguments.back(),
              Prelude + "#include " +
                  (HasQuote ? "<sources/" + Unit + ">\n" : "\"sources/" + Unit + "\"\n"));
  }
  Arguments.insert(Arguments.end(), Job.Source->NvccFlags.begin(), Job.Source->NvccFlags.end());
  return runProcess({Arguments, Job.Folder, Job.Folder / "nvcc.log", std::nullopt});
}

} // namespace

void compileAll(const Bundle &From, const Compiler &Tool, std::vector<Build> &Builds) {
  std::atomic<std::size_t> Next = 0;
  std::vector<std::future<void>> Workers(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::future<void> &Worker : Workers)
    Worker = std::async(std::launch::async, [&] {
      for (std::size_t Index = Next++; Index < Builds.size(); Index = Next++)
        Builds[Index].Compilation = compile(From, Tool, Builds[Index]);
    });
  for (std::future<void> &Worker : Workers)
    Worker.get();
}

} // namespace cudalint::verify
