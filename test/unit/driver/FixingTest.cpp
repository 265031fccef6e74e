#include "analyzer/driver/Fixing.h"

#include "runtime-checks/Files.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

TEST(Fixing, AFileThatChangedMeanwhileStopsAllOfThem) {
  const verify::ScratchFolder Folder;
  const std::string First = Folder.path() / "a.cu";
  const std::string Second = Folder.path() / "b.cu";
  verify::writeFile(First, "old");
  verify::writeFile(Second, "edited meanwhile");
  const Revision Fixed{{{First, "old"}, {Second, "old"}}, {{First, "new"}, {Second, "new"}}};

  EXPECT_NE(llvm::toString(saveRevision(Fixed)).find("b.cu' has changed since it was read"),
            std::string::npos);
  EXPECT_EQ(verify::readFile(First), "old");
  EXPECT_EQ(verify::readFile(Second), "edited meanwhile");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(Folder.path()), {}), 2);
}

} // namespace
} // namespace cudalint
