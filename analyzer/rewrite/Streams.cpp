// Puts a launch or a copy on the stream that its function was given.

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

using namespace clang;

std::optional<Fix> nameStream(const RewriteContext &Context, const Expr *Work,
                              const FunctionDecl *Giver, const ir::GivenStream &Stream) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Work);
  const SourceManager &Sources = Context.Code.Unit.sources();
  if (!Call || !llvm::is_contained(nodesOf(Giver->getBody()), Call))
    return std::nullopt;
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call);
  const llvm::ArrayRef<const Expr *> Arguments =
      Launch ? lower::configurationOf(Launch) : llvm::ArrayRef(Call->getArgs(), Call->getNumArgs());
  if (Arguments.empty() || (!Launch && !lower::isStream(Arguments.back()->getType())))
    return std::nullopt;

  Editor Change(Context.prover());
  const llvm::ArrayRef<const Expr *> Written =
      Arguments.take_until(llvm::IsaPred<CXXDefaultArgExpr>);
  if (Written.size() == Arguments.size()) {
    Change.replace(Written.back()->getSourceRange(), Stream.Spelling);
  } else {
    // The shared bytes come before the stream.
    const std::string Text =
        (Written.size() + 1 < Arguments.size() ? ", 0, " : ", ") + Stream.Spelling;
    Change.insertBefore(Launch ? Launch->getConfig()->getRParenLoc() : Call->getRParenLoc(), Text);
  }
  constexpr llvm::StringLiteral Header = "ATen/cuda/CUDAContext.h";
  if (const FileID File = Sources.getFileID(Sources.getExpansionLoc(Call->getBeginLoc()));
      Stream.How == ir::GivenStream::Tensor && !Sources.getBufferData(File).contains(Header)) {
    const SourceText &Text = Context.Code.Unit.textOf(File);
    const auto Lines = Text.lines();
    const auto First =
        llvm::find_if(Lines, [](StringRef Line) { return Line.starts_with("#include"); });
    if (First == Lines.end())
      return std::nullopt;
    Change.insertBefore(Sources.translateLineCol(File, std::distance(Lines.begin(), First) + 1, 1),
                        "#include <" + Header + ">\n");
  }
  Change.doubt("other code may rely on the default stream to order this work");
  Change.claims().MendsFault = true;
  return Change.finish("put it on " + Stream.Spelling);
}

} // namespace cudalint
