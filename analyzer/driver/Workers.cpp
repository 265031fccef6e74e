#include "analyzer/driver/Workers.h"

#include "analyzer/driver/Child.h"

#include <list>
#include <poll.h>
#include <vector>

namespace cudalint {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int PollMilliseconds = 100;

struct Worker {
  std::size_t Index;
  std::unique_ptr<Child> Process;
  Clock::time_point Deadline;
};

/// Nothing while it is still at work.
std::optional<llvm::Expected<std::string>> attend(Worker &W, bool HasInput, WorkerLimits Limits) {
  if (HasInput)
    return W.Process->read() ? std::nullopt : std::optional(W.Process->finish());
  if (Clock::now() > W.Deadline)
    return llvm::createStringError("the analysis passed its time limit of %g s",
                                   std::chrono::duration<double>(Limits.TimeLimit).count());
  if (W.Process->residentBytes() > Limits.MemoryMiB << 20)
    return llvm::createStringError("the analysis passed its memory limit of " +
                                   llvm::Twine(Limits.MemoryMiB) + " MiB");
  return std::nullopt;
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
      else if (auto Started = Child::start([&] { return Work(Next); }))
        Running.push_back({Next, std::move(*Started), Clock::now() + Limits.TimeLimit});
      else
        Done(Next, Started.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    for (const Worker &W : Running)
      Pipes.push_back({W.Process->pipe(), POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), PollMilliseconds);
    auto Pipe = Pipes.begin();
    Running.remove_if([&](Worker &W) {
      auto Result = attend(W, Pipe++->revents != 0, Limits);
      if (Result)
        Done(W.Index, std::move(*Result));
      return Result.has_value();
    });
  }
}

} // namespace cudalint
