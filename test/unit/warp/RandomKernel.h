// Random index expressions and control flow, as CUDA source and as closures that run natively.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace cudalint::test {

/// One thread of a random kernel.
struct Thread {
  static constexpr unsigned VariableCount = 4;
  enum class Flow : std::uint8_t { Next, Break, Continue, Return };

  std::array<unsigned, 2> Index{};
  unsigned Parameter = 0;
  std::array<unsigned, VariableCount> Variables{};
  std::array<unsigned, 4> Table{};
  std::vector<unsigned> Counters;
  /// The element that each store wrote, by the store's number.
  std::map<unsigned, unsigned> Stored;
};

struct RandomKernel {
  /// Defines `kernel(char *out0, …, unsigned n)`. Store N writes `outN`, at most once per thread.
  std::string Source;
  unsigned Stores = 0;
  std::function<void(Thread &)> Run;
};

/// If \p ReadsData, some expressions load from memory, and natively they give made-up numbers.
RandomKernel generateKernel(const std::string &Name, unsigned Seed, bool ReadsData);

} // namespace cudalint::test
