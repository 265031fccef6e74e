#include "analyzer/lower/Proxies.h"

#include <clang/AST/Attr.h>

namespace cudalint::lower {

using namespace clang;

SourceLocation Proxies::adopt(SourceLocation Where) const {
  // What is in a library has no place of ours, so that nothing is reported there.
  return Guest.Unit.isInProject(Where)
             ? Home.Unit.adopt(Guest.Unit, Guest.Unit.sources().getFileLoc(Where))
             : SourceLocation();
}

IdentifierInfo *Proxies::nameOf(const NamedDecl *D) const {
  return &Home.Context.Idents.get(D->getNameAsString());
}

Proxies::Place Proxies::placeOf(const Ast &Owner, unsigned Kind, SourceRange Range) const {
  const SourceManager &Sources = Owner.Unit.sources();
  const auto Here = [&](SourceLocation Where) {
    return &Owner == &Home ? Sources.getFileLoc(Where) : adopt(Where);
  };
  return {Kind, Here(Range.getBegin()), Sources.getDecomposedSpellingLoc(Range.getBegin()).second,
          Here(Range.getEnd())};
}

void Proxies::addTwins(llvm::ArrayRef<const FunctionDecl *> Definitions) {
  for (const FunctionDecl *Function : Definitions) {
    // The instances of a template all have the same places.
    if (Function->isTemplated() || Function->isTemplateInstantiation() ||
        Function->hasAttr<CUDAGlobalAttr>() || !Home.Unit.isOwn(Function->getLocation()))
      continue;
    TwinFunctions.try_emplace(placeOf(Home, 0, Function->getLocation()), Function);
    for (llvm::SmallVector<const Stmt *> Work{Function->getBody()}; !Work.empty();)
      if (const Stmt *Next = Work.pop_back_val()) {
        llvm::append_range(Work, Next->children());
        // Host code is reported at its calls, and the ends of other nodes can take long to find.
        if (isa<CallExpr>(Next))
          TwinNodes.try_emplace(placeOf(Home, Next->getStmtClass(), Next->getSourceRange()), Next);
      }
  }
}

const Stmt *Proxies::of(const Stmt *Node) {
  const SourceRange Range = isa<Expr>(Node) ? Node->getSourceRange() : headOf(Node);
  if (const auto Twin = isa<CallExpr>(Node) && Guest.Unit.isInProject(Range.getBegin())
                            ? TwinNodes.find(placeOf(Guest, Node->getStmtClass(), Range))
                            : TwinNodes.end();
      Twin != TwinNodes.end())
    return Twin->second;
  const SourceLocation Begin = adopt(Range.getBegin());
  const SourceLocation End = adopt(Range.getEnd());
  auto *Blank = new (Home.Context) OpaqueValueExpr(Begin, Home.Context.IntTy, VK_PRValue);
  const Stmt *Made = new (Home.Context) ParenExpr(Begin, std::max(Begin, End), Blank);
  Map.Proxies.insert(Made);
  return Made;
}

const VarDecl *Proxies::of(const VarDecl *Variable) {
  ASTContext &Context = Home.Context;
  const SourceLocation Where = adopt(Variable->getLocation());
  const QualType Type =
      Variable->getType().isConstQualified() ? Context.IntTy.withConst() : Context.IntTy;
  const VarDecl *Made =
      isa<ParmVarDecl>(Variable)
          ? ParmVarDecl::Create(Context, Context.getTranslationUnitDecl(), Where, Where,
                                nameOf(Variable), Type, nullptr, SC_None, nullptr)
          : VarDecl::Create(Context, Context.getTranslationUnitDecl(), Where, Where,
                            nameOf(Variable), Type, nullptr, SC_None);
  Map.Proxies.insert(Made);
  return Made;
}

const FunctionDecl *Proxies::of(const FunctionDecl *Function) {
  if (const auto Twin = Guest.isInProject(Function)
                            ? TwinFunctions.find(placeOf(Guest, 0, Function->getLocation()))
                            : TwinFunctions.end();
      Twin != TwinFunctions.end() && Twin->second->getNumParams() == Function->getNumParams())
    return Twin->second;
  ASTContext &Context = Home.Context;
  const SourceLocation Where = adopt(Function->getLocation());
  const QualType Result = Function->getReturnType()->isVoidType() ? Context.VoidTy : Context.IntTy;
  const FunctionDecl *Made = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), Where, Where, nameOf(Function),
      Context.getFunctionType(Result, {}, {}), nullptr, SC_None);
  Map.Proxies.insert(Made);
  return Made;
}

} // namespace cudalint::lower
