#include "analyzer/io/AtomicWriter.h"

#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>

namespace cudalint {
namespace {

namespace fs = std::filesystem;

/// So much of a file's name goes into that of its temporary file, which must not pass NAME_MAX.
constexpr std::size_t MaxStemBytes = 200;

std::error_code lastError() { return {errno, std::generic_category()}; }

std::error_code writeAndClose(int File, std::string_view Text, Durability Kind) {
  std::error_code Error;
  while (!Error && !Text.empty())
    if (const ssize_t Count = write(File, Text.data(), Text.size()); Count >= 0)
      Text.remove_prefix(Count);
    else
      Error = lastError();
  if (!Error && Kind == Durability::Synced && fsync(File) != 0)
    Error = lastError();
  // A network file system may report a full disk only now.
  return close(File) != 0 && !Error ? lastError() : Error;
}

} // namespace

AtomicWriter::AtomicWriter(Durability Kind) : Kind(Kind) {
  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, &OldMask);
}

AtomicWriter::~AtomicWriter() {
  for (std::size_t Index = Committed; Index < Files.size(); ++Index)
    unlink(Files[Index].Temporary.c_str());
  pthread_sigmask(SIG_SETMASK, &OldMask, nullptr);
}

std::error_code AtomicWriter::stage(const fs::path &Path, std::string_view Text) {
  struct stat Old{};
  const bool Exists = stat(Path.c_str(), &Old) == 0;
  if (Exists && !S_ISREG(Old.st_mode)) {
    // A pipe may keep us waiting for ever, so signals have to get through.
    sigset_t Blocked;
    pthread_sigmask(SIG_SETMASK, &OldMask, &Blocked);
    const int Device = open(Path.c_str(), O_WRONLY | O_CLOEXEC);
    const std::error_code Error =
        Device < 0 ? lastError() : writeAndClose(Device, Text, Durability::Disposable);
    pthread_sigmask(SIG_SETMASK, &Blocked, nullptr);
    return Error;
  }
  std::error_code Error;
  const fs::path Target = Exists ? fs::canonical(Path, Error) : Path;
  if (Error)
    return Error;
  // It starts as the target does, so that the cache prunes one that a killed worker left.
  const fs::path Temporary =
      Target.parent_path() / (Target.filename().string().substr(0, MaxStemBytes) + ".cuda-lint-" +
                              std::to_string(std::random_device()()));
  const int File =
      open(Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, Exists ? 0600 : 0666);
  if (File < 0)
    return lastError();
  if (Exists) {
    // Only root may give a file away, and some file systems have no permissions.
    std::ignore = fchown(File, Old.st_uid, Old.st_gid);
    std::ignore = fchmod(File, Old.st_mode & ALLPERMS);
  }
  Error = writeAndClose(File, Text, Kind);
  if (Error)
    unlink(Temporary.c_str());
  else
    Files.push_back({Temporary, Target});
  return Error;
}

std::error_code AtomicWriter::commit() {
  for (; Committed < Files.size(); ++Committed)
    if (rename(Files[Committed].Temporary.c_str(), Files[Committed].Target.c_str()) != 0)
      return lastError();
  return {};
}

std::error_code writeAtomically(const fs::path &Path, std::string_view Text, Durability Kind) {
  AtomicWriter Writer(Kind);
  const std::error_code Error = Writer.stage(Path, Text);
  return Error ? Error : Writer.commit();
}

void reportOversizeWrites() {
  // Unlike SIG_IGN, a handler is not handed down to the programs that we start.
  std::signal(SIGXFSZ, [](int) {});
}

} // namespace cudalint
