#include "analyzer/frontend/Paths.h"

#include "analyzer/finding/SourceText.h"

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

std::optional<std::string> checkoutOf(llvm::StringRef Path) {
  for (; Path.size() > 1; Path = path::parent_path(Path))
    if (fs::exists(Path + "/.git"))
      return Path.str();
  return std::nullopt;
}

std::string projectPath(llvm::StringRef Path) {
  const std::string Full = canonicalPath(Path);
  const auto Checkout = checkoutOf(path::parent_path(Full));
  return Checkout ? Full.substr(Checkout->size() + 1) : displayPath(Full);
}

std::string withSlashes(llvm::StringRef Path) {
  return path::convert_to_slash(Path, path::Style::windows);
}

bool isFile(llvm::StringRef Path) { return fs::is_regular_file(Path); }

llvm::Expected<std::string> readBytes(const std::string &Path, std::uint64_t MaxBytes) {
  const auto Refuse = [&](const std::string &Reason) {
    return llvm::createStringError("cannot read '" + displayPath(Path) + "': " + Reason);
  };
  fs::file_status Status;
  if (const std::error_code Error = fs::status(Path, Status))
    return Refuse(Error.message());
  if (!fs::is_regular_file(Status))
    return Refuse("it is not a regular file");
  if (Status.getSize() > MaxBytes)
    return Refuse("it is over the limit of " + std::to_string(MaxBytes >> 20) + " MiB");
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return Refuse(Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

llvm::Expected<std::string> readTextFile(const std::string &Path, std::uint64_t MaxBytes) {
  auto Bytes = readBytes(Path, MaxBytes);
  if (!Bytes)
    return Bytes;
  auto Text = decodeText(*Bytes);
  if (!Text)
    return llvm::createStringError("cannot read '" + displayPath(Path) +
                                   "': " + llvm::toString(Text.takeError()));
  return Text->str();
}

llvm::Expected<std::string> readSource(const std::string &Path, const Overlay &Texts) {
  const auto Entry = Texts.find(Path);
  return Entry != Texts.end() ? Entry->second : readBytes(Path);
}

unsigned sharedLength(llvm::StringRef A, llvm::StringRef B) {
  return std::ranges::mismatch(A, B).in1 - A.begin();
}

unsigned sharedDepth(llvm::StringRef A, llvm::StringRef B) {
  return A.take_front(sharedLength(A, B)).count('/');
}

} // namespace cudalint
