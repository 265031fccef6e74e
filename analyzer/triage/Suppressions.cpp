#include "analyzer/triage/Suppressions.h"

#include "analyzer/config/Preferences.h"
#include "analyzer/python/Script.h"

#include <llvm/ADT/StringExtras.h>

#include <fnmatch.h>

namespace cudalint {
namespace {

using llvm::StringRef;

class Reader {
public:
  Reader(const python::Script &File, llvm::ArrayRef<Rule> Rules)
      : File(File), Lines(File.code()), Rules(Rules) {}

  void readComment(StringRef Comment) {
    for (std::size_t At = 0; (At = Comment.find(SuppressionWord)) != StringRef::npos;) {
      const bool StartsWord = At == 0 || !llvm::isAlnum(Comment[At - 1]);
      Comment = Comment.drop_front(At + SuppressionWord.size());
      const StringRef Form = Comment.take_while(llvm::isAlnum);
      if (!StartsWord || !llvm::is_contained({"", "NEXTLINE", "BEGIN", "END"}, Form))
        continue;
      StringRef List = Comment.drop_front(Form.size());
      if (!List.consume_front("(")) {
        add(Form, "*", Form);
        continue;
      }
      List = List.take_until([](char C) { return C == ')' || C == '\n' || C == '\r'; });
      for (const StringRef Entry : llvm::split(List, ','))
        add(Form, Entry.trim(), Entry.trim());
      Comment = Comment.drop_front(List.end() - Comment.begin());
    }
  }

  std::vector<Suppression> finish() {
    for (const auto &[Pattern, Indices] : Open)
      for (const std::size_t Index : Indices)
        Found[Index].Fault =
            "this " + SuppressionWord.str() + "BEGIN has no " + SuppressionWord.str() + "END";
    return std::move(Found);
  }

private:
  void add(StringRef Form, StringRef Pattern, StringRef Written) {
    Suppression Next;
    Next.Pattern = Pattern;
    if (llvm::none_of(Rules, [&](const Rule &R) { return Next.names(R.Name); })) {
      if (!Next.isOurs())
        return;
      Next.Fault =
          llvm::toString(checkRuleName(Pattern.drop_front(StringRef("cuda-").size()), Rules));
    }
    const unsigned At = File.offsetOf(Written);
    Next.Where = File.locate(At, At + Written.size());
    Next.SourceLine = File.Lines.line(Next.Where.Line).take_front(MaxShownBytes);
    const unsigned Line = Lines.lineAt(At) + (Form == "NEXTLINE" ? 1 : 0);
    const Location Covered = File.locate(Lines.startOf(Line), Lines.startOf(Line + 1) - 1);
    Next.Begin = Covered.Offset;
    Next.End = Covered.EndOffset;
    std::vector<std::size_t> &Begun = Open[Next.Pattern];
    if (Form == "END" && !Begun.empty()) {
      Found[Begun.back()].End = Next.End;
      Begun.pop_back();
      return;
    }
    if (Form == "END")
      Next.Fault =
          "this " + SuppressionWord.str() + "END has no " + SuppressionWord.str() + "BEGIN";
    if (Form == "BEGIN")
      Begun.push_back(Found.size());
    Found.push_back(std::move(Next));
  }

  static constexpr unsigned MaxShownBytes = 1000;

  const python::Script &File;
  SourceText Lines; ///< In a notebook, those of its cells.
  llvm::ArrayRef<Rule> Rules;
  std::vector<Suppression> Found;
  std::map<std::string, std::vector<std::size_t>> Open;
};

} // namespace

bool Suppression::names(std::string_view Rule) const {
  return fnmatch(Pattern.c_str(), ("cuda-" + std::string(Rule)).c_str(), 0) == 0;
}

std::vector<Suppression> readSuppressions(const std::string &Bytes, const std::string &Path,
                                          llvm::ArrayRef<Rule> Rules) {
  const auto File = StringRef(Bytes).contains(SuppressionWord)
                        ? llvm::expectedToOptional(python::Script::create(Path, Bytes))
                        : std::nullopt;
  if (!File)
    return {};
  Reader Comments(**File, Rules);
  for (const StringRef Comment : (*File)->comments())
    Comments.readComment(Comment);
  return Comments.finish();
}

} // namespace cudalint
