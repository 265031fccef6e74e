#include "runtime-checks/Process.h"

#include "runtime-checks/Files.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace cudalint::verify {
namespace {

constexpr std::chrono::milliseconds PollInterval{10};

std::string waitFor(pid_t Child, std::optional<std::chrono::milliseconds> Limit) {
  const auto Start = std::chrono::steady_clock::now();
  int Status = 0;
  while (waitpid(Child, &Status, WNOHANG) == 0) {
    if (Limit && std::chrono::steady_clock::now() - Start > *Limit) {
      kill(Child, SIGKILL);
      waitpid(Child, &Status, 0);
      return "passed the time limit of " + std::to_string(Limit->count() / 1000) + " s";
    }
    std::this_thread::sleep_for(PollInterval);
  }
  if (WIFSIGNALED(Status))
    return std::string("crashed (") + strsignal(WTERMSIG(Status)) + ")";
  return WEXITSTATUS(Status) == 0 ? ""
                                  : "exited with status " + std::to_string(WEXITSTATUS(Status));
}

} // namespace

Outcome runProcess(const Invocation &Call) {
  std::vector<std::string> Arguments = Call.Arguments;
  if (!Call.Name.empty())
    Arguments.front() = Call.Name;
  std::vector<char *> Pointers(Arguments.size() + 1);
  for (std::size_t Index = 0; Index < Arguments.size(); ++Index)
    Pointers[Index] = Arguments[Index].data();

  posix_spawn_file_actions_t Setup;
  posix_spawn_file_actions_init(&Setup);
  // A program is run twice, and could read our input only once.
  posix_spawn_file_actions_addopen(&Setup, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&Setup, STDOUT_FILENO, Call.Log.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&Setup, STDOUT_FILENO, STDERR_FILENO);
  if (!Call.Folder.empty())
    posix_spawn_file_actions_addchdir_np(&Setup, Call.Folder.c_str());
  pid_t Child = 0;
  const int Error = posix_spawn(&Child, Call.Arguments.front().c_str(), &Setup, nullptr,
                                Pointers.data(), environ);
  posix_spawn_file_actions_destroy(&Setup);
  if (Error != 0)
    return {std::string("could not be started (") + std::strerror(Error) + ")", ""};
  std::string Failure = waitFor(Child, Call.TimeLimit);
  return {std::move(Failure), readFile(Call.Log)};
}

std::optional<std::filesystem::path> findOnPath(const std::string &Name) {
  const char *Folders = std::getenv("PATH");
  std::istringstream List(Folders ? Folders : "");
  for (std::string Folder; std::getline(List, Folder, ':');)
    if (const auto Path = std::filesystem::path(Folder) / Name;
        !Folder.empty() && access(Path.c_str(), X_OK) == 0)
      return std::filesystem::absolute(Path);
  return std::nullopt;
}

} // namespace cudalint::verify
