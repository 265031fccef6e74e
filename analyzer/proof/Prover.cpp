#include "analyzer/proof/Prover.h"

#include "analyzer/proof/Uses.h"

namespace cudalint {

using namespace clang;

llvm::ArrayRef<const FunctionDecl *> Prover::kernelsRunning(const FunctionDecl *Function) {
  if (Runners.empty())
    for (const FunctionDecl *Kernel : Names.kernels())
      for (const FunctionDecl *Reached : Effects.of(Kernel).Functions)
        Runners[Reached].push_back(Kernel);
  return Runners[Function];
}

bool Prover::isOnlyLaunched(const FunctionDecl *Kernel) const {
  return Names.knowsEveryMention(Kernel) &&
         llvm::all_of(Names.referencesTo(Kernel), [](const Reference &Use) {
           return Use.Launch && !lower::configurationOf(Use.Launch).empty();
         });
}

bool Prover::readsOwnIndices(const FunctionDecl *Kernel) {
  const Footprint &Does = Effects.of(Kernel);
  return !Does.HidesIndices && llvm::all_of(Does.IndexReads, [&](const Expr *Read) {
    return Text.contains(Kernel->getBody()->getSourceRange(), Read->getBeginLoc());
  });
}

bool Prover::countsLines() {
  const auto HasLineMacro = [&](const FunctionDecl *Function) {
    return llvm::any_of(
        Text.expansionsIn(Function->getSourceRange()), [&](const TextIndex::Word &Use) {
          return Use.Name->isStr("__LINE__") &&
                 Code.Unit.isInProject(Code.Unit.sources().getSpellingLoc(Use.Where));
        });
  };
  if (!CountsLines)
    CountsLines = llvm::any_of(Names.kernels(), [&](const FunctionDecl *Kernel) {
      return llvm::any_of(Effects.of(Kernel).Functions, HasLineMacro);
    });
  return *CountsLines;
}

bool Prover::isExported(const FunctionDecl *Function) const {
  const SourceManager &Sources = Code.Unit.sources();
  const auto IsHere = [&](const Decl *D) { return Sources.isInMainFile(D->getLocation()); };
  const FunctionDecl *Written = lower::patternOf(Function);
  return Function->isExternallyVisible() && IsHere(Written) &&
         !llvm::all_of(Written->redecls(), IsHere);
}

bool Prover::hasUnseenCallers(const FunctionDecl *Function) {
  llvm::SmallSetVector<const FunctionDecl *, 8> Callers;
  Callers.insert(Function);
  for (std::size_t Next = 0; Next < Callers.size(); ++Next) {
    const FunctionDecl *Callee = Callers[Next];
    if (Callee->hasAttr<CUDAGlobalAttr>())
      continue;
    const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
    if (isExported(Callee) || Text.isInSkippedText(Callee->getIdentifier()) ||
        (Method && Method->isVirtual()))
      return true;
    for (const Reference &Use : Names.referencesTo(Callee)) {
      const auto *Call = dyn_cast_or_null<CallExpr>(userOf(Names.parentsIn(Use.Within), Use.Name));
      if (!Use.Within || (!isa<CXXConstructExpr>(Use.Name) &&
                          (!Call || Call->getCallee()->IgnoreParenImpCasts() != Use.Name)))
        return true;
      Callers.insert(Use.Within);
    }
  }
  return false;
}

std::vector<gpu::Dim3> Prover::blocksOf(const FunctionDecl *Function) {
  std::vector<gpu::Dim3> Blocks;
  if (hasUnseenCallers(Function))
    return {};
  for (const FunctionDecl *Kernel : kernelsRunning(Function)) {
    if (!isOnlyLaunched(Kernel) || isExported(Kernel) || Names.referencesTo(Kernel).empty())
      return {};
    for (const Reference &Use : Names.referencesTo(Kernel)) {
      const std::vector<const Expr *> Sides = Tree.sidesOf(lower::configurationOf(Use.Launch)[1]);
      std::array<unsigned, 3> Block{1, 1, 1};
      for (const auto [Length, Side] : llvm::zip(Block, Sides))
        Length = std::clamp<std::int64_t>(Tree.constantOf(Side).value_or(0), 0, UINT_MAX);
      Blocks.push_back({Block[0], Block[1], Block[2]});
      if (Sides.empty() || !gpu::isLaunchable(Blocks.back()))
        return {};
    }
  }
  return Blocks;
}

Prover::Attributes Prover::attributesOf(const FunctionDecl *Kernel) const {
  Attributes Found;
  const auto Note = [&](llvm::StringRef Spelling) {
    const llvm::StringRef Name = Spelling.trim('_');
    if (Name == "cluster_dims" || Name == "block_size")
      Found.FixesGrid = true;
    else if (Name == "launch_bounds")
      Found.BoundsBlock = true;
    else if (!llvm::is_contained({"global", "forceinline", "always_inline", "inline", "noinline",
                                  "maxnreg", "restrict", "grid_constant", "visibility", "used",
                                  "unused", "maybe_unused", "deprecated"},
                                 Name))
      Found.Unknown.push_back("the attribute '" + Spelling.str() + "'");
  };
  // Clang drops an attribute that it does not know, so the toolkit's macros for them are read too.
  const SourceManager &Sources = Code.Unit.sources();
  for (const FunctionDecl *Declaration : lower::patternOf(Kernel)->redecls()) {
    for (const Attr *Attribute : Declaration->attrs())
      if (!Attribute->isImplicit())
        Note(Attribute->getSpelling());
    const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Declaration->getBeginLoc());
    const std::size_t Start =
        Sources.getBufferData(File).take_front(Offset).find_last_of(";{}") + 1;
    const SourceRange Head(Sources.getComposedLoc(File, Start),
                           Declaration->doesThisDeclarationHaveABody()
                               ? Declaration->getBody()->getBeginLoc()
                               : Declaration->getEndLoc());
    for (const TextIndex::Word &Use :
         llvm::concat<const TextIndex::Word>(Text.expansionsIn(Head), Text.skippedWordsIn(Head)))
      if (const llvm::StringRef Name = Use.Name->getName();
          Name.starts_with("__") && Name.ends_with("__") && Name == Name.lower() &&
          !Sources.isInSystemMacro(Use.Where) &&
          (!Use.Macro || !Code.Unit.isInProject(Use.Macro->getDefinitionLoc())))
        Note(Name);
  }
  return Found;
}

} // namespace cudalint
