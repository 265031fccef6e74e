// Sets up Clang to read CUDA source as nvcc would.
#pragma once

#include "analyzer/frontend/DiskLog.h"
#include "analyzer/frontend/ParseOptions.h"

#include <clang/Frontend/CompilerInstance.h>

#include <cstdint>
#include <memory>

namespace cudalint {

/// The headers that are read before the first line of a source file.
enum class Prelude : std::uint8_t {
  Cuda,     ///< The runtime API and what nvcc declares beyond Clang.
  Standard, ///< Also the standard headers that most programs use.
  Libraries ///< Also CUB and the common parts of Thrust.
};

/// Goes by the text of a source file, so that what is cached makes no difference.
Prelude preludeFor(llvm::StringRef Text, const ParseOptions &Options);

/// The flags that a precompiled prelude must share with the files that use it.
std::vector<std::string> languageFlags(const ParseOptions &Options, Prelude Kind);

/// Differs for any two options under which a file may be read differently.
std::vector<std::string> keyOf(const ParseOptions &Options);

/// The real file system, with the built-in headers laid over it.
llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> createFileSystem(DiskLog &Read);

/// An empty source file on createFileSystem(), from which a prelude is precompiled.
inline constexpr const char *EmptySource = "/<cuda-lint>/empty.cu";

llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
createCompiler(llvm::ArrayRef<std::string> Flags, const std::string &File,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
               clang::DiagnosticConsumer &Diagnostics);

} // namespace cudalint
