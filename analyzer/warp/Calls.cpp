// Calls functions: follows those that it can, and supposes what the others may do.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::warp {

using namespace clang;
using gpu::Operation;

namespace {

constexpr unsigned MaxCallDepth = 96;
constexpr unsigned MaxRecursion = 3;
/// What a call to the math library or the like costs, in instructions.
constexpr double OpaqueCallCost = 8;
/// The most that a black box is taken to read through a reference.
constexpr unsigned MaxOperandBytes = 64;

/// On the host, the standard library and Thrust are large and tell nothing about a launch.
bool isWorthFollowingOnHost(const FunctionDecl *Function) {
  const auto *Device = Function->getAttr<CUDADeviceAttr>();
  return (Function->isConstexpr() || (Device && !Device->isImplicit()) ||
          plainName(Function) == "swap") &&
         !plainName(Function).starts_with("cuda") && !isInNamespace(Function, "thrust") &&
         !isInNamespace(Function, "cub");
}

} // namespace

const FunctionDecl *Interpreter::functionAt(const Value &Pointer) {
  const Address At(Pointer.Bits[leader()]);
  const Object *Target = At.space() == Space::Function ? Code.objectAt(At) : nullptr;
  return Target ? dyn_cast_or_null<FunctionDecl>(Target->Declaration) : nullptr;
}

void Interpreter::evaluateArguments(Call &C, llvm::ArrayRef<const Expr *> Arguments) {
  for (const Expr *Argument : Arguments) {
    C.Arguments.push_back(operand(Argument));
    C.Written.push_back(Argument);
  }
}

Value Interpreter::call(const CallExpr *E, const Value *Destination) {
  if (const auto *Kernel = dyn_cast<CUDAKernelCallExpr>(E)) {
    launch(Kernel);
    return {};
  }
  const FunctionDecl *Function = E->getDirectCallee();
  if (Function)
    if (const Callee Kind = Code.calleeOf(Function); Kind.Kind == Builtin::ReadRegister)
      return specialRegister(Kind.Which, Kind.Axis);
  if (E->isUnevaluatedBuiltinCall(Code.Context) || E->isTypeDependent() ||
      isa<CXXPseudoDestructorExpr>(E->getCallee()->IgnoreParens()))
    return {};
  if (!Function && !isa<CXXMemberCallExpr>(E))
    Function = functionAt(operand(E->getCallee()));

  Call C{E,
         Function,
         std::nullopt,
         {},
         {},
         E->isGLValue() ? Code.Context.getLValueReferenceType(E->getType()) : E->getType(),
         Destination};
  llvm::ArrayRef<const Expr *> Arguments(E->getArgs(), E->getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E))
    Object = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E))
    Object = Arguments.consume_front();

  if (Method && Object && Arguments.size() == 1 &&
      (Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator()) &&
      copiesBytes(Code, Method)) {
    const Value From = operand(Arguments[0]);
    Value To = operand(Object);
    copy(To, From, Method->getFunctionObjectParameterType(), Object->IgnoreParenImpCasts(),
         Arguments[0]->IgnoreParenImpCasts());
    return To;
  }
  if (Object) {
    C.This = operand(Object);
    C.Receiver = Object;
    if (Method && Method->isVirtual() && isa<CXXMemberCallExpr>(E) &&
        !Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false))
      reportGap(E->getExprLoc(), "cannot tell which function a virtual call reaches");
  }
  evaluateArguments(C, Arguments);
  if (!Function) {
    reportGap(E->getExprLoc(), "cannot tell which function a pointer leads to");
    return callOpaque(C);
  }
  return dispatch(C);
}

Value Interpreter::dispatch(const Call &C) {
  if (C.Function->isNoReturn() || plainName(C.Function) == "__trap")
    Now.Active = 0;
  if (!Now.isLive())
    return {};
  const Callee Kind = Code.calleeOf(C.Function);
  if (!isHost() && Code.scalarOf(C.ResultType) == DoubleType && !Code.isInProject(C.Function) &&
      !llvm::all_of(C.Arguments, [](const Value &V) { return V.isConstant(); }))
    countDouble(C.Site);
  if (Kind.Kind >= Builtin::LaunchApi)
    return callHost(Kind, C);
  if (Kind.Kind >= Builtin::Load)
    return callMemory(Kind, C);
  if (Kind.Kind >= Builtin::ReadRegister)
    return isHost() ? callOpaque(C) : callWarp(Kind, C);
  if (Kind.Kind >= Builtin::Identity)
    return callMath(Kind, C);

  const FunctionDecl *Target = C.Function;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Target);
      Method && Method->isLambdaStaticInvoker())
    Target = Method->getParent()->getLambdaCallOperator();
  const FunctionDecl *Definition = nullptr;
  if (Kind.Kind != Builtin::Follow || !Target->hasBody(Definition) ||
      Definition->isDependentContext()) {
    if (Code.isInProject(Target) && !Target->isImplicit() && !Target->isDefaulted())
      reportGap(C.Site->getExprLoc(),
                "'" + Target->getNameAsString() + "' is not defined in this file");
    return callOpaque(C);
  }
  const auto Depth =
      llvm::count_if(Frames, [&](const Frame *F) { return F->Function == Definition; });
  // A recursion on known numbers alone ends by itself.
  const bool IsArithmetic =
      Depth > 0 && !C.This && !C.Arguments.empty() && !isShortOfSteps() &&
      llvm::all_of(Definition->parameters(),
                   [](const ParmVarDecl *P) { return P->getType()->isArithmeticType(); }) &&
      llvm::all_of(C.Arguments, [](const Value &V) { return V.From.isKnown(); });
  // Each level of a recursion multiplies the work, and tells little once the kernel is partial.
  const bool IsShallow = isHost() || (isShortOfSteps() && !Sink->result().Gap.empty());
  if (Frames.size() >= MaxCallDepth || (!IsArithmetic && Depth >= (IsShallow ? 1 : MaxRecursion))) {
    reportGap(C.Site->getExprLoc(),
              "the recursion of '" + Target->getNameAsString() + "' is too deep");
    return callOpaque(C);
  }
  if (isHost() && (Code.isInProject(Definition)
                       ? isShortOfSteps() && Code.summarize(Definition->getBody()).HasLoop &&
                             !Code.summarize(Definition->getBody()).HasLaunch
                       : !isWorthFollowingOnHost(Definition)))
    return callOpaque(C);
  return invoke(C, Definition);
}

void Interpreter::bindParameters(const Call &C, const FunctionDecl *Definition) {
  const bool IsInlined = isHost() || !Definition->hasAttr<NoInlineAttr>();
  for (const auto [Parameter, Given] : llvm::zip(Definition->parameters(), C.Arguments)) {
    const Value Home = allocate(Parameter, Parameter);
    const auto Type = Code.scalarOf(Parameter->getType());
    if (!Type) {
      copyContents(Home, Given, Code.sizeOf(Parameter->getType()));
      continue;
    }
    Value Argument = Given;
    const Address Target(Given.Bits[leader()]);
    if (!IsInlined && *Type != PointerType && Argument.isConstant())
      Argument.Shape = Form::opaque(mix(keyOf(Parameter), Clock));
    if (!IsInlined && *Type == PointerType && Target.space() == Space::Local && isRecording() &&
        Target.object() < Slots.size())
      if (const Slot &Lent = Slots[Target.object()];
          Lent.HoldsArray && Code.isInProject(Lent.Declaration) &&
          !Lent.Declaration->hasAttr<CUDAGridConstantAttr>())
        Sink->arrayFact(Lent.Declaration).Escape = C.Site;
    write(Home, *Type, Argument);
  }
}

Value Interpreter::invoke(const Call &C, const FunctionDecl *Definition) {
  Frame Inner;
  Inner.Function = Definition;
  Inner.Site = C.Site;
  Inner.Entered = Clock;
  Inner.This = C.This.value_or(Value());
  if (!Code.isInProject(Definition) || Definition->isImplicit() || Definition->isDefaulted())
    Inner.Charged = frame().Charged ? frame().Charged : C.Site;
  if (C.Destination)
    Inner.Destination = *C.Destination;

  const llvm::SaveAndRestore InCall(Copy, mix(Copy, keyOf(C.Site)));
  const std::size_t Height = Slots.size();
  const Path Before = Now.Way;
  Frames.push_back(&Inner);
  bindParameters(C, Definition);
  runBody();
  Frames.pop_back();
  Slots.resize(Height);
  Now.Locals.resize(std::min(Now.Locals.size(), Height));

  // The compiler does not know which `return` is reached, if a run-time test came before it.
  Value Result = std::move(Inner.Result);
  if (Inner.HasBranched && Result.isConstant() && !isHost() && !C.ResultType->isReferenceType())
    Result.Shape = Form::opaque(mix(keyOf(C.Site), Clock));
  Now.Way = Before;
  return Result;
}

void Interpreter::runBody() {
  Frame &Current = frame();
  if (const ParseError *Error = Code.errorIn(Current.Function)) {
    reportGap(Error->Where, Error->Message);
    Host.IsUnreliable = true;
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Current.Function))
    initializeMembers(Constructor);
  execute(Current.Function->getBody());
  if (!Current.Waiting.empty() && Current.Waiting.front().first)
    reportGap(Current.Waiting.front().first->getBeginLoc(),
              "cannot follow a jump backward or into a statement");
  for (auto &[Label, Lanes] : Current.Waiting)
    if (!Now.isLive() && !Current.Returned.isLive())
      Now = std::move(Lanes);
  const JoinRules Rules = joinRules(Current.Returned.Way.Mask);
  Now.join(std::move(Current.Returned), Rules);
}

void Interpreter::fillDerived(const Value &To, QualType Type, llvm::ArrayRef<Value> Inputs,
                              const Expr *Site) {
  forget(To, Code.sizeOf(Type));
  if (isHost())
    return;
  for (const Leaf &Part : Code.leavesOf(Type).take_front(MaxOperandBytes))
    write(advance(To, static_cast<std::int64_t>(Part.Offset)), Part.Type,
          derived(Inputs, Part.Type, Site, Part.Offset));
}

Value Interpreter::resultOf(const Call &C, llvm::ArrayRef<Value> Inputs) {
  if (C.Destination)
    fillDerived(*C.Destination, C.ResultType, Inputs, C.Site);
  const auto Type = Code.scalarOf(C.ResultType);
  return Type ? derived(Inputs, *Type, C.Site) : Value();
}

Value Interpreter::callOpaque(const Call &C) {
  struct Output {
    Value Pointer;
    QualType Type;
    const Expr *Site;
  };
  llvm::SmallVector<Value> Inputs;
  llvm::SmallVector<Output> Outputs;
  const auto PassObject = [&](const Value &Pointer, QualType Type, const Expr *Site, bool IsRead) {
    Site = Site->IgnoreParenImpCasts();
    // It may call a lambda that it is given.
    if (const auto *Closure = Type->getAsCXXRecordDecl();
        isHost() && Closure && Closure->isLambda()) {
      HasMissedCode = true;
      for (const FieldDecl *Capture : Closure->fields())
        if (const QualType Lent = Capture->getType().getNonReferenceType();
            Capture->getType()->isReferenceType() && !Lent.isConstQualified())
          forget(read(placeOfField(Pointer, Capture).Pointer, PointerType, Site),
                 Code.sizeOf(Lent));
    }
    if (IsRead && !isHost() && Code.sizeOf(Type) <= MaxOperandBytes) {
      touchObject(Pointer, Code.sizeOf(Type), Code.alignOf(Type), Operation::Load, Site);
      for (const Leaf &Part : Code.leavesOf(Type))
        Inputs.push_back(
            read(advance(Pointer, static_cast<std::int64_t>(Part.Offset)), Part.Type, Site));
    }
    if (!Type.isConstQualified())
      Outputs.push_back({Pointer, Type, Site});
  };

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Function);
  const bool Overwrites =
      Method && (isa<CXXConstructorDecl>(Method) || Method->getOverloadedOperator() == OO_Equal);
  if (C.This && Method)
    PassObject(*C.This, Method->getFunctionObjectParameterType(), C.Receiver ? C.Receiver : C.Site,
               !Overwrites);
  for (const auto [Argument, Written] : llvm::zip(C.Arguments, C.Written)) {
    const QualType Type = Written->getType();
    if (Written->isGLValue() || !Code.scalarOf(Type)) {
      PassObject(Argument, Written->isLValue() ? Type : Type.withConst(), Written, /*IsRead=*/true);
      continue;
    }
    Inputs.push_back(Argument);
    if (!Type->isPointerType() || Type->getPointeeType().isConstQualified())
      continue;
    // `&n` lends one variable, and any other pointer all that follows it.
    const auto *AddressOf = dyn_cast<UnaryOperator>(Written->IgnoreParenCasts());
    const bool IsOne = AddressOf && AddressOf->getOpcode() == UO_AddrOf &&
                       !isa<ArraySubscriptExpr>(AddressOf->getSubExpr()->IgnoreParens());
    forget(Argument, IsOne ? Code.sizeOf(AddressOf->getSubExpr()->getType()) : ~0U);
  }

  spend(C.Function && Code.calleeOf(C.Function).Kind == Builtin::Instruction ? 1 : OpaqueCallCost);
  for (const Output &Changed : Outputs) {
    fillDerived(Changed.Pointer, Changed.Type, Inputs, C.Site);
    if (Code.sizeOf(Changed.Type) <= MaxOperandBytes)
      touchObject(Changed.Pointer, Code.sizeOf(Changed.Type), Code.alignOf(Changed.Type),
                  Operation::Store, Changed.Site);
  }
  if (!isHost() && C.ResultType->isReferenceType() && !Outputs.empty())
    return Outputs.front().Pointer;
  Value Result = resultOf(C, Inputs);
  if (isHost())
    followOpaqueCall(C, Result);
  return Result;
}

} // namespace cudalint::warp
