#include "analyzer/frontend/BuildFlags.h"

#include "analyzer/frontend/CodeGeneration.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

/// Files of options and `-Xcompiler` may nest, and a file may name itself.
constexpr unsigned MaxNestedLists = 256;

enum class Meaning : std::uint8_t {
  Skip,
  Other,
  Define,
  Undefine,
  IncludeDir,
  SystemDir,
  ForcedInclude,
  Arch,
  AddedArch,
  Standard,
  Language,
  Toolkit,
  HostFlags,
  PtxasFlags,
  OptionsFile
};

struct Option {
  std::string_view Name;
  Meaning What = Meaning::Skip;
  bool MayBeJoined = false; ///< As in -Ifolder.
};

/// The options with a value. Those that are skipped are here for a value that looks like a flag.
constexpr auto Options = std::to_array<Option>({
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-I", Meaning::IncludeDir, true},
    {"--include-path", Meaning::IncludeDir},
    {"-iquote", Meaning::IncludeDir, true},
    {"-isystem", Meaning::SystemDir, true},
    {"--system-include", Meaning::SystemDir},
    {"-idirafter", Meaning::SystemDir, true},
    {"-include", Meaning::ForcedInclude},
    {"--pre-include", Meaning::ForcedInclude},
    {"-arch", Meaning::Arch},
    {"--gpu-architecture", Meaning::Arch},
    {"-gencode", Meaning::AddedArch},
    {"--generate-code", Meaning::AddedArch},
    {"--cuda-gpu-arch", Meaning::AddedArch},
    {"--offload-arch", Meaning::AddedArch},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-x", Meaning::Language, true},
    {"--x", Meaning::Language},
    {"--cuda-path", Meaning::Toolkit},
    {"-Xcompiler", Meaning::HostFlags},
    {"--compiler-options", Meaning::HostFlags},
    {"-Xptxas", Meaning::PtxasFlags},
    {"--ptxas-options", Meaning::PtxasFlags},
    {"-Xcuda-ptxas", Meaning::PtxasFlags},
    {"-optf", Meaning::OptionsFile},
    {"--options-file", Meaning::OptionsFile},
    {"-o"},
    {"-MF"},
    {"-MT"},
    {"-ccbin"},
    {"--compiler-bindir"},
    {"-mllvm"},
    {"-Xclang"},
    {"-Xcudafe"},
    {"-Xfatbin"},
    {"-Xlinker"},
    {"--linker-options"},
    {"-Xnvlink"},
    {"--nvlink-options"},
});

constexpr const char *ExtendedLambda = "__CUDACC_EXTENDED_LAMBDA__";

/// The flags for which nvcc defines a macro, as `nvcc -dryrun` shows.
constexpr auto FeatureFlags = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"--extended-lambda", ExtendedLambda},
    {"-extended-lambda", ExtendedLambda},
    {"--expt-extended-lambda", ExtendedLambda},
    {"-expt-extended-lambda", ExtendedLambda},
    {"--expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__"},
    {"-expt-relaxed-constexpr", "__CUDACC_RELAXED_CONSTEXPR__"},
    {"-rdc=true", "__CUDACC_RDC__"},
    {"--extensible-whole-program", "__CUDACC_EWP__"},
    {"-ewp", "__CUDACC_EWP__"},
    {"--device-debug", "__CUDACC_DEBUG__"},
    {"-G", "__CUDACC_DEBUG__"},
});

/// nvcc takes a list wherever it takes a value, and `\,` for a comma in an item.
std::vector<std::string> splitList(StringRef Text) {
  std::vector<std::string> Items(1);
  for (bool IsQuoted = false; !Text.empty(); Text = Text.drop_front()) {
    if (Text.starts_with("\\,") || Text.starts_with("\\\"")) {
      Text = Text.drop_front();
    } else if (Text.front() == ',' && !IsQuoted) {
      Items.emplace_back();
      continue;
    } else if (Text.front() == '"') {
      IsQuoted = !IsQuoted;
    }
    Items.back() += Text.front();
  }
  return Items;
}

class Translator {
public:
  Translator(StringRef Folder, FileReader Read) : Folder(Folder), Read(Read) {}

  void translate(llvm::ArrayRef<std::string> Arguments, Dialect Kind) {
    if (++Lists > MaxNestedLists) {
      Flags.Loss = "its files of options nest too deeply";
      return;
    }
    while (!Arguments.empty()) {
      StringRef Word = Arguments.consume_front();
      Meaning What = Word.consume_front("@") ? Meaning::OptionsFile : Meaning::Other;
      for (const Option &Known : Options) {
        StringRef Rest = Word;
        if (What == Meaning::OptionsFile || !Rest.consume_front(Known.Name))
          continue;
        if (Rest.empty() && !Arguments.empty())
          Rest = Arguments.consume_front();
        else if (!Rest.consume_front("=") && !Known.MayBeJoined)
          continue;
        What = Known.What;
        Word = Rest;
        break;
      }
      for (const std::string &Item :
           Kind == Dialect::Nvcc ? splitList(Word) : std::vector{Word.str()})
        if (!Item.empty())
          take(What, Item, Kind);
    }
  }

  BuildFlags finish() {
    if (!LastArch.empty())
      Targets.push_back(LastArch);
    Flags.UsesDefaultArch = Targets.empty() && Flags.Loss.empty();
    llvm::for_each(Targets, [&](StringRef Name) { takeArch(Name); });
    Flags.CodeGeneration = allowedNvccFlags(OtherWords);
    for (const auto &[Flag, Macro] : FeatureFlags)
      if (llvm::is_contained(OtherWords, Flag) || llvm::is_contained(Flags.CodeGeneration, Flag))
        Flags.FeatureMacros.emplace(Macro);
    // libcu++ has to agree with the project on this one.
    if (Flags.FeatureMacros.erase(ExtendedLambda) != 0)
      Flags.Macros.push_back(std::string("-D") + ExtendedLambda);
    llvm::append_range(Flags.CodeGeneration, allowedPtxasFlags(PtxasWords));
    return std::move(Flags);
  }

private:
  std::string resolve(StringRef Path) const {
    Path = Path.trim('"');
    return canonicalPath(path::is_absolute(Path) ? Path.str() : (Folder + "/" + Path).str());
  }

  void takeArch(StringRef Text) {
    Text.consume_front("arch=");
    auto Arch = gpu::findArchitecture(Text);
    unsigned Number = 0;
    if (!Arch && !Text.rsplit('_').second.getAsInteger(10, Number) &&
        Number < gpu::architectures().front().Number && !Text.starts_with("code="))
      Arch = gpu::architectures().front();
    if (Arch && (!Flags.Arch || std::tie(Arch->Number, Arch->Name) >
                                    std::tie(Flags.Arch->Number, Flags.Arch->Name)))
      Flags.Arch = Arch;
    if (Arch && (Flags.OldestArch == 0 || Arch->Number < Flags.OldestArch))
      Flags.OldestArch = Arch->Number;
    if (Arch)
      Flags.Targets.insert(Arch->Number);
  }

  void take(Meaning What, StringRef Text, Dialect Kind) {
    switch (What) {
    case Meaning::Skip:
      break;
    case Meaning::Other:
      OtherWords.push_back(Text.str());
      break;
    case Meaning::PtxasFlags:
      llvm::append_range(PtxasWords, splitCommand(Text.trim('"')));
      break;
    case Meaning::Define:
    case Meaning::Undefine:
      Flags.Macros.push_back((What == Meaning::Define ? "-D" : "-U") + Text.str());
      break;
    case Meaning::IncludeDir:
      Flags.IncludeDirs.push_back(resolve(Text));
      break;
    case Meaning::SystemDir:
      Flags.SystemDirs.push_back(resolve(Text));
      break;
    case Meaning::ForcedInclude:
      // One that is not beside the build is searched for like any other header.
      Flags.ForcedIncludes.push_back(isFile(resolve(Text)) ? resolve(Text) : Text.str());
      break;
    case Meaning::Arch:
      LastArch = Text;
      break;
    case Meaning::AddedArch:
      Targets.push_back(Text.str());
      break;
    case Meaning::Standard:
      Flags.Standard = Text.ends_with("++20") || Text.ends_with("++2a") ? 20
                       : Text.contains("++2")                           ? 23
                                                                        : 17;
      break;
    case Meaning::Language:
      Flags.SaysCuda |= Text == "cu" || Text == "cuda";
      break;
    case Meaning::Toolkit:
      Flags.ToolkitRoot = resolve(Text);
      break;
    case Meaning::HostFlags:
      // The host compiler preprocesses the device code too.
      if (Text.contains("-D") || Text.contains("-U") || Text.contains("-I") || Text.contains("-i"))
        translate(splitCommand(Text.trim('"')), Dialect::Clang);
      break;
    case Meaning::OptionsFile:
      if (auto Contents = Read(resolve(Text)))
        translate(splitCommand(*Contents), Kind);
      else
        Flags.Loss = llvm::toString(Contents.takeError());
      break;
    }
  }

  StringRef Folder;
  FileReader Read;
  unsigned Lists = 0;
  BuildFlags Flags;
  std::string LastArch;
  std::vector<std::string> Targets, OtherWords, PtxasWords;
};

} // namespace

void BuildFlags::overrideWith(const BuildFlags &Stronger) {
  Arch = Stronger.Arch ? Stronger.Arch : Arch;
  // The build still compiles for its own.
  if (OldestArch == 0 || (Stronger.OldestArch != 0 && Stronger.OldestArch < OldestArch))
    OldestArch = Stronger.OldestArch;
  Targets.insert(Stronger.Targets.begin(), Stronger.Targets.end());
  FeatureMacros.insert(Stronger.FeatureMacros.begin(), Stronger.FeatureMacros.end());
  llvm::append_range(CodeGeneration, Stronger.CodeGeneration);
  Standard = Stronger.Standard != 0 ? Stronger.Standard : Standard;
  ToolkitRoot = Stronger.ToolkitRoot.empty() ? ToolkitRoot : Stronger.ToolkitRoot;
  llvm::append_range(Macros, Stronger.Macros);
  llvm::append_range(ForcedIncludes, Stronger.ForcedIncludes);
  IncludeDirs.insert(IncludeDirs.begin(), Stronger.IncludeDirs.begin(), Stronger.IncludeDirs.end());
  SystemDirs.insert(SystemDirs.begin(), Stronger.SystemDirs.begin(), Stronger.SystemDirs.end());
}

std::vector<std::string> BuildFlags::preprocessorFlags() const {
  std::vector<std::string> Words = Macros;
  for (const auto &[Flag, Paths] :
       {std::pair("-I", &IncludeDirs), {"-isystem", &SystemDirs}, {"-include", &ForcedIncludes}})
    for (const std::string &Path : *Paths)
      Words.insert(Words.end(), {Flag, Path});
  return Words;
}

BuildFlags translateFlags(llvm::ArrayRef<std::string> Arguments, Dialect Kind, StringRef Folder,
                          FileReader Read) {
  Translator Reader(Folder, Read);
  Reader.translate(Arguments, Kind);
  return Reader.finish();
}

BuildFlags translateCommand(llvm::ArrayRef<std::string> Command, StringRef Folder,
                            FileReader Read) {
  const auto Programs = Command.take_until([](StringRef Word) { return Word.starts_with("-"); });
  const auto *Nvcc = llvm::find_if(Programs, [](StringRef Word) {
    return path::filename(Word).starts_with("nvcc") && !Word.ends_with(".cu");
  });
  const bool IsNvcc = Nvcc != Programs.end();
  BuildFlags Flags = translateFlags(Command, IsNvcc ? Dialect::Nvcc : Dialect::Clang, Folder, Read);
  Flags.UsesDefaultArch &= IsNvcc;
  if (IsNvcc && path::is_absolute(*Nvcc))
    Flags.ToolkitRoot = path::parent_path(path::parent_path(canonicalPath(*Nvcc)));
  return Flags;
}

std::vector<std::string> splitCommand(StringRef Line) {
  std::vector<std::string> Words;
  while (!(Line = Line.ltrim()).empty()) {
    std::string &Word = Words.emplace_back();
    for (char Quote = 0; !Line.empty() && (Quote != 0 || !llvm::isSpace(Line.front()));
         Line = Line.drop_front()) {
      const char Next = Line.front();
      if (Quote == 0 ? Next == '"' || Next == '\'' : Next == Quote) {
        Quote = Quote == 0 ? Next : 0;
        continue;
      }
      if (Next == '\\' && Line.size() > 1 &&
          (Quote == 0 || (Quote == '"' && StringRef("\"\\$`").contains(Line[1]))))
        Line = Line.drop_front();
      Word += Line.front();
    }
  }
  return Words;
}

} // namespace cudalint
