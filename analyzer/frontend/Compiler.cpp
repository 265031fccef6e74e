#include "analyzer/frontend/Compiler.h"

#include "BuiltinHeaders.inc"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

constexpr const char *BuiltinFolder = "/<cuda-lint>";

/// The toolkit's headers that Clang's wrapper or a program may ask for, and whose declarations our
/// stand-in has elsewhere.
constexpr std::array HeadersWithinRuntime = {"builtin_types.h",
                                             "channel_descriptor.h",
                                             "crt/device_double_functions.hpp",
                                             "crt/device_functions.hpp",
                                             "crt/host_runtime.h",
                                             "crt/math_functions.hpp",
                                             "crt/sm_70_rt.hpp",
                                             "cooperative_groups/memcpy_async.h",
                                             "cooperative_groups/reduce.h",
                                             "cooperative_groups/scan.h",
                                             "cuda_device_runtime_api.h",
                                             "cuda_pipeline.h",
                                             "cuda_pipeline_primitives.h",
                                             "cuda_profiler_api.h",
                                             "cuda_runtime_api.h",
                                             "device_atomic_functions.hpp",
                                             "device_functions.h",
                                             "device_launch_parameters.h",
                                             "device_types.h",
                                             "driver_functions.h",
                                             "driver_types.h",
                                             "host_config.h",
                                             "math_functions.h",
                                             "sm_20_atomic_functions.hpp",
                                             "sm_20_intrinsics.hpp",
                                             "sm_32_atomic_functions.hpp",
                                             "sm_60_atomic_functions.hpp",
                                             "sm_61_intrinsics.hpp",
                                             "surface_indirect_functions.h",
                                             "texture_fetch_functions.h",
                                             "texture_types.h",
                                             "vector_functions.h"};

/// \p Folder in the tree that this program was installed to, if \p Landmark is there.
std::optional<std::string> findInstalled(llvm::StringRef Folder, llvm::StringRef Landmark) {
  using llvm::sys::path::parent_path;
  const std::string Self = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  const std::string Path = (parent_path(parent_path(Self)) + "/" + Folder).str();
  return llvm::sys::fs::exists(Path + "/" + Landmark) ? std::optional(Path) : std::nullopt;
}

/// A wheel's headers. They are not in lib, which `pip install --target` leaves out.
const std::optional<std::string> &wheelFolder() {
  static const auto Folder = findInstalled("share/cuda-lint", "libstdc++/climits");
  return Folder;
}

/// Clang's own headers: those that were installed with this program, or else those of its build.
std::string resourceFolder() {
  if (const std::optional<std::string> &Folder = wheelFolder())
    return *Folder;
  return findInstalled("lib/cuda-lint", "include/stddef.h").value_or(CUDA_LINT_RESOURCE_DIR);
}

/// A wheel always reads its own C++ library, since the system's may be too old or too new to parse.
/// Its C library gives way to the system's, which the system's other headers were written for.
std::vector<std::string> standardHeaderFlags() {
  const std::optional<std::string> &Folder = wheelFolder();
  if (!Folder)
    return {};
  std::vector<std::string> Flags = {"-stdlib++-isystem", *Folder + "/libstdc++",
                                    "-stdlib++-isystem", *Folder + "/libstdc++/backward"};
  if (!llvm::sys::fs::exists("/usr/include/features.h"))
    Flags.insert(Flags.end(), {"-idirafter", *Folder + "/libc"});
  return Flags;
}

} // namespace

Prelude preludeFor(llvm::StringRef Text, const ParseOptions &Options) {
  return !Options.Cuda.isBuiltIn() && (Text.contains("cub/") || Text.contains("<thrust/"))
             ? Prelude::Libraries
             : Prelude::Standard;
}

std::vector<std::string> languageFlags(const ParseOptions &Options, Prelude Kind) {
  // Clang has no family-specific targets, and a family's features are a subset of 'a'.
  std::string Arch = Options.Arch.Name;
  if (Arch.back() == 'f')
    Arch.back() = 'a';
  std::vector<std::string> Flags = {
      "-x", "cuda", "-std=gnu++" + std::to_string(std::max(Options.Flags.Standard, 17U)),
      "-fsyntax-only",
      // The device side of the compilation sees the host's launches too.
      "--cuda-device-only", "--cuda-gpu-arch=" + Arch, "-fgpu-rdc",
      // Clang's own search for a toolkit knows too few layouts.
      "-nocudalib", "-nocudainc", "--no-cuda-version-check", "--cuda-path=/<cuda-lint>",
      // Without a version, launches are checked against the API of CUDA 9.1.
      "-Xclang", "-target-sdk-version=12.9", "-resource-dir", resourceFolder(),
      "-fbracket-depth=2048", "-ferror-limit=0", "-w", "-fno-spell-checking",
      // nvcc accepts these, where Clang's default is an error.
      "-Wno-register", "-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal",
      "-Wno-non-pod-varargs", "-Wno-address-of-temporary", "-Wno-dynamic-exception-spec",
      "-Wno-missing-template-arg-list-after-template-kw", "-Wno-invalid-constexpr", "-isystem",
      Options.Cuda.IncludeDir + "/cccl", "-idirafter", Options.Cuda.IncludeDir, "-idirafter",
      BuiltinFolder, "-include", "__clang_cuda_runtime_wrapper.h", "-include",
      std::string(BuiltinFolder) + "/nvcc_compatibility.cuh"};
  llvm::append_range(Flags, standardHeaderFlags());
  if (Kind >= Prelude::Standard)
    Flags.insert(Flags.end(), {"-include", std::string(BuiltinFolder) + "/standard_prelude.cuh"});
  if (Kind == Prelude::Libraries)
    Flags.insert(Flags.end(), {"-include", std::string(BuiltinFolder) + "/library_prelude.cuh"});
  return Flags;
}

std::vector<std::string> keyOf(const ParseOptions &Options) {
  std::vector<std::string> Key = languageFlags(Options, Prelude::Cuda);
  llvm::append_range(Key, Options.Flags.preprocessorFlags());
  llvm::append_range(Key, Options.Flags.FeatureMacros);
  for (const unsigned Number : Options.Flags.Targets)
    Key.push_back(std::to_string(Number));
  Key.insert(Key.end(), {Options.Arch.Name, Options.IsHostPass ? "host" : "device"});
  return Key;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> createFileSystem(DiskLog &Read) {
  const auto Builtin = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto Add = [&](const llvm::Twine &Path, llvm::StringRef Text) {
    Builtin->addFile(Path, /*ModificationTime=*/0, llvm::MemoryBuffer::getMemBuffer(Text));
  };
  for (const auto &Header : BuiltinHeaders)
    Add(llvm::Twine(BuiltinFolder) + "/" + Header.Name, Header.Text);
  for (const char *Name : HeadersWithinRuntime)
    Add(llvm::Twine(BuiltinFolder) + "/toolkit/" + Name, "");
  Add(EmptySource, "");
  // Clang's wrapper includes this header of cuRAND, which a small installation lacks.
  Add(llvm::Twine(BuiltinFolder) + "/curand_mtgp32_kernel.h", "");
  auto Files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(createLoggingFileSystem(Read));
  Files->pushOverlay(Builtin);
  return Files;
}

llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
createCompiler(llvm::ArrayRef<std::string> Flags, const std::string &File,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
               clang::DiagnosticConsumer &Diagnostics) {
  // The driver looks for a configuration and a sysroot around the compiler that it is told it is.
  std::vector<const char *> Arguments = {wheelFolder() ? "/<cuda-lint>/bin/clang"
                                                       : CUDA_LINT_CLANG};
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
  // PreludeCache has checked it, and by contents rather than by times.
  Invocation->getPreprocessorOpts().DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::PCH;
  Invocation->getPreprocessorOpts().AllowPCHWithCompilerErrors = true; // Not all are errors to us.
  auto Compiler = std::make_unique<clang::CompilerInstance>(std::move(Invocation));
  Compiler->setVirtualFileSystem(Files);
  Compiler->createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  // After a fatal error Clang instantiates no more templates.
  Compiler->getDiagnostics().setFatalsAsError(true);
  return Compiler;
}

} // namespace cudalint
