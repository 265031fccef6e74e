// One job in a process of its own, whose result comes back through a pipe.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>

namespace cudalint {

/// The process ends with this object, and with its parent.
class Child {
public:
  static llvm::Expected<std::unique_ptr<Child>> start(llvm::function_ref<std::string()> Work);

  Child(int Process, int Pipe) : Process(Process), Pipe(Pipe) {}
  Child(const Child &) = delete;
  Child &operator=(const Child &) = delete;
  ~Child();

  /// To poll for input.
  int pipe() const { return Pipe; }
  /// Takes what has arrived. False once that is all.
  bool read();
  /// What the job returned, or why it did not. Only after read() has said that it is all.
  llvm::Expected<std::string> finish();

  std::uint64_t residentBytes() const;

private:
  int Process, Pipe;
  std::string Output;
};

} // namespace cudalint
