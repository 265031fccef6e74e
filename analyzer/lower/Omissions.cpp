#include "analyzer/lower/Omissions.h"

#include "analyzer/frontend/KernelScan.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

namespace cudalint::lower {

using namespace clang;

namespace {

/// The marks that lie in none of \p Ranges.
std::vector<SourceLocation> marksOutside(llvm::ArrayRef<SourceLocation> Marks,
                                         llvm::ArrayRef<SourceRange> Ranges,
                                         const TranslationUnit &Unit) {
  std::vector<SourceLocation> Lost;
  for (const SourceLocation Mark : Marks)
    if (!Unit.isVendored(Mark) && llvm::none_of(Ranges, [&](SourceRange Range) {
          return liesIn(Mark, Range, Unit.sources());
        }))
      Lost.push_back(Mark);
  return Lost;
}

/// Whether a declaration that starts at \p Mark goes on to a body.
bool leadsToBody(SourceLocation Mark, const SourceManager &Sources) {
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Mark);
  const llvm::StringRef Rest = Sources.getBufferData(File).substr(Offset);
  return !Rest.substr(Rest.find_first_of("{;")).starts_with(";");
}

Omission lossAt(const TranslationUnit &Unit, SourceLocation Where, const std::string &What) {
  const SourceManager &Sources = Unit.sources();
  // The error that did it is most likely the first on that line, or else the last before it.
  const ParseError *Cause = &Unit.log().Errors.front();
  for (const ParseError &Error : Unit.log().Errors)
    if (Error.Where.isValid() &&
        Sources.getFileID(Sources.getExpansionLoc(Error.Where)) ==
            Sources.getFileID(Sources.getExpansionLoc(Where)) &&
        Sources.getExpansionLineNumber(Error.Where) <= Sources.getExpansionLineNumber(Where))
      Cause = &Error;
  return {Where, "", What + " could not be parsed (" + Unit.describe(*Cause) + ")",
          /*IsLoss=*/true};
}

void findLosses(const TranslationUnit &Unit, const Inventory &Found, std::vector<Omission> &All) {
  if (Unit.log().Errors.empty())
    return;
  std::vector<SourceRange> Kernels;
  std::vector<SourceRange> Launches;
  for (const FunctionDecl *Function : Found.Functions)
    if (const auto *Mark = Function->getAttr<CUDAGlobalAttr>())
      Kernels.insert(Kernels.end(), {Function->getSourceRange(), Mark->getRange()});
  llvm::transform(llvm::make_first_range(Found.LaunchCalls), std::back_inserter(Launches),
                  std::mem_fn(&Stmt::getSourceRange));
  for (const SourceLocation Mark : marksOutside(Unit.log().KernelMarks, Kernels, Unit))
    if (leadsToBody(Mark, Unit.sources()))
      All.push_back(lossAt(Unit, Mark, "a kernel"));
  for (const SourceLocation Mark : marksOutside(Unit.log().LaunchMarks, Launches, Unit))
    All.push_back(lossAt(Unit, Mark, "a launch"));
}

void findSkipped(const TranslationUnit &Unit, std::vector<Omission> &All) {
  const SourceManager &Sources = Unit.sources();
  const auto PlaceOf = [&](SourceLocation Where) {
    const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Where);
    return std::pair(Sources.getFileEntryForID(File), Offset);
  };
  // A header that is included twice skips what was read the first time.
  llvm::DenseSet<std::pair<const FileEntry *, unsigned>> Seen;
  for (const SourceLocation Mark : Unit.log().KernelMarks)
    Seen.insert(PlaceOf(Mark));
  for (const SourceRange Range : Unit.log().Preprocessed.Skipped) {
    if (Unit.isVendored(Range.getBegin()))
      continue;
    const StringRef Text = Lexer::getSourceText(CharSourceRange::getCharRange(Range), Sources, {});
    const StringRef Directive =
        Text.take_until([](char C) { return C == '\n' || C == '\r' || C == '/'; }).trim();
    for (const WrittenKernel &Kernel : scanForKernels(Text))
      if (const SourceLocation Where = Range.getBegin().getLocWithOffset(Kernel.Offset);
          Seen.insert(PlaceOf(Where)).second)
        All.push_back({Where, Kernel.Name, "the kernel is skipped by '" + Directive.str() + "'"});
  }
}

bool isDeviceFunctor(Ast &Code, QualType Type) {
  const CXXRecordDecl *Class = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Code.isInProject(Class))
    return false;
  return llvm::any_of(Class->lookup(Code.Context.DeclarationNames.getCXXOperatorName(OO_Call)),
                      [](const NamedDecl *Operator) {
                        return Operator->getAsFunction() &&
                               hasWritten<CUDADeviceAttr>(Operator->getAsFunction());
                      });
}

void findHandedOver(Ast &Code, const Stmt *Body, std::vector<Omission> &All) {
  for (llvm::SmallVector<const Stmt *> Work{Body}; !Work.empty();) {
    const Stmt *Next = Work.pop_back_val();
    if (!Next)
      continue;
    llvm::append_range(Work, Next->children());
    const auto *Call = dyn_cast<CallExpr>(Next);
    const FunctionDecl *Callee =
        Call && !isa<CUDAKernelCallExpr>(Call) ? Call->getDirectCallee() : nullptr;
    if (!Callee || Code.isInProject(Callee) || isInNamespace(Callee, "std") ||
        Code.intrinsicOf(Callee).Does != ir::Effect::None)
      continue;
    for (const Expr *Argument : Call->arguments())
      if (isDeviceFunctor(Code, Argument->getType()))
        All.push_back({Argument->getBeginLoc(), "",
                       "device code that is handed to '" + Callee->getQualifiedNameAsString() +
                           "' is not run"});
  }
}

} // namespace

std::vector<Omission> findOmissions(Ast &Code, const Inventory &Found) {
  std::vector<Omission> All;
  findLosses(Code.Unit, Found, All);
  findSkipped(Code.Unit, All);
  const auto IsOnDevice = [](const FunctionDecl *F) {
    return hasWritten<CUDADeviceAttr>(F) || F->hasAttr<CUDAGlobalAttr>();
  };
  if (llvm::any_of(Found.Functions, [&](const FunctionDecl *F) {
        return F->getOverloadedOperator() == OO_Call && IsOnDevice(F);
      }))
    for (const FunctionDecl *Function : Found.Functions)
      if (!IsOnDevice(Function) && !Function->isDependentContext())
        findHandedOver(Code, Function->getBody(), All);
  return All;
}

} // namespace cudalint::lower
