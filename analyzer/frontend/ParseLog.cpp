#include "analyzer/frontend/ParseLog.h"

#include "analyzer/finding/SourceText.h"
#include "analyzer/frontend/Paths.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {
namespace {

class IncludeWatcher : public clang::PPCallbacks {
public:
  IncludeWatcher(ParseLog &Log, clang::SourceManager &Sources) : Log(Log), Sources(Sources) {}

  bool FileNotFound(llvm::StringRef Name) override {
    Log.MissingHeaders.insert(Name.str());
    return true;
  }

  /// Clang would pass over a header that is not text, and the kernels in it.
  void InclusionDirective(clang::SourceLocation /*Hash*/, const clang::Token & /*Directive*/,
                          llvm::StringRef /*Name*/, bool /*IsAngled*/,
                          clang::CharSourceRange /*Range*/, clang::OptionalFileEntryRef File,
                          llvm::StringRef /*SearchPath*/, llvm::StringRef /*RelativePath*/,
                          const clang::Module * /*Suggested*/, bool /*IsImported*/,
                          clang::SrcMgr::CharacteristicKind Kind) override {
    if (!File || clang::SrcMgr::isSystem(Kind) || Log.BrokenOff || !Checked.insert(*File).second)
      return;
    const auto Bytes = Sources.getMemoryBufferForFileOrNone(*File);
    if (Bytes && !llvm::errorToBool(decodeText(Bytes->getBuffer()).takeError()))
      return;
    if (llvm::Error Cause = readTextFile(File->getName().str()).takeError())
      Log.BrokenOff = {{}, llvm::toString(std::move(Cause))};
  }

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID /*Previous*/,
                        clang::SourceLocation /*Where*/) override {
    if (Reason != LexedFileChangeReason::EnterFile || clang::SrcMgr::isSystem(Kind) ||
        File == Sources.getMainFileID())
      return;

    if (const auto Entry = Sources.getFileEntryRefForID(File);
        Entry && !isVirtual(Entry->getName()))
      Log.Included.insert(canonicalPath(Entry->getName()));
  }

private:
  ParseLog &Log;
  clang::SourceManager &Sources;
  llvm::DenseSet<const clang::FileEntry *> Checked;
};

} // namespace

bool isRealError(clang::DiagnosticsEngine::Level Level, const clang::Diagnostic &Info) {
  namespace diag = clang::diag;
  switch (Info.getID()) {
  // Clang is stricter than nvcc about these, and keeps the AST whole.
  case diag::err_ref_bad_target:
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_missing_dependent_template_keyword:
  case diag::err_goto_into_protected_scope:
  case diag::err_switch_into_protected_scope:
  // nvcc reads a static member through any object. The variable is kept as a plain one.
  case diag::err_constexpr_var_requires_const_init:
  case diag::err_static_assert_expression_is_not_constant:
  // InstantiationFilter leaves functions undefined.
  case diag::err_undefined_internal_type:
    return false;
  default:
    return Level >= clang::DiagnosticsEngine::Error;
  }
}

void ParseLog::watch(clang::Preprocessor &Preprocessor) {
  Preprocessed.watch(Preprocessor);
  Preprocessor.addPPCallbacks(
      std::make_unique<IncludeWatcher>(*this, Preprocessor.getSourceManager()));
}

void ParseLog::see(const clang::Token &Token, const clang::SourceManager &Sources) {
  const clang::SourceLocation Where = Token.getLocation();
  Preprocessed.see(Token, Sources);
  // `__global__` expands to `__attribute__((global))`.
  const bool IsKernel = Token.is(clang::tok::identifier) &&
                        Token.getIdentifierInfo()->isStr("global") &&
                        Sources.isInSystemMacro(Where);
  if ((IsKernel || Token.is(clang::tok::lesslessless)) && !Sources.isInSystemHeader(Where))
    (IsKernel ? KernelMarks : LaunchMarks).push_back(Where);
}

void ParseLog::HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                                const clang::Diagnostic &Info) {
  const bool IsError = isRealError(Level, Info);
  llvm::SmallString<128> Message;
  if (IsError)
    Info.FormatDiagnostic(Message);
  // More declarations never leave a name unknown or a call without a match.
  if (Level != clang::DiagnosticsEngine::Note)
    IsAfterClash = IsError && !Message.starts_with("no ") &&
                   !Message.str().contains("undeclared") && !Message.starts_with("unknown type");
  if (IsAfterClash && Info.hasSourceManager() && Info.getLocation().isValid())
    BlamesSystemHeader |= Info.getSourceManager().isInSystemHeader(
        Info.getSourceManager().getSpellingLoc(Info.getLocation()));
  if (!IsError)
    return;
  Errors.push_back({Info.getLocation(), Message.str().str()});
  if (BrokenOff || !Info.hasSourceManager() || Info.getLocation().isInvalid())
    return;
  const clang::SourceManager &Sources = Info.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Info.getLocation());
  if (Info.getID() == clang::diag::err_bracket_depth_exceeded ||
      Info.getID() == clang::diag::err_pp_include_too_deep)
    BrokenOff = Errors.back();
  else if (Message.starts_with("unterminated") ||
           (Message.starts_with("expected") &&
            Sources.getBufferData(File).substr(Offset).trim().empty()))
    BrokenOff = {Info.getLocation(), "the file ends too early (" + Errors.back().Message + ")"};
}

bool liesIn(clang::SourceLocation Where, clang::SourceRange Range,
            const clang::SourceManager &Sources) {
  if (Where.isInvalid() || Range.isInvalid())
    return false;
  const clang::CharSourceRange Text = Sources.getExpansionRange(Range);
  return Sources.isPointWithin(Sources.getExpansionLoc(Where), Text.getBegin(), Text.getEnd());
}

const ParseError *ParseLog::errorIn(clang::SourceRange Range,
                                    const clang::SourceManager &Sources) const {
  const auto Found = llvm::find_if(
      Errors, [&](const ParseError &Error) { return liesIn(Error.Where, Range, Sources); });
  return Found != Errors.end() ? &*Found : nullptr;
}

} // namespace cudalint
