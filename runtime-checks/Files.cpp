#include "runtime-checks/Files.h"

#include "analyzer/gpu/Nvcc.h"

#include <cstring>
#include <fstream>
#include <sstream>

namespace cudalint::verify {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char *Action, const fs::path &Path, int Cause = errno) {
  throw std::runtime_error(std::string("cannot ") + Action + " '" + Path.string() +
                           "': " + std::strerror(Cause));
}

} // namespace

std::string readFile(const fs::path &Path) {
  const std::ifstream File(Path, std::ios::binary);
  if (!File)
    fail("read", Path);
  std::ostringstream Text;
  Text << File.rdbuf();
  return Text.str();
}

std::vector<std::string> linesOf(const std::string &Text) {
  std::vector<std::string> Lines;
  std::istringstream Stream(Text);
  for (std::string Line; std::getline(Stream, Line);)
    Lines.push_back(Line);
  return Lines;
}

void writeFile(const fs::path &Path, std::string_view Text, Durability Kind) {
  fs::create_directories(Path.parent_path());
  if (const std::error_code Error = writeAtomically(Path, Text, Kind))
    fail("write", Path, Error.value());
}

ScratchFolder::ScratchFolder() {
  const fs::path Usual = fs::absolute(fs::temp_directory_path());
  std::string Name =
      (gpu::isSafeForNvcc(Usual.string()) ? Usual : "/tmp") / "cuda-lint-verify-XXXXXX";
  if (!mkdtemp(Name.data()))
    fail("create", Name);
  Path = Name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code Ignored;
  fs::remove_all(Path, Ignored);
}

} // namespace cudalint::verify
