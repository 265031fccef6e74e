#include "analyzer/frontend/TranslationUnit.h"

#include "analyzer/frontend/Compiler.h"
#include "analyzer/frontend/HeaderFallback.h"
#include "analyzer/frontend/Leniency.h"
#include "analyzer/frontend/Paths.h"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>

namespace cudalint {
namespace {

constexpr unsigned MaxQuotedBytes = 60;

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
  auto Wide = parseWith(preludeFor(*Text, Options), File, Options, Shared);
  if (!Wide || !(*Wide)->Log.BlamesSystemHeader)
    return Wide;
  // Headers that the file did not ask for can break it: a global `count` beside
  // `using namespace std`, say.
  auto Narrow = parseWith(Prelude::Cuda, File, Options, Shared);
  if (!Narrow || (*Narrow)->Log.Errors.size() < (*Wide)->Log.Errors.size())
    return Narrow;
  return Wide;
}

llvm::Expected<std::unique_ptr<TranslationUnit>>
TranslationUnit::parseWith(Prelude Kind, const std::string &File, const ParseOptions &Options,
                           Workspace &Shared) {
  std::vector<std::string> Flags = languageFlags(Options, Kind);
  llvm::append_range(Flags, Options.Flags.preprocessorFlags());
  if (const auto Precompiled = Shared.Preludes.find(Options, Kind, /*MayBuild=*/true)) {
    std::vector<std::string> WithCache = Flags;
    WithCache.insert(WithCache.end(), {"-Xclang", "-include-pch", "-Xclang", Precompiled->path()});
    Shared.Read.Preludes[Precompiled->Manifest] = Precompiled->Digest;
    // It fails if another run has just pruned it.
    auto Unit = std::make_unique<TranslationUnit>();
    if (!llvm::errorToBool(Unit->run(WithCache, File, Options.Texts, Shared)))
      return Unit;
  }
  auto Unit = std::make_unique<TranslationUnit>();
  if (llvm::Error Error = Unit->run(Flags, File, Options.Texts, Shared))
    return Error;
  if (Unit->Log.MissingHeaders.contains("climits"))
    return llvm::createStringError("the C++ library's headers are not installed; install g++");
  return Unit;
}

llvm::Error TranslationUnit::run(llvm::ArrayRef<std::string> Flags, const std::string &File,
                                 const Overlay &Unsaved, Workspace &Shared) {
  const auto Files =
      llvm::makeIntrusiveRefCnt<HeaderFallback>(createFileSystem(Shared.Read.Files), Shared, File);
  if (llvm::Error Error = createCompiler(Flags, File, Files, Log).moveInto(Compiler))
    return Error;
  for (const auto &[Path, Text] : Unsaved)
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
  poseAsNvcc(Preprocessor);
  Preprocessor.setTokenWatcher(
      [this, Escaper = PtxEscaper(Preprocessor)](const clang::Token &Token) mutable {
        Log.see(Token, sources());
        // This is the parser's own token, and there is no other way to change it.
        Escaper.see(const_cast<clang::Token &>(Token));
      });
  llvm::Error Result = Action->Execute();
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
  if (!Sources.isLocalSourceLocation(Where) || Sources.isInSystemHeader(Where))
    return false;
  const auto File = Sources.getFileEntryRefForID(Sources.getFileID(Where));
  return File && !isVirtual(File->getName());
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

std::string TranslationUnit::describe(clang::SourceLocation Where) const {
  const Location Place = locate(Where);
  return Place.File + ":" + std::to_string(Place.Line);
}

std::string TranslationUnit::describe(const ParseError &Error) const {
  return Error.Where.isValid() ? describe(Error.Where) + ": " + Error.Message : Error.Message;
}

} // namespace cudalint
