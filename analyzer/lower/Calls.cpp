// Lowers calls and launches, with all that is needed to call a function without its body.

#include "analyzer/lower/Constructs.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalint::lower {

using namespace clang;
using ir::Effect;

namespace {

/// `&n` lends one variable, and any other pointer all that follows it.
std::uint64_t bytesLentBy(Ast &Tree, const Expr *Pointer) {
  if (!Pointer->getType()->isPointerType() ||
      Pointer->getType()->getPointeeType().isConstQualified())
    return 0;
  const auto *AddressOf = dyn_cast<UnaryOperator>(Pointer->IgnoreParenCasts());
  const bool IsOne = AddressOf && AddressOf->getOpcode() == UO_AddrOf &&
                     !isa<ArraySubscriptExpr>(AddressOf->getSubExpr()->IgnoreParens());
  return IsOne ? Tree.sizeOf(AddressOf->getSubExpr()->getType()) : ~0U;
}

/// From `fragment<Use, m, n, k, T, Layout>`.
void describeFragment(llvm::ArrayRef<TemplateArgument> Arguments, ir::Call &Made) {
  llvm::SmallVector<StringRef> Tags;
  for (const TemplateArgument &Next : Arguments)
    if (Next.getKind() == TemplateArgument::Integral)
      Made.TileShape.push_back(Next.getAsIntegral().getZExtValue());
    else if (Next.getKind() == TemplateArgument::Type)
      Tags.push_back(plainName(Next.getAsType()->getAsCXXRecordDecl()));
  // Elements of less than a byte have tags too, and are given as `void *`.
  if (Made.TileShape.size() != 3 || Tags.size() != 3 || Tags.back().empty())
    return;
  const llvm::ArrayRef<unsigned> Side = Made.TileShape;
  Made.Stored = Tags[0] == "matrix_a" ? std::array{Side[0], Side[2]} : std::array{Side[2], Side[1]};
  Made.IsStoredAlongK = (Tags[0] == "matrix_a") == (Tags.back() == "row_major");
  if (Tags.back() == "col_major")
    std::swap(Made.Stored[0], Made.Stored[1]);
}

/// What an intrinsic needs to know of the type of its argument \p E.
void describeForIntrinsic(Builder &B, const ir::Intrinsic &Is, const Expr *E, ir::Call &Made) {
  const QualType Pointee = E->getType()->getPointeeType();
  if (Is.isMemory() || Is.Does == Effect::ReadText) {
    const QualType Written = E->IgnoreParenImpCasts()->getType();
    Made.Arguments.back().Pointee = B.Module.typeOf(Pointee);
    Made.Arguments.back().Origin =
        B.Module.typeOf(Written->isPointerType() ? Written->getPointeeType() : Written);
  }
  const auto *Fragment =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(E->getType()->getAsCXXRecordDecl());
  if (Fragment && (Is.Does == Effect::LoadFragment || Is.Does == Effect::StoreFragment ||
                   (Is.Does == Effect::MultiplyMatrices && Made.TileShape.empty())))
    describeFragment(Fragment->getTemplateArgs().asArray(), Made);
  if (Is.Does != Effect::None)
    Made.Arguments.back().Class =
        llvm::StringSwitch<ir::LibraryClass>(plainName(E->getType()->getAsCXXRecordDecl()))
            .Case("thread_block", ir::LibraryClass::ThreadBlock)
            .Case("barrier", ir::LibraryClass::Barrier)
            .Case("pipeline", ir::LibraryClass::Pipeline)
            .Case("basic_string", ir::LibraryClass::String)
            .Case("initializer_list", ir::LibraryClass::List)
            .Default(ir::LibraryClass::Other);
  const RecordDecl *Record = Pointee.isNull() ? nullptr : Pointee->getAsRecordDecl();
  if (Record && Is.Does == Effect::DeviceProperties)
    for (const FieldDecl *Field : Record->fields())
      Made.Fields.push_back({B.Tree.offsetOf(Field),
                             B.typeOf(B.Tree.Context.getBaseElementType(Field->getType())),
                             plainName(Field).str()});
}

/// Of a std::vector, or of the iterator that wraps a pointer into one.
QualType elementOf(const CXXRecordDecl *Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || Instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  const QualType First = Instance->getTemplateArgs()[0].getAsType();
  return plainName(Class) == "vector" ? First : First->getPointeeType();
}

void lowerLaunch(Builder &B, const CUDAKernelCallExpr *E) {
  const llvm::ArrayRef<const Expr *> Configuration = configurationOf(E);
  if (Configuration.empty()) {
    B.gap(ir::GapKind::Access, B.siteOf(E), "the launch's configuration has errors");
    return;
  }
  CallBuilder Launch(B, E->getDirectCallee(), B.siteOf(E));
  Launch.Op.Code = Opcode::Launch;
  if (!Launch.Callee)
    Launch.Op.Operands.push_back(lowerOperand(B, E->getCallee()));
  for (const Expr *Part : Configuration)
    Launch.add(lowerOperand(B, Part), Part);
  for (const Expr *Argument : E->arguments())
    Launch.add(B.addressOf(lowerPlace(B, Argument)), Argument);
  // Only code with errors has a use for these.
  for (const unsigned Index : {0, 1})
    if (!B.Tree.Unit.log().Errors.empty() && !Configuration[Index]->isValueDependent() &&
        Configuration[Index]->isEvaluatable(B.Tree.Context))
      Launch.Op.Flags |= Index == 0 ? ir::Op::FixedGrid : ir::Op::FixedBlock;
  Launch.finish();
}

bool isPlainAssignment(Ast &Tree, const CXXMethodDecl *Method) {
  return Method && (Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator()) &&
         copiesBytes(Tree, Method);
}

} // namespace

CallBuilder::CallBuilder(Builder &B, const FunctionDecl *Callee, ir::SiteId Site)
    : B(B), Callee(Callee), Made{Callee ? B.Module.functionOf(Callee) : ir::FunctionId()},
      Op{Opcode::Call, {}, {}, Site} {}

void CallBuilder::setReceiver(Reg Object, ir::SiteId Site) {
  assert(Made.Arguments.empty() && "`this` comes first");
  ir::Argument Receiver{Site, {}, /*IsObject=*/true};
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
      Method && Method->isInstance()) {
    const QualType Type = Method->getFunctionObjectParameterType();
    Receiver.Type = B.Module.typeOf(Type);
    Receiver.IsRead = !isa<CXXConstructorDecl, CXXDestructorDecl>(Method) &&
                      Method->getOverloadedOperator() != OO_Equal;
    Receiver.IsWritable = !Type.isConstQualified();
    if (const Effect Does = B.Module.Code.Functions[Made.Callee].Builtin.Does;
        Does == Effect::UseVector || Does == Effect::VectorElement) {
      const QualType Element = elementOf(Method->getParent());
      Made.Element = B.Module.typeOf(Element);
      if (!Element.isNull() && plainName(Element->getAsCXXRecordDecl()) == "basic_string")
        Receiver.Class = ir::LibraryClass::String;
    }
  }
  Made.HasReceiver = true;
  Made.Arguments.push_back(Receiver);
  Op.Operands.push_back(Object);
}

void CallBuilder::add(Reg Operand, const Expr *Written) {
  const QualType Type = Written->getType();
  ir::Argument Next{{}, B.Module.typeOf(Type), Written->isGLValue() || !B.Tree.scalarOf(Type)};
  Next.Site = Next.IsObject ? B.siteOf(Written->IgnoreParenImpCasts()) : ir::SiteId();
  Next.IsWritable = Written->isLValue() && !Type.isConstQualified();
  Next.Lent = Next.IsObject ? 0 : bytesLentBy(B.Tree, Written);
  Made.Arguments.push_back(Next);
  Op.Operands.push_back(Operand);
  describeForIntrinsic(B, B.Module.Code.Functions[Made.Callee].Builtin, Written, Made);
}

Reg CallBuilder::finish() {
  const ir::Function &Target = B.Module.Code.Functions[Made.Callee];
  const ir::Summary Holds =
      Target.IsInProject && Callee->hasBody() ? B.Tree.summarize(Callee->getBody()) : ir::Summary();
  if (Target.Builtin.isMemory() || Target.Builtin.Does == Effect::Launch ||
      Op.Code == Opcode::Launch || Holds.HasAccess || Holds.HasLaunch)
    B.noteAccess(Op.Site);
  // An instance that does not compile is left without a body.
  if (Target.IsInProject && !Target.HasBody && Callee->isInvalidDecl())
    if (const ParseError *Error = B.Tree.errorIn(Callee))
      B.gap(ir::GapKind::Call, B.Module.siteAt(Error->Where), Error->Message);
  Op.Index = B.Into.Calls.size();
  const bool HasValue = B.Module.Code.Types[Made.Result].IsScalar;
  B.Into.Calls.push_back(std::move(Made));
  if (HasValue)
    return B.emit(std::move(Op));
  B.run(std::move(Op));
  return 0;
}

Reg lowerCall(Builder &B, const CallExpr *E, const Place *Destination) {
  if (const auto *Kernel = dyn_cast<CUDAKernelCallExpr>(E)) {
    lowerLaunch(B, Kernel);
    return 0;
  }
  const FunctionDecl *Function = E->getDirectCallee();
  if (const ir::Intrinsic Is = Function ? B.Tree.intrinsicOf(Function) : ir::Intrinsic();
      Is.Does == Effect::ReadRegister)
    return B.emit({Opcode::ReadRegister, ir::UnsignedType, {}, {}, Is.Detail, Is.Axis});
  if (E->isTypeDependent())
    return B.unsupported(E, ir::LongType);
  if (E->isUnevaluatedBuiltinCall(B.Tree.Context) ||
      isa<CXXPseudoDestructorExpr>(E->getCallee()->IgnoreParens()))
    return 0;

  llvm::ArrayRef<const Expr *> Arguments(E->getArgs(), E->getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(E);
  const Expr *Object = Member                                  ? Member->getImplicitObjectArgument()
                       : Method && isa<CXXOperatorCallExpr>(E) ? Arguments.consume_front()
                                                               : nullptr;
  if (Object && Arguments.size() == 1 && isPlainAssignment(B.Tree, Method)) {
    const Place From = lowerObject(B, Arguments[0]);
    const Place To = lowerObject(B, Object);
    copyObject(B, To, From, Method->getFunctionObjectParameterType(), Object->IgnoreParenImpCasts(),
               Arguments[0]->IgnoreParenImpCasts());
    return B.addressOf(To);
  }

  CallBuilder Call(B, Function, B.siteOf(E));
  Call.Made.ReturnsReference = E->isGLValue();
  Call.Made.Result = B.Module.typeOf(E->isGLValue() ? B.Tree.Context.VoidPtrTy : E->getType());
  if (!Function) {
    const auto *Chosen = dyn_cast<BinaryOperator>(E->getCallee()->IgnoreParens());
    const Expr *Pointer = Member && Chosen ? Chosen->getRHS() : E->getCallee();
    const QualType Pointee = Pointer->getType()->getPointeeType();
    Call.Made.Signature = B.Module.signatureOf(Pointee.isNull() ? Pointer->getType() : Pointee);
    Call.Op.Operands.push_back(!Member  ? lowerOperand(B, Pointer)
                               : Chosen ? lowerValue(B, Pointer)
                                        : 0);
  }
  if (Destination) {
    Call.Made.HasDestination = true;
    Call.Op.Operands.push_back(B.addressOf(*Destination));
  }
  if (Object)
    Call.setReceiver(lowerOperand(B, Object), B.siteOf(Object->IgnoreParenImpCasts()));
  // `Base::f()` names its function.
  if (const auto *Name = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParens());
      Member && Method && Object && Method->isVirtual() && !(Name && Name->hasQualifier()) &&
      !Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false))
    B.gap(ir::GapKind::Call, B.siteOf(E), "cannot tell which function a virtual call reaches");
  for (const Expr *Argument : Arguments)
    Call.add(lowerOperand(B, Argument), Argument);
  return Call.finish();
}

} // namespace cudalint::lower
