#include "analyzer/fix/Formatting.h"

#include "analyzer/finding/SourceText.h"
#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"

#include <clang/Format/Format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

/// \p Own are the edits of one file. Gives them back where they cannot be formatted.
std::vector<Edit> formatted(llvm::ArrayRef<Edit> Own, const Overlay &Texts) {
  namespace format = clang::format;
  const std::string &File = Own.front().Where.File, Path = canonicalPath(File);
  if (isPython(Path))
    return Own;
  auto Style = llvm::expectedToOptional(
      format::getStyle("file", Path, "none", "", nullptr, /*AllowUnknownOptions=*/true,
                       [](const llvm::SMDiagnostic &, void *) {}));
  const auto Text = Style && !Style->DisableFormat
                        ? llvm::expectedToOptional(readSource(Path, Texts))
                        : std::nullopt;
  if (!Text || llvm::xxh3_64bits(*Text) != Own.front().FileHash)
    return Own;
  const SourceText Lines(*Text);
  // Clang does not write lines that end in CR alone.
  if (Lines.lineEnd() == "\r")
    return Own;
  // Only the spaces between tokens may change, since the fix has been checked without this.
  Style->SortIncludes.Enabled = Style->InsertBraces = Style->RemoveBracesLLVM =
      Style->RemoveSemicolon = Style->BreakStringLiterals = false;
  Style->QualifierAlignment = format::FormatStyle::QAS_Leave;
  Style->RemoveParentheses = format::FormatStyle::RPS_Leave;
  Style->LineEnding =
      Lines.lineEnd() == "\r\n" ? format::FormatStyle::LE_CRLF : format::FormatStyle::LE_LF;
  clang::tooling::Replacements All;
  while (!Own.empty()) {
    // Clang takes no two that touch.
    const unsigned Begin = Own.front().Where.Offset;
    unsigned End = Begin;
    std::string Joined;
    for (; !Own.empty() && Own.front().Where.Offset == End;
         End = Own.consume_front().Where.EndOffset)
      Joined += Own.front().Text;
    llvm::cantFail(All.add({Path, Begin, End - Begin, Joined}));
  }
  std::vector<Edit> Made;
  for (const clang::tooling::Replacement &Next :
       llvm::cantFail(format::formatReplacements(*Text, All, *Style)))
    Made.push_back({Lines.locate(File, Next.getOffset(), Next.getOffset() + Next.getLength()),
                    Next.getReplacementText().str(), Lines.hash()});
  return Made;
}

} // namespace

void formatFixes(Report &Result, const Overlay &Texts) {
  std::map<std::vector<Edit>, std::vector<Edit>> Done;
  for (Finding &F : Result.Findings)
    for (Fix &Change : F.Fixes) {
      const auto [Entry, IsNew] = Done.try_emplace(Change.Edits);
      for (llvm::ArrayRef<Edit> Rest = Change.Edits; IsNew && !Rest.empty();) {
        const auto Own = Rest.take_while(
            [&](const Edit &Next) { return Next.Where.File == Rest.front().Where.File; });
        const std::vector<Edit> New = formatted(Own, Texts);
        // JSON could not carry a comment in another encoding.
        const bool IsText =
            llvm::all_of(New, [](const Edit &Next) { return llvm::json::isUTF8(Next.Text); });
        llvm::append_range(Entry->second, IsText ? llvm::ArrayRef(New) : Own);
        Rest = Rest.drop_front(Own.size());
      }
      Change.Edits = Entry->second;
    }
}

} // namespace cudalint
