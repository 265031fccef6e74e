#include "analyzer/frontend/Leniency.h"

#include "analyzer/frontend/InstantiationFilter.h"

#include <clang/AST/DeclCXX.h>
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

class NvccMacro : public PPCallbacks {
public:
  explicit NvccMacro(Preprocessor &Reader) : Reader(Reader) {}

  void FileChanged(SourceLocation Where, FileChangeReason /*Reason*/,
                   SrcMgr::CharacteristicKind Kind, FileID /*Previous*/) override {
    const llvm::StringRef Path = Reader.getSourceManager().getFilename(Where);
    // A project may carry its own copy of those headers.
    const bool IsWanted = Kind == SrcMgr::C_User && !Path.empty() && !Path.contains("/cccl/") &&
                          !Path.contains("/__cccl/");
    IdentifierInfo *Name = Reader.getIdentifierInfo("__NVCC__");
    if (IsWanted == IsDefined || (IsWanted && Name->hasMacroDefinition()))
      return;
    IsDefined = IsWanted;
    if (!IsWanted) {
      Reader.appendMacroDirective(Name, new (Reader.getPreprocessorAllocator())
                                            UndefMacroDirective(Where));
      return;
    }
    Token One;
    One.startToken();
    One.setKind(tok::numeric_constant);
    Reader.CreateString("1", One);
    MacroInfo *Macro = Reader.AllocateMacroInfo(One.getLocation());
    Macro->setDefinitionEndLoc(One.getLocation());
    Macro->setTokens(One, Reader.getPreprocessorAllocator());
    Reader.appendDefMacroDirective(Name, Macro, Where);
  }

private:
  Preprocessor &Reader;
  bool IsDefined = false;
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
  Consumers.push_back(createInstantiationFilter(Compiler));
  return std::make_unique<MultiplexConsumer>(std::move(Consumers));
}

std::unique_ptr<FrontendAction> createLenientParser() { return std::make_unique<LenientParser>(); }

void poseAsNvcc(Preprocessor &Preprocessor) {
  Preprocessor.addPPCallbacks(std::make_unique<NvccMacro>(Preprocessor));
}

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
