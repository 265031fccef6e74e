#include "analyzer/driver/Workers.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace cudalint {
namespace {

using Clock = std::chrono::steady_clock;
using llvm::sys::RetryAfterSignal;

/// Clang and the interpreter both recurse as deep as the source nests.
constexpr unsigned StackBytes = 256U << 20;
constexpr int PollMilliseconds = 100;

struct Worker {
  std::size_t Index;
  pid_t Process;
  int Pipe;
  Clock::time_point Deadline;
  std::string Output;
  std::string Excess; ///< The limit that it has passed.
};

[[noreturn]] void serve(int Pipe, llvm::function_ref<std::string()> Work) {
  llvm::thread(std::optional(StackBytes), [&] {
    llvm::raw_fd_ostream(Pipe, /*shouldClose=*/true) << Work();
  }).join();
  _exit(0);
}

llvm::Expected<Worker> start(std::size_t Index, WorkerLimits Limits,
                             llvm::function_ref<std::string()> Work) {
  std::array<int, 2> Ends{};
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return llvm::createStringError("cannot start a worker: " + llvm::sys::StrError());
  const pid_t Process = fork();
  if (Process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(Ends[0]);
    serve(Ends[1], Work);
  }
  const std::string Failure = Process < 0 ? llvm::sys::StrError() : "";
  close(Ends[1]);
  if (Process > 0)
    return Worker{Index, Process, Ends[0], Clock::now() + Limits.TimeLimit, {}};
  close(Ends[0]);
  return llvm::createStringError("cannot start a worker: " + Failure);
}

/// Whether there may be more to read.
bool readFrom(Worker &W) {
  std::array<char, 1 << 16> Buffer;
  const ssize_t Count = RetryAfterSignal(-1, read, W.Pipe, Buffer.data(), Buffer.size());
  W.Output.append(Buffer.data(), std::max<ssize_t>(Count, 0));
  return Count > 0;
}

std::string excessOf(const Worker &W, WorkerLimits Limits) {
  if (Clock::now() > W.Deadline)
    return llvm::toString(llvm::createStringError(
        "time limit of %g s", std::chrono::duration<double>(Limits.TimeLimit).count()));
  std::uint64_t Size = 0;
  std::uint64_t Resident = 0;
  std::ifstream("/proc/" + std::to_string(W.Process) + "/statm") >> Size >> Resident;
  if (Resident * getpagesize() > Limits.MemoryMiB << 20)
    return llvm::formatv("memory limit of {0} MiB", Limits.MemoryMiB);
  return "";
}

llvm::Expected<std::string> finish(Worker &W) {
  close(W.Pipe);
  int Status = 0;
  RetryAfterSignal(-1, waitpid, W.Process, &Status, 0);
  if (!W.Excess.empty())
    return llvm::createStringError("the analysis passed its " + W.Excess);
  if (WIFSIGNALED(Status))
    return llvm::createStringError("the analysis crashed (%s)", strsignal(WTERMSIG(Status)));
  if (WEXITSTATUS(Status) != 0)
    return llvm::createStringError("the analysis ended with status %d", WEXITSTATUS(Status));
  return std::move(W.Output);
}

} // namespace

void runWorkers(std::size_t Count, WorkerLimits Limits,
                llvm::function_ref<std::string(std::size_t)> Work,
                llvm::function_ref<void(std::size_t, llvm::Expected<std::string>)> Done,
                llvm::function_ref<std::optional<std::string>(std::size_t)> Prepare) {
  std::list<Worker> Running;
  for (std::size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Limits.Jobs) {
      if (auto Ready = Prepare ? Prepare(Next) : std::nullopt)
        Done(Next, std::move(*Ready));
      else if (auto Started = start(Next, Limits, [&] { return Work(Next); }))
        Running.push_back(std::move(*Started));
      else
        Done(Next, Started.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    for (const Worker &W : Running)
      Pipes.push_back({W.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), PollMilliseconds);
    auto Pipe = Pipes.begin();
    for (auto W = Running.begin(); W != Running.end(); ++Pipe) {
      W->Excess = Pipe->revents == 0 ? excessOf(*W, Limits) : "";
      if (!W->Excess.empty())
        kill(W->Process, SIGKILL);
      else if (Pipe->revents == 0 || readFrom(*W)) {
        ++W;
        continue;
      }
      Done(W->Index, finish(*W));
      W = Running.erase(W);
    }
  }
}

} // namespace cudalint
