#include "analyzer/lower/Templates.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::lower {

using namespace clang;

namespace {

/// Each type parameter is tried as float and as int, in so many combinations.
constexpr unsigned MaxTypeChoices = 8;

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

struct Choice {
  unsigned IntegerTypes; ///< Bit N: whether the Nth type parameter is int rather than float.
  unsigned Extent, Other;
  bool Flag;
};

std::optional<TemplateArgumentListInfo> argumentsFor(Sema &Semantics,
                                                     const FunctionTemplateDecl *Template,
                                                     const llvm::DenseSet<unsigned> &Extents,
                                                     Choice Pick) {
  const ASTContext &Context = Semantics.getASTContext();
  const SourceLocation Where = Template->getLocation();
  TemplateArgumentListInfo Arguments(Where, Where);
  for (const NamedDecl *Parameter : *Template->getTemplateParameters()) {
    const auto *Type = dyn_cast<TemplateTypeParmDecl>(Parameter);
    const auto *Number = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
    if (Parameter->isParameterPack() || (Type && Type->hasDefaultArgument()) ||
        (Number && Number->hasDefaultArgument()))
      break;
    if (Type) {
      const QualType Chosen = Pick.IntegerTypes % 2 != 0 ? Context.IntTy : Context.FloatTy;
      Pick.IntegerTypes /= 2;
      Arguments.addArgument(Semantics.getTrivialTemplateArgumentLoc(Chosen, {}, Where));
      continue;
    }
    const QualType Kind = !Number                                ? QualType()
                          : Number->getType()->isDependentType() ? Context.IntTy
                                                                 : Number->getType();
    if (Kind.isNull() || !Kind->isIntegralOrEnumerationType() || Kind->isIncompleteType())
      return std::nullopt;
    unsigned Chosen = Extents.contains(Number->getIndex()) ? Pick.Extent : Pick.Other;
    if (Kind->isBooleanType() || Kind->isEnumeralType())
      Chosen = Pick.Flag ? 1 : 0;
    Arguments.addArgument(Semantics.getTrivialTemplateArgumentLoc(
        TemplateArgument(Context, Context.MakeIntValue(Chosen, Kind), Kind), Kind, Where));
  }
  if (Pick.IntegerTypes != 0)
    return std::nullopt;
  return Arguments;
}

const FunctionDecl *instantiate(Sema &Semantics, FunctionTemplateDecl *Template,
                                TemplateArgumentListInfo &Arguments) {
  const DiagnosticErrorTrap Errors(Semantics.getDiagnostics());
  sema::TemplateDeductionInfo Deduction(Template->getLocation());
  FunctionDecl *Instance = nullptr;
  if (Semantics.DeduceTemplateArguments(Template, &Arguments, Instance, Deduction) !=
      TemplateDeductionResult::Success)
    return nullptr;
  Semantics.InstantiateFunctionDefinition(Template->getLocation(), Instance, /*Recursive=*/true,
                                          /*DefinitionRequired=*/false, /*AtEndOfTU=*/true);
  Semantics.PerformPendingInstantiations();
  return Errors.hasErrorOccurred() || Instance->isInvalidDecl() ? nullptr
                                                                : Instance->getDefinition();
}

} // namespace

std::vector<const FunctionDecl *> instantiatePlausibly(Ast &Code, FunctionTemplateDecl *Template) {
  Sema &Semantics = Code.Unit.sema();
  ExtentFinder Finder;
  Finder.TraverseDecl(Template->getTemplatedDecl());
  const auto Try = [&](Choice Pick) -> const FunctionDecl * {
    auto Arguments = argumentsFor(Semantics, Template, Finder.Extents, Pick);
    return Arguments ? instantiate(Semantics, Template, *Arguments) : nullptr;
  };

  // Our guesses are not the user's errors.
  Semantics.getDiagnostics().setSuppressAllDiagnostics(true);
  std::vector<const FunctionDecl *> Instances;
  for (unsigned Types = 0; Types < MaxTypeChoices && Instances.empty(); ++Types)
    for (const Choice Pick :
         {Choice{Types, 32, 32, true}, {Types, 16, 16, false}, {Types, 32, 1, true}})
      if (const FunctionDecl *Instance = Try(Pick))
        Instances.push_back(Instance);
  Semantics.getDiagnostics().setSuppressAllDiagnostics(false);
  return Instances;
}

} // namespace cudalint::lower
