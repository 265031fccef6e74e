#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace cudalint {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string canonicalPath(llvm::StringRef Path) {
  llvm::SmallString<256> Result;
  if (!fs::real_path(Path, Result))
    return Result.str().str();
  Result = Path;
  if (!fs::make_absolute(Result))
    path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

std::string displayPath(llvm::StringRef Path) {
  std::string Full = canonicalPath(Path);
  const std::string Here = canonicalPath(".");
  if (Full == Here)
    return ".";
  return isUnder(Full, Here) ? llvm::StringRef(Full).drop_front(Here.size()).ltrim('/').str()
                             : Full;
}

bool isUnder(llvm::StringRef Path, llvm::StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && (Path.empty() || Path.front() == '/');
}

llvm::Expected<std::string> readSource(const std::string &Path, const Overlay &Texts) {
  if (const auto Entry = Texts.find(Path); Entry != Texts.end())
    return Entry->second;
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return llvm::createStringError("cannot read '" + displayPath(Path) +
                                   "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

unsigned sharedDepth(llvm::StringRef A, llvm::StringRef B) {
  return std::count(A.begin(), std::ranges::mismatch(A, B).in1, '/');
}

} // namespace cudalint
