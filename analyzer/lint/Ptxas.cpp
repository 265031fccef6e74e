#include "analyzer/lint/Ptxas.h"

#include <clang/AST/Mangle.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Program.h>

#include <sys/mman.h>
#include <unistd.h>

namespace cudalint {
namespace {

/// A file that nvcc inherits. It is in no folder, so an interruption cannot leave it behind.
class MemoryFile {
public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;
  ~MemoryFile() { close(Descriptor); }

  const int Descriptor = memfd_create("cuda-lint", 0);
  const std::string Path = "/proc/self/fd/" + std::to_string(Descriptor);
};

/// Takes out the macros that nvcc would hand to a shell, such as strings, and gives a header that
/// defines them.
std::string extractQuotedMacros(std::vector<std::string> &Macros) {
  std::string Header;
  llvm::StringSet<> Moved;
  llvm::erase_if(Macros, [&](llvm::StringRef Flag) {
    const auto [Head, Value] = Flag.drop_front(2).split('=');
    const llvm::StringRef Name = Head.split('(').first;
    // A later flag for the same name has to stay the later one.
    if (gpu::isSafeForNvcc(Flag) && !Moved.contains(Name))
      return false;
    Moved.insert(Name);
    Header += ("#undef " + Name + "\n").str();
    if (Flag.starts_with("-D"))
      Header +=
          ("#define " + Head + " " + (Flag.contains('=') ? Value.split('\n').first : "1") + "\n\n")
              .str();
    return true;
  });
  return Header;
}

} // namespace

llvm::Expected<KernelResources> KernelResources::compile(const std::string &Nvcc,
                                                         const std::string &File,
                                                         const ParseOptions &Options,
                                                         const TranslationUnit &Unit) {
  const MemoryFile Log;
  const MemoryFile Cubin;
  const MemoryFile Macros;
  BuildFlags Flags = Options.Flags;
  if (const std::string Header = extractQuotedMacros(Flags.Macros); !Header.empty()) {
    if (!std::cmp_equal(write(Macros.Descriptor, Header.data(), Header.size()), Header.size()))
      return llvm::createStringError("cannot hand the macros to nvcc: " + llvm::sys::StrError());
    Flags.ForcedIncludes.insert(Flags.ForcedIncludes.begin(), Macros.Path);
  }

  std::vector<std::string> Arguments = {Nvcc,
                                        "-x",
                                        "cu",
                                        "-cubin",
                                        "-O3",
                                        "-w",
                                        "--extended-lambda",
                                        "--expt-relaxed-constexpr",
                                        "-Xptxas=-v",
                                        "-o",
                                        Cubin.Path};
  if (!Flags.UsesDefaultArch)
    Arguments.push_back("-arch=" + Options.Arch.Name);
  if (Flags.Standard >= 20)
    Arguments.emplace_back("-std=c++20");
  llvm::append_range(Arguments, Flags.CodeGeneration);
  for (const llvm::StringRef Word : Flags.preprocessorFlags())
    Arguments.push_back(llvm::join(llvm::split(Word, ','), "\\,"));
  for (const std::string &Folder : Unit.foundIncludeDirs())
    Arguments.push_back("-I" + Folder);
  Arguments.push_back(File);
  for (const std::string &Argument : llvm::drop_begin(Arguments))
    if (!gpu::isSafeForNvcc(llvm::join(llvm::split(Argument, "\\,"), ",")))
      return llvm::createStringError("nvcc would pass '" + Argument +
                                     "' through a shell, so it was not run");

  std::string Failure;
  const std::vector<llvm::StringRef> Views(Arguments.begin(), Arguments.end());
  const int Status = llvm::sys::ExecuteAndWait(
      Nvcc, Views, std::nullopt,
      {llvm::StringRef(), llvm::StringRef(Log.Path), llvm::StringRef(Log.Path)}, 0, 0, &Failure);
  const auto Output = llvm::MemoryBuffer::getFile(Log.Path);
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
