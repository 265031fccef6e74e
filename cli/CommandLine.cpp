#include "cli/CommandLine.h"

#include "analyzer/frontend/Paths.h"
#include "analyzer/output/Terminal.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace cudalint {
namespace {

constexpr unsigned MaxJobs = 1024;
constexpr unsigned MaxSeconds = 86'400;

/// The options that need more checking than the parser does.
struct Unchecked {
  std::string Arch, Gpu, Arguments;
  std::vector<std::string> IncludeDirs, Defines, NvccFlags;
  std::string CudaPath;
  std::vector<std::string> Selected;
  std::string Baseline;
  Severity MinSeverity = Severity::Warning;
  Impact MinImpact = Impact::Low;
  std::string Explained;
  bool UsesPtxas = false;

  bool SkipsCache = false;
  unsigned Seconds = RunOptions().FileTimeLimit.count();
};

/// An option whose value is one of \p Names, in the order of the enumeration.
template <typename Enum>
void addChoice(CLI::App &App, const std::string &Flag, Enum &Target,
               const std::vector<std::string> &Names, const std::string &Help) {
  App.add_option_function<std::string>(
         Flag,
         [&Target, Names](const std::string &Name) {
           Target = static_cast<Enum>(llvm::find(Names, Name) - Names.begin());
         },
         Help)
      ->check(CLI::IsMember(Names))
      ->default_str(Names[static_cast<unsigned>(Target)])
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void addOptions(CLI::App &App, Command &Request, Unchecked &Raw) {
  const auto AddList = [&](const std::string &Flag, std::vector<std::string> &Target,
                           const std::string &Kind, const std::string &Help) {
    return App.add_option(Flag, Target, Help)->type_name(Kind)->allow_extra_args(false);
  };
  const auto AddOne = [&](const std::string &Flag, auto &Target, const std::string &Kind,
                          const std::string &Help) {
    return App.add_option(Flag, Target, Help)
        ->type_name(Kind)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  };
  RunOptions &Run = Request.Run;
  Run.Jobs = llvm::hardware_concurrency().compute_thread_count();
  addChoice(App, "--format", Request.Output,
            {"text", "json", "concise", "sarif", "github", "gitlab", "html"},
            "The form of the output");
  addChoice(App, "--color", Request.Coloring, {"auto", "always", "never"},
            "When to colour the text");
  addChoice(App, "--min-severity", Raw.MinSeverity, {"note", "warning", "error"},
            "Leave out less certain findings");
  addChoice(App, "--min-impact", Raw.MinImpact, {"low", "medium", "high"},
            "Leave out less costly findings");
  AddList("--select", Raw.Selected, "RULES", "Run only these rules")->delimiter(',');
  AddList("--enable", Run.Wanted.Enabled, "RULES", "Run these rules as well")->delimiter(',');
  AddList("--ignore", Run.Wanted.Ignored, "RULES", "Do not run these rules")->delimiter(',');
  AddOne("--baseline", Raw.Baseline, "FILE|none", "Leave out the findings that this file lists");
  AddOne("--write-baseline", Request.NewBaseline, "FILE", "List the present findings in this file");
  AddOne("--stdin-filename", Request.InputName, "FILE", "The file that the path - stands for");
  AddOne("--measured", Request.MeasuredFile, "FILE", "Show the JSON of 'verify' in an HTML report");
  AddOne("--arch", Raw.Arch, "NAME",
         "The GPU architecture, sm_50 to sm_121; the build's, or else sm_90");
  AddOne("--gpu", Raw.Gpu, "NAME", "The card that times are estimated for; it implies its --arch");
  AddOne("--args", Raw.Arguments, "'WORDS'", "The program's arguments, which make its sizes known");
  AddOne("-p", Run.BuildFolder, "BUILD_DIR",
         "The folder with compile_commands.json, if it is not found");
  AddList("-I", Raw.IncludeDirs, "DIR", "Search this folder for headers");
  AddList("-D", Raw.Defines, "NAME[=VALUE]", "Define a macro");
  AddOne("--cuda-path", Raw.CudaPath, "DIR|none", "The CUDA Toolkit to take headers and nvcc from");
  App.add_flag("--fix", Request.Fixes, "Apply the safe fixes");
  App.add_flag("--diff", Request.PrintsDiff, "Print the fixes as a patch, and write nothing");
  App.add_flag("--unsafe-fixes", Request.AllowsUnsafe,
               "Also take the fixes whose conditions cannot be proved");
  App.add_flag("--ptxas", Raw.UsesPtxas,
               "Compile with nvcc for real stack frames, spills and registers");
  App.add_flag("--includers", Run.TakesIncluders,
               "For a named header, lint the files that include it");
  App.add_flag("--fail-on-partial", Request.FailsOnPartial,
               "Exit with 2 if a file was only partly analyzed");
  App.add_flag("--show-unchecked", Request.ShowsUnchecked,
               "List the code that was not checked, with the reasons");
  App.add_flag("--no-cache", Raw.SkipsCache, "Neither read nor write the cache");
  AddOne("-j,--jobs", Run.Jobs, "N", "How many files to analyze at once; one per core by default")
      ->check(CLI::Range(1U, MaxJobs).description(""));
  AddOne("--file-timeout", Raw.Seconds, "SECONDS", "Give up on a file after this long")
      ->check(CLI::Range(1U, MaxSeconds).description(""))
      ->capture_default_str();
}

void addVerifyOptions(CLI::App &App, VerifyOptions &Options, std::vector<std::string> &Files) {
  App.footer("Arguments after -- go to the program. This runs the program's code.");
  App.add_option("FILE", Files, "The source files of one program");
  App.add_flag("--samples", Options.UsesSamples,
               "Time the built-in pairs of slow and fast kernels");
  App.add_flag("--fixes", Options.ComparesFixes,
               "Compare the output and the kernels' times with and without the fixes");
  App.add_option("--emit", Options.BundleFolder, "Only write a bundle, for cuda-lint-verify")
      ->type_name("DIR");
  App.add_option("--timeout", Options.Seconds, "Stop a run of the program after this long")
      ->type_name("SECONDS")
      ->check(CLI::Range(1U, MaxSeconds).description(""))
      ->capture_default_str();
  App.add_option("--nvcc-flag", Options.NvccFlags,
                 "Pass a flag to nvcc, as in --nvcc-flag=-lcublas")
      ->type_name("FLAG")
      ->allow_extra_args(false);
}

/// Whether the word `init` in \p Words is a path, as it was before there was such a command. With
/// one of the command's own options, which linting refuses, it is the command even then.
bool isInitAPath(llvm::ArrayRef<const char *> Words) {
  const auto *Word = llvm::find(Words, llvm::StringRef("init"));
  return Word != Words.end() && llvm::sys::fs::exists("init") &&
         std::none_of(Word, Words.end(), [](llvm::StringRef Option) {
           return llvm::is_contained<llvm::StringRef>({"--dir", "--no-baseline", "--help"},
                                                      Option.split('=').first);
         });
}

/// The baseline of `init` has to hold for later runs, which will not have its options.
llvm::Error checkInitOptions(const CLI::App &App, bool HasNvccFlags) {
  std::string Refused = HasNvccFlags ? "flags after --" : "";
  for (const CLI::Option *Option : App.get_options())
    if (const std::string Name = Option->get_name();
        Option->count() > 0 &&
        !llvm::is_contained<llvm::StringRef>(
            {"-p", "--cuda-path", "--jobs", "--no-cache", "--file-timeout", "--color"}, Name))
      Refused = Name;
  if (Refused.empty())
    return llvm::Error::success();
  return llvm::createStringError("'init' takes no " + Refused +
                                 "; settings go into the configuration that it writes, and "
                                 "--write-baseline renews the baseline after that");
}

llvm::Expected<BuildFlags> readBuildFlags(const Unchecked &Raw) {
  BuildFlags Own;
  Own.Arch = gpu::findArchitecture(Raw.Arch);
  if (!Own.Arch && !Raw.Arch.empty())
    return llvm::createStringError("unknown architecture '" + Raw.Arch + "'; choose from " +
                                   gpu::architectureNames());
  for (const std::string &Define : Raw.Defines)
    Own.Macros.push_back("-D" + Define);
  for (const std::string &Folder : Raw.IncludeDirs) {
    if (!llvm::sys::fs::is_directory(Folder))
      warn("-I " + Folder + ": no such folder");
    Own.IncludeDirs.push_back(canonicalPath(Folder));
  }
  for (const llvm::StringRef Word : Raw.NvccFlags)
    if (Word.ends_with(".cu") && isFile(Word))
      return llvm::createStringError("what follows -- is taken as nvcc's flags; put '" + Word +
                                     "' before it");
  BuildFlags Flags = translateFlags(Raw.NvccFlags, Dialect::Nvcc, ".",
                                    [](const std::string &Name) { return readTextFile(Name); });
  if (!Flags.Loss.empty())
    return llvm::createStringError(Flags.Loss);
  Flags.overrideWith(Own);
  return Flags;
}

/// Why the options do not go together, or null.
const char *conflictIn(const Command &Request) {
  using Action = Command::Action;
  const bool Rewrites = Request.Fixes || Request.PrintsDiff;
  const auto Dashes = llvm::count(Request.Paths, "-");
  if ((Rewrites || !Request.NewBaseline.empty()) && Request.What != Action::Lint)
    return "--fix, --diff and --write-baseline do not go with a command";
  if (Request.Output > Command::Format::Json && Request.What != Action::Lint &&
      (Request.What != Action::Estimate || Request.Output != Command::Format::Html))
    return Request.What == Action::Estimate ? "'estimate' writes only text, json or html"
                                            : "a command writes only text or json";
  if (Request.PrintsDiff && Request.Output != Command::Format::Text)
    return "--diff prints a patch, and takes no --format";
  if (Request.PrintsDiff && !Request.NewBaseline.empty())
    return "--diff writes nothing, and so no baseline";
  if (Request.AllowsUnsafe && !Rewrites && !Request.Verify.ComparesFixes)
    return "--unsafe-fixes needs --fix, --diff or 'verify --fixes'";
  if (!Request.MeasuredFile.empty() && Request.Output != Command::Format::Html)
    return "--measured needs --format html";
  if (Dashes != (Request.InputName.empty() ? 0 : 1))
    return "the path - and --stdin-filename go together, once";
  if (Dashes != 0 && ((Request.Fixes && !Request.PrintsDiff) || Request.What == Action::Verify))
    return "standard input cannot be fixed in place or verified; try --diff";
  if (Request.Verify.UsesSamples &&
      !(Request.Paths.empty() && Request.Verify.ProgramArguments.empty()))
    return "--samples takes no files and no program arguments";
  if (!Request.Paths.empty() || Request.Verify.UsesSamples || Request.What == Action::Serve)
    return nullptr;
  return Request.What == Action::Verify
             ? "'verify' needs the source files of a program, or --samples"
             : "no file or folder given; try 'cuda-lint .' or 'cuda-lint --help'";
}

llvm::Error check(Unchecked Raw, const std::vector<Rule> &Rules, Command &Request) {
  using Action = Command::Action;
  RunOptions &Run = Request.Run;
  Preferences &Wanted = Run.Wanted;
  if (Request.What == Action::Explain)
    Raw.Selected = {Raw.Explained};
  for (const std::string &Name :
       llvm::concat<std::string>(Raw.Selected, Wanted.Enabled, Wanted.Ignored))
    if (llvm::Error Error = checkRuleName(Name, Rules))
      return Error;
  if (!Raw.Selected.empty())
    Wanted.Selected = Raw.Selected;
  Run.Rules = Rules;
  if (llvm::none_of(Rules, [&](const Rule &Next) { return Wanted.runs(Next); }))
    return llvm::createStringError("--select and --ignore leave no rule to run");
  if (Request.What == Action::Explain)
    llvm::erase_if(Run.Rules, [&](const Rule &Next) { return Next.Name != Raw.Explained; });
  if (Request.What == Action::ListRules || Request.What == Action::Explain)
    return llvm::Error::success();
  if (const char *Conflict = conflictIn(Request))
    return llvm::createStringError(Conflict);
  if (Raw.UsesPtxas && (!Request.InputName.empty() || Request.What == Action::Serve))
    return llvm::createStringError("--ptxas compiles files on disk, and not unsaved text");

  Run.OffersFixes =
      Request.What == Action::Lint &&
      llvm::is_contained({Command::Format::Json, Command::Format::Sarif, Command::Format::Html},
                         Request.Output);
  if (Request.What == Action::Verify) {
    Wanted.MinSeverity = Wanted.MinSeverity.value_or(Severity::Note);
    Run.ListsLaunches = true;
  }
  if (Raw.Baseline == "none" || !Request.NewBaseline.empty() ||
      (Request.What == Action::Verify && Raw.Baseline.empty()))
    Wanted.Baseline = "";
  else if (!Raw.Baseline.empty())
    Wanted.Baseline = canonicalPath(Raw.Baseline);
  if (llvm::Error Error = readBuildFlags(Raw).moveInto(Wanted.Flags))
    return Error;
  if (!Raw.Gpu.empty())
    if (llvm::Error Error = findCard(Raw.Gpu, Raw.Gpu).moveInto(Wanted.Gpu))
      return Error;
  Run.Estimates = Request.What == Action::Estimate;
  Run.ListsTimes =
      Run.Estimates || Request.Output == Command::Format::Html || Request.What == Action::Serve;
  if (Run.Estimates || Request.What == Action::Verify)
    for (const std::string &Path : llvm::make_filter_range(Request.Paths, isFile))
      Run.Program.push_back(canonicalPath(Path));
  Run.IsToolkitChosen = !Raw.CudaPath.empty();
  Run.Parsing.UseCache = !Raw.SkipsCache;
  Run.FileTimeLimit = std::chrono::seconds(Raw.Seconds);
  if (Run.ListsIr && Request.Output != Command::Format::Text)
    return llvm::createStringError("--ir prints text, and takes no other --format");
  Run.ListsAccesses = Request.What == Action::Inspect || Request.What == Action::Serve;
  if (llvm::Error Error = findToolkit(Raw.CudaPath).moveInto(Run.Parsing.Cuda))
    return Error;
  return Raw.UsesPtxas ? findNvcc(Run.Parsing.Cuda).moveInto(Run.Nvcc) : llvm::Error::success();
}

} // namespace

void warn(const std::string &Message) {
  llvm::errs() << "cuda-lint: warning: " << printable(Message) << '\n';
}

ExitCode fail(llvm::Error Error) {
  llvm::errs() << "cuda-lint: error: " << printable(llvm::toString(std::move(Error))) << '\n';
  return ExitCode::Failure;
}

std::variant<Command, ExitCode> parseCommandLine(int Count, const char *const *Arguments,
                                                 const std::vector<Rule> &Rules) {
  Command Request;
  Unchecked Raw;
  CLI::App App("Finds what makes CUDA kernels slow or wrong, from the source and with no GPU.",
               "cuda-lint");
  App.footer("Arguments after -- are read as nvcc's flags.\nExit status: 0 no warning, 1 some, 2 "
             "bad usage or a file that failed, 3 no GPU or "
             "nvcc for verify.");
  App.set_version_flag("--version", "cuda-lint " CUDA_LINT_VERSION);
  App.require_subcommand(0, 1);
  App.add_option("PATH", Request.Paths, "Files, or folders to search for CUDA sources")
      ->type_name("");
  addOptions(App, Request, Raw);
  const auto AddAction = [&](const char *Name, Command::Action What, const char *Help) {
    return App.add_subcommand(Name, Help)->fallthrough()->callback([&Request, What] {
      Request.What = What;
    });
  };
  AddAction("rules", Command::Action::ListRules, "List the rules");
  AddAction("explain", Command::Action::Explain, "Print a rule's page")
      ->add_option("RULE", Raw.Explained)
      ->required();
  AddAction("lsp", Command::Action::Serve, "Run the language server on standard input and output");
  std::vector<std::string> Operands;
  CLI::App *Inspect = AddAction("inspect", Command::Action::Inspect,
                                "List every access of every kernel with its cost");
  Inspect->add_option("FILE", Operands)->required();
  Inspect->add_flag("--ir", Request.Run.ListsIr, "Print the intermediate representation instead");

  CLI::App *Estimate = AddAction("estimate", Command::Action::Estimate,
                                 "Say how long each launch of a program takes, and why");
  Estimate->add_option("FILE", Operands, "The source files of one program")->required();
  Estimate->footer("Arguments after -- are the program's. None of its code is run.");

  CLI::App *Verify =
      AddAction("verify", Command::Action::Verify,
                "Build and run a program, or the samples, and measure the findings on a GPU");
  addVerifyOptions(*Verify, Request.Verify, Operands);

  // What follows `--` is nvcc's, or with `verify` and `estimate` the program's.
  const llvm::ArrayRef All(Arguments, Count);
  const auto *Dashes = llvm::find(All, llvm::StringRef("--"));
  if (Dashes != All.end()) {
    Raw.NvccFlags.assign(Dashes + 1, All.end());
    Count = static_cast<int>(Dashes - All.begin());
  }
  std::string InitFolder = ".";
  if (!isInitAPath(All.take_front(Count).drop_front())) {
    CLI::App *Init = AddAction("init", Command::Action::Init,
                               "Write a commented configuration, and a baseline of what is found");
    Init->add_option("DIR,--dir", InitFolder, "The project's top folder; this one by default");
    Init->add_flag_callback(
        "--no-baseline", [&Request] { Request.WantsBaseline = false; },
        "Write only the configuration");
    Init->footer("No file that is already there is changed.");
  }
  try {
    App.parse(Count, Arguments);
  } catch (const CLI::Success &Done) {
    App.exit(Done);
    return ExitCode::Clean;
  } catch (const CLI::ParseError &Error) {
    return fail(llvm::createStringError(llvm::Twine(Error.what()) + "; see 'cuda-lint --help'"));
  }
  if (Request.What != Command::Action::Lint && !Request.Paths.empty())
    return fail(llvm::createStringError("'" + App.get_subcommands().front()->get_name() +
                                        "' is a command and takes no '" + Request.Paths.front() +
                                        "'; for a folder of that name, put './' before it"));
  if (Request.What == Command::Action::Init) {
    if (llvm::Error Error = checkInitOptions(App, !Raw.NvccFlags.empty()))
      return fail(std::move(Error));
    Operands = {InitFolder};
  } else if (Count == 2 && llvm::is_contained(Request.Paths, "init")) {
    warn("'init' is a path here, and is linted; for the command, write 'cuda-lint init --dir .'");
  }
  std::optional<std::vector<std::string>> &Given = Request.Run.Wanted.Arguments;
  if (App.count("--args") > 0)
    Given = splitArguments(Raw.Arguments);
  if (Dashes != All.end() &&
      (Request.What == Command::Action::Verify || Request.What == Command::Action::Estimate))
    Given = std::exchange(Raw.NvccFlags, {});
  if (Request.What == Command::Action::Verify && !Request.Verify.UsesSamples && !Given)
    Given.emplace();
  Request.Verify.ProgramArguments =
      Request.What == Command::Action::Verify && Given ? *Given : std::vector<std::string>();
  llvm::append_range(Request.Paths, Operands);
  if (App.count("--min-severity") > 0)
    Request.Run.Wanted.MinSeverity = Raw.MinSeverity;
  if (App.count("--min-impact") > 0)
    Request.Run.Wanted.MinImpact = Raw.MinImpact;
  if (llvm::Error Error = check(std::move(Raw), Rules, Request))
    return fail(std::move(Error));
  return Request;
}

} // namespace cudalint
