#include "analyzer/frontend/ParseLog.h"

#include "analyzer/frontend/Paths.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {
namespace {

class IncludeWatcher : public clang::PPCallbacks {
public:
  IncludeWatcher(ParseLog &Log, const clang::SourceManager &Sources) : Log(Log), Sources(Sources) {}

  bool FileNotFound(llvm::StringRef Name) override {
    Log.MissingHeaders.insert(Name.str());
    return true;
  }

  void SourceRangeSkipped(clang::SourceRange Range, clang::SourceLocation /*EndIf*/) override {
    if (Sources.isInSystemHeader(Range.getBegin()))
      return;
    const auto [File, Begin] = Sources.getDecomposedLoc(Range.getBegin());
    const auto IsInName = [](char C) { return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C); };
    for (llvm::StringRef Text =
             Sources.getBufferData(File).slice(Begin, Sources.getFileOffset(Range.getEnd()));
         !(Text = Text.drop_until(IsInName)).empty(); Text = Text.drop_while(IsInName))
      Log.SkippedNames.insert(Text.take_while(IsInName));
  }

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID /*Previous*/,
                        clang::SourceLocation /*Where*/) override {
    if (Reason != LexedFileChangeReason::EnterFile || clang::SrcMgr::isSystem(Kind) ||
        File == Sources.getMainFileID())
      return;
    // The paths of our virtual files start with "/<".
    if (const auto Entry = Sources.getFileEntryRefForID(File);
        Entry && !Entry->getName().starts_with("/<"))
      Log.Included.insert(canonicalPath(Entry->getName()));
  }

private:
  ParseLog &Log;
  const clang::SourceManager &Sources;
};

} // namespace

void ParseLog::watch(clang::Preprocessor &Preprocessor) {
  Preprocessor.addPPCallbacks(
      std::make_unique<IncludeWatcher>(*this, Preprocessor.getSourceManager()));
}

void ParseLog::see(const clang::Token &Token, const clang::SourceManager &Sources) {
  const clang::SourceLocation Where = Token.getLocation();
  if (Token.is(clang::tok::identifier) && !Sources.isInSystemHeader(Where))
    ++Mentions[Token.getIdentifierInfo()];
  // `__global__` expands to `__attribute__((global))`.
  const bool IsKernel = Token.is(clang::tok::identifier) &&
                        Token.getIdentifierInfo()->isStr("global") &&
                        Sources.isInSystemMacro(Where);
  if ((IsKernel || Token.is(clang::tok::lesslessless)) && !Sources.isInSystemHeader(Where))
    (IsKernel ? KernelMarks : LaunchMarks).push_back(Where);
}

void ParseLog::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                const clang::Diagnostic &Info) {
  // Clang is stricter than nvcc about which side may use what, and keeps the AST whole.
  if (Level < clang::DiagnosticsEngine::Error || Info.getID() == clang::diag::err_ref_bad_target)
    return;
  llvm::SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  Errors.push_back({Info.getLocation(), Message.str().str()});
}

const ParseError *ParseLog::errorIn(clang::SourceRange Range,
                                    const clang::SourceManager &Sources) const {
  if (Errors.empty() || Range.isInvalid())
    return nullptr;
  const clang::CharSourceRange Text = Sources.getExpansionRange(Range);
  for (const ParseError &Error : Errors)
    if (Error.Where.isValid() &&
        Sources.isPointWithin(Sources.getExpansionLoc(Error.Where), Text.getBegin(), Text.getEnd()))
      return &Error;
  return nullptr;
}

} // namespace cudalint
