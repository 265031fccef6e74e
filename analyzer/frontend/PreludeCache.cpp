#include "analyzer/frontend/PreludeCache.h"

#include "analyzer/frontend/Compiler.h"

#include <clang/Basic/Version.h>
#include <clang/Frontend/FrontendActions.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::uint64_t MaxCacheBytes = std::uint64_t{512} << 20;

bool precompile(llvm::ArrayRef<std::string> Flags, const std::string &Path) {
  clang::DiagnosticConsumer Counter;
  auto Compiler =
      llvm::expectedToOptional(createCompiler(Flags, EmptySource, createFileSystem(), Counter));
  if (!Compiler)
    return false;
  // Clang writes through a temporary file, so concurrent runs never see half a header.
  (*Compiler)->getFrontendOpts().OutputFile = Path;
  (*Compiler)->getLangOpts().PCHInstantiateTemplates = true;
  clang::GeneratePCHAction Action;
  return (*Compiler)->ExecuteAction(Action);
}

} // namespace

std::optional<std::string> precompiledPrelude(llvm::ArrayRef<std::string> Flags) {
  llvm::SmallString<256> Folder;
  if (!llvm::sys::path::cache_directory(Folder))
    return std::nullopt;
  llvm::sys::path::append(Folder, "cuda-lint");

  const std::string Key =
      llvm::join(Flags, "\n") + builtinHeaderText() + clang::getClangFullVersion();
  // pruneCache() looks only at files with this prefix.
  std::string Path = (Folder + "/llvmcache-" + llvm::utohexstr(llvm::xxh3_64bits(Key))).str();
  if (fs::exists(Path))
    return Path;
  if (fs::create_directories(Folder) || !fs::can_write(Folder))
    return std::nullopt;

  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.MaxSizeBytes = MaxCacheBytes;
  llvm::pruneCache(Folder, Policy);
  if (!precompile(Flags, Path))
    return std::nullopt;
  return Path;
}

void warmPreludeCache(const ParseOptions &Options) {
  if (Options.UseCache)
    precompiledPrelude(languageFlags(Options, Prelude::CudaAndStandard));
}

} // namespace cudalint
