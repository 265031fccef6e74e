// Runs another program, with no shell in between.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cudalint::verify {

struct Invocation {
  std::vector<std::string> Arguments; ///< The first is the program's path.
  std::filesystem::path Folder;       ///< Empty for the current one.
  std::filesystem::path Log;          ///< Takes both of its output streams.
  std::optional<std::chrono::milliseconds> TimeLimit;
  std::string Name; ///< What the program sees as its own name, if not its path.
};

struct Outcome {
  std::string Failure; ///< Such as "exited with status 1". Empty if it succeeded.
  std::string Output;
};

Outcome runProcess(const Invocation &Call);

std::optional<std::filesystem::path> findOnPath(const std::string &Name);

} // namespace cudalint::verify
