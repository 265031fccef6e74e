// Runs jobs in processes of their own, so that a crash or a hang costs one job and no more.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <chrono>
#include <optional>
#include <string>

namespace cudalint {

struct WorkerLimits {
  unsigned Jobs = 1;
  std::chrono::milliseconds TimeLimit{};
  std::uint64_t MemoryMiB = 8192; ///< Resident, for each.
};

/// Calls \p Work in a child for each index below \p Count, and \p Done in this process with what it
/// returned, or with why it did not. The order of the calls to \p Done varies. \p Prepare is called
/// in this process first, and may give the result, which spares the child.
void runWorkers(std::size_t Count, WorkerLimits Limits,
                llvm::function_ref<std::string(std::size_t)> Work,
                llvm::function_ref<void(std::size_t, llvm::Expected<std::string>)> Done,
                llvm::function_ref<std::optional<std::string>(std::size_t)> Prepare = nullptr);

} // namespace cudalint
