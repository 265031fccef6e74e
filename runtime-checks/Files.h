// Whole files and a scratch folder. Failures throw std::runtime_error, which `main` reports.
#pragma once

#include "analyzer/io/AtomicWriter.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cudalint::verify {

std::string readFile(const std::filesystem::path &Path);
std::vector<std::string> linesOf(const std::string &Text);
/// Makes the folders above it too.
void writeFile(const std::filesystem::path &Path, std::string_view Text,
               Durability Kind = Durability::Disposable);

/// A new folder that is removed with this object. Its path is safe to hand to nvcc.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  const std::filesystem::path &path() const { return Path; }

private:
  std::filesystem::path Path;
};

} // namespace cudalint::verify
