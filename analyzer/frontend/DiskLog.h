// Notes what a parse asked of the disk, so that a later run can tell if the answers still hold.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <cstdint>
#include <map>
#include <string>

namespace cudalint {

struct Observation {
  enum class Question : std::uint8_t { Kind, Contents, Listing };

  Question Asked = Question::Kind;
  std::uint64_t Answer = 0; ///< A hash. A header that was looked for and not found has one too.
  /// A hash of the file's inode, size and times, which spares reading it again. It is 0 for a file
  /// so new that it could change without them.
  std::uint64_t Stamp = 0;

  /// Whether the disk would give the same answer now.
  bool stillHolds(const std::string &Path) const;
};

using DiskLog = std::map<std::string, Observation>;

/// The real file system. \p Log must outlive it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createLoggingFileSystem(DiskLog &Log);

} // namespace cudalint
