#include "analyzer/proof/Variability.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {

using namespace clang;

namespace {

constexpr std::size_t MaxListed = 4;

std::string quoted(const NamedDecl *Name) {
  const auto *Tag = dyn_cast<TagDecl>(Name);
  if (Tag && Tag->getTypedefNameForAnonDecl())
    Name = Tag->getTypedefNameForAnonDecl();
  return Name->getDeclName() ? "'" + Name->getNameAsString() + "'" : "an unnamed type";
}
std::string quoted(const IdentifierInfo *Name) { return "'" + Name->getName().str() + "'"; }

/// The declaration whose text \p D was made from, with the head of its template.
const Decl *writtenAs(const Decl *D) {
  const Decl *Pattern = nullptr;
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    Pattern = Function->getTemplateInstantiationPattern();
  else if (const auto *Record = dyn_cast<CXXRecordDecl>(D))
    Pattern = Record->getTemplateInstantiationPattern();
  else if (const auto *Variable = dyn_cast<VarDecl>(D))
    Pattern = Variable->getTemplateInstantiationPattern();
  D = Pattern ? Pattern : D;
  return D->getDescribedTemplate() ? D->getDescribedTemplate() : D;
}

/// Whether \p D is a host function, of which no proof knows more than the type that it declares to
/// return.
bool isOpaque(const Decl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  return Function && !Function->isConstexpr() && !Function->hasAttr<CUDADeviceAttr>() &&
         !Function->hasAttr<CUDAGlobalAttr>() &&
         !Function->getDeclaredReturnType()->getContainedDeducedType();
}

/// The declaration that says most of \p D, or null for an incomplete type.
const Decl *definitionOf(const Decl *D) {
  if (isa<EnumConstantDecl, FieldDecl>(D))
    return cast<Decl>(D->getDeclContext());
  if (const auto *Binding = dyn_cast<BindingDecl>(D))
    return Binding->getDecomposedDecl();
  if (const auto *Tag = dyn_cast<TagDecl>(D))
    return Tag->getDefinition();
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return Function->getDefinition() ? Function->getDefinition() : Function;
  const auto *Variable = dyn_cast<VarDecl>(D);
  return Variable && Variable->getInitializingDeclaration() ? Variable->getInitializingDeclaration()
                                                            : D;
}

} // namespace

/// Collects the declarations of the project that a node names, in its types too.
class Variability::Reader : public ConstDynamicRecursiveASTVisitor {
public:
  Reader(Variability &Owner, SourceRange Range, Reading &Found)
      : Owner(Owner), Range(Range), Found(Found) {
    ShouldVisitImplicitCode = true;
  }

  void read(const Decl *D) {
    if (const auto *Template = dyn_cast<TemplateDecl>(writtenAs(D)))
      for (const Decl *Same : Template->redecls())
        for (const NamedDecl *Parameter : *cast<TemplateDecl>(Same)->getTemplateParameters())
          TraverseDecl(Parameter);
    // Of a class, only the layout: the other members are read when they are named.
    if (const auto *Record = dyn_cast<CXXRecordDecl>(D)) {
      for (const CXXBaseSpecifier &Base : Record->bases())
        TraverseType(Base.getType());
      for (const FieldDecl *Field : Record->fields())
        TraverseDecl(Field);
      for (const Attr *Attribute : Record->attrs())
        TraverseAttr(Attribute);
      name(Record->getDestructor());
    } else if (isOpaque(D)) {
      TraverseType(cast<FunctionDecl>(D)->getReturnType());
    } else {
      TraverseDecl(D);
    }
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return name(E->getDecl()) && name(E->getFoundDecl());
  }
  bool VisitMemberExpr(const MemberExpr *E) override { return name(E->getMemberDecl()); }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return name(E->getConstructor()) && name(E->getConstructor()->getParent());
  }
  bool VisitTypedefType(const TypedefType *T) override { return name(T->getDecl()); }
  bool VisitUsingType(const UsingType *T) override {
    return name(T->getDecl()) && TraverseType(T->desugar());
  }
  bool VisitTagType(const TagType *T) override { return name(T->getDecl()); }
  bool VisitTemplateSpecializationType(const TemplateSpecializationType *T) override {
    return name(T->getTemplateName().getAsTemplateDecl()) &&
           (!T->isSugared() || TraverseType(T->desugar()));
  }
  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc Qualifier) override {
    if (Qualifier &&
        Qualifier.getNestedNameSpecifier().getKind() == NestedNameSpecifier::Kind::Namespace)
      name(dyn_cast<NamespaceAliasDecl>(
          Qualifier.getNestedNameSpecifier().getAsNamespaceAndPrefix().Namespace));
    return ConstDynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(Qualifier);
  }

private:
  bool name(const Decl *D) {
    D = D && Owner.Code.isInProject(D) ? definitionOf(D) : nullptr;
    if (!D || !Found.Named.insert(D))
      return true;
    const SourceLocation Where = writtenAs(D)->getLocation();
    const auto IsOptional = [&](SourceLocation At) {
      return !Owner.Text.contains(Range, At) && Owner.Text.isOptionalAt(At, Range.getBegin());
    };
    const auto ChoosesIt = [&](const UsingDirectiveDecl *Using) {
      return Using->getNominatedNamespace()->Encloses(D->getDeclContext()) &&
             IsOptional(Using->getLocation());
    };
    if (IsOptional(Where) || llvm::any_of(Owner.Names.usingDirectives(), ChoosesIt))
      Found.Doubts.emplace_back(Cause::Choice, quoted(cast<NamedDecl>(D)));
    return true;
  }

  Variability &Owner;
  SourceRange Range;
  Reading &Found;
};

void Variability::readText(SourceRange Range, const std::string &Name, Reading &Found) {
  const SourceManager &Sources = Code.Unit.sources();
  if (Text.hasDirectiveIn(Range))
    Found.Doubts.emplace_back(Cause::Directive, Name);
  for (const TextIndex::Word &Word : Text.wordsIn(Range))
    if (Text.isDefinedInSkippedText(Word.Name) && !Sources.isInSystemMacro(Word.Where))
      Found.Doubts.emplace_back(Cause::Choice, quoted(Word.Name));
  for (const TextIndex::Word &Use : Text.expansionsIn(Range)) {
    const SourceLocation Definition = Use.Macro->getDefinitionLoc();
    if (Definition.isInvalid() || Sources.isInSystemMacro(Use.Where))
      continue;
    const bool IsOurs = Code.Unit.isInProject(Definition);
    if (Text.isDefinedInSkippedText(Use.Name) || Sources.isWrittenInCommandLineFile(Definition) ||
        Use.Name->getName().starts_with("__CUDA") ||
        (IsOurs && Text.isOptionalAt(Definition, Use.Where)))
      Found.Doubts.emplace_back(Cause::Choice, quoted(Use.Name));
    if (IsOurs && Text.skipsHeaderAfter(Definition))
      Found.Doubts.emplace_back(Cause::SkippedHeader, quoted(Use.Name));
    if (Use.Name->isStr("assert") && llvm::none_of(Use.Macro->tokens(), [&](const Token &Part) {
          return llvm::is_contained(Use.Macro->params(), Part.getIdentifierInfo());
        }))
      Found.Doubts.emplace_back(Cause::Assert, Name);
  }
}

void Variability::readName(const NamedDecl *Name, Reading &Found) {
  // A member that skipped text adds or changes lies in its class, which is read as a whole.
  if (!Text.isInSkippedText(Name->getIdentifier()) ||
      (Name->isCXXClassMember() && !isa<FunctionDecl>(Name)))
    return;
  const FunctionDecl *Owner = ownerOf(Name);
  if (!Owner ||
      llvm::is_contained(llvm::map_range(Text.skippedWordsIn(writtenAs(Owner)->getSourceRange()),
                                         [](const TextIndex::Word &Word) { return Word.Name; }),
                         Name->getIdentifier()))
    Found.Doubts.emplace_back(Cause::SkippedUse, quoted(Name));
}

const Variability::Reading &Variability::read(Node Subject) {
  const auto [Entry, IsNew] = Readings.try_emplace(Subject.getOpaqueValue());
  Reading &Found = Entry->second;
  if (!IsNew)
    return Found;
  if (const auto *S = dyn_cast<const Stmt *>(Subject)) {
    readText(S->getSourceRange(), "the call at " + Code.Unit.describe(S->getBeginLoc()), Found);
    Reader(*this, S->getSourceRange(), Found).TraverseStmt(S);
    return Found;
  }
  const auto *D = cast<NamedDecl>(cast<const Decl *>(Subject));
  // A class template is named along with its instance, which is what counts.
  if (!isa<ClassTemplateDecl>(D)) {
    const SourceRange Range(writtenAs(D)->getBeginLoc(),
                            isOpaque(D) ? writtenAs(D)->getLocation() : writtenAs(D)->getEndLoc());
    readText(Range, quoted(D), Found);
    // Default arguments may stand in another declaration.
    for (const Decl *Same : writtenAs(D)->redecls())
      if (isa<FunctionDecl, FunctionTemplateDecl>(Same) && Same != writtenAs(D) && !isOpaque(D))
        readText(Same->getSourceRange(), quoted(D), Found);
    Reader(*this, Range, Found).read(D);
  }
  readName(D, Found);
  if (const auto *Enumeration = dyn_cast<EnumDecl>(D))
    for (const EnumConstantDecl *Constant : Enumeration->enumerators())
      readName(Constant, Found);
  return Found;
}

/// Adds the statements from which \p Function gets its template arguments, and those of the
/// templates that they stand in.
void Variability::addInstantiations(const FunctionDecl *Function, llvm::SetVector<Node> &Nodes,
                                    llvm::DenseSet<const FunctionDecl *> &Seen, Reading &Found) {
  if (!Function || !Function->isTemplateInstantiation() || !Seen.insert(Function).second)
    return;
  addInstantiations(ownerOf(Function), Nodes, Seen, Found);
  if (ownerOf(Function) && !Function->getPrimaryTemplate())
    return;
  readName(Function, Found);
  if (Names.referencesTo(Function).empty())
    Found.Doubts.emplace_back(Cause::Arguments, quoted(Function));
  for (const Reference &Use : Names.referencesTo(Function)) {
    const ParentMap &Parents = Names.parentsIn(Use.Within);
    const Stmt *Whole = Use.Name;
    while (isa_and_nonnull<Expr, DeclStmt>(Parents.getParent(Whole)))
      Whole = Parents.getParent(Whole);
    Nodes.insert(Whole);
    addInstantiations(Use.Within, Nodes, Seen, Found);
  }
}

std::vector<std::string> Variability::doubtsAbout(llvm::ArrayRef<Node> Subjects,
                                                  llvm::ArrayRef<Reference> Launches) {
  llvm::SetVector<Node> Nodes;
  llvm::DenseSet<const FunctionDecl *> Seen;
  Reading Whole;
  for (const Node Next : Subjects) {
    Nodes.insert(Next);
    const auto *Subject = cast_or_null<NamedDecl>(dyn_cast<const Decl *>(Next));
    if (!Subject)
      continue;
    if (Subject->hasAttr<CUDAGlobalAttr>())
      addInstantiations(cast<FunctionDecl>(Subject), Nodes, Seen, Whole);
    if (Text.skipsHeaderAfter(Subject->getCanonicalDecl()->getLocation()))
      Whole.Doubts.emplace_back(Cause::SkippedHeader, quoted(Subject));
  }
  for (const Reference &Launch : Launches) {
    Nodes.insert(Launch.Launch->getConfig());
    // The types of the arguments choose among overloads.
    if (const auto *Kernel = Launch.Launch->getDirectCallee();
        Kernel &&
        llvm::any_of(Names.declarationsOf(Kernel->getIdentifier()), [&](const NamedDecl *Other) {
          return isa<FunctionDecl>(Other) &&
                 Other->getCanonicalDecl() != Kernel->getCanonicalDecl();
        }))
      Nodes.insert(Launch.Launch);
    addInstantiations(Launch.Within, Nodes, Seen, Whole);
    if (Text.hasDirectiveIn(Launch.Launch->getSourceRange()))
      Whole.Doubts.emplace_back(Cause::Directive, "a launch");
  }
  for (std::size_t Next = 0; Next < Nodes.size(); ++Next) {
    const Reading &Part = read(Nodes[Next]);
    Nodes.insert_range(Part.Named);
    llvm::append_range(Whole.Doubts, Part.Doubts);
  }

  constexpr std::array Sentences = {
      "#if or #include gives a part of ", "#if or the build chooses ",
      "code that #if skips names ",       "a header that #if skips may bear on ",
      "NDEBUG hides an assert in ",       "no call in this file shows the template arguments of "};
  std::map<Cause, std::vector<std::string>> ByCause;
  for (const auto &[Why, Name] : Whole.Doubts)
    if (!llvm::is_contained(ByCause[Why], Name))
      ByCause[Why].push_back(Name);
  std::vector<std::string> Doubts;
  Doubts.reserve(ByCause.size());
  for (const auto &[Why, Listed] : ByCause)
    Doubts.push_back(Sentences[static_cast<unsigned>(Why)] + listBriefly(Listed));
  return Doubts;
}

std::string listBriefly(llvm::ArrayRef<std::string> Items) {
  if (Items.size() > MaxListed)
    return llvm::join(Items.take_front(MaxListed - 1), ", ") + " and " +
           std::to_string(Items.size() - (MaxListed - 1)) + " more";
  return Items.size() < 2 ? llvm::join(Items, "")
                          : llvm::join(Items.drop_back(), ", ") + " and " + Items.back();
}

} // namespace cudalint
