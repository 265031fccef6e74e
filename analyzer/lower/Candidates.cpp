#include "analyzer/lower/Candidates.h"

#include "analyzer/lower/Lookup.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::lower {

using namespace clang;

namespace {

/// Of one class template.
constexpr std::size_t MaxKnownInstances = 2;

/// `static_assert(Width == 576)` is quoted with its numbers, and one of them is what it asks for.
llvm::SmallSetVector<std::int64_t, 16> numbersAfter(llvm::StringRef Error) {
  llvm::SmallSetVector<std::int64_t, 16> Numbers;
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Error, Words, " '()<>,");
  for (llvm::StringRef Word : Words)
    if (std::int64_t Number = 0; !Word.consumeInteger(10, Number) && Number > 1)
      Numbers.insert(Number);
  Numbers.insert_range(std::array{128, 8, 1024, 2, 64, 256, 4, 16, 1, 32, 512, 4096, 65536, 0});
  return Numbers;
}

const CXXRecordDecl *classOf(const CXXBaseSpecifier &Base) {
  if (const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl())
    return Class->getDefinition();
  const auto *Dependent = Base.getType()->getAs<TemplateSpecializationType>();
  const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
      Dependent ? Dependent->getTemplateName().getAsTemplateDecl() : nullptr);
  return Template ? Template->getTemplatedDecl()->getDefinition() : nullptr;
}

bool hasMember(const CXXRecordDecl *Class, DeclarationName Member) {
  // A template may derive from another instance of itself.
  llvm::SmallSetVector<const CXXRecordDecl *, 4> Parts;
  Parts.insert(Class->getDefinition());
  for (std::size_t Next = 0; Next < Parts.size();)
    if (const CXXRecordDecl *Part = Parts[Next++]) {
      if (!Part->lookup(Member).empty())
        return true;
      Parts.insert_range(llvm::map_range(Part->bases(), classOf));
    }
  return false;
}

const TemplateArgumentLoc *writtenDefaultOf(const NamedDecl *Parameter) {
  const auto Of = [](const auto *Kind) {
    return Kind->hasDefaultArgument() ? &Kind->getDefaultArgument() : nullptr;
  };
  return isa<TemplateTypeParmDecl>(Parameter)      ? Of(cast<TemplateTypeParmDecl>(Parameter))
         : isa<NonTypeTemplateParmDecl>(Parameter) ? Of(cast<NonTypeTemplateParmDecl>(Parameter))
                                                   : Of(cast<TemplateTemplateParmDecl>(Parameter));
}

} // namespace

TemplateArgumentListInfo spell(Sema &Semantics, const TemplateArguments &Arguments,
                               SourceLocation Where) {
  TemplateArgumentListInfo Spelt(Where, Where);
  for (const TemplateArgument &Argument : Arguments)
    Spelt.addArgument(Semantics.getTrivialTemplateArgumentLoc(
        Argument, Argument.getNonTypeTemplateArgumentType(), Where));
  return Spelt;
}

TemplateArgument numberFor(const NamedDecl *Parameter, std::int64_t Number) {
  const ASTContext &Context = Parameter->getASTContext();
  const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
  if (!Value)
    return {};
  const QualType Kind = Value->getType()->isDependentType() ? Context.IntTy : Value->getType();
  if (!Kind->isIntegralOrEnumerationType() || Kind->isIncompleteType())
    return {};
  return {Context, Context.MakeIntValue(Number, Kind), Kind};
}

TemplateArgument defaultOf(const NamedDecl *Parameter) {
  const TemplateArgumentLoc *Default = writtenDefaultOf(Parameter);
  return Default && !Default->getArgument().isDependent() ? Default->getArgument()
                                                          : TemplateArgument();
}

unsigned countRequired(const TemplateParameterList &Parameters) {
  unsigned Count = 0;
  for (const auto [Index, Parameter] : llvm::enumerate(Parameters)) {
    if (Parameter->isParameterPack())
      break;
    if (!writtenDefaultOf(Parameter))
      Count = Index + 1;
  }
  return Count;
}

Candidates::Candidates(Ast &Code)
    : Code(Code), UsualTypes{Code.Context.FloatTy, Code.Context.IntTy} {
  TranslationUnitDecl *File = Code.Context.getTranslationUnitDecl();
  const auto Add = [&](std::vector<QualType> &Types, llvm::StringRef Name) {
    if (const QualType Type = typeNamed(Code.Unit.sema(), File, Name); !Type.isNull())
      Types.push_back(Type);
  };
  Add(UsualTypes, "__half");
  for (const char *Name : {"__nv_bfloat16", "__nv_fp8_e4m3", "uint8_t", "int64_t", "unsigned",
                           "double", "int8_t", "float4", "__half2", "nvcuda::wmma::row_major"})
    Add(RarerTypes, Name);
  // This leaves the precompiled headers on disk.
  for (Decl *D : File->noload_decls())
    collect(D);
}

void Candidates::collect(Decl *D) {
  if (!Code.Unit.isOwn(D->getLocation()) || D->isInvalidDecl())
    return;
  if (auto *Template = dyn_cast<ClassTemplateDecl>(D))
    D = Template->getTemplatedDecl();
  if (isa<NamespaceDecl, LinkageSpecDecl>(D))
    for (Decl *Inner : cast<DeclContext>(D)->noload_decls())
      collect(Inner);
  else if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
           Class && Class->isThisDeclarationADefinition() &&
           !isa<ClassTemplatePartialSpecializationDecl>(Class))
    Classes.push_back(Class);
  else if (auto *Function = dyn_cast<FunctionDecl>(D); Function && !isa<CXXMethodDecl>(Function) &&
                                                       Function->doesThisDeclarationHaveABody() &&
                                                       hasWritten<CUDADeviceAttr>(Function))
    DeviceFunctions.push_back(Function);
}

TemplateArgument Candidates::usual(const NamedDecl *Parameter, Choice &Pick, bool IsExtent) const {
  if (isa<TemplateTypeParmDecl>(Parameter))
    return UsualTypes[std::exchange(Pick.Types, Pick.Types / UsualTypes.size()) %
                      UsualTypes.size()];
  const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
  if (!Value)
    return {};
  if (const TemplateArguments Functions = functionsFor(Value); !Functions.empty())
    return Functions.front();
  const bool IsSwitch = Value->getType()->isBooleanType() || Value->getType()->isEnumeralType();
  return numberFor(Value, IsSwitch ? Pick.Flag : IsExtent ? Pick.Extent : Pick.Other);
}

TemplateArguments Candidates::functionsFor(const NonTypeTemplateParmDecl *Parameter) const {
  TemplateArguments Found;
  const QualType Wanted = Parameter->getType()->getPointeeType();
  if (Wanted.isNull())
    return Found;
  for (FunctionDecl *Function : DeviceFunctions)
    if (Code.Context.hasSameFunctionTypeIgnoringExceptionSpec(Wanted, Function->getType()))
      Found.emplace_back(Function, Parameter->getType());
  return Found;
}

TemplateArguments Candidates::instancesOf(ClassTemplateDecl *Template) const {
  TemplateArguments Found;
  for (const ClassTemplateSpecializationDecl *Instance : Template->specializations())
    if (Found.size() < MaxKnownInstances && Instance->hasDefinition() && !Instance->isInvalidDecl())
      Found.emplace_back(Code.Context.getCanonicalTagType(Instance));
  const TemplateParameterList &Parameters = *Template->getTemplateParameters();
  for (Choice Pick :
       {Choice{0, 32, 32, true}, Choice{0, 4, 4, false}, Choice{0, 128, 128, false}}) {
    TemplateArguments Arguments;
    for (const NamedDecl *Parameter : Parameters.asArray().take_front(countRequired(Parameters)))
      Arguments.push_back(usual(Parameter, Pick, /*IsExtent=*/false));
    if (llvm::any_of(Arguments, std::mem_fn(&TemplateArgument::isNull)))
      break;
    TemplateArgumentListInfo Spelt = spell(Code.Unit.sema(), Arguments, Template->getLocation());
    const QualType Made = Code.Unit.sema().CheckTemplateIdType(
        ElaboratedTypeKeyword::None, clang::TemplateName(Template), Template->getLocation(), Spelt,
        /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
    if (!Made.isNull())
      Found.emplace_back(Made);
  }
  return Found;
}

TemplateArguments Candidates::classesWith(llvm::ArrayRef<DeclarationName> Members) const {
  std::vector<std::pair<std::size_t, const CXXRecordDecl *>> Ranked;
  for (const CXXRecordDecl *Class : Classes) {
    const std::size_t Lacks =
        llvm::count_if(Members, [&](DeclarationName Member) { return !hasMember(Class, Member); });
    // Code under an `if constexpr` may use members that not every argument has.
    if (2 * Lacks < Members.size())
      Ranked.emplace_back(Lacks, Class);
  }
  llvm::stable_sort(Ranked, llvm::less_first());
  TemplateArguments Found;
  for (const CXXRecordDecl *Class : llvm::make_second_range(Ranked))
    if (ClassTemplateDecl *Template = Class->getDescribedClassTemplate())
      llvm::append_range(Found, instancesOf(Template));
    else
      Found.emplace_back(Code.Context.getCanonicalTagType(Class));
  return Found;
}

TemplateArguments Candidates::others(const NamedDecl *Parameter,
                                     llvm::SmallVector<DeclarationName> Members,
                                     llvm::StringRef Error) const {
  TemplateArguments Found;
  if (isa<TemplateTypeParmDecl>(Parameter)) {
    if (Error.consume_front("no member named '") || Error.consume_front("no type named '"))
      Members.emplace_back(&Code.Context.Idents.get(Error.split('\'').first));
    Found = classesWith(Members);
    for (const QualType Type : llvm::concat<const QualType>(llvm::reverse(UsualTypes), RarerTypes))
      if (llvm::all_of(Members, [&](DeclarationName Member) {
            return Type->getAsCXXRecordDecl() && hasMember(Type->getAsCXXRecordDecl(), Member);
          }))
        Found.emplace_back(Type);
    return Found;
  }
  const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
  if (!Value || numberFor(Value, 0).isNull())
    return Value ? functionsFor(Value) : Found;
  if (const EnumDecl *Enumeration = Value->getType()->getAsEnumDecl())
    for (const EnumConstantDecl *Constant : Enumeration->enumerators())
      Found.push_back(numberFor(Value, Constant->getInitVal().getExtValue()));
  else if (Value->getType()->isBooleanType())
    Found = {numberFor(Value, 0), numberFor(Value, 1)};
  else
    for (const std::int64_t Number : numbersAfter(Error))
      Found.push_back(numberFor(Value, Number));
  return Found;
}

} // namespace cudalint::lower
