#include "analyzer/frontend/Preamble.h"

#include "analyzer/frontend/CacheFolder.h"
#include "analyzer/frontend/Compiler.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/frontend/Vendored.h"

#include <clang/Lex/HeaderSearch.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {

using namespace clang;

// NOLINTNEXTLINE(misc-use-internal-linkage): found by argument-dependent lookup.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Preamble, Text, FoundDirs, Included)

namespace {

/// About a quarter of a second of parsing.
constexpr std::uint64_t HeavyBytes = 1 << 20;

std::optional<std::string> entryFor(const std::string &File, const ParseOptions &Options) {
  std::vector<std::string> Key = keyOf(Options);
  Key.insert(Key.end(), {"preamble", File});
  return Options.UseCache ? cachePath(llvm::join(Key, llvm::StringRef("\0", 1))) : std::nullopt;
}

} // namespace

std::optional<Preamble> Preamble::load(const std::string &File, const ParseOptions &Options) {
  const auto Path = entryFor(File, Options);
  const auto Entry = Path ? readCacheEntry(*Path) : std::nullopt;
  return Entry ? std::optional(Entry->get<Preamble>()) : std::nullopt;
}

void Preamble::store(const std::string &File, const ParseOptions &Options) const {
  if (const auto Path = entryFor(File, Options))
    writeCacheEntry(*Path, *this);
}

PreambleRecorder &PreambleRecorder::install(Preprocessor &Reader, const std::string &File) {
  auto Made = std::make_unique<PreambleRecorder>(Reader, File);
  PreambleRecorder &Installed = *Made;
  Reader.addPPCallbacks(std::move(Made));
  return Installed;
}

bool PreambleRecorder::isLibrary(FileEntryRef Header, SrcMgr::CharacteristicKind Kind) const {
  // What is made up to forward to a header counts as a part of the file that asked for that.
  if (isVirtual(Header.getName()))
    return Header.getName().starts_with("/<cuda-lint>");
  return SrcMgr::isSystem(Kind) || isVendoredFor(canonicalPath(Header.getName()), File);
}

void PreambleRecorder::see(const Token &Token) {
  Braces += Token.is(tok::l_brace) ? 1 : Token.is(tok::r_brace) ? -1 : 0;
}

void PreambleRecorder::LexedFileChanged(FileID Entered, LexedFileChangeReason Reason,
                                        SrcMgr::CharacteristicKind Kind, FileID /*Previous*/,
                                        SourceLocation /*Where*/) {
  if (Reason == LexedFileChangeReason::ExitFile) {
    if (!Open.empty())
      Open.pop_back();
    return;
  }
  const auto Header = Reader.getSourceManager().getFileEntryRefForID(Entered);
  Open.push_back(Header && (Open.empty() || (Open.back() && !isLibrary(*Header, Kind))));
  LibraryBytes += Header && !Open.back() ? Header->getSize() : 0;
}

void PreambleRecorder::InclusionDirective(SourceLocation /*Hash*/, const Token & /*Directive*/,
                                          llvm::StringRef Name, bool /*IsAngled*/,
                                          CharSourceRange /*Range*/, OptionalFileEntryRef Header,
                                          llvm::StringRef /*SearchPath*/,
                                          llvm::StringRef /*RelativePath*/,
                                          const Module * /*Suggested*/, bool /*IsImported*/,
                                          SrcMgr::CharacteristicKind Kind) {
  if (!isRecording() || !Header || !isLibrary(*Header, Kind))
    return;
  HasEnded = Braces != 0;
  // Only the search makes a system header one.
  if (!HasEnded)
    Lines.push_back({SrcMgr::isSystem(Kind) ? "#include <" + Name.str() + ">\n"
                                            : "#include \"" + Header->getName().str() + "\"\n",
                     Header});
}

void PreambleRecorder::MacroDefined(const Token &Name, const MacroDirective *Macro) {
  if (!isRecording())
    return;
  const SourceRange Text(Name.getLocation(), Macro->getMacroInfo()->getDefinitionEndLoc());
  Lines.push_back({("#define " +
                    Lexer::getSourceText(CharSourceRange::getTokenRange(Text),
                                         Reader.getSourceManager(), Reader.getLangOpts()) +
                    "\n")
                       .str(),
                   std::nullopt, Name.getIdentifierInfo()->getName()});
}

void PreambleRecorder::MacroUndefined(const Token &Name, const MacroDefinition & /*Macro*/,
                                      const MacroDirective * /*Undefinition*/) {
  if (const llvm::StringRef Macro = Name.getIdentifierInfo()->getName(); isRecording())
    Lines.push_back({"#undef " + Macro.str() + "\n", std::nullopt, Macro});
}

bool PreambleRecorder::isHeavy() const { return LibraryBytes >= HeavyBytes; }

std::string PreambleRecorder::text() const {
  std::string Text, Pending, Restore, PendingRestore;
  llvm::DenseSet<const FileEntry *> Seen;
  for (const Line &Next : Lines) {
    if (!Next.Header) {
      // The project's files come later, and must find its macros as they were.
      const std::string Quoted = "(\"" + Next.Macro.str() + "\")\n";
      Pending.append("#pragma push_macro").append(Quoted).append(Next.Text);
      PendingRestore.insert(0, "#pragma pop_macro" + Quoted);
    } else if (Reader.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Next.Header) &&
               Seen.insert(*Next.Header).second) {
      // One without a guard, such as <cassert>, would be read twice.
      Text += std::exchange(Pending, "") + Next.Text;
      Restore.insert(0, std::exchange(PendingRestore, ""));
    }
  }
  return Text + Restore;
}

} // namespace cudalint
