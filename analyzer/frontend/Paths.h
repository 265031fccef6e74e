// Paths as they are compared and as they are shown.
#pragma once

#include "analyzer/finding/Fix.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

/// The absolute path with symbolic links resolved, as far as it exists.
std::string canonicalPath(llvm::StringRef Path);

/// Relative to the working directory if it lies under it, else absolute.
std::string displayPath(llvm::StringRef Path);

/// Whether \p Path is \p Folder or lies below it. Both must be canonical.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

/// The nearest folder at or above \p Path that has a `.git`.
std::optional<std::string> checkoutOf(llvm::StringRef Path);

/// Relative to its nearest checkout, so the same from any working directory; else as displayPath().
/// Fingerprints are made of it.
std::string projectPath(llvm::StringRef Path);

/// With each backslash as a slash, for a path that was written on Windows.
std::string withSlashes(llvm::StringRef Path);

/// Whether it is a regular file, or a link to one.
bool isFile(llvm::StringRef Path);

/// Whether this is one of the files that exist only in our memory.
inline bool isVirtual(llvm::StringRef Path) { return Path.starts_with("/<"); }

inline constexpr std::uint64_t MaxSourceBytes = 64 << 20;

/// Refuses what is not a regular file, or is larger than \p MaxBytes.
llvm::Expected<std::string> readBytes(const std::string &Path,
                                      std::uint64_t MaxBytes = MaxSourceBytes);
/// The same through decodeText().
llvm::Expected<std::string> readTextFile(const std::string &Path,
                                         std::uint64_t MaxBytes = MaxSourceBytes);

/// The bytes of a file, which locations count, from \p Texts if it is there.
llvm::Expected<std::string> readSource(const std::string &Path, const Overlay &Texts);

/// How many leading characters two paths have in common.
unsigned sharedLength(llvm::StringRef A, llvm::StringRef B);

/// How many leading folders two canonical paths have in common.
unsigned sharedDepth(llvm::StringRef A, llvm::StringRef B);

} // namespace cudalint
