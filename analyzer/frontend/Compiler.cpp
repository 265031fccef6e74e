#include "analyzer/frontend/Compiler.h"

#include "BuiltinHeaders.inc"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace cudalint {
namespace {

constexpr const char *BuiltinFolder = "/<cuda-lint>";

} // namespace

std::vector<std::string> languageFlags(const ParseOptions &Options, Prelude Kind) {
  // Clang has no family-specific targets, and a family's features are a subset of 'a'.
  std::string Arch = Options.Arch.Name;
  if (Arch.back() == 'f')
    Arch.back() = 'a';
  std::vector<std::string> Flags = {
      "-x", "cuda", "-std=gnu++17", "-fsyntax-only",
      // The device side of the compilation sees the host's launches too.
      "--cuda-device-only", "--cuda-gpu-arch=" + Arch, "-fgpu-rdc",
      // Clang's own search for a toolkit knows too few layouts.
      "-nocudalib", "-nocudainc", "--no-cuda-version-check",
      // Without a version, launches are checked against the API of CUDA 9.1.
      "-Xclang", "-target-sdk-version=12.9", "-resource-dir", CUDA_LINT_RESOURCE_DIR,
      "-ferror-limit=0", "-w", "-fno-spell-checking",
      // nvcc accepts these, where Clang's default is an error.
      "-Wno-register", "-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal",
      "-Wno-non-pod-varargs", "-Wno-address-of-temporary", "-Wno-dynamic-exception-spec",
      "-Wno-missing-template-arg-list-after-template-kw", "-Wno-invalid-constexpr", "-isystem",
      Options.Cuda.IncludeDir + "/cccl", "-idirafter", Options.Cuda.IncludeDir, "-idirafter",
      BuiltinFolder, "-include", "__clang_cuda_runtime_wrapper.h", "-include",
      std::string(BuiltinFolder) + "/nvcc_compatibility.cuh"};
  if (Kind == Prelude::CudaAndStandard)
    Flags.insert(Flags.end(), {"-include", std::string(BuiltinFolder) + "/standard_prelude.cuh"});
  for (const std::string &Define : Options.Defines)
    Flags.push_back("-D" + Define);
  return Flags;
}

std::string builtinHeaderText() {
  std::string Text;
  for (const auto &Header : BuiltinHeaders)
    Text += Header.Text;
  return Text;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> createFileSystem() {
  const auto Builtin = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto Add = [&](const llvm::Twine &Path, llvm::StringRef Text) {
    Builtin->addFile(Path, /*ModificationTime=*/0, llvm::MemoryBuffer::getMemBuffer(Text));
  };
  for (const auto &Header : BuiltinHeaders)
    Add(llvm::Twine(BuiltinFolder) + "/" + Header.Name, Header.Text);
  Add(EmptySource, "");
  // Clang's wrapper includes this header of cuRAND, which a small installation lacks.
  Add(llvm::Twine(BuiltinFolder) + "/curand_mtgp32_kernel.h", "");
  auto Files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  Files->pushOverlay(Builtin);
  return Files;
}

llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
createCompiler(llvm::ArrayRef<std::string> Flags, const std::string &File,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
               clang::DiagnosticConsumer &Diagnostics) {
  std::vector<const char *> Arguments = {CUDA_LINT_CLANG};
  for (const std::string &Flag : Flags)
    Arguments.push_back(Flag.c_str());
  Arguments.push_back(File.c_str());

  clang::DiagnosticOptions DriverOptions;
  clang::TextDiagnosticBuffer DriverLog;
  clang::CreateInvocationOptions Setup;
  Setup.VFS = Files;
  Setup.Diags = clang::CompilerInstance::createDiagnostics(*Files, DriverOptions, &DriverLog,
                                                           /*ShouldOwnClient=*/false);
  std::shared_ptr<clang::CompilerInvocation> Invocation = clang::createInvocation(Arguments, Setup);
  if (DriverLog.err_begin() != DriverLog.err_end())
    return llvm::createStringError(DriverLog.err_begin()->second);
  if (!Invocation)
    return llvm::createStringError("Clang did not accept its flags");

  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getLangOpts().GPUAllowDeviceInit = true;
  Invocation->getDiagnosticOpts().ShowCarets = false; // Or Clang prints a count of errors.
  Invocation->getHeaderSearchOpts().ModulesValidateSystemHeaders = true;
  auto Compiler = std::make_unique<clang::CompilerInstance>(std::move(Invocation));
  Compiler->setVirtualFileSystem(Files);
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  // After a fatal error Clang instantiates no more templates.
  Compiler->getDiagnostics().setFatalsAsError(true);
  return Compiler;
}

} // namespace cudalint
