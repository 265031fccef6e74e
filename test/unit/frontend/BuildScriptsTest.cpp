#include "analyzer/frontend/Makefile.h"
#include "analyzer/frontend/SetupScript.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

llvm::Expected<std::string> readIncluded(const std::string &Path) {
  return Path == "/absent/common.mk" ? "FLAGS += -DCOMMON\n" : "include itself.mk\n";
}

std::string commandOf(const std::string &Settings, llvm::StringRef File = "/absent/a.cu") {
  const Makefile Script(Settings + "\n%.o: %.cu\n\t@nvcc $(FLAGS) -c $< -o $@\n", "/absent",
                        readIncluded);
  std::vector<std::string> Words = Script.commandFor(File);
  llvm::erase_if(Words, [](llvm::StringRef Word) { return !Word.starts_with("-D"); });
  return llvm::join(Words, " ");
}

std::string flagsOf(llvm::StringRef Script) { return llvm::join(flagsOfSetupScript(Script), " "); }

TEST(Makefile, FollowsVariables) {
  EXPECT_EQ(commandOf("N = 1\nFLAGS = -DN=$(N) \\\n -DM=${N} # -DNOT\nN = 2"), "-DN=2 -DM=2");
  EXPECT_EQ(commandOf("N = 1\nFLAGS := -DN=$(N)\nN = 2"), "-DN=1");
  EXPECT_EQ(commandOf("FLAGS = -DA\r\nFLAGS ?= -DB\r\nFLAGS += -DC\r"), "-DA -DC");
  EXPECT_EQ(commandOf("include common.mk"), "-DCOMMON");
}

TEST(Makefile, TakesTheArmsOfAPlainMake) {
  EXPECT_EQ(commandOf("ifeq ($(DEBUG),yes)\nFLAGS = -DA\nelse\nFLAGS = -DB\nendif"), "-DB");
  EXPECT_EQ(commandOf("P ?= 16\nifeq ($(P), 32)\nFLAGS = -DA\nelse ifdef P\nFLAGS = -DB\nendif"),
            "-DB");
  EXPECT_EQ(commandOf("debug: FLAGS += -DA"), "");
}

TEST(Makefile, LeavesOutWhatWouldHaveToBeRun) {
  EXPECT_EQ(commandOf("FLAGS = -DA=$(shell nproc) -DB -DC=$(UNSET)"), "-DB");
  EXPECT_EQ(commandOf("ifeq ($(shell uname),Linux)\nFLAGS = -DA\nelse\nFLAGS = -DB\nendif"), "");
}

TEST(Makefile, PrefersTheRecipeThatNamesTheFile) {
  const std::string Own = "FLAGS = -DALL\nb: b.cu\n\t$(NVCC) -DOWN $^\n";
  EXPECT_EQ(commandOf(Own, "/absent/b.cu"), "-DOWN");
  EXPECT_EQ(commandOf(Own, "/absent/c.cu"), "-DALL");
}

TEST(Makefile, EndsOnCycles) {
  EXPECT_EQ(commandOf("include itself.mk\nA = $(A)$(A)\nFLAGS = -DB -DA=$(A)"), "-DB");
}

TEST(SetupScript, TakesLiterals) {
  EXPECT_EQ(flagsOf(R"(setup(ext_modules=[CUDAExtension("x", ["a.cu"],  # "-DNOT"
    include_dirs=["a", os.path.join(here, "b", "c")],
    define_macros=[("N", "4"), ("ON", None), ("V", version)],
    extra_compile_args={"nvcc": ['-DA=1', f"-DB={b}", "-DC=" + c]})]))"),
            "-Ia -I./b/c -DN=4 -DON -DA=1");
}

TEST(SetupScript, LeavesOutWhatIsConditional) {
  EXPECT_EQ(flagsOf("if debug:\n    flags += ['-DA']\nelse:\n    flags += ['-DB']\n"
                    "flags.append('-DC')\nif __name__ == '__main__':\n    flags.append('-DD')\n"),
            "-DC -DD");
}

} // namespace
} // namespace cudalint
