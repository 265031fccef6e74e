// What the passes over a script have seen it compile, write and launch.
#pragma once

#include "analyzer/python/Value.h"

#include <llvm/ADT/ArrayRef.h>

#include <deque>
#include <map>
#include <set>

namespace cudalint::python {

/// All its numbers are terms, as Unknown has them.
struct Launch {
  Origin At;
  Text Kernel;
  std::vector<std::string> Grid; ///< Empty if it is not known.
  std::vector<std::string> Block;
  std::string SharedBytes;
  /// Nothing if not even their number is known.
  std::optional<std::vector<std::string>> Arguments;
  std::vector<std::string> Guards; ///< The conditions that held on the way.
};

/// A text that is handed to a compiler.
struct Source {
  enum class Compiler : std::uint8_t {
    Unknown, ///< It holds a kernel, and was not seen to be compiled.
    Plain,   ///< nvcc or NVRTC.
    Torch,   ///< `load_inline`, which adds headers.
  };

  Origin At;
  Compiler By = Compiler::Plain;
  Text Code;
  std::string FileName;      ///< If it is written to a file.
  bool IsIncomplete = false; ///< More was written to its file.
  std::vector<Text> Flags;
  std::vector<Text> Instances; ///< Such as `scale<float>`.
  std::vector<Launch> Launches;
  /// Its kernels may be launched with other blocks than those, so no fix can rest on them.
  bool HasOtherLaunches = false;
};

/// Code that cannot be checked.
struct Gap {
  Origin At;
  std::string Kernel, Reason;
  bool IsLoss = true; ///< It may hold a `__global__` function, so the file is only partly analyzed.
};

struct Harvest {
  /// Gives the one that an earlier pass has added, if that is the same.
  Source &add(Source Made);
  /// For a file that the script writes. Gives null for a header.
  Source *addFile(const std::string &Name, const Text &Content, const Origin &At);
  /// Hands the flags of a compiler's command to the files that it names.
  void addCommand(llvm::ArrayRef<Text> Words);
  /// For a string that may hold a kernel. Of all that hold it, the longest is kept.
  void addLoose(const Text &String);

  std::deque<Source> Sources;
  std::map<std::string, Text> Headers;                      ///< By their names without a folder.
  std::map<std::pair<std::uint16_t, unsigned>, Text> Loose; ///< By the place of a `__global__`.
  std::map<const Node *, Gap> Gaps;
  std::set<const Node *> Reached; ///< The calls that some pass came to.
  std::string TorchArchitectures; ///< What the script puts into TORCH_CUDA_ARCH_LIST.
  Unknowns Symbols;
};

/// Splits a command at its spaces, and takes off quotes around a word.
std::vector<Text> splitWords(const Text &Command);

/// Whether a file of that name holds C, C++ or CUDA.
bool isSourceName(llvm::StringRef Name);

} // namespace cudalint::python
