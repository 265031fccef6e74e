#include "analyzer/frontend/HostPass.h"

#include "analyzer/frontend/RawWords.h"

#include <llvm/ADT/StringSet.h>

namespace cudalint {

using namespace clang;

namespace {

/// Follows the dependence on the architecture through macros and conditionals, in all their arms.
class Dependence {
public:
  /// The words of code in \p Text that depend on it, and stand in no declaration that is written as
  /// the device's alone.
  std::vector<RawWord> scan(llvm::StringRef Text) {
    const std::vector<RawWord> Words = rawWordsOf(Text);
    std::vector<RawWord> Found;
    Conditionals.clear();
    Declaration Open;
    for (llvm::ArrayRef<RawWord> Rest = Words; !Rest.empty();) {
      if (const auto Line = takeDirective(Rest)) {
        readDirective(*Line);
        continue;
      }
      const RawWord &Next = Rest.consume_front();
      if (isUnderCondition() || varies(Next))
        Open.Varying.push_back(Next);
      Open.IsForDevice |= Next.Text == "__global__" || Next.Text == "__device__";
      Open.IsForHost |= Next.Text == "__host__";
      if (Open.endsWith(Next)) {
        if (!Open.isDeviceOnly())
          llvm::append_range(Found, Open.Varying);
        Open = {};
      }
    }
    return Found;
  }

private:
  /// Of code that is not the device's alone, each statement counts as one.
  struct Declaration {
    std::vector<RawWord> Varying;
    bool IsForDevice = false, IsForHost = false;
    int Depth = 0;

    bool isDeviceOnly() const { return IsForDevice && !IsForHost; }
    bool endsWith(const RawWord &Next) {
      Depth += Next.Kind == tok::l_brace && isDeviceOnly() ? 1 : 0;
      Depth -= Next.Kind == tok::r_brace && Depth > 0 ? 1 : 0;
      return Depth == 0 && llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, Next.Kind);
    }
  };

  bool isUnderCondition() const { return llvm::is_contained(Conditionals, true); }
  bool varies(const RawWord &Word) const {
    return (Word.Text.starts_with("__CUDA_ARCH_") && Word.Text != "__CUDA_ARCH_LIST__") ||
           Macros.contains(Word.Text);
  }

  void readDirective(llvm::ArrayRef<RawWord> Line) {
    const llvm::StringRef Name = Line.empty() ? "" : Line[0].Text;
    const bool Varies = llvm::any_of(Line, [&](const RawWord &Word) { return varies(Word); });
    if (Name.starts_with("if"))
      Conditionals.push_back(Varies);
    else if (Name.starts_with("elif") && !Conditionals.empty())
      Conditionals.back() = Conditionals.back() || Varies;
    else if (Name == "endif" && !Conditionals.empty())
      Conditionals.pop_back();
    else if ((Name == "define" || Name == "undef") && Line.size() > 1 &&
             (Varies || isUnderCondition()))
      Macros.insert(Line[1].Text);
  }

  llvm::StringSet<> Macros;
  std::vector<bool> Conditionals; ///< Whether each of those that are open varies.
};

} // namespace

bool differsOnHost(const TranslationUnit &Unit, llvm::ArrayRef<SourceRange> DeviceCode,
                   bool HasHostCode) {
  const SourceManager &Sources = Unit.sources();
  std::vector<FileID> Files = Unit.log().Preprocessed.Files;
  llvm::erase_if(Files,
                 [&](FileID File) { return !Unit.isOwn(Sources.getLocForStartOfFile(File)); });
  if (llvm::none_of(
          Files, [&](FileID File) { return Sources.getBufferData(File).contains("__CUDA_ARCH"); }))
    return false;
  std::multimap<FileID, std::pair<unsigned, unsigned>> Spans;
  for (const SourceRange Range : DeviceCode) {
    const CharSourceRange Text = Sources.getExpansionRange(Range);
    const auto [File, Begin] = Sources.getDecomposedLoc(Text.getBegin());
    Spans.emplace(File, std::pair(Begin, Sources.getFileOffset(Text.getEnd())));
  }
  Dependence Arch;
  // A file may use the macros of one that it includes, and of one that includes it.
  for (const FileID File : Files)
    Arch.scan(Sources.getBufferData(File));
  for (const FileID File : Files) {
    const llvm::StringRef Text = Sources.getBufferData(File);
    for (const RawWord &Word : Arch.scan(Text)) {
      const auto Offset = static_cast<unsigned>(Word.Text.data() - Text.data());
      const bool Launches = Word.Kind == tok::lesslessless || Word.Text.starts_with("cudaLaunch");
      if ((HasHostCode || Launches) &&
          llvm::none_of(llvm::make_range(Spans.equal_range(File)), [&](const auto &Span) {
            return Span.second.first <= Offset && Offset <= Span.second.second;
          }))
        return true;
    }
  }
  return false;
}

} // namespace cudalint
