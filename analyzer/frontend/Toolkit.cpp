#include "analyzer/frontend/Toolkit.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <optional>
#include <vector>

namespace cudalint {
namespace {

std::vector<std::string> likelyRoots() {
  using llvm::sys::path::parent_path;
  std::vector<std::string> Roots;
  for (const char *Variable : {"CUDA_HOME", "CUDA_PATH"})
    Roots.push_back(llvm::sys::Process::GetEnv(Variable).value_or(""));
  if (const auto Nvcc = llvm::sys::findProgramByName("nvcc"))
    Roots.push_back(parent_path(parent_path(canonicalPath(*Nvcc))).str());
  Roots.push_back(llvm::sys::Process::GetEnv("CONDA_PREFIX").value_or(""));
  Roots.insert(Roots.end(), {"/usr/local/cuda", "/opt/cuda", CUDA_LINT_BUILD_TOOLKIT, "/usr"});
  return Roots;
}

} // namespace

std::optional<Toolkit> toolkitAt(const std::string &Root) {
  for (const char *Folder : {"/include", "/targets/x86_64-linux/include",
                             "/targets/sbsa-linux/include", "/targets/aarch64-linux/include"})
    if (!Root.empty() && llvm::sys::fs::exists(Root + Folder + "/cuda_runtime.h"))
      return Toolkit{canonicalPath(Root), canonicalPath(Root + Folder)};
  return std::nullopt;
}

llvm::Expected<Toolkit> findToolkit(llvm::StringRef Chosen) {
  const Toolkit BuiltIn{"", "/<cuda-lint>/toolkit"};
  if (Chosen == "none")
    return BuiltIn;
  if (!Chosen.empty()) {
    if (auto Found = toolkitAt(Chosen.str()))
      return *Found;
    return llvm::createStringError("'" + Chosen +
                                   "' is not a CUDA Toolkit: it has no include/cuda_runtime.h");
  }
  for (const std::string &Root : likelyRoots())
    if (auto Found = toolkitAt(Root))
      return *Found;
  return BuiltIn;
}

gpu::Architecture defaultArchOf(const Toolkit &Cuda) {
  constexpr unsigned Cuda13 = 13000;
  const std::string Header =
      llvm::expectedToOptional(readTextFile(Cuda.IncludeDir + "/cuda_runtime_api.h")).value_or("");
  llvm::StringRef Rest = llvm::StringRef(Header).split("#define CUDART_VERSION").second.ltrim();
  // The built-in declarations are those of CUDA 13.
  unsigned Version = 0;
  const bool IsOlder = !Rest.consumeInteger(10, Version) && Version < Cuda13;
  return *gpu::findArchitecture(IsOlder ? "sm_52" : "sm_75");
}

llvm::Expected<std::string> findNvcc(const Toolkit &Cuda) {
  if (std::string Own = Cuda.Root + "/bin/nvcc";
      !Cuda.isBuiltIn() && llvm::sys::fs::can_execute(Own))
    return Own;
  if (auto OnPath = llvm::sys::findProgramByName("nvcc"))
    return *OnPath;
  return llvm::createStringError("no nvcc found " +
                                 (Cuda.isBuiltIn() ? "" : "in '" + Cuda.Root + "/bin' or ") +
                                 "on the PATH");
}

} // namespace cudalint
