// Keeps the preludes precompiled on disk: headers are nearly the whole cost of a parse.
#pragma once

#include "analyzer/frontend/Compiler.h"
#include "analyzer/frontend/Preamble.h"

#include <llvm/ADT/StringSet.h>

#include <map>

namespace cudalint {

struct PrecompiledPrelude {
  std::string Manifest; ///< The cache entry that describes it.
  std::uint64_t Digest; ///< Of everything that it read.

  std::string path() const { return Manifest + ".pch"; }
};

/// A file is parsed with a precompiled prelude only if reading the headers would give the same.
/// What it has checked once it remembers, also in the workers that are forked later.
class PreludeCache {
public:
  /// Builds it if need be and \p MayBuild. Nothing if it would differ, or cannot be had.
  std::optional<PrecompiledPrelude> find(const ParseOptions &Options, Prelude Kind, bool MayBuild);

  /// The same with the libraries of one file behind it.
  std::optional<PrecompiledPrelude> find(const ParseOptions &Options, Prelude Kind,
                                         const Preamble &Libraries, bool MayBuild);

  /// Whether \p Used still stands for the headers that a file with \p Flags would read.
  bool stillStands(const PrecompiledPrelude &Used, const BuildFlags &Flags);

private:
  struct Manifest {
    std::uint64_t Digest = 0;
    std::uint64_t Checksum = 0; ///< Of the precompiled header, or 0 if the prelude has errors.
    bool IsChecked = false;
    /// Sorted hashes of each identifier in it. No other macro can make a difference.
    std::vector<std::uint32_t> Names;
    llvm::StringSet<> Includes; ///< As they are spelt, with the folders on the way to each.
    std::map<std::string, bool> Shadowing;

    bool mentions(llvm::StringRef Macro) const;
    bool isShadowedBy(const BuildFlags &Flags);
  };

  Manifest *load(const std::string &Path);
  /// \p Build may be null.
  Manifest *obtain(const std::string &Path, llvm::function_ref<void()> Build);

  std::map<std::string, Manifest> Loaded;
};

} // namespace cudalint
