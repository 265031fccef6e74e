#include "analyzer/frontend/Makefile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using llvm::StringRef;

/// These stand in an expansion for a variable that is not set, and for the result of a function.
constexpr char Unset = '\1', Computed = '\2';
/// Variables and files may name themselves.
constexpr unsigned MaxExpansions = 1000, MaxIncludeDepth = 4;

/// With the lines that a backslash continues joined, and without comments.
std::vector<std::string> logicalLines(StringRef Text) {
  std::vector<std::string> Lines(1);
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line = Line.rtrim('\r');
    const bool Continues = Line.consume_back("\\");
    Lines.back() += Line;
    if (Continues) {
      Lines.back() += ' ';
    } else {
      Lines.back().resize(std::min(Lines.back().size(), Lines.back().find('#')));
      Lines.emplace_back();
    }
  }
  return Lines;
}

/// Where \p Wanted first stands outside brackets, or the end.
std::size_t findOutside(StringRef Text, StringRef Wanted) {
  int Depth = 0;
  for (const auto [At, Next] : llvm::enumerate(Text)) {
    if (Depth == 0 && Wanted.contains(Next))
      return At;
    Depth += Next == '(' || Next == '{' ? 1 : Next == ')' || Next == '}' ? -1 : 0;
  }
  return Text.size();
}

} // namespace

Makefile::Makefile(StringRef Text, std::string Folder, FileReader Read)
    : Folder(std::move(Folder)) {
  Variables = {{"CURDIR", "."}, {"PWD", "."}, {"shell pwd", "."}};
  read(Text, Read, 0);
}

std::string Makefile::expand(StringRef Text) const {
  unsigned Budget = MaxExpansions;
  return expand(Text, Budget);
}

std::string Makefile::expand(StringRef Text, unsigned &Budget) const {
  std::string Result;
  while (!Text.empty()) {
    const StringRef Plain = Text.take_until([](char C) { return C == '$'; });
    Result += Plain;
    Text = Text.substr(Plain.size() + 1);
    if (Text.empty())
      break;
    const bool IsBracketed = Text.consume_front("(") || Text.consume_front("{");
    const StringRef Name = Text.take_front(IsBracketed ? findOutside(Text, ")}") : 1);
    Text = Text.substr(Name.size() + (IsBracketed ? 1 : 0));
    if (const auto Entry = Variables.find(Name); Entry != Variables.end() && Budget != 0)
      Result += expand(Entry->second, --Budget);
    else
      Result += Budget != 0 && Name.find_first_of(" :$") == StringRef::npos ? Unset : Computed;
  }
  return Result;
}

Makefile::Arm Makefile::test(StringRef Directive, StringRef Rest) const {
  const auto Value = [&](StringRef Text) {
    std::string Expanded = expand(Text);
    llvm::erase(Expanded, Unset);
    return StringRef(Expanded).trim(" \t\"'").str();
  };
  std::string Left, Right;
  if (Directive.ends_with("def")) {
    Left = Value("$(" + Rest.trim().str() + ")");
  } else {
    const bool IsBracketed = Rest.consume_front("(") && Rest.consume_back(")");
    const std::size_t Middle = findOutside(Rest, IsBracketed ? "," : " ");
    Left = Value(Rest.take_front(Middle));
    Right = Value(Rest.substr(Middle + 1));
  }
  // Neither arm is known to be the build's.
  if (llvm::is_contained(Left + Right, Computed))
    return Arm::Passed;
  return (Left == Right) == (Directive == "ifeq" || Directive == "ifndef") ? Arm::Taken
                                                                           : Arm::Awaited;
}

bool Makefile::readConditional(StringRef Line) {
  const StringRef Directive = Line.take_while(llvm::isAlpha);
  const StringRef Rest = Line.drop_front(Directive.size()).trim();
  if (llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, Directive)) {
    Conditionals.push_back(test(Directive, Rest));
  } else if (Directive == "define" && Line.starts_with("define ")) {
    Conditionals.push_back(Arm::Passed);
  } else if (Directive == "else" && !Conditionals.empty()) {
    const StringRef Next = Rest.take_while(llvm::isAlpha);
    Conditionals.back() = Conditionals.back() != Arm::Awaited ? Arm::Passed
                          : Next.empty() ? Arm::Taken
                                         : test(Next, Rest.drop_front(Next.size()).trim());
  } else if ((Directive == "endif" || Directive == "endef") && !Conditionals.empty()) {
    Conditionals.pop_back();
  } else {
    return false;
  }
  return true;
}

bool Makefile::readAssignment(StringRef Line) {
  const std::size_t Sign = findOutside(Line, "=");
  if (Sign == Line.size())
    return false;
  const StringRef Head = Line.take_front(Sign);
  StringRef Name = Head.rtrim(":+?!").trim();
  const StringRef Text = Line.substr(Sign + 1).trim();
  for (const char *Keyword : {"export ", "override "})
    Name.consume_front(Keyword);
  // One that holds for a single target is passed over.
  if (Name.contains(':') || (Head.ends_with("?") && Variables.contains(Name)))
    return true;
  std::string Value = Head.ends_with("!")   ? std::string(1, Computed)
                      : Head.ends_with(":") ? expand(Text)
                                            : Text.str();
  std::string &Held = Variables[Name.trim().str()];
  Held = Head.ends_with("+") ? Held + " " + Value : std::move(Value);
  return true;
}

void Makefile::read(StringRef Text, FileReader Read, unsigned Depth) {
  std::string Rule;
  for (const std::string &Whole : logicalLines(Text)) {
    StringRef Line = StringRef(Whole).trim();
    const bool IsRecipe = Whole.starts_with('\t') && !Rule.empty();
    if (Line.empty() || (!IsRecipe && readConditional(Line)) ||
        !llvm::all_of(Conditionals, [](Arm Open) { return Open == Arm::Taken; }))
      continue;
    if (IsRecipe) {
      Recipes.push_back({Rule, Line.ltrim("@-+").str()});
    } else if (Line.consume_front("include ") || Line.consume_front("-include ")) {
      for (const std::string &Name : splitCommand(expand(Line)))
        if (const auto Included = llvm::expectedToOptional(
                Read(llvm::sys::path::is_absolute(Name) ? Name : (Folder + "/").append(Name)));
            Included && Depth < MaxIncludeDepth)
          read(*Included, Read, Depth + 1);
    } else {
      Rule = readAssignment(Line) ? "" : Line;
    }
  }
}

std::vector<std::string> Makefile::commandFor(StringRef File) const {
  const StringRef Name = llvm::sys::path::filename(File);
  std::vector<std::string> General;
  for (const Recipe &Next : Recipes) {
    std::vector<std::string> Words = splitCommand(expand(Next.Command));
    const StringRef Written = StringRef(Next.Command).split(' ').first;
    if (Words.empty() ||
        !(StringRef(Words.front()).ends_with("nvcc") || Written.contains_insensitive("nvcc")))
      continue;
    const std::vector<std::string> Named = splitCommand(expand(Next.Rule + " " + Next.Command));
    llvm::erase_if(Words,
                   [](StringRef Word) { return Word.contains(Unset) || Word.contains(Computed); });
    if (llvm::any_of(Named,
                     [&](StringRef Word) { return llvm::sys::path::filename(Word) == Name; }))
      return Words;
    if (General.empty() && llvm::any_of(Named, [](StringRef Word) {
          return Word.ends_with("%.cu") || Word.ends_with("*.cu") || Word.starts_with(".cu.o");
        }))
      General = std::move(Words);
  }
  return General;
}

} // namespace cudalint
