#include "analyzer/lower/Templates.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::lower {

using namespace clang;

namespace {

/// Each type parameter is tried as float, int and half, in so many combinations.
constexpr unsigned MaxTypeChoices = 27;
/// One for each scenario.
constexpr std::size_t MaxGuesses = 3;

/// Collects the template parameters that size an array or bound an index.
class ExtentFinder : public DynamicRecursiveASTVisitor {
public:
  bool TraverseDependentSizedArrayTypeLoc(DependentSizedArrayTypeLoc Array,
                                          bool Qualifier) override {
    const llvm::SaveAndRestore Inside(IsInExtent, true);
    return DynamicRecursiveASTVisitor::TraverseDependentSizedArrayTypeLoc(Array, Qualifier);
  }
  bool TraverseBinaryOperator(BinaryOperator *Binary) override {
    const llvm::SaveAndRestore Inside(IsInExtent, IsInExtent || Binary->isRelationalOp());
    return DynamicRecursiveASTVisitor::TraverseBinaryOperator(Binary);
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    if (const auto *Parameter = dyn_cast<NonTypeTemplateParmDecl>(Name->getDecl());
        Parameter && IsInExtent)
      Extents.insert(Parameter->getIndex());
    return true;
  }

  llvm::DenseSet<unsigned> Extents;

private:
  bool IsInExtent = false;
};

/// What a name such as `ns::Traits` stands for, seen from \p Scope.
NamedDecl *lookUp(Sema &Semantics, DeclContext *Scope, llvm::StringRef Name) {
  for (; Scope; Scope = Scope->getParent()) {
    NamedDecl *Found = nullptr;
    DeclContext *Within = Scope->getRedeclContext();
    for (const llvm::StringRef Part : llvm::split(Name, "::")) {
      LookupResult Result(Semantics, &Semantics.Context.Idents.get(Part), {},
                          Sema::LookupOrdinaryName);
      Result.suppressDiagnostics();
      Found = Within && Semantics.LookupQualifiedName(Result, Within) && Result.isSingleResult()
                  ? Result.getFoundDecl()
                  : nullptr;
      Within = dyn_cast_or_null<DeclContext>(Found);
    }
    if (Found)
      return Found;
  }
  return nullptr;
}

/// Null if \p Name is no type.
QualType typeNamed(Sema &Semantics, DeclContext *Scope, llvm::StringRef Name) {
  const ASTContext &Context = Semantics.Context;
  for (const QualType Builtin : {Context.BoolTy, Context.CharTy, Context.ShortTy, Context.IntTy,
                                 Context.LongTy, Context.FloatTy, Context.DoubleTy})
    if (Name == Builtin.getAsString(Context.getPrintingPolicy()))
      return Builtin;
  if (Name == "unsigned")
    return Context.UnsignedIntTy;
  const auto *Found = dyn_cast_or_null<TypeDecl>(lookUp(Semantics, Scope, Name));
  return Found ? Context.getTypeDeclType(Found) : QualType();
}

std::optional<std::int64_t> numberNamed(Sema &Semantics, DeclContext *Scope, llvm::StringRef Name) {
  if (std::int64_t Number = Name == "true" ? 1 : 0;
      Name == "true" || Name == "false" || !Name.getAsInteger(0, Number))
    return Number;
  const auto *Constant = dyn_cast_or_null<EnumConstantDecl>(lookUp(Semantics, Scope, Name));
  return Constant ? std::optional(Constant->getInitVal().getExtValue()) : std::nullopt;
}

struct Choice {
  /// The Nth digit, to the base of their count, picks the Nth type parameter from the usual types.
  unsigned Types;
  unsigned Extent, Other;
  bool Flag;
};

class Chooser {
public:
  Chooser(Sema &Semantics, FunctionTemplateDecl *Template)
      : Semantics(Semantics), Template(Template) {
    Finder.TraverseDecl(Template->getTemplatedDecl());
    Usual = {Semantics.Context.FloatTy, Semantics.Context.IntTy};
    if (const QualType Half = typeNamed(Semantics, Template->getDeclContext(), "__half");
        !Half.isNull())
      Usual.push_back(Half);
  }

  llvm::Error take(const StatedArguments &Stated) {
    DeclContext *Scope = Template->getDeclContext();
    for (const NamedDecl *Parameter : *Template->getTemplateParameters()) {
      const auto Given = Stated.find(plainName(Parameter));
      if (Given == Stated.end())
        continue;
      if (isa<TemplateTypeParmDecl>(Parameter)) {
        Types[Parameter] = typeNamed(Semantics, Scope, Given->second);
        if (Types[Parameter].isNull())
          return llvm::createStringError("'" + Given->second + "' is not the name of a type");
      } else if (const auto Number = numberNamed(Semantics, Scope, Given->second)) {
        Numbers[Parameter] = *Number;
      } else {
        return llvm::createStringError("'" + Given->second + "' is not an integer");
      }
    }
    return llvm::Error::success();
  }

  std::optional<TemplateArgumentListInfo> argumentsFor(Choice Pick) {
    const SourceLocation Where = Template->getLocation();
    TemplateArgumentListInfo Arguments(Where, Where);
    std::size_t StatedLeft = Types.size() + Numbers.size();
    for (const NamedDecl *Parameter : *Template->getTemplateParameters()) {
      const auto *Type = dyn_cast<TemplateTypeParmDecl>(Parameter);
      const auto *Number = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
      const bool IsStated = Types.contains(Parameter) || Numbers.contains(Parameter);
      const TemplateArgumentLoc *Default =
          Type && Type->hasDefaultArgument()       ? &Type->getDefaultArgument()
          : Number && Number->hasDefaultArgument() ? &Number->getDefaultArgument()
                                                   : nullptr;
      if (Parameter->isParameterPack() || (Default && StatedLeft == 0))
        break;
      StatedLeft -= IsStated ? 1 : 0;
      if (Default && !IsStated && !Default->getArgument().isDependent()) {
        Arguments.addArgument(*Default);
        continue;
      }
      HasGuessed |= !IsStated;
      const TemplateArgument Chosen = Type ? typeFor(Type, Pick) : numberFor(Number, Pick);
      if (Chosen.isNull())
        return std::nullopt;
      Arguments.addArgument(Semantics.getTrivialTemplateArgumentLoc(
          Chosen, Type ? QualType() : Chosen.getIntegralType(), Where));
    }
    if (Pick.Types != 0)
      return std::nullopt;
    return Arguments;
  }

  bool HasGuessed = false;

private:
  TemplateArgument typeFor(const TemplateTypeParmDecl *Parameter, Choice &Pick) const {
    if (Types.contains(Parameter))
      return Types.lookup(Parameter);
    return Usual[std::exchange(Pick.Types, Pick.Types / Usual.size()) % Usual.size()];
  }

  TemplateArgument numberFor(const NonTypeTemplateParmDecl *Parameter, Choice Pick) const {
    const ASTContext &Context = Semantics.Context;
    if (!Parameter)
      return {};
    const QualType Kind =
        Parameter->getType()->isDependentType() ? Context.IntTy : Parameter->getType();
    if (!Kind->isIntegralOrEnumerationType() || Kind->isIncompleteType())
      return {};
    std::int64_t Chosen = Finder.Extents.contains(Parameter->getIndex()) ? Pick.Extent : Pick.Other;
    if (Kind->isBooleanType() || Kind->isEnumeralType())
      Chosen = Pick.Flag ? 1 : 0;
    return {Context, Context.MakeIntValue(Numbers.lookup_or(Parameter, Chosen), Kind), Kind};
  }

  Sema &Semantics;
  FunctionTemplateDecl *Template;
  ExtentFinder Finder;
  std::vector<QualType> Usual;
  llvm::DenseMap<const NamedDecl *, QualType> Types;
  llvm::DenseMap<const NamedDecl *, std::int64_t> Numbers;
};

const FunctionDecl *instantiate(Sema &Semantics, FunctionTemplateDecl *Template,
                                TemplateArgumentListInfo &Arguments,
                                llvm::DenseSet<const FunctionDecl *> &Tried) {
  const DiagnosticErrorTrap Errors(Semantics.getDiagnostics());
  sema::TemplateDeductionInfo Deduction(Template->getLocation());
  FunctionDecl *Instance = nullptr;
  if (Semantics.DeduceTemplateArguments(Template, &Arguments, Instance, Deduction) !=
          TemplateDeductionResult::Success ||
      // Its errors would not come a second time.
      !Tried.insert(Instance).second)
    return nullptr;
  Semantics.InstantiateFunctionDefinition(Template->getLocation(), Instance, /*Recursive=*/true,
                                          /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
  Semantics.PerformPendingInstantiations();
  return Errors.hasErrorOccurred() || Instance->isInvalidDecl() ? nullptr
                                                                : Instance->getDefinition();
}

} // namespace

llvm::Expected<Instantiation> instantiatePlausibly(Ast &Code, FunctionTemplateDecl *Template,
                                                   const StatedArguments &Stated) {
  Sema &Semantics = Code.Unit.sema();
  Chooser Choices(Semantics, Template);
  if (llvm::Error Error = Choices.take(Stated))
    return Error;

  // Our guesses are not the user's errors.
  Semantics.getDiagnostics().setSuppressAllDiagnostics(true);
  Instantiation Made;
  llvm::DenseSet<const FunctionDecl *> Tried;
  const auto TryUntil = [&](std::size_t Count, std::initializer_list<Choice> Picks) {
    for (const Choice Pick : Picks)
      if (auto Arguments = Made.Instances.size() < std::min(Count, MaxGuesses)
                               ? Choices.argumentsFor(Pick)
                               : std::nullopt)
        if (const FunctionDecl *Instance = instantiate(Semantics, Template, *Arguments, Tried))
          Made.Instances.push_back(Instance);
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
  Semantics.getDiagnostics().setSuppressAllDiagnostics(false);
  Made.IsGuessed = Choices.HasGuessed;
  if (Made.Instances.empty() && !Stated.empty() && !Code.errorIn(Template->getTemplatedDecl()))
    return llvm::createStringError("the template does not compile with these arguments");
  return Made;
}

} // namespace cudalint::lower
