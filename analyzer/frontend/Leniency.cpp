#include "analyzer/frontend/Leniency.h"

#include "analyzer/frontend/InstantiationFilter.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>

namespace cudalint {

using namespace clang;

namespace {

/// Clang rejects a `__shared__` variable whose constructor does anything, and with it each function
/// that uses the variable. nvcc skips the constructor, and libcu++ relies on that.
class ConstructorWaiver : public ASTConsumer {
public:
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    if (!Class || !Class->getIdentifier() ||
        (Class->getName() != "barrier" && Class->getName() != "pipeline_shared_state") ||
        !Class->getASTContext().getSourceManager().isInSystemHeader(Class->getLocation()))
      return;
    for (CXXConstructorDecl *Constructor : Class->ctors())
      if (Constructor->isDefaultConstructor())
        Constructor->setTrivial(true);
    if (CXXDestructorDecl *Destructor = Class->getDestructor())
      Destructor->setTrivial(true);
  }
};

/// Clang finds `pair = {}` ambiguous between the assignment from a pair of 16-bit floats and that
/// from its raw form. nvcc takes the first, and a condition that always holds makes Clang do so.
class AssignmentRanker : public ASTConsumer {
public:
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *D : Group)
      if (auto *Method = dyn_cast<CXXMethodDecl>(D); Method && isAssignmentOfPair(Method)) {
        ASTContext &Context = Method->getASTContext();
        Expr *Always = CXXBoolLiteralExpr::Create(Context, true, Context.BoolTy, {});
        for (FunctionDecl *Declaration : Method->redecls())
          Declaration->addAttr(EnableIfAttr::CreateImplicit(Context, Always, ""));
      }
    return true;
  }

private:
  static bool isAssignmentOfPair(const CXXMethodDecl *Method) {
    const IdentifierInfo *Class = Method->getParent()->getIdentifier();
    return Class && (Class->isStr("__half2") || Class->isStr("__nv_bfloat162")) &&
           (Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator());
  }
};

class LenientParser : public SyntaxOnlyAction {
protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 llvm::StringRef /*File*/) override {
    return createLenientConsumer(Compiler);
  }
};

} // namespace

std::unique_ptr<ASTConsumer> createLenientConsumer(CompilerInstance &Compiler) {
  std::vector<std::unique_ptr<ASTConsumer>> Consumers;
  Consumers.push_back(std::make_unique<ConstructorWaiver>());
  Consumers.push_back(std::make_unique<AssignmentRanker>());
  Consumers.push_back(createInstantiationFilter(Compiler));
  return std::make_unique<MultiplexConsumer>(std::move(Consumers));
}

std::unique_ptr<FrontendAction> createLenientParser() { return std::make_unique<LenientParser>(); }

void PtxEscaper::see(Token &Token) {
  if (!IsInAsm || Token.isNot(tok::string_literal)) {
    IsInAsm = Token.is(tok::kw_asm) || (IsInAsm && Token.isOneOf(tok::kw_volatile, tok::l_paren));
    return;
  }
  const std::string Text = Preprocessor->getSpelling(Token);
  std::string Escaped;
  for (std::size_t At = 0; At < Text.size(); ++At) {
    Escaped += Text[At];
    if (Text[At] == '%' && Text[At + 1] == '%')
      Escaped += Text[++At];
    else if (Text[At] == '%' && llvm::isAlpha(Text[At + 1]) && !llvm::isDigit(Text[At + 2]))
      Escaped += '%';
  }
  if (Escaped == Text)
    return;
  Token.clearFlag(Token::NeedsCleaning);
  Preprocessor->CreateString(Escaped, Token, Token.getLocation(), Token.getLocation());
}

} // namespace cudalint
