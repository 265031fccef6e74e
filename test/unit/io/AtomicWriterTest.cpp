#include "analyzer/io/AtomicWriter.h"

#include "runtime-checks/Files.h"

#include <gtest/gtest.h>

namespace cudalint {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t filesIn(const fs::path &Folder) {
  return std::distance(fs::directory_iterator(Folder), {});
}

TEST(AtomicWriter, WhatIsNotCommittedLeavesNoTrace) {
  const verify::ScratchFolder Folder;
  verify::writeFile(Folder.path() / "a", "old");
  {
    AtomicWriter Writer;
    EXPECT_FALSE(Writer.stage(Folder.path() / "a", "new"));
    EXPECT_EQ(Writer.stage(Folder.path() / "absent/b", "new"),
              std::errc::no_such_file_or_directory);
  }
  EXPECT_EQ(verify::readFile(Folder.path() / "a"), "old");
  EXPECT_EQ(filesIn(Folder.path()), 1);
}

TEST(AtomicWriter, AnInterruptionWaitsUntilAllFilesAreInPlace) {
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP}) {
    const verify::ScratchFolder Folder;
    const auto Interrupted = [&] {
      std::signal(Signal, SIG_DFL);
      AtomicWriter Writer;
      std::ignore = Writer.stage(Folder.path() / "a", "new");
      std::raise(Signal);
      std::ignore = Writer.stage(Folder.path() / "b", "new");
      std::ignore = Writer.commit();
    };
    EXPECT_EXIT(Interrupted(), testing::KilledBySignal(Signal), "");
    EXPECT_EQ(verify::readFile(Folder.path() / "a"), "new");
    EXPECT_EQ(verify::readFile(Folder.path() / "b"), "new");
    EXPECT_EQ(filesIn(Folder.path()), 2);
  }
}

TEST(AtomicWriter, TakesTheLongestName) {
  const verify::ScratchFolder Folder;
  const fs::path Path = Folder.path() / std::string(255, 'n');
  EXPECT_FALSE(writeAtomically(Path, "text"));
  EXPECT_EQ(verify::readFile(Path), "text");
}

} // namespace
} // namespace cudalint
