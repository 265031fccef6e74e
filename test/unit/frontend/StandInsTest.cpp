#include "analyzer/frontend/TranslationUnit.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileUtilities.h>

namespace cudalint {
namespace {

/// An error in one shows in no report, but loses declarations and costs a second parse.
TEST(StandIns, HaveNoErrors) {
  llvm::SmallString<128> Path;
  int Descriptor = 0;
  ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("stand-ins", "cu", Descriptor, Path));
  const llvm::FileRemover Remover(Path);
  {
    llvm::raw_fd_ostream File(Descriptor, /*shouldClose=*/true);
    for (const char *Name : {"pytorch_warp", "tvm_ffi", "cutlass", "glm", "hip"})
      File << "#include \"/<cuda-lint>/" << Name << ".cuh\"\n";
    // That parse is without the standard library.
    File << "std::mt19937 random_numbers;\n";
  }
  for (const char *Toolkit : {"", "none"}) {
    Workspace Shared;
    const auto Unit = llvm::cantFail(
        TranslationUnit::parse(Path.str().str(), {llvm::cantFail(findToolkit(Toolkit))}, Shared));
    EXPECT_TRUE(Unit->log().MissingHeaders.empty());
    for (const ParseError &Error : Unit->log().Errors)
      ADD_FAILURE() << Unit->describe(Error);
  }
}

} // namespace
} // namespace cudalint
