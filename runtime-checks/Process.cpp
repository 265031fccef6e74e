#include "runtime-checks/Process.h"

#include "runtime-checks/Files.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sstream>
#include <sys/wait.h>
#include <thread>
#include <tuple>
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

bool redirect(int Stream, const char *Path, int Mode) {
  const int Opened = open(Path, Mode, 0600);
  return Opened == Stream || (Opened >= 0 && dup2(Opened, Stream) >= 0 && close(Opened) == 0);
}

/// Returns the errno of what failed, or 0. posix_spawn can set the folder only from glibc 2.29 on.
int start(pid_t &Child, const Invocation &Call, char *const *Arguments) {
  std::array<int, 2> Report{};
  if (pipe2(Report.data(), O_CLOEXEC) != 0)
    return errno;
  Child = fork();
  if (Child == 0) {
    // A program is run twice, and could read our input only once.
    if (redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
        redirect(STDOUT_FILENO, Call.Log.c_str(), O_WRONLY | O_CREAT | O_TRUNC) &&
        dup2(STDOUT_FILENO, STDERR_FILENO) >= 0 &&
        (Call.Folder.empty() || chdir(Call.Folder.c_str()) == 0))
      execv(Call.Arguments.front().c_str(), Arguments);
    const int Cause = errno;
    std::ignore = write(Report[1], &Cause, sizeof Cause);
    _exit(EXIT_FAILURE);
  }
  int Error = Child < 0 ? errno : 0;
  close(Report[1]);
  if (read(Report[0], &Error, sizeof Error) > 0)
    waitpid(Child, nullptr, 0);
  close(Report[0]);
  return Error;
}

} // namespace

Outcome runProcess(const Invocation &Call) {
  std::vector<std::string> Arguments = Call.Arguments;
  if (!Call.Name.empty())
    Arguments.front() = Call.Name;
  std::vector<char *> Pointers(Arguments.size() + 1);
  for (std::size_t Index = 0; Index < Arguments.size(); ++Index)
    Pointers[Index] = Arguments[Index].data();

  pid_t Child = 0;
  const int Error = start(Child, Call, Pointers.data());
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
