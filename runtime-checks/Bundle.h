// A bundle as the harness reads it. docs/verification.md describes the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cudalint::verify {

/// Text to put around a range of bytes.
struct Wrap {
  std::string File;
  std::size_t Begin = 0, End = 0;
  std::string Before, After;

  auto operator<=>(const Wrap &) const = default;
};

/// A finding or a launch. Its index in Program::Probes is its number in the probed source.
struct Probe {
  /// How it is measured: "launch", "sectors", "wavefronts", "branch", "loop", "block", "frame",
  /// or "none".
  std::string Kind;
  std::string Obstacle; ///< Why the kind is "none".
  std::vector<Wrap> Wraps;
  std::vector<std::string> Kernels;
  /// The probes of the launches that a finding was predicted for. Empty if that is not known.
  std::vector<int> Launches;

  std::string Rule, Severity, Message, File, Metric;
  unsigned Line = 0, Column = 0;
  double Actual = 0, Ideal = 0; ///< As predicted.

  /// Of a launch: its mean time as estimated, and for which card. That is empty if it is not known.
  double Microseconds = 0;
  std::string Gpu;
  bool ComparesBuffers = false; ///< A fix has changed the launch's kernel.
};

struct Program {
  std::string Name;
  /// Relative to the bundle's `sources` folder, like Wrap::File.
  std::vector<std::string> Units, IncludeDirs;
  std::vector<std::string> Defines, NvccFlags, Arguments;
  std::vector<Probe> Probes;

  bool ChecksItself = false; ///< Its exit status says all, and its output need not be compared.
  /// Of the second of a pair: what the fixes are estimated to gain, by kernel.
  std::map<std::string, double> Speedups;
  bool Rounds = false; ///< One of its fixes says that it changes the rounding of floats.

  // Of a sample.
  std::string Rule;
  bool IsControl = false;
  double Predicted = 1, Low = 1, High = 1;
};

/// With Fixes, the programs come in pairs: as it was, and as fixed.
enum class BundleKind : std::uint8_t { Program, Samples, Fixes };

const char *nameOf(BundleKind Kind);

struct Bundle {
  std::filesystem::path Sources;
  BundleKind Kind = BundleKind::Program;
  std::string Arch; ///< That the predictions were made for.
  std::vector<Program> Programs;
};

/// Throws std::runtime_error if it is damaged or of a later version.
Bundle readBundle(const std::filesystem::path &Folder);

/// Wraps nest as their ranges do, and of two with one range the earlier is the outer. One that
/// is repeated is applied once.
std::string applyWraps(const std::string &Text, std::vector<Wrap> Wraps);

} // namespace cudalint::verify
