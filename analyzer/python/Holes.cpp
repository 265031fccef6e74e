#include "analyzer/python/Holes.h"

#include "analyzer/frontend/RawWords.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;
namespace tok = clang::tok;

enum class Role : std::uint8_t { Inert, NamePart, Number, Type, Code };

bool isWord(const RawWord &Word) { return Word.Kind == tok::raw_identifier; }

class Surroundings {
public:
  explicit Surroundings(const Text &Code) : Probe(Code.Bytes) {
    std::ranges::replace(Probe, Text::HoleByte, '_');
    Words = rawWordsOf(Probe);
    for (llvm::ArrayRef<RawWord> Rest = Words; !Rest.empty();)
      if (const auto Line = takeDirective(Rest); !Line)
        Rest = Rest.drop_front();
      else if (!Line->empty() && (Line->front().Text == "if" || Line->front().Text == "elif"))
        for (const RawWord &Word : *Line)
          Tested.insert(Word.Text);
  }

  /// The token that holds the byte at \p Offset, or null within a comment.
  const RawWord *wordAt(std::size_t Offset) const {
    const auto Found = llvm::partition_point(
        Words, [&](const RawWord &Word) { return offsetOf(Word) + Word.Text.size() <= Offset; });
    return Found != Words.end() && offsetOf(*Found) <= Offset ? &*Found : nullptr;
  }
  std::size_t offsetOf(const RawWord &Word) const { return Word.Text.data() - Probe.data(); }

  /// Whether it stands in an `#if`, or in a macro that one names.
  bool decidesIf(const RawWord &Word) const {
    const llvm::ArrayRef<RawWord> Line = lineUpTo(Word);
    return Line.size() > 1 && Line[0].Kind == tok::hash &&
           (Line[1].Text == "if" || Line[1].Text == "elif" ||
            (Line.size() > 2 && Line[1].Text == "define" && Tested.contains(Line[2].Text)));
  }

  /// Whether \p Word is a whole value, subscript or condition, and so as likely code as a number.
  bool mayBeExpression(const RawWord &Word) const {
    const RawWord &Before = near(Word, -1);
    return (llvm::is_contained({tok::equal, tok::l_square, tok::l_paren}, Before.Kind) ||
            Before.Text == "return") &&
           llvm::is_contained({tok::semi, tok::r_square, tok::r_paren}, near(Word, 1).Kind) &&
           llvm::none_of(lineUpTo(Word), [](const RawWord &Next) {
             return Next.Text == "constexpr" || Next.Text == "define";
           });
  }

  /// For the hole at \p Offset, which the letters and digits of \p Tail follow.
  Role roleAt(std::size_t Offset, StringRef Tail, bool IsNumber) const {
    static const llvm::Regex Suffix("^_(\\.0*)?([fF]|[uUlL]*)$");
    const RawWord *Word = wordAt(Offset);
    if (!Word || !isWord(*Word))
      return Word && Word->Kind == tok::numeric_constant ? Role::Code : Role::Inert;
    if (offsetOf(*Word) != Offset || !Suffix.match("_" + Tail.str()))
      return Role::NamePart;
    return IsNumber ? Role::Number : roleOf(*Word);
  }

private:
  /// For a hole that is all of \p Word.
  Role roleOf(const RawWord &Word) const {
    const llvm::ArrayRef<RawWord> Line = lineUpTo(Word);
    const RawWord &Before = near(Word, -1), &After = near(Word, 1);
    if (!Line.empty() && Line[0].Kind == tok::hash && Before.Text != "if" && After.StartsLine)
      return Line.size() == 1 || Line[1].Text == "include" ? Role::Code
             : Line.size() == 3 && isUsedAsType(Line[2])   ? Role::Type
                                                           : Role::Number;
    if (Word.StartsLine && After.StartsLine && !isOperator(Before))
      return Role::Code;
    if (isType(Word))
      return Role::Type;
    if (After.Kind == tok::l_paren && isWord(Before) && Before.Text != "return")
      return Role::NamePart;
    const bool StartsStatement = !isOperator(Before) && Before.Text != "return";
    return After.Kind == tok::l_paren || (StartsStatement && Before.Text != "unroll")
               ? Role::Code
               : Role::Number;
  }

  const RawWord &near(const RawWord &Word, int Distance) const {
    static const RawWord Edge{tok::semi, ";", true};
    const std::size_t Index = &Word - Words.data() + Distance;
    return Index < Words.size() ? Words[Index] : Edge;
  }

  llvm::ArrayRef<RawWord> lineUpTo(const RawWord &Word) const {
    const RawWord *First = &Word;
    while (First != Words.data() && !First->StartsLine)
      --First;
    return {First, &Word};
  }

  /// Whether an operand can follow it.
  static bool isOperator(const RawWord &Word) {
    return tok::getPunctuatorSpelling(Word.Kind) &&
           !llvm::is_contained({tok::l_brace, tok::r_brace, tok::r_paren, tok::r_square},
                               Word.Kind) &&
           Word.Kind != tok::semi;
  }

  bool isType(const RawWord &Word) const {
    const RawWord &Before = near(Word, -1), &After = near(Word, 1), &Then = near(Word, 2);
    const bool IsPointer =
        (After.Kind == tok::star || After.Kind == tok::amp) &&
        (!isOperator(Before) || Then.Kind == tok::r_paren || Then.Kind == tok::greater ||
         Then.Text.starts_with("__restrict") || isParameter(Word));
    return (isWord(After) && !After.StartsLine) || (IsPointer && Before.Text != "return") ||
           Before.Text == "const" || near(Word, -2).Text.ends_with("_cast") ||
           near(Word, -2).Text == "sizeof" || near(Word, -3).Text == "using" ||
           (Before.Kind == tok::l_paren && After.Kind == tok::r_paren && !isWord(near(Word, -2)) &&
            (isWord(Then) || Then.Kind == tok::l_paren || Then.Kind == tok::numeric_constant));
  }

  /// Whether it stands in the parentheses of a function's head.
  bool isParameter(const RawWord &Word) const {
    for (int Back = -1; near(Word, Back).Kind != tok::semi; --Back)
      if (const RawWord &Next = near(Word, Back);
          Next.Kind == tok::l_brace || Next.Kind == tok::r_brace)
        return false;
      else if (Next.Text == "__global__" || Next.Text == "__device__")
        return true;
    return false;
  }

  bool isUsedAsType(const RawWord &Macro) const {
    return llvm::any_of(Words, [&](const RawWord &Word) {
      return &Word != &Macro && Word.Text == Macro.Text && isType(Word);
    });
  }

  std::string Probe;
  std::vector<RawWord> Words;
  std::set<StringRef> Tested;
};

} // namespace

std::string spellHole(const Origin &From, const Unknowns &Symbols) {
  const Unknowns::Hole &Missing = Symbols.Holes[From.Hole];
  if (Missing.Term.starts_with("$"))
    return renameLeaves(Missing.Term, [&](unsigned Leaf) { return Symbols.Names[Leaf]; });
  return StringRef(Missing.Spelling).take_while(llvm::isPrint).take_front(60).str();
}

void fillHoles(Program &Made, const Unknowns &Symbols, const Origin &Top) {
  if (!Made.Code.hasHoles())
    return;
  const Text Holed = std::exchange(Made.Code, {});
  const Surroundings Around(Holed);
  std::map<std::string, std::string> Types;
  Text Filled;
  for (std::size_t At = 0; At < Holed.size(); ++At) {
    const Origin &From = Holed.Origins[At];
    if (From.Hole == 0) {
      Filled.add(Holed.view().substr(At, 1), From);
      continue;
    }
    const Unknowns::Hole &Missing = Symbols.Holes[From.Hole];
    const std::string Spelling = spellHole(From, Symbols), Name = identifierFor(Spelling);
    const RawWord *Word = Around.wordAt(At);
    // `{n}u` and `{x}.0f` are numbers.
    const StringRef Tail =
        Holed.view().substr(At + 1).take_while([](char C) { return isWordByte(C) || C == '.'; });
    const bool IsNumber = Missing.IsNumber || !Tail.empty();
    const Role Is = Missing.Term.empty() ? Role::Code : Around.roleAt(At, Tail, IsNumber);
    const auto Lose = [&](const std::string &Reason, const std::string &Assumption) {
      Made.Gaps.push_back({From, "", Reason});
      if (!llvm::is_contained(Made.Assumptions, Assumption))
        Made.Assumptions.push_back(Assumption);
    };
    const std::string Quoted = "'" + Spelling + "'";
    if (Is == Role::Code)
      Lose(Missing.Term.empty() ? "it is not known how many parts " + Quoted + " has"
                                : "the code in " + Quoted + " is not known",
           "what is not known of " + Quoted + " does not matter");
    else if (Is == Role::Type)
      Lose("the type in " + Quoted + " is not known", Quoted + " is float");
    else if (Is == Role::Number && Around.decidesIf(*Word))
      Lose("an '#if' depends on " + Quoted + ", which is not known", Quoted + " is 0 in an '#if'");
    if (Is == Role::Number) {
      Types.try_emplace(Name, Tail.find_first_of(".fF") != StringRef::npos ? "float" : "int");
      Made.Numbers.push_back({From, "", "the value of " + Quoted + " is not known"});
      if (!IsNumber && Around.mayBeExpression(*Word))
        Made.FaultAssumptions.insert(Quoted + " is a number");
      At += Tail.size();
    }
    Made.Spellings[Name] = Spelling;
    Origin Written = From;
    Written.Hole = 0;
    Filled.add(Is == Role::Code ? "" : Is == Role::Type ? "float" : Name, Written);
  }
  for (const auto &[Name, Type] : Types)
    Made.Code.add(llvm::join_items("", "extern const ", Type, " ", Name, ";\n"), Top);
  Made.Code += Filled;
}

} // namespace cudalint::python
