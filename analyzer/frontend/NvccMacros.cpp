#include "analyzer/frontend/NvccMacros.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace cudalint {

using namespace clang;

namespace {

constexpr std::array ClangsOwn = {"__clang__",
                                  "__clang_major__",
                                  "__clang_minor__",
                                  "__clang_patchlevel__",
                                  "__clang_version__",
                                  "__llvm__",
                                  "__CUDA__",
                                  "__NVPTX__",
                                  "__CLANG_RDC__",
                                  "__CUDACC_RDC__",
                                  "__CUDA_ARCH_SPECIFIC__",
                                  "__CUDA_ARCH_FAMILY_SPECIFIC__"};

/// Whether it holds the headers of the C or C++ library, or of the toolkit.
bool isPlatformFolder(const std::string &Folder) {
  return llvm::any_of(
      std::array{"stdio.h", "cstdio", "cuda_runtime.h", "cuda/std", "thrust", "cub"},
      [&](const char *Name) { return llvm::sys::fs::exists(Folder + "/" + Name); });
}

} // namespace

NvccMacros &NvccMacros::install(Preprocessor &Reader, const ParseOptions &Options) {
  auto Made = std::make_unique<NvccMacros>(Reader, Options);
  NvccMacros &Installed = *Made;
  Reader.addPPCallbacks(std::move(Made));
  return Installed;
}

NvccMacros::NvccMacros(Preprocessor &Reader, const ParseOptions &Options)
    : Reader(Reader), Bodies{{"__CUDACC__", "1"},
                             {"__NVCC__", "1"},
                             {"__NVCC_DIAG_PRAGMA_SUPPORT__", "1"},
                             {"__CUDACC_DEVICE_ATOMIC_BUILTINS__", "1"},
                             {"__CUDA_API_VER_MAJOR__", "__CUDACC_VER_MAJOR__"},
                             {"__CUDA_API_VER_MINOR__", "__CUDACC_VER_MINOR__"},
                             {"__GNUC__", "__CUDA_LINT_GCC__"}} {
  llvm::copy_if(Options.Flags.SystemDirs, std::back_inserter(LibraryDirs),
                std::not_fn(isPlatformFolder));
  for (const char *Name : ClangsOwn)
    Bodies[Name] = std::nullopt;
  for (const std::string &Name : Options.Flags.FeatureMacros)
    Bodies[Name] = "1";

  std::set<unsigned> Targets = Options.Flags.Targets;
  Targets.insert(Options.Arch.Number);
  const auto Spell = [](unsigned Number) { return std::to_string(Number * 10); };
  Bodies["__CUDA_ARCH_LIST__"] = llvm::join(llvm::map_range(Targets, Spell), ",");
  const std::string Number = Spell(Options.Arch.Number);
  const std::string Features = "__CUDA_ARCH_FEAT_SM" + std::to_string(Options.Arch.Number) + "_ALL";
  Bodies[Features] = std::nullopt;
  if (Options.IsHostPass) {
    Bodies["__CUDA_ARCH__"] = std::nullopt;
  } else if (Options.Arch.Name.ends_with('a')) {
    Bodies[Features] = "1";
    Bodies["__CUDA_ARCH_SPECIFIC__"] = Bodies["__CUDA_ARCH_FAMILY_SPECIFIC__"] = Number;
  } else if (Options.Arch.Name.ends_with('f')) {
    Bodies["__CUDA_ARCH_FAMILY_SPECIFIC__"] = Number;
  }
  // What the build defines itself stands.
  for (const llvm::StringRef Flag : Options.Flags.Macros)
    Bodies.erase(Flag.drop_front(2).split('=').first.str());
}

MacroInfo *NvccMacros::macroOf(llvm::StringRef Body) {
  Token Text;
  Text.startToken();
  Text.setKind(tok::string_literal);
  Reader.CreateString(Body, Text);
  const char *Start = Text.getLiteralData();
  Lexer Splitter(Text.getLocation(), Reader.getLangOpts(), Start, Start, Start + Body.size());
  llvm::SmallVector<Token> Tokens;
  for (Token Next; Splitter.LexFromRawLexer(Next), Next.isNot(tok::eof); Tokens.push_back(Next)) {
    Next.clearFlag(Token::StartOfLine);
    if (Next.is(tok::raw_identifier))
      Reader.LookUpIdentifierInfo(Next);
  }
  MacroInfo *Macro = Reader.AllocateMacroInfo(Text.getLocation());
  Macro->setDefinitionEndLoc(Tokens.back().getLocation());
  Macro->setTokens(Tokens, Reader.getPreprocessorAllocator());
  return Macro;
}

/// nvcc compiles what its preprocessor has written, so there a macro can expand to a directive.
void NvccMacros::MacroDefined(const Token &Name, const MacroDirective *Macro) {
  const llvm::ArrayRef<Token> Body = Macro->getMacroInfo()->tokens();
  if (Macro->getMacroInfo()->isFunctionLike() || Body.size() < 3 || Body[0].isNot(tok::hash) ||
      Reader.getSpelling(Body[1]) != "pragma")
    return;
  const auto Spell = [&](const Token &Word) { return Reader.getSpelling(Word); };
  const std::string Words = llvm::join(llvm::map_range(Body.drop_front(2), Spell), " ");
  Reader.appendDefMacroDirective(Name.getIdentifierInfo(),
                                 macroOf("_Pragma(\"" + Lexer::Stringify(Words) + "\")"),
                                 Macro->getLocation());
}

void NvccMacros::exchange(SourceLocation Where) {
  if (Hidden.empty())
    for (const auto &[Name, Body] : Bodies)
      Hidden.emplace_back(Reader.getIdentifierInfo(Name), Body ? macroOf(*Body) : nullptr);
  for (auto &[Name, Other] : Hidden) {
    MacroInfo *Wanted = std::exchange(Other, Reader.getMacroInfo(Name));
    if (Wanted)
      Reader.appendDefMacroDirective(Name, Wanted, Where);
    else if (Other)
      Reader.appendMacroDirective(Name, new (Reader.getPreprocessorAllocator())
                                            UndefMacroDirective(Where));
  }
  IsInProject = !IsInProject;
}

void NvccMacros::FileChanged(SourceLocation Where, FileChangeReason /*Reason*/,
                             SrcMgr::CharacteristicKind Kind, FileID /*Previous*/) {
  const llvm::StringRef Path = Reader.getSourceManager().getFilename(Where);
  const auto Holds = [&](llvm::StringRef Folder) { return isUnder(Path, Folder); };
  // A project may carry its own copy of the toolkit's C++ libraries.
  const bool IsWanted = (Kind == SrcMgr::C_User || llvm::any_of(LibraryDirs, Holds)) &&
                        !Path.empty() && !isVirtual(Path) && !Path.contains("/cccl/") &&
                        !Path.contains("/__cccl/");
  if (IsWanted != IsInProject)
    exchange(Where);
}

void NvccMacros::withdraw() {
  const SourceManager &Sources = Reader.getSourceManager();
  if (IsInProject)
    exchange(Sources.getLocForEndOfFile(Sources.getMainFileID()));
}

} // namespace cudalint
