#include "analyzer/driver/Ptxas.h"

#include <clang/AST/Mangle.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

namespace cudalint {

llvm::Expected<KernelResources> KernelResources::compile(const std::string &Nvcc,
                                                         const std::string &File,
                                                         const ParseOptions &Options,
                                                         const TranslationUnit &Unit) {
  llvm::SmallString<128> Log;
  llvm::SmallString<128> Cubin;
  for (const auto &[Path, Suffix] : {std::pair(&Log, "log"), std::pair(&Cubin, "cubin")})
    if (const std::error_code Error =
            llvm::sys::fs::createTemporaryFile("cuda-lint", Suffix, *Path))
      return llvm::createStringError("cannot make a temporary file: " + Error.message());
  const llvm::FileRemover RemoveLog(Log);
  const llvm::FileRemover RemoveCubin(Cubin);

  std::vector<std::string> Arguments = {Nvcc,
                                        "-x",
                                        "cu",
                                        "-cubin",
                                        "-O3",
                                        "-w",
                                        "-arch=" + Options.Arch.Name,
                                        "--extended-lambda",
                                        "--expt-relaxed-constexpr",
                                        "-Xptxas",
                                        "-v",
                                        "-o",
                                        Cubin.str().str()};
  if (Options.Flags.Standard >= 20)
    Arguments.emplace_back("-std=c++20");
  for (const llvm::StringRef Word : Options.Flags.preprocessorFlags())
    Arguments.push_back(llvm::join(llvm::split(Word, ','), "\\,"));
  for (const std::string &Folder : Unit.foundIncludeDirs())
    Arguments.push_back("-I" + Folder);
  Arguments.push_back(File);
  for (const std::string &Argument : llvm::drop_begin(Arguments))
    if (!gpu::isSafeForNvcc(Argument))
      return llvm::createStringError("nvcc would pass '" + Argument +
                                     "' through a shell, so it was not run");

  std::string Failure;
  const std::vector<llvm::StringRef> Views(Arguments.begin(), Arguments.end());
  const int Status = llvm::sys::ExecuteAndWait(
      Nvcc, Views, std::nullopt, {llvm::StringRef(), Log.str(), Log.str()}, 0, 0, &Failure);
  const auto Output = llvm::MemoryBuffer::getFile(Log);
  const llvm::StringRef Text = Output ? (*Output)->getBuffer() : "";
  if (Status == 0)
    return KernelResources{gpu::parsePtxasLog(Text.str())};
  for (const llvm::StringRef Line : llvm::split(Text, '\n'))
    if (Failure.empty() && (Line.contains("error") || Line.contains("fatal")))
      Failure = Line.trim();
  return llvm::createStringError(
      "nvcc failed: " + (Failure.empty() ? "exit status " + std::to_string(Status) : Failure));
}

const Resources *KernelResources::find(const clang::FunctionDecl *Kernel) const {
  if (ByName.empty() || Kernel->isDependentContext() || Kernel->isInvalidDecl())
    return nullptr;
  const std::unique_ptr<clang::MangleContext> Mangler(
      Kernel->getASTContext().createMangleContext());
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  if (Mangler->shouldMangleDeclName(Kernel))
    Mangler->mangleName(clang::GlobalDecl(Kernel, clang::KernelReferenceKind::Kernel), Out);
  else
    Name = Kernel->getName();
  // The two compilers mangle internal linkage differently, and agree once demangled.
  const auto Entry = ByName.find(gpu::demangle(Name));
  return Entry == ByName.end() ? nullptr : &Entry->second;
}

} // namespace cudalint
