#include "analyzer/frontend/TranslationUnit.h"

#include "analyzer/frontend/Compiler.h"
#include "analyzer/frontend/HeaderFallback.h"
#include "analyzer/frontend/NvccDialect.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/frontend/Vendored.h"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

constexpr unsigned MaxQuotedBytes = 60;
/// A wrong choice of prelude costs only time, and so does the search.
constexpr unsigned MaxScannedHeaders = 64;

std::vector<std::string> flagsFor(const ParseOptions &Options, Prelude Kind,
                                  const std::optional<PrecompiledPrelude> &Precompiled) {
  std::vector<std::string> Flags = languageFlags(Options, Kind);
  llvm::append_range(Flags, Options.Flags.preprocessorFlags());
  if (Precompiled)
    Flags.insert(Flags.end(), {"-Xclang", "-include-pch", "-Xclang", Precompiled->path()});
  return Flags;
}

/// The widest that \p File, which holds \p Text, or a header beside it asks for.
Prelude choosePrelude(llvm::StringRef File, llvm::StringRef Text, const ParseOptions &Options,
                      std::set<std::string> &Seen) {
  Prelude Kind = preludeFor(Text, Options);
  for (const llvm::StringRef Name : includedNames(Text))
    if (const std::string Header = (llvm::sys::path::parent_path(File) + "/" + Name).str();
        Kind != Prelude::Libraries && Seen.size() < MaxScannedHeaders && Seen.insert(Header).second)
      if (const auto Inner = llvm::expectedToOptional(readSource(Header, Options.Texts)))
        Kind = choosePrelude(Header, *Inner, Options, Seen);
  return Kind;
}

} // namespace

TranslationUnit::TranslationUnit() = default;

TranslationUnit::~TranslationUnit() {
  ScopeOwner.reset();
  if (Action)
    Action->EndSourceFile();
}

llvm::Expected<std::unique_ptr<TranslationUnit>>
TranslationUnit::parse(const std::string &File, const ParseOptions &Options, Workspace &Shared) {
  auto Text = readSource(File, Options.Texts);
  if (!Text)
    return Text.takeError();
  // Clang reads a file that is not text as one with errors and no kernels, which would look clean.
  if (llvm::Error Error = decodeText(*Text).takeError())
    return Error;
  std::set<std::string> Scanned;
  const Prelude Kind = choosePrelude(File, *Text, Options, Scanned);
  if (auto Quick = parseWithPreamble(Kind, File, Options, Shared))
    return Quick;
  auto Wide = parseWith(Kind, File, Options, Shared);
  if (Wide && !(*Wide)->Log.BlamesSystemHeader && Options.UseCache && (*Wide)->Recorder->isHeavy())
    (*Wide)->preamble().store(File, Options);
  if (!Wide || !(*Wide)->Log.BlamesSystemHeader)
    return Wide;
  // Headers that the file did not ask for can break it: a global `count` beside
  // `using namespace std`, say.
  auto Narrow = parseWith(Prelude::Cuda, File, Options, Shared);
  if (!Narrow || (*Narrow)->Log.Errors.size() < (*Wide)->Log.Errors.size())
    return Narrow;
  return Wide;
}

Preamble TranslationUnit::preamble() const {
  Preamble Made{Recorder->text(), FoundIncludeDirs};
  llvm::copy_if(Log.Included, std::back_inserter(Made.Included),
                [&](const std::string &Header) { return isVendoredFor(Header, MainFile); });
  // The folders of the project's own headers would only keep files from sharing it.
  llvm::erase_if(Made.FoundDirs, [&](const std::string &Folder) {
    return llvm::none_of(Made.Included,
                         [&](llvm::StringRef Header) { return Header.starts_with(Folder); });
  });
  return Made;
}

std::unique_ptr<TranslationUnit> TranslationUnit::parseWithPreamble(Prelude Kind,
                                                                    const std::string &File,
                                                                    const ParseOptions &Options,
                                                                    Workspace &Shared) {
  // The second parse of one run checks a fix, and is no sign that the file is being edited.
  const bool MayBuild =
      Shared.Parsed.emplace(File, Options.IsHostPass).second && Shared.BuildsPreambles;
  const auto Known = Preamble::load(File, Options);
  if (!Known || llvm::any_of(Known->Included, [&](const std::string &Header) {
        return Options.Texts.contains(Header);
      }))
    return nullptr;
  const auto Precompiled = Shared.Preludes.find(Options, Kind, *Known, MayBuild);
  if (!Precompiled)
    return nullptr;
  auto Unit = std::make_unique<TranslationUnit>();
  Unit->HasPreamble = true;
  if (llvm::errorToBool(Unit->run(flagsFor(Options, Kind, Precompiled), File, Options, Shared)) ||
      Unit->Log.BlamesSystemHeader || Unit->Recorder->text() != Known->Text)
    return nullptr;
  Shared.Read.Preludes[Precompiled->Manifest] = Precompiled->Digest;
  Unit->Log.Included.insert(Known->Included.begin(), Known->Included.end());
  for (const std::string &Folder : Known->FoundDirs)
    if (!llvm::is_contained(Unit->FoundIncludeDirs, Folder))
      Unit->FoundIncludeDirs.push_back(Folder);
  return Unit;
}

llvm::Expected<std::unique_ptr<TranslationUnit>>
TranslationUnit::parseWith(Prelude Kind, const std::string &File, const ParseOptions &Options,
                           Workspace &Shared) {
  if (const auto Precompiled = Shared.Preludes.find(Options, Kind, /*MayBuild=*/true)) {
    Shared.Read.Preludes[Precompiled->Manifest] = Precompiled->Digest;
    // It fails if another run has just pruned it.
    auto Unit = std::make_unique<TranslationUnit>();
    if (!llvm::errorToBool(Unit->run(flagsFor(Options, Kind, Precompiled), File, Options, Shared)))
      return Unit;
  }
  auto Unit = std::make_unique<TranslationUnit>();
  if (llvm::Error Error = Unit->run(flagsFor(Options, Kind, std::nullopt), File, Options, Shared))
    return Error;
  if (Unit->Log.MissingHeaders.contains("climits"))
    return llvm::createStringError("the C++ library's headers are not installed; install g++");
  return Unit;
}

llvm::Error TranslationUnit::run(llvm::ArrayRef<std::string> Flags, const std::string &File,
                                 const ParseOptions &Options, Workspace &Shared) {
  MainFile = File;
  Embedding = Options.Embedding;
  Project = &Shared;
  const auto Files =
      llvm::makeIntrusiveRefCnt<HeaderFallback>(createFileSystem(Shared.Read.Files), Shared, File);
  if (llvm::Error Error = createCompiler(Flags, File, Files, Log).moveInto(Compiler))
    return Error;
  for (const auto &[Path, Text] : Options.Texts)
    Compiler->getPreprocessorOpts().addRemappedFile(
        Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
  auto Parser = createLenientParser();
  if (!Compiler->createTarget() ||
      !Parser->BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs.front()))
    return llvm::createStringError(Log.Errors.empty() ? "Clang could not open it"
                                                      : Log.Errors.front().Message);
  Action = std::move(Parser);
  Files->attach(Compiler->getPreprocessor());
  clang::Preprocessor &Preprocessor = Compiler->getPreprocessor();
  Log.watch(Preprocessor);
  Recorder = &PreambleRecorder::install(Preprocessor, File);
  NvccDialect Dialect(Preprocessor, Options, [this](const clang::Token &Token) {
    Log.see(Token, sources());
    Recorder->see(Token);
  });
  llvm::Error Result = Action->Execute();
  Dialect.finish();
  FoundIncludeDirs = Files->foundDirs();
  Log.MissingHeaders.insert(Files->replaced().begin(), Files->replaced().end());
  return Result;
}

clang::ASTContext &TranslationUnit::context() const { return Compiler->getASTContext(); }

const clang::Preprocessor &TranslationUnit::preprocessor() const {
  return Compiler->getPreprocessor();
}

clang::Sema &TranslationUnit::sema() const {
  clang::Sema &Semantics = Compiler->getSema();
  // Sema takes for granted that a parser's scope is open: to check a `goto`, say, or to look up the
  // memcpy of an implicit assignment. The file's own scope went with its parser.
  if (!ScopeOwner) {
    ScopeOwner = std::make_unique<clang::Parser>(Compiler->getPreprocessor(), Semantics,
                                                 /*SkipFunctionBodies=*/false);
    ScopeOwner->EnterScope(clang::Scope::DeclScope);
    Semantics.TUScope = ScopeOwner->getCurScope();
    Semantics.TUScope->setEntity(context().getTranslationUnitDecl());
  }
  return Semantics;
}

bool TranslationUnit::isInProject(clang::SourceLocation Where) const {
  if (Where.isInvalid())
    return false;
  const clang::SourceManager &Sources = sources();
  Where = Sources.getExpansionLoc(Where);
  if ((!HasPreamble && !Sources.isLocalSourceLocation(Where)) || Sources.isInSystemHeader(Where))
    return false;
  const auto File = Sources.getFileEntryRefForID(Sources.getFileID(Where));
  return File && !isVirtual(File->getName());
}

bool TranslationUnit::isVendored(clang::SourceLocation Where) const {
  if (!isInProject(Where))
    return false;
  const clang::FileID File = sources().getFileID(sources().getExpansionLoc(Where));
  const auto [Entry, IsNew] = VendoredFiles.try_emplace(File);
  if (const auto Header = sources().getFileEntryRefForID(File);
      IsNew && Header && File != sources().getMainFileID()) {
    const std::string Path = canonicalPath(Header->getName());
    Entry->second =
        isVendoredFor(Path, MainFile) ||
        (Project->Excludes &&
         Project->Read.Excluded.try_emplace(Path, Project->Excludes(Path)).first->second);
  }
  return Entry->second;
}

clang::SourceLocation TranslationUnit::adopt(const TranslationUnit &Other,
                                             clang::SourceLocation Where) const {
  const auto [File, Offset] = Other.sources().getDecomposedLoc(Where);
  const auto [Entry, IsNew] = AdoptedFiles.try_emplace({&Other, File});
  if (const auto Theirs = Other.sources().getFileEntryRefForID(File); IsNew && Theirs)
    if (const auto Ours = Compiler->getFileManager().getOptionalFileRef(Theirs->getName())) {
      clang::SourceManager &Sources = Compiler->getSourceManager();
      Entry->second = Sources.translateFile(*Ours);
      // As if the file ended by including it, which gives any two places an order.
      if (Entry->second.isInvalid())
        Entry->second = Sources.createFileID(
            *Ours, Sources.getLocForEndOfFile(Sources.getMainFileID()), clang::SrcMgr::C_User);
    }
  return Entry->second.isValid() ? sources().getComposedLoc(Entry->second, Offset)
                                 : clang::SourceLocation();
}

clang::CharSourceRange TranslationUnit::writtenRange(clang::SourceRange Range) const {
  const clang::LangOptions &Language = context().getLangOpts();
  const clang::CharSourceRange Exact = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(Range), sources(), Language);
  if (Exact.isValid())
    return Exact;
  return clang::Lexer::getAsCharRange(sources().getExpansionRange(Range), sources(), Language);
}

Location TranslationUnit::locate(clang::SourceRange Range) const {
  return locate(writtenRange(Range));
}

Location TranslationUnit::locate(clang::CharSourceRange Written) const {
  const clang::SourceManager &Sources = sources();
  const auto [File, Begin] = Sources.getDecomposedLoc(Written.getBegin());
  const auto [EndFile, EndOffset] = Sources.getDecomposedLoc(Written.getEnd());
  const auto Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  const auto [Shown, IsNew] = ShownPaths.try_emplace(File);
  if (IsNew)
    Shown->second = displayPath(Entry->getName());
  return textOf(File).locate(Shown->second, Begin,
                             EndFile == File ? std::max(Begin, EndOffset) : Begin);
}

const SourceText &TranslationUnit::textOf(clang::FileID File) const {
  return Texts.try_emplace(File, sources().getBufferData(File)).first->second;
}

std::string TranslationUnit::lineOf(clang::SourceRange Range) const {
  const auto [File, Offset] = sources().getDecomposedLoc(writtenRange(Range).getBegin());
  return textOf(File).line(textOf(File).lineAt(Offset)).str();
}

std::vector<Location> TranslationUnit::macroSitesOf(clang::SourceLocation Where) const {
  std::vector<Location> Sites;
  for (; Where.isMacroID(); Where = sources().getImmediateExpansionRange(Where).getBegin())
    if (const clang::SourceLocation Written = sources().getSpellingLoc(Where); isInProject(Written))
      Sites.push_back(locate(Written));
  if (!Sites.empty())
    Sites.push_back(locate(Where));
  return Sites;
}

std::string TranslationUnit::spelling(clang::SourceRange Range) const {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(Range),
                                                sources(), context().getLangOpts()),
                    Words);
  const std::string Text = llvm::join(Words, " ");
  return Text.size() <= MaxQuotedBytes ? Text : "";
}

std::string TranslationUnit::tokensOf(clang::SourceRange Range) const {
  const clang::LangOptions &Language = context().getLangOpts();
  const std::string Text =
      clang::Lexer::getSourceText(writtenRange(Range), sources(), Language).str();
  clang::Lexer Lexer({}, Language, Text.data(), Text.data(), Text.data() + Text.size());
  std::string Tokens;
  for (clang::Token Token; Lexer.LexFromRawLexer(Token), Token.isNot(clang::tok::eof);)
    Tokens.append(Lexer.getBufferLocation() - Token.getLength(), Token.getLength());
  return Tokens;
}

Location TranslationUnit::locateForReader(clang::SourceRange Range) const {
  return Embedding ? Embedding(locate(Range)) : locate(Range);
}

std::string TranslationUnit::describe(clang::SourceLocation Where) const {
  const Location Place = locateForReader(Where);
  return Place.File + ":" + std::to_string(Place.Line);
}

std::string TranslationUnit::describe(const ParseError &Error) const {
  return Error.Where.isValid() ? describe(Error.Where) + ": " + Error.Message : Error.Message;
}

} // namespace cudalint
