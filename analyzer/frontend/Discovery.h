// Finds the CUDA sources that the paths on the command line stand for.
#pragma once

#include "analyzer/finding/Fix.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace cudalint {

struct UnreadableFolder {
  std::string Path;
  std::string Reason;
};

/// Canonical paths, sorted and without repeats.
struct Sources {
  std::vector<std::string> Units;
  /// The `.cuh` files found in trees. Each is linted alone only if no linted file includes it.
  std::vector<std::string> Headers;
  /// The headers that were named. Each is linted as a part of a file that includes it, if any does.
  std::vector<std::string> NamedHeaders;
  /// The other headers and C++ sources in trees, which may hold kernels too.
  std::vector<std::string> OtherHeaders, OtherSources;
  /// Python files and notebooks, of which most hold no CUDA.
  std::vector<std::string> Scripts, NamedScripts;
  std::vector<UnreadableFolder> Unreadable;
};

/// Whether \p File is named as a source of C or C++ is.
bool isHostSource(llvm::StringRef File);
bool isHeader(llvm::StringRef File);
bool isNotebook(llvm::StringRef File);
/// Or a notebook.
bool isPython(llvm::StringRef File);

/// A file stands for itself, whatever its name; a folder for the `.cu`, `.cu.cc` and `.cuh` files
/// below it, in either case, its Python, and those that \p IsBuiltAsCuda, other than what git
/// ignores or a build has made.
llvm::Expected<Sources>
discoverSources(llvm::ArrayRef<std::string> Paths,
                llvm::function_ref<bool(llvm::StringRef)> IsBuiltAsCuda = nullptr,
                const Overlay &Texts = {});

/// \p Path as a code host knows it: from the top of the outermost repository that holds it, which
/// one that ignores it or has it as a linked work tree does not. Else as displayPath().
std::string repositoryPath(llvm::StringRef Path);

/// Calls \p Visit with each file below \p Root, until it returns false. Passes over hidden folders
/// and does not follow links to folders, so it cannot loop.
std::vector<UnreadableFolder> walkTree(llvm::StringRef Root,
                                       llvm::function_ref<bool(llvm::StringRef)> Enters,
                                       llvm::function_ref<bool(llvm::StringRef)> Visit);

} // namespace cudalint
