#include "analyzer/frontend/DiskLog.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/Support/xxhash.h>

#include <ctime>
#include <sys/stat.h>

namespace cudalint {
namespace {

namespace vfs = llvm::vfs;
using Question = Observation::Question;

/// The coarsest clock that a file system has.
constexpr std::time_t SettlingSeconds = 2;

std::uint64_t stampOf(const std::string &Path) {
  struct stat Info{};
  if (stat(Path.c_str(), &Info) != 0 || Info.st_ctim.tv_sec + SettlingSeconds >= std::time(nullptr))
    return 0;
  const std::array<std::int64_t, 5> Fields = {static_cast<std::int64_t>(Info.st_ino), Info.st_size,
                                              Info.st_mtim.tv_sec, Info.st_ctim.tv_sec,
                                              Info.st_ctim.tv_nsec};
  return llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t *>(Fields.data()), sizeof Fields});
}

std::uint64_t kindOf(const llvm::ErrorOr<vfs::Status> &Status) {
  return Status ? static_cast<std::uint64_t>(Status->getType()) : 0;
}

/// Findings are shown under the real path, so where a link leads is a part of the answer.
std::uint64_t hashOf(const std::string &Path, llvm::StringRef Text) {
  return llvm::xxh3_64bits(Text) + 3 * llvm::xxh3_64bits(canonicalPath(Path));
}

std::uint64_t listingOf(const std::string &Path) {
  std::uint64_t Sum = 0;
  std::error_code Error;
  for (llvm::sys::fs::directory_iterator Entry(Path, Error), End; !Error && Entry != End;
       Entry.increment(Error))
    Sum += llvm::xxh3_64bits(Entry->path());
  return Sum;
}

/// Logs the very bytes that Clang gets, in case the file changes meanwhile.
class LoggedFile : public vfs::File {
public:
  LoggedFile(std::unique_ptr<vfs::File> Real, std::string Path, std::uint64_t Stamp, DiskLog &Log)
      : Real(std::move(Real)), Path(std::move(Path)), Stamp(Stamp), Log(Log) {}

  llvm::ErrorOr<vfs::Status> status() override { return Real->status(); }
  llvm::ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &Name,
                                                               std::int64_t Size, bool IsTerminated,
                                                               bool IsVolatile) override {
    auto Buffer = Real->getBuffer(Name, Size, IsTerminated, IsVolatile);
    if (Buffer && Log[Path].Asked != Question::Contents)
      Log[Path] = {Question::Contents, hashOf(Path, (*Buffer)->getBuffer()), Stamp};
    return Buffer;
  }

private:
  std::unique_ptr<vfs::File> Real;
  std::string Path;
  std::uint64_t Stamp;
  DiskLog &Log;
};

class LoggingFileSystem : public vfs::ProxyFileSystem {
public:
  explicit LoggingFileSystem(DiskLog &Log) : ProxyFileSystem(vfs::getRealFileSystem()), Log(Log) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &Path) override {
    auto Status = ProxyFileSystem::status(Path);
    if (std::string Name = Path.str(); isWorthLogging(Name))
      Log.try_emplace(std::move(Name), Observation{Question::Kind, kindOf(Status)});
    return Status;
  }
  bool exists(const llvm::Twine &Path) override { return static_cast<bool>(status(Path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &Path) override {
    const auto Status = status(Path);
    if (!Status)
      return Status.getError();
    // `#include "/dev/zero"` would never end.
    if (Status->isOther() || (Status->getSize() > MaxSourceBytes && isWorthLogging(Path.str())))
      return std::make_error_code(std::errc::file_too_large);
    const std::uint64_t Stamp = stampOf(Path.str());
    auto File = ProxyFileSystem::openFileForRead(Path);
    if (!isWorthLogging(Path.str()))
      return File;
    if (File)
      return std::make_unique<LoggedFile>(std::move(*File), Path.str(), Stamp, Log);
    // It may become readable, and no text has this hash.
    Log[Path.str()] = {Question::Contents};
    return File;
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &Path, std::error_code &Error) override {
    Log[Path.str()] = {Question::Listing, listingOf(Path.str())};
    return ProxyFileSystem::dir_begin(Path, Error);
  }

private:
  /// Our virtual files are in no folder, and the cache checks its own.
  static bool isWorthLogging(llvm::StringRef Path) {
    return !isVirtual(Path) && !Path.contains("/llvmcache-");
  }

  DiskLog &Log;
};

} // namespace

bool Observation::stillHolds(const std::string &Path) const {
  if (Asked == Question::Kind)
    return Answer == kindOf(vfs::getRealFileSystem()->status(Path));
  if (Asked == Question::Listing)
    return Answer == listingOf(Path);
  if (Stamp != 0 && Stamp == stampOf(Path))
    return true;
  const auto Text = llvm::expectedToOptional(readBytes(Path));
  return Text && Answer == hashOf(Path, *Text);
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> createLoggingFileSystem(DiskLog &Log) {
  return llvm::makeIntrusiveRefCnt<LoggingFileSystem>(Log);
}

} // namespace cudalint
