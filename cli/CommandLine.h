// Reads the command line into a request that has been checked.
#pragma once

#include "analyzer/config/RunOptions.h"

#include <variant>

namespace cudalint {

enum class ExitCode : std::uint8_t { Clean = 0, Findings = 1, Failure = 2, NoEquipment = 3 };

struct VerifyOptions {
  bool UsesSamples = false;
  bool ComparesFixes = false;
  std::string BundleFolder; ///< If set, the bundle is written there and not run.
  unsigned Seconds = 300;
  std::vector<std::string> NvccFlags, ProgramArguments;
};

struct Command {
  enum class Action : std::uint8_t {
    Lint,
    Inspect,
    ListRules,
    Explain,
    Verify,
    Serve,
    Estimate,
    Init
  };
  enum class Format : std::uint8_t { Text, Json, Concise, Sarif, GitHub, GitLab, Html };
  enum class Color : std::uint8_t { Auto, Always, Never };

  Action What = Action::Lint;
  Format Output = Format::Text;
  Color Coloring = Color::Auto;
  std::vector<std::string> Paths;
  std::string InputName; ///< What the path `-` stands for.
  std::string NewBaseline, MeasuredFile;
  RunOptions Run; ///< For Explain, its Rules hold the one rule.
  bool FailsOnPartial = false, ShowsUnchecked = false;
  bool Fixes = false, PrintsDiff = false, AllowsUnsafe = false;
  bool WantsBaseline = true; ///< For Init, whose one path is the folder.
  VerifyOptions Verify;
};

/// Gives an exit code if there is nothing left to do: it has then printed the help or the error.
std::variant<Command, ExitCode> parseCommandLine(int Count, const char *const *Arguments,
                                                 const std::vector<Rule> &Rules);

void warn(const std::string &Message);

/// Prints "cuda-lint: error: …" to standard error.
ExitCode fail(llvm::Error Error);

} // namespace cudalint
