// The one way in which either program writes a file: it holds its old text or its new one, whole.
#pragma once

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <vector>

namespace cudalint {

enum class Durability : std::uint8_t {
  Synced,     ///< The new text is on the disk before the old one goes.
  Disposable, ///< For a file that is made again if a power cut damages it.
};

/// Writes texts beside their files, and then renames them. Signals wait until it is destroyed, so
/// an interruption leaves no temporary file and no group of files half replaced.
class AtomicWriter {
public:
  explicit AtomicWriter(Durability Kind = Durability::Synced);
  AtomicWriter(const AtomicWriter &) = delete;
  AtomicWriter &operator=(const AtomicWriter &) = delete;
  ~AtomicWriter();

  /// An old file's permissions and owner are kept, and so is a symbolic link to it. A device or a
  /// pipe cannot be replaced, and gets the text at once.
  std::error_code stage(const std::filesystem::path &Path, std::string_view Text);
  /// Replaces the files in the order in which they were staged, up to the first failure.
  std::error_code commit();
  std::size_t committed() const { return Committed; }

private:
  struct Staged {
    std::filesystem::path Temporary, Target;
  };

  Durability Kind;
  std::vector<Staged> Files;
  std::size_t Committed = 0;
  sigset_t OldMask{};
};

std::error_code writeAtomically(const std::filesystem::path &Path, std::string_view Text,
                                Durability Kind = Durability::Synced);

/// Makes a write past `ulimit -f` fail as one to a full disk does, rather than end the process.
void reportOversizeWrites();

} // namespace cudalint
