// The part of a compiler's command line that decides how a file is read.
#pragma once

#include "analyzer/gpu/Architecture.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

/// Its members are the allow-list: nothing else of a command line gets to Clang or to nvcc.
struct BuildFlags {
  std::optional<gpu::Architecture> Arch; ///< Of several, the newest.
  unsigned OldestArch = 0;               ///< The number of the oldest one, or 0 if there is none.
  std::set<unsigned> Targets;            ///< The numbers of all.
  bool UsesDefaultArch = false;          ///< It is a command of nvcc that names no architecture.
  unsigned Standard = 0;                 ///< 17 for C++17, or 0 if it is not given.
  std::vector<std::string> Macros;       ///< "-DNAME=VALUE" and "-UNAME", in order.
  /// What nvcc defines for its other flags, and the toolkit's headers must not see.
  std::set<std::string> FeatureMacros;
  std::vector<std::string> IncludeDirs, SystemDirs, ForcedIncludes;
  std::vector<std::string> CodeGeneration; ///< For nvcc alone.
  std::string ToolkitRoot;                 ///< A place to take headers from, and never programs.
  bool SaysCuda = false;                   ///< By `-x cu`.
  std::string Loss; ///< Why some flags are missing: a file of options could not be read.

  /// Adds \p Stronger, which wins wherever the two differ.
  void overrideWith(const BuildFlags &Stronger);
  /// The macros and the search paths, as Clang and nvcc both take them.
  std::vector<std::string> preprocessorFlags() const;
};

enum class Dialect : std::uint8_t { Nvcc, Clang };

using FileReader = llvm::function_ref<llvm::Expected<std::string>(const std::string &)>;

/// Relative paths start at \p Folder.
BuildFlags translateFlags(llvm::ArrayRef<std::string> Arguments, Dialect Kind,
                          llvm::StringRef Folder, FileReader Read);

/// The same for a whole command, which starts with the compiler or with a launcher such as ccache.
BuildFlags translateCommand(llvm::ArrayRef<std::string> Command, llvm::StringRef Folder,
                            FileReader Read);

/// Undoes a POSIX shell's quoting, and expands nothing.
std::vector<std::string> splitCommand(llvm::StringRef Line);

} // namespace cudalint
