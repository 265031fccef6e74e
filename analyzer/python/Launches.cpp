#include "analyzer/python/Launches.h"

#include "analyzer/frontend/RawWords.h"
#include "analyzer/python/Holes.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;
namespace tok = clang::tok;

/// The type of a kernel's parameter.
constexpr StringRef ParameterType = R"(
template <int I, class... T> struct py0_nth;
template <class H, class... T> struct py0_nth<0, H, T...> { typedef H type; };
template <int I, class H, class... T> struct py0_nth<I, H, T...> : py0_nth<I - 1, T...> {};
template <int I, class F> struct py0_parameter;
template <int I, class... T> struct py0_parameter<I, void (*)(T...)> : py0_nth<I, T...> {};
)";

/// How many parameters stand behind the first \p Name that has a list of them.
std::size_t countParameters(const std::string &Code, StringRef Name) {
  const std::vector<RawWord> Words = rawWordsOf(Code);
  const auto Head = std::ranges::adjacent_find(Words, [&](const RawWord &A, const RawWord &B) {
    return A.Text == Name && B.Kind == tok::l_paren;
  });
  std::size_t Count = 0;
  int Depth = 0;
  for (const RawWord &Word : llvm::make_range(Head == Words.end() ? Head : Head + 1, Words.end())) {
    Depth +=
        Word.Text.count('(') + Word.Text.count('<') - Word.Text.count(')') - Word.Text.count('>');
    if (Depth <= 0)
      break;
    if (Depth == 1 && (Word.Kind == tok::comma || (Count == 0 && Word.Kind != tok::l_paren)))
      ++Count;
  }
  return Count;
}

class LaunchWriter {
public:
  LaunchWriter(Program &Made, const Unknowns &Symbols, std::string Kernel)
      : Made(Made), Symbols(Symbols), Kernel(std::move(Kernel)) {}

  std::string write(const Launch &Start, std::size_t Number) {
    const std::string Block = dimensions(Start.Block);
    const std::string Grid = Start.Grid.empty() ? declare("dim3", "grid") : dimensions(Start.Grid);
    const std::string SharedBytes = number(Start.SharedBytes);
    std::vector<std::string> Arguments = Start.Arguments.value_or(std::vector<std::string>(
        countParameters(Made.Code.Bytes, StringRef(Kernel).split('<').first)));
    // An unknown that is computed with is a number, and any other is what the kernel takes.
    for (const std::string &Term : Arguments)
      if (!Term.starts_with("$"))
        number(Term);
    std::vector<std::string> Guards;
    for (const std::string &Term : Start.Guards)
      if (concerns(Term, Arguments))
        Guards.push_back(number(Term));
    for (const auto [Index, Term] : llvm::enumerate(Arguments)) {
      const std::string Type =
          "py0_parameter<" + std::to_string(Index) + ", decltype(&" + Kernel + ")>::type";
      const std::string Passed =
          Term.empty() ? declare(Type, "argument " + std::to_string(Index + 1))
                       : renameLeaves(Term, [&](unsigned Leaf) { return nameOf(Leaf, Type); });
      Term = llvm::join_items("", "(", Type, ")", Passed);
    }
    return "void py0_launch_" + std::to_string(Number) + "(" + llvm::join(Parameters, ", ") +
           ") {\n  " + (Guards.empty() ? "" : "if (" + llvm::join(Guards, " && ") + ") ") + Kernel +
           "<<<" + Grid + ", " + Block + ", " + SharedBytes + ">>>(" + llvm::join(Arguments, ", ") +
           ");\n}\n";
  }

private:
  /// Whether \p Term is about a number that the launch uses.
  bool concerns(const std::string &Term, llvm::ArrayRef<std::string> Arguments) const {
    bool IsUsed = false;
    renameLeaves(Term, [&](unsigned Leaf) {
      IsUsed |=
          Names.contains(Leaf) || llvm::is_contained(Arguments, "$" + std::to_string(Leaf) + "$");
      return "";
    });
    return IsUsed;
  }

  std::string declare(const std::string &Type, const std::string &Spelling) {
    std::string Name = identifierFor(Spelling);
    while (!Taken.insert(Name).second)
      Name += '_';
    Made.Spellings.try_emplace(Name, Spelling);
    // One that is in the source too is declared there.
    if (!Made.Code.view().contains("extern const int " + Name + ";"))
      Parameters.push_back(Type + " " + Name);
    return Name;
  }

  std::string nameOf(unsigned Leaf, const std::string &Type) {
    if (!Names.contains(Leaf))
      Names[Leaf] = declare(Type, Symbols.Names[Leaf]);
    return Names[Leaf];
  }

  std::string number(const std::string &Term) {
    return renameLeaves(Term, [&](unsigned Leaf) { return nameOf(Leaf, "long long"); });
  }

  std::string dimensions(llvm::ArrayRef<std::string> Terms) {
    std::vector<std::string> Numbers;
    for (const std::string &Term : Terms)
      Numbers.push_back(number(Term));
    return "dim3(" + llvm::join(Numbers, ", ") + ")";
  }

  Program &Made;
  const Unknowns &Symbols;
  std::string Kernel;
  std::map<unsigned, std::string> Names;
  std::set<std::string> Taken;
  std::vector<std::string> Parameters;
};

} // namespace

void addLaunches(Program &Made, const Source &Given, const Unknowns &Symbols) {
  for (const auto [Index, Name] : llvm::enumerate(Given.Instances)) {
    Origin At = Name.Origins.front();
    At.Made = Origin::Kind::Generated;
    Made.Launches.add("auto *py0_instance_" + std::to_string(Index) + " = &" + Name.Bytes + ";\n",
                      At);
  }
  for (const auto [Index, Start] : llvm::enumerate(Given.Launches)) {
    std::string Kernel;
    for (const auto [Byte, From] : llvm::zip_equal(Start.Kernel.Bytes, Start.Kernel.Origins))
      Kernel += From.Hole != 0 ? identifierFor(spellHole(From, Symbols)) : std::string{Byte};
    if (Index == 0)
      Made.Launches.add(ParameterType, Start.At);
    Made.Launches.add(LaunchWriter(Made, Symbols, Kernel).write(Start, Index), Start.At);
    // To the proofs, a kernel whose address is taken has launches that they do not see.
    if (Given.HasOtherLaunches)
      Made.Launches.add("auto *py0_address_" + std::to_string(Index) + " = &" + Kernel + ";\n",
                        Start.At);
  }
}

} // namespace cudalint::python
