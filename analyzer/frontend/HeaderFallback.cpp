#include "analyzer/frontend/HeaderFallback.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PreprocessorLexer.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalint {
namespace {

// Deep enough that a name which starts with "../" stays inside the virtual tree.
constexpr llvm::StringLiteral Folder = "/<project>/1/2/3/4/5/6";

llvm::StringRef standInFor(llvm::StringRef Header) {
  if (Header == "ATen/cuda/DeviceUtils.cuh" || Header == "THC/THCDeviceUtils.cuh")
    return "pytorch_warp.cuh";
  if (isPyTorchHeader(Header))
    return "pytorch.cuh";
  return llvm::StringSwitch<llvm::StringRef>(Header.split('/').first)
      .Cases({"tvm", "dlpack"}, "tvm_ffi.cuh")
      .Cases({"cutlass", "cute"}, "cutlass.cuh")
      .Cases({"cupy", "pycuda-complex.hpp"}, "python_libraries.cuh")
      .Case("glm", "glm.cuh")
      .Case("hip", "hip.cuh")
      .Case("hipcub", "hipcub.cuh")
      .Default("");
}

} // namespace

bool isPyTorchHeader(llvm::StringRef Header) {
  return llvm::is_contained({"ATen", "THC", "c10", "torch"}, Header.split('/').first);
}

HeaderFallback::HeaderFallback(const llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> &Files,
                               Workspace &Shared, std::string Source)
    : ProxyFileSystem(Files),
      Forwarders(llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>()), Shared(Shared),
      Source(std::move(Source)) {
  Forwarders->addFile(Folder + "/.keep", 0, llvm::MemoryBuffer::getMemBuffer(""));
  Files->pushOverlay(Forwarders);
}

void HeaderFallback::attach(clang::Preprocessor &Preprocessor) {
  Reader = &Preprocessor;
  if (const auto Entry = Preprocessor.getFileManager().getOptionalDirectoryRef(Folder))
    Preprocessor.getHeaderSearchInfo().AddSystemSearchPath(
        clang::DirectoryLookup(*Entry, clang::SrcMgr::C_User, /*isFramework=*/false));
}

llvm::ErrorOr<llvm::vfs::Status> HeaderFallback::status(const llvm::Twine &Path) {
  // Clang asks for a file's folder before the file, and any folder may hold a forwarder.
  auto Found = ProxyFileSystem::status(Path);
  if (!Found && llvm::StringRef(Path.str()).starts_with(Folder))
    return llvm::vfs::Status::copyWithNewName(*Forwarders->status(Folder), Path);
  return Found;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
HeaderFallback::openFileForRead(const llvm::Twine &Path) {
  provide(Path.str());
  return ProxyFileSystem::openFileForRead(Path);
}

void HeaderFallback::provide(const std::string &Path) {
  llvm::StringRef Name = Path;
  if (!Reader || !Name.consume_front(Folder) || !Name.consume_front("/"))
    return;
  // A system header that probes for an optional one must not be handed the project's.
  const clang::SourceManager &Sources = Reader->getSourceManager();
  const clang::PreprocessorLexer *Includer = Reader->getCurrentFileLexer();
  if (Includer && Sources.isInSystemHeader(Sources.getLocForStartOfFile(Includer->getFileID())))
    return;
  auto Header = Shared.Headers.find(Name, Source);
  Shared.Read.Lookups[{Name.str(), Source}] = Header.value_or("");
  if (!Header && !standInFor(Name).empty()) {
    Header = "/<cuda-lint>/" + standInFor(Name).str();
    Replaced.push_back(Name.str());
  }
  if (!Header)
    return;
  Forwarders->addFile(Path, 0,
                      llvm::MemoryBuffer::getMemBufferCopy("#include \"" + *Header + "\"\n"));
  if (llvm::StringRef Dir = *Header; Dir.consume_back(Name) && !llvm::is_contained(FoundDirs, Dir))
    FoundDirs.push_back(Dir.str());
}

} // namespace cudalint
