#include "analyzer/driver/Child.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cudalint {
namespace {

using llvm::sys::RetryAfterSignal;

/// Clang and the interpreter both recurse as deep as the source nests.
constexpr unsigned StackBytes = 256U << 20;

/// A parse takes its memory in small pieces, each of which would cost a fault or a system call.
void widenHeap() {
  constexpr int Step = 128 << 20;
  constexpr std::size_t HugePage = 2 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, Step);
  mallopt(M_MMAP_THRESHOLD, 8 * HugePage);
  // It lies at the top of the heap, which later pieces are cut from.
  if (void *Top = std::aligned_alloc(HugePage, HugePage)) {
    madvise(Top, Step, MADV_HUGEPAGE);
    std::free(Top);
  }
}

[[noreturn]] void serve(int Pipe, llvm::function_ref<std::string()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Standard output is the parent's, and may carry a protocol.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  widenHeap();
  llvm::thread(std::optional(StackBytes), [&] {
    llvm::raw_fd_ostream(Pipe, /*shouldClose=*/true) << Work();
  }).join();
  _exit(0);
}

} // namespace

llvm::Expected<std::unique_ptr<Child>> Child::start(llvm::function_ref<std::string()> Work) {
  std::array<int, 2> Ends{};
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return llvm::createStringError("cannot start a worker: " + llvm::sys::StrError());
  const pid_t Process = fork();
  if (Process == 0) {
    close(Ends[0]);
    serve(Ends[1], Work);
  }
  const std::string Failure = Process < 0 ? llvm::sys::StrError() : "";
  close(Ends[1]);
  if (Process > 0)
    return std::make_unique<Child>(Process, Ends[0]);
  close(Ends[0]);
  return llvm::createStringError("cannot start a worker: " + Failure);
}

Child::~Child() {
  close(Pipe);
  if (Process != 0) {
    kill(Process, SIGKILL);
    RetryAfterSignal(-1, waitpid, Process, nullptr, 0);
  }
}

bool Child::read() {
  std::array<char, 1 << 16> Buffer;
  const ssize_t Count = RetryAfterSignal(-1, ::read, Pipe, Buffer.data(), Buffer.size());
  Output.append(Buffer.data(), std::max<ssize_t>(Count, 0));
  return Count > 0;
}

llvm::Expected<std::string> Child::finish() {
  int Status = 0;
  RetryAfterSignal(-1, waitpid, std::exchange(Process, 0), &Status, 0);
  if (WIFSIGNALED(Status))
    return llvm::createStringError("the analysis crashed (%s)", strsignal(WTERMSIG(Status)));
  if (WEXITSTATUS(Status) != 0)
    return llvm::createStringError("the analysis ended with status %d", WEXITSTATUS(Status));
  return std::move(Output);
}

std::uint64_t Child::residentBytes() const {
  std::uint64_t Size = 0;
  std::uint64_t Pages = 0;
  std::ifstream("/proc/" + std::to_string(Process) + "/statm") >> Size >> Pages;
  return Pages * getpagesize();
}

} // namespace cudalint
