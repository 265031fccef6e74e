// Random kernels with their launches, as CUDA source and as closures that run natively.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cudalint::test {

/// One thread of a random kernel, or of the host code that launches it.
struct Thread {
  static constexpr unsigned VariableCount = 4;
  /// Two whole warps and a half.
  static constexpr unsigned Width = 8, Height = 10, Count = Width * Height;
  enum class Flow : std::uint8_t { Next, Break, Continue, Return };

  unsigned rank() const { return Index[1] * Width + Index[0]; }

  std::array<unsigned, 2> Index{};
  unsigned Parameter = 0;
  std::array<unsigned, VariableCount> Variables{};
  std::array<unsigned, 4> Table{};
  std::vector<unsigned> Counters;
  /// A row for each barrier so far, with a word for each thread.
  const std::vector<std::array<unsigned, Count>> *Shared = nullptr;
  /// The elements that each store wrote, by the store's number.
  std::map<unsigned, std::set<unsigned>> Stored;
};

struct RandomKernel {
  /// Defines a kernel in which store N writes `outN`, and a host function that launches one block.
  std::string Source;
  std::vector<bool> IsInLoop; ///< For each store.
  std::function<std::vector<Thread>()> Run;
};

/// What all kernels use.
const char *helperSource();

/// If \p ReadsData, some expressions load from memory, and natively they give made-up numbers.
RandomKernel generateKernel(const std::string &Name, unsigned Seed, bool ReadsData);

} // namespace cudalint::test
