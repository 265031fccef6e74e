#include "analyzer/lower/Templates.h"

#include "analyzer/lower/Lookup.h"
#include "analyzer/lower/ParameterUses.h"

namespace cudalint::lower {

using namespace clang;

namespace {

/// Each type parameter is tried as float, int and half, in so many combinations.
constexpr unsigned MaxTypeChoices = 27;
/// One for each scenario.
constexpr std::size_t MaxGuesses = 3;
/// The instantiations that mending one guess may take.
constexpr unsigned MaxMendingSteps = 120;

/// Of two that failed: whether the first error of \p New comes later, or it has fewer.
bool isFurther(const Attempt &New, const Attempt &Old, const SourceManager &Sources) {
  if (New.Obstacles.empty() || Old.Obstacles.empty())
    return !New.Obstacles.empty();
  const auto Reach = [&](const Attempt &Made) {
    const Obstacle &First = Made.Obstacles.front();
    return std::tuple(Sources.getExpansionLoc(First.Within), -std::ssize(Made.Obstacles),
                      Sources.getExpansionLoc(First.Error.Where));
  };
  return Reach(Old) < Reach(New);
}

} // namespace

class Instantiator::Search {
public:
  Search(Instantiator &Owner, FunctionTemplateDecl *Template)
      : Owner(Owner), Template(Template), Parameters(*Template->getTemplateParameters()),
        Uses(Template), Given(countRequired(Parameters)) {}

  llvm::Error take(const StatedArguments &Stated) {
    Sema &Semantics = Owner.Code.Unit.sema();
    DeclContext *Scope = Template->getDeclContext();
    for (const auto [Index, Parameter] : llvm::enumerate(Parameters)) {
      const auto Text = Stated.find(plainName(Parameter));
      if (Text == Stated.end())
        continue;
      Given.resize(std::max(Given.size(), Index + 1));
      if (isa<TemplateTypeParmDecl>(Parameter)) {
        const QualType Type = typeNamed(Semantics, Scope, Text->second);
        if (Type.isNull())
          return llvm::createStringError("'" + Text->second + "' is not the name of a type");
        Given[Index] = Type;
      } else if (const auto Number = numberNamed(Semantics, Scope, Text->second)) {
        Given[Index] = numberFor(Parameter, *Number);
        if (Given[Index].isNull())
          return llvm::createStringError("'" + Text->first + "' does not take an integer");
      } else {
        return llvm::createStringError("'" + Text->second + "' is not an integer");
      }
    }
    for (const auto [Argument, Parameter] : llvm::zip(Given, Parameters))
      if (Argument.isNull())
        Argument = defaultOf(Parameter);
    Made.IsGuessed = llvm::any_of(Given, std::mem_fn(&TemplateArgument::isNull));
    return llvm::Error::success();
  }

  Instantiation run() {
    tryUsual();
    if (!Made.Instances.empty())
      return Made;
    TemplateArguments Found;
    for (const Choice Pick : {Choice{0, 32, 32, true}, {0, 128, 8, false}, {0, 4, 1, true}}) {
      std::optional<TemplateArguments> Arguments = argumentsFor(Pick);
      if (!Arguments)
        break;
      // The types that have been found to compile are kept.
      for (const auto [Argument, Earlier] : llvm::zip(*Arguments, Found))
        if (Earlier.getKind() == TemplateArgument::Type)
          Argument = Earlier;
      if (mend(*Arguments))
        Found = *Arguments;
    }
    return Made;
  }

private:
  std::optional<TemplateArguments> argumentsFor(Choice Pick) const {
    TemplateArguments Arguments = Given;
    for (const auto [Index, Argument] : llvm::enumerate(Arguments))
      if (Argument.isNull())
        Argument =
            Owner.Values.usual(Parameters.getParam(Index), Pick, Uses.Extents.contains(Index));
    if (Pick.Types != 0 || llvm::any_of(Arguments, std::mem_fn(&TemplateArgument::isNull)))
      return std::nullopt;
    return Arguments;
  }

  Attempt attempt(const TemplateArguments &Arguments) {
    Attempt Result = Owner.Compiler.run(Template, Arguments);
    if (Result.Instance && !llvm::is_contained(Made.Instances, Result.Instance))
      Made.Instances.push_back(Result.Instance);
    return Result;
  }

  void tryUsual() {
    const auto TryUntil = [&](std::size_t Count, std::initializer_list<Choice> Picks) {
      for (const Choice Pick : Picks)
        if (const auto Arguments = argumentsFor(Pick);
            Arguments && Made.Instances.size() < std::min(Count, MaxGuesses))
          attempt(*Arguments);
    };
    for (unsigned Types = 0, End = MaxTypeChoices; Types < End; ++Types) {
      const std::size_t Before = Made.Instances.size();
      TryUntil(Before + 2, {{Types, 32, 32, true},
                            {Types, 16, 4, false},
                            {Types, 32, 1, true},
                            {Types, 128, 8, false},
                            {Types, 256, 128, false}});
      if (Made.Instances.size() == Before)
        continue;
      // The smallest numbers that compile are the likeliest to waste nothing.
      TryUntil(Made.Instances.size() + 1,
               {{Types, 1, 1, true}, {Types, 4, 1, true}, {Types, 32, 1, true}});
      End = std::min<unsigned>(End, Types + MaxGuesses);
    }
  }

  /// Each changes one argument that is to blame for \p First. The parameters take turns.
  llvm::SmallVector<TemplateArguments, 0> variationsOf(const TemplateArguments &Arguments,
                                                       const Obstacle &First) const {
    std::vector<std::pair<std::size_t, TemplateArguments>> Ranked;
    for (const unsigned Index : parametersBehind(Template, First.Within))
      if (Index < Given.size() && Given[Index].isNull())
        for (const auto [Rank, Value] : llvm::enumerate(Owner.Values.others(
                 Parameters.getParam(Index),
                 llvm::SmallVector<DeclarationName>(Uses.Members.lookup(Index).getArrayRef()),
                 First.Error.Message)))
          Ranked.emplace_back(Rank, Arguments).second[Index] = Value;
    llvm::stable_sort(Ranked, llvm::less_first());
    return llvm::to_vector<0>(llvm::make_second_range(Ranked));
  }

  /// Changes one argument at a time, as long as that moves the first error on, until none is left.
  bool mend(TemplateArguments &Arguments) {
    Attempt Best = attempt(Arguments);
    unsigned Steps = 0;
    const auto Helps = [&](const TemplateArguments &Varied) {
      Attempt Next = ++Steps <= MaxMendingSteps ? attempt(Varied) : Attempt();
      if (!Next.Instance && !isFurther(Next, Best, Owner.Code.Unit.sources()))
        return false;
      Best = std::move(Next);
      Arguments = Varied;
      return true;
    };
    while (!Best.Obstacles.empty()) {
      Made.Obstacle = " (" + Owner.Code.Unit.describe(Best.Obstacles.front().Error) + ")";
      if (llvm::none_of(variationsOf(Arguments, Best.Obstacles.front()), Helps))
        break;
    }
    return Best.Instance != nullptr;
  }

  Instantiator &Owner;
  FunctionTemplateDecl *Template;
  const TemplateParameterList &Parameters;
  ParameterUses Uses;
  TemplateArguments Given; ///< Null where there must be a guess.
  Instantiation Made;
};

llvm::Expected<Instantiation> Instantiator::instantiate(FunctionTemplateDecl *Template,
                                                        const StatedArguments &Stated) {
  Search Guesses(*this, Template);
  if (llvm::Error Error = Guesses.take(Stated))
    return Error;
  Instantiation Made = Guesses.run();
  if (Made.Instances.empty() && !Stated.empty() && !Code.errorIn(Template->getTemplatedDecl()))
    return llvm::createStringError("the template does not compile with these arguments" +
                                   Made.Obstacle);
  return Made;
}

} // namespace cudalint::lower
