#include "analyzer/frontend/HeaderFallback.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/PreprocessorLexer.h>

namespace cudalint {
namespace {

// Deep enough that a name which starts with "../" stays inside the virtual tree.
constexpr llvm::StringLiteral Folder = "/<project>/1/2/3/4/5/6";

} // namespace

HeaderFallback::HeaderFallback(const llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> &Files,
                               ProjectHeaders &Project, std::string Source)
    : ProxyFileSystem(Files),
      Forwarders(llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>()), Project(Project),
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
  const auto Header = Project.find(Name, Source);
  if (!Header)
    return;
  Forwarders->addFile(Path, 0,
                      llvm::MemoryBuffer::getMemBufferCopy("#include \"" + *Header + "\"\n"));
  if (llvm::StringRef Dir = *Header; Dir.consume_back(Name) && !llvm::is_contained(FoundDirs, Dir))
    FoundDirs.push_back(Dir.str());
}

} // namespace cudalint
