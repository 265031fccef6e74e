#include "analyzer/proof/NameIndex.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {

using namespace clang;

namespace {

template <typename Map, typename Key> auto listAt(const Map &Lists, Key Where) {
  const auto Entry = Lists.find(Where);
  using List = llvm::ArrayRef<typename Map::mapped_type::value_type>;
  return Entry == Lists.end() ? List() : List(Entry->second);
}

} // namespace

class NameIndex::Builder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Builder(NameIndex &Index) : Index(Index) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    const auto *Scope = dyn_cast_or_null<DeclContext>(D);
    const llvm::SaveAndRestore InFunction(Within, Function ? Function : Within);
    const llvm::SaveAndRestore InPattern(IsInPattern,
                                         Scope ? Scope->isDependentContext() : IsInPattern);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    if (!Declared.insert(D).second)
      return true;
    // `using` gives the name another way to be reached, and is no declaration of its own.
    if (!isa<UsingDecl, UsingShadowDecl>(D))
      Index.Known.insert(D->getLocation());
    Index.Declarations[D->getIdentifier()].push_back(D);
    if (const auto *Directive = dyn_cast<UsingDirectiveDecl>(D))
      Index.Directives.push_back(Directive);
    if (IsInPattern || D->isInvalidDecl())
      return true;
    if (const auto *Variable = dyn_cast<VarDecl>(D))
      Index.Variables[D->getLocation()].push_back(Variable);
    if (const auto *Function = dyn_cast<FunctionDecl>(D);
        Function && Function->doesThisDeclarationHaveABody() && Function->getBody()) {
      Index.Functions[Function->getBody()->getBeginLoc()].push_back(Function);
      if (Function->hasAttr<CUDAGlobalAttr>())
        Index.Kernels.push_back(Function);
    }
    return true;
  }

  bool VisitCUDAKernelCallExpr(const CUDAKernelCallExpr *Call) override {
    const Expr *Name = Call->getCallee()->IgnoreParenImpCasts();
    LaunchByName[Name] = Call;
    if (!IsInPattern && Seen.insert({Call, Within}).second)
      Index.Launches[Call->getBeginLoc()].push_back({Name, Within, Call});
    llvm::SmallVector<const Stmt *> Work(lower::configurationOf(Call).take_front(2));
    while (!Work.empty())
      if (const Stmt *Next = Work.pop_back_val(); Next && InShapes.insert(Next).second)
        llvm::append_range(Work, Next->children());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    // `decltype(&kernel)` gives no way to launch it.
    if (E->isNonOdrUse() == NOUR_Unevaluated && E->getDecl()->hasAttr<CUDAGlobalAttr>() &&
        !LaunchByName.contains(E)) {
      Index.Known.insert(E->getLocation());
      return true;
    }
    return add(E, E->getDecl(), E->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return add(E, E->getMemberDecl(), E->getMemberLoc());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    return add(E, E->getConstructor(), {});
  }

private:
  bool add(const Expr *E, const Decl *Target, SourceLocation Where) {
    // Instances share the nodes that do not depend on their arguments.
    if (IsInPattern || !Seen.insert({E, Within}).second)
      return true;
    Index.Known.insert(Where);
    Index.References[Target->getCanonicalDecl()].push_back(
        {E, Within, LaunchByName.lookup(E), InShapes.contains(E)});
    return true;
  }

  NameIndex &Index;
  const FunctionDecl *Within = nullptr;
  bool IsInPattern = false;
  llvm::DenseSet<const Decl *> Declared;
  llvm::DenseSet<std::pair<const Expr *, const FunctionDecl *>> Seen;
  llvm::DenseSet<const Stmt *> InShapes;
  llvm::DenseMap<const Expr *, const CUDAKernelCallExpr *> LaunchByName;
};

NameIndex::NameIndex(lower::Ast &Code, const TextIndex &Text) : Text(Text) {
  Builder Visitor(*this);
  for (const Decl *D : Code.Context.getTranslationUnitDecl()->noload_decls())
    if (Code.isInProject(D))
      Visitor.TraverseDecl(D);
}

llvm::ArrayRef<Reference> NameIndex::referencesTo(const Decl *Name) const {
  return listAt(References, Name->getCanonicalDecl());
}

bool NameIndex::knowsEveryMention(const NamedDecl *Name) const {
  const auto IsKnown = [&](SourceLocation Where) { return Known.contains(Where); };
  if (const FunctionDecl *Owner = ownerOf(Name); Owner && Owner->getBody())
    return llvm::all_of(Text.wordsIn(Owner->getBody()->getSourceRange()), [&](const auto &Word) {
      return Word.Name != Name->getIdentifier() || IsKnown(Word.Where);
    });
  return llvm::all_of(Text.mentionsOf(Name->getIdentifier()), IsKnown);
}

llvm::ArrayRef<const NamedDecl *> NameIndex::declarationsOf(const IdentifierInfo *Name) const {
  return listAt(Declarations, Name);
}

llvm::ArrayRef<const FunctionDecl *> NameIndex::instancesOf(const FunctionDecl *Function) const {
  return listAt(Functions,
                Function->getBody() ? Function->getBody()->getBeginLoc() : SourceLocation());
}

llvm::ArrayRef<const VarDecl *> NameIndex::instancesOf(const VarDecl *Variable) const {
  return listAt(Variables, Variable->getLocation());
}

llvm::ArrayRef<Reference> NameIndex::instancesOf(const CUDAKernelCallExpr *Launch) const {
  return listAt(Launches, Launch->getBeginLoc());
}

const ParentMap &NameIndex::parentsIn(const FunctionDecl *Function) {
  return Parents.try_emplace(Function, Function ? Function->getBody() : nullptr).first->second;
}

} // namespace cudalint
