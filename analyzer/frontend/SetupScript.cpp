#include "analyzer/frontend/SetupScript.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using llvm::StringRef;

struct Word {
  StringRef Text; ///< Of a string, without its quotes.
  bool IsString = false;

  bool is(StringRef Plain) const { return !IsString && Text == Plain; }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
};

struct Statement {
  std::size_t Indent = 0;
  std::vector<Word> Words;
};

/// Takes a string off \p Text, which starts with its quote.
Word takeString(StringRef &Text, bool IsFormatted) {
  const StringRef Quote = Text.take_front(Text.starts_with(std::string(3, Text[0])) ? 3 : 1);
  std::size_t End = Quote.size();
  while (End < Text.size() && !Text.substr(End).starts_with(Quote))
    End += Text[End] == '\\' ? 2 : 1;
  const StringRef Inside = Text.slice(Quote.size(), End);
  Text = Text.substr(End + Quote.size());
  return IsFormatted && Inside.contains('{') ? Word{"f"} : Word{Inside, /*IsString=*/true};
}

std::vector<Statement> statementsOf(StringRef Text) {
  const auto IsInName = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  std::vector<Statement> All(1);
  for (int Depth = 0; !Text.empty();) {
    std::vector<Word> &Words = All.back().Words;
    const StringRef Name = Text.take_while(IsInName);
    if (const StringRef Rest = Text.substr(Name.size());
        Name.size() <= 2 && (Rest.starts_with("'") || Rest.starts_with("\""))) {
      Words.push_back(takeString(Text = Rest, Name.contains_insensitive('f')));
    } else if (Text.starts_with("#")) {
      Text = Text.drop_until([](char C) { return C == '\n'; });
    } else if (Depth <= 0 && Text.consume_front("\n")) {
      All.push_back({Text.size() - Text.ltrim(" \t").size()});
    } else if (!Text.consume_front("\\\n") && !Text.consume_front("\\\r\n")) {
      const Word Next{Name.empty() ? Text.take_front() : Name};
      Text = Text.drop_front(Next.Text.size());
      Depth += Next.opens() ? 1 : Next.closes() ? -1 : 0;
      if (!llvm::isSpace(Next.Text[0]))
        Words.push_back(Next);
    }
  }
  llvm::erase_if(All, [](const Statement &Next) { return Next.Words.empty(); });
  return All;
}

/// Calls \p Visit with the strings of each item of the list that \p Words give to a name.
void forEachItem(llvm::ArrayRef<Word> Words,
                 llvm::function_ref<void(llvm::ArrayRef<StringRef>, bool HasName)> Visit) {
  Words = Words.drop_while([](const Word &W) {
    return W.is("=") || W.is("+") || W.is(".") || W.is("append") || W.is("extend");
  });
  if (Words.size() > 1 && Words[0].is("(") && Words[1].is("["))
    Words = Words.drop_front();
  llvm::SmallVector<StringRef> Strings;
  bool HasName = false;
  int Depth = 0;
  for (const Word &Next : Words) {
    Depth += Next.opens() ? 1 : Next.closes() ? -1 : 0;
    if (Next.IsString)
      Strings.push_back(Next.Text);
    HasName |= !Next.IsString && llvm::isAlnum(Next.Text[0]) && !Next.is("None");
    if (Depth <= 0 || (Depth == 1 && Next.is(","))) {
      if (!Strings.empty())
        Visit(Strings, HasName);
      Strings.clear();
      HasName = false;
    }
    if (Depth <= 0)
      return;
  }
}

void readStatement(llvm::ArrayRef<Word> Words, std::vector<std::string> &Flags) {
  for (const auto [At, Next] : llvm::enumerate(Words)) {
    const llvm::ArrayRef<Word> Rest = Words.drop_front(At + 1);
    // A string that something is added to is not the whole flag.
    if (Next.IsString && Next.Text.size() > 2 && Next.Text.starts_with("-") &&
        (Rest.empty() || Rest[0].is(",") || Rest[0].closes()))
      Flags.push_back(Next.Text.str());
    else if (Next.is("define_macros"))
      forEachItem(Rest, [&](llvm::ArrayRef<StringRef> Pair, bool HasName) {
        if (!HasName)
          Flags.push_back("-D" + llvm::join(Pair, "="));
      });
    else if (Next.is("include_dirs"))
      // The name in `os.path.join(here, "include")` is nearly always the script's own folder.
      forEachItem(Rest, [&](llvm::ArrayRef<StringRef> Parts, bool HasName) {
        Flags.push_back((HasName ? "-I./" : "-I") + llvm::join(Parts, "/"));
      });
  }
}

} // namespace

std::vector<std::string> flagsOfSetupScript(StringRef Text) {
  std::vector<std::string> Flags;
  std::optional<std::size_t> Conditional; // The indent of the statement that the next are under.
  for (const Statement &Next : statementsOf(Text)) {
    if (Conditional && Next.Indent > *Conditional)
      continue;
    const auto Has = [&](StringRef Name) {
      return llvm::any_of(Next.Words, [&](const Word &W) { return W.is(Name); });
    };
    const bool IsConditional = (Has("if") && !Has("__name__")) || Has("elif") || Has("else") ||
                               Next.Words[0].is("except") || Next.Words[0].is("for");
    Conditional = IsConditional ? std::optional(Next.Indent) : std::nullopt;
    if (!IsConditional)
      readStatement(Next.Words, Flags);
  }
  return Flags;
}

} // namespace cudalint
