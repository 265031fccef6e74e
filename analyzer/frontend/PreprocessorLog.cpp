#include "analyzer/frontend/PreprocessorLog.h"

namespace cudalint {

using namespace clang;

namespace {

class Watcher : public PPCallbacks {
public:
  Watcher(PreprocessorLog &Log, const SourceManager &Sources) : Log(Log), Sources(Sources) {}

  void MacroExpands(const Token &Name, const MacroDefinition &Macro, SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    add(Log.Expansions, Name, Macro.getMacroInfo());
  }
  void MacroDefined(const Token &Name, const MacroDirective * /*Macro*/) override {
    add(Log.Definitions, Name, nullptr);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition & /*Macro*/,
                      const MacroDirective * /*Undefinition*/) override {
    add(Log.Definitions, Name, nullptr);
  }
  void LexedFileChanged(FileID File, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind Kind,
                        FileID /*Previous*/, SourceLocation /*Where*/) override {
    if (Reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind))
      Log.Files.push_back(File);
  }
  void Endif(SourceLocation End, SourceLocation If) override {
    if (!Sources.isInSystemHeader(If))
      Log.Conditionals.emplace_back(If, End);
  }
  void SourceRangeSkipped(SourceRange Range, SourceLocation /*EndIf*/) override {
    if (!Sources.isInSystemHeader(Range.getBegin()))
      Log.Skipped.push_back(Range);
  }
  void InclusionDirective(SourceLocation Hash, const Token & /*Directive*/,
                          llvm::StringRef /*Name*/, bool /*IsAngled*/, CharSourceRange /*Range*/,
                          OptionalFileEntryRef /*File*/, llvm::StringRef /*SearchPath*/,
                          llvm::StringRef /*RelativePath*/, const Module * /*Suggested*/,
                          bool /*IsImported*/, SrcMgr::CharacteristicKind /*Kind*/) override {
    if (!Sources.isInSystemHeader(Hash))
      Log.Includes.push_back(Hash);
  }

private:
  void add(std::vector<PreprocessorLog::Word> &List, const Token &Name, const MacroInfo *Macro) {
    if (!Sources.isInSystemHeader(Name.getLocation()))
      List.push_back({Name.getIdentifierInfo(), Name.getLocation(), Macro});
  }

  PreprocessorLog &Log;
  const SourceManager &Sources;
};

} // namespace

void PreprocessorLog::watch(Preprocessor &Preprocessor) {
  Preprocessor.addPPCallbacks(std::make_unique<Watcher>(*this, Preprocessor.getSourceManager()));
}

void PreprocessorLog::see(const Token &Token, const SourceManager &Sources) {
  if (!Token.isAnnotation() && Token.getIdentifierInfo() &&
      !Sources.isInSystemHeader(Token.getLocation()))
    Words.push_back({Token.getIdentifierInfo(), Token.getLocation()});
}

} // namespace cudalint
