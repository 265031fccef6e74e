// Lets the preprocessor fall back on the project's headers when an include path is missing.
#pragma once

#include "analyzer/frontend/Workspace.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cudalint {

bool isPyTorchHeader(llvm::StringRef Header);

/// Adds one virtual folder, searched after all others. Asked for a name that the project has, it
/// makes up a file that includes the real one, so the real one keeps its path and its neighbours.
class HeaderFallback : public llvm::vfs::ProxyFileSystem {
public:
  HeaderFallback(const llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> &Files,
                 Workspace &Shared, std::string Source);

  void attach(clang::Preprocessor &Preprocessor);
  /// The include paths that would have found the same headers.
  const std::vector<std::string> &foundDirs() const { return FoundDirs; }

  /// The missing headers that built-in declarations took the place of.
  const std::vector<std::string> &replaced() const { return Replaced; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &Path) override;

private:
  void provide(const std::string &Path);

  llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> Forwarders;
  Workspace &Shared;
  std::string Source;
  std::vector<std::string> FoundDirs, Replaced;
  const clang::Preprocessor *Reader = nullptr;
};

} // namespace cudalint
