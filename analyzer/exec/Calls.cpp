#include "analyzer/exec/Calls.h"

#include "analyzer/exec/Interpreter.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::exec {

using ir::Effect;
using ir::GapKind;

namespace {

/// What a call changes in its thread, and puts back when it returns.
struct Caller {
  Value &Result;
  PathCondition Path;
  std::uint64_t Copy;
  unsigned Exits;
  bool ReturnsReference;
};

/// Gathers the lanes that have reached the end of the innermost function, by whatever way.
void joinReturns(Thread &T) {
  Jumps &Ahead = T.frame().Ahead;
  if (!Ahead.Waiting.empty())
    T.Side.reportGap(GapKind::Control, Ahead.Waiting.front().Site,
                     "cannot follow a jump backward or into a statement");
  if (!Ahead.Waiting.empty() && !T.Now.isLive() && !Ahead.Returned.isLive())
    T.Now = std::move(Ahead.Waiting.front().Lanes);
  const JoinRules Rules = T.joinRules(Ahead.Returned.Path.Mask);
  T.release(0);
  T.Now.join(std::move(Ahead.Returned), Rules);
}

void returnTo(Thread &T, const Caller &Outer) {
  joinReturns(T);
  Frame &Inner = T.frame();
  Outer.Result = std::move(Inner.Ahead.Result);
  // The compiler does not know which `return` is reached, if a run-time test came before it.
  if (Inner.HasBranched && Outer.Result.isConstant() && T.Is.IsOptimized && !Outer.ReturnsReference)
    Outer.Result.Shape = Form::opaque(mix(Inner.Site.key(), T.Clock));
  T.leave();
  T.Position.pop_back();
  T.Copy = Outer.Copy;
  if (T.Exits == Outer.Exits)
    T.Now.Path = Outer.Path;
  else
    T.Now.Path.Excluded &= ~T.Now.Active;
}

Task returnAfter(Thread &T, Task Body, Caller Outer) {
  co_await Body;
  returnTo(T, Outer);
}

void bindParameters(Thread &T, const Call &C) {
  const bool IsInlined = !T.Is.IsOptimized || !C.Target->IsNoInline;
  for (unsigned Index = 0; Index < std::min(C.Target->Parameters.size(), C.Arguments.size());
       ++Index) {
    const ir::Type &Type = T.Code.Types[C.Target->Parameters[Index].Type];
    Value Argument = C.Arguments[Index];
    if (!Type.IsScalar) {
      copyContents(T, Value::constant(T.addressOf(Index).bits()), Argument, Type.Bytes);
      continue;
    }
    if (!IsInlined && Type.scalar() == ir::PointerType)
      T.Side.lent(Argument, C.Op.Site);
    else if (!IsInlined && Argument.isConstant())
      Argument.Shape = Form::opaque(mix(Index, T.Clock));
    writeCell(T, T.addressOf(Index), Type.scalar(), Argument);
    if (const auto Ids = Argument.From.unknowns();
        C.Target->IsInProject && Ids.size() == 1 && T.World.Unknown.nameOf(Ids[0]).empty())
      T.Side.assigned(Argument, T.Code.Variables[C.Target->Parameters[Index].Name].Name);
  }
}

Task invoke(Thread &T, const Call &C, Value &Result) {
  const Caller Outer{Result, T.Now.Path, T.Copy, T.Exits, C.Shape.ReturnsReference};
  const Frame &Calling = T.frame();
  const ir::SiteId Charged = T.charged(C.Op.Site);
  T.Copy = mix(T.Copy, C.Op.Site.key());
  T.Position.push_back({C.Op.Site, Calling.Id});
  Frame &Inner = T.enter(C.Callee);
  Inner.Site = C.Op.Site;
  Inner.This = C.This ? *C.This : Value();
  Inner.Destination = C.Destination ? *C.Destination : Value();
  if (!C.Target->IsInProject || C.Target->IsGenerated) {
    Inner.Charged = Charged;
    Inner.IsInConstexpr = Calling.IsInConstexpr;
  }
  if (C.Target->IsVendored || Inner.Charged)
    Inner.OwnCall = Calling.Code.IsVendored || Calling.Charged ? Calling.OwnCall
                    : C.Target->IsVendored                     ? C.Op.Site
                                                               : ir::SiteId();
  bindParameters(T, C);
  if (Task Body = run(T, Inner.Code.Body.Ops))
    return returnAfter(T, std::move(Body), Outer);
  returnTo(T, Outer);
  return {};
}

bool isTooDeep(const Thread &T, const Call &C) {
  const auto Depth = llvm::count_if(T.Frames, [&](const auto &F) { return F->Id == C.Callee; });
  // A recursion on known numbers alone ends by itself.
  const auto EndsByItself = [&] {
    return !C.This && !C.Arguments.empty() && T.Clock <= tuning::ScarceSteps &&
           C.Target->TakesOnlyNumbers &&
           llvm::all_of(C.Arguments, [](const Value &V) { return V.From.isKnown(); });
  };
  return T.Frames.size() >= tuning::MaxCallDepth ||
         (Depth != 0 && std::cmp_greater_equal(Depth, T.Side.recursionLimit()) && !EndsByItself());
}

/// Has done with \p C by the time that it returns, though its task may not have.
Task dispatch(Thread &T, const Call &C, Value &Result) {
  const ir::Function &Target = *C.Target;
  if (Target.IsNoReturn || Target.Builtin.Does == Effect::Trap) {
    if (T.Is.HasLanes && T.Now.isLive() && T.Muted == 0 && T.Now.Path.Mask.isKnown() &&
        !T.Now.Path.Mask.has(Provenance::Position))
      T.Side.reportGap(GapKind::Access, C.Op.Site,
                       "every thread traps here, so what follows was not run");
    T.Now.Active = 0;
    return {};
  }
  if (T.Code.Types[C.Shape.Result].scalar() == ir::DoubleType && !Target.IsInProject &&
      !llvm::all_of(C.Arguments, [](const Value &V) { return V.isConstant(); }))
    T.Side.usedDouble(C.Op.Site);
  if (Target.Builtin.Does != Effect::None &&
      (!Target.Builtin.needsArguments() || (T.World.Given.Arguments && !T.Is.HasLanes)))
    return callIntrinsic(T, C, Result);

  if (!Target.HasBody) {
    if (Target.IsInProject && !Target.IsGenerated)
      T.Side.reportGap(GapKind::Call, C.Op.Site,
                       "'" + Target.Name +
                           "' is not defined in this file, and was not found in another");
  } else if (isTooDeep(T, C)) {
    T.Side.reportGap(GapKind::Call, C.Op.Site,
                     "the recursion of '" + Target.Name + "' is too deep");
  } else if (T.Side.follows(C)) {
    return invoke(T, C, Result);
  }
  T.spend(T.Rules.Compiled.Costs.Call);
  Result = T.Side.callOpaque(C);
  return {};
}

/// The functions that \p Pointer may lead to, each with the lanes that may call it. Empty if that
/// cannot be told.
llvm::SmallVector<std::pair<ir::FunctionId, LaneMask>> targetsOf(Thread &T, const Value &Pointer,
                                                                 ir::TypeId Signature) {
  llvm::SmallVector<std::pair<ir::FunctionId, LaneMask>> Targets;
  const LaneMask Unsure = Pointer.Unsure & T.Now.Active;
  forEachKey(T.Now.Active, Pointer.Bits, std::identity(), [&](unsigned Lane, LaneMask Same) {
    Targets.emplace_back(T.World.functionAt(Pointer.Bits[Lane]), Same | Unsure);
  });
  if (llvm::is_contained(llvm::make_first_range(Targets), ir::FunctionId()))
    return {};
  // A join kept one of several addresses. The others were taken on the way here.
  for (const auto *Taken : {&T.TakenFunctions, &T.World.TabledFunctions})
    for (const ir::FunctionId Other : *Taken)
      if (Unsure != 0 && T.Code.Functions[Other].Signature == Signature &&
          !T.Code.Functions[Other].IsKernel &&
          !llvm::is_contained(llvm::make_first_range(Targets), Other))
        Targets.emplace_back(Other, Unsure);
  return Targets;
}

Task callThroughPointer(Thread &T, Call C, Value &Result) {
  const Value Pointer = operandOf(T, C.Op, 0);
  const auto Targets = targetsOf(T, Pointer, C.Shape.Signature);
  if (Targets.empty()) {
    T.Side.reportGap(GapKind::Call, C.Op.Site, "cannot tell which function a pointer leads to");
    T.spend(T.Rules.Compiled.Costs.Call);
    Result = T.Side.callOpaque(C);
    co_return;
  }
  const bool Splits = Targets.size() > 1;
  const llvm::SaveAndRestore Depth(T.UnsureDepth, T.UnsureDepth + (Splits ? 1 : 0));
  const State Before = T.Now;
  const unsigned Exits = T.Exits;
  State After;
  for (const auto &[Callee, Lanes] : Targets) {
    const llvm::SaveAndRestore Occasion(T.Occasion,
                                        Splits ? mix(T.Occasion, Callee.key()) : T.Occasion);
    T.Now = Before;
    T.Now.Active = Lanes;
    T.Now.Path.Mask |= Pointer.From;
    // Only the first is what the stand-ins chose, and two that exclude each other never race.
    T.Now.Path.Doubt += After.isLive() && Pointer.Unsure != 0 ? 1 : 0;
    T.Now.Path.Against = mix(Before.Path.Against, Callee.key());
    C.Callee = Callee;
    C.Target = &T.Code.Functions[Callee];
    Value Returned;
    T.Side.enterRegion();
    co_await dispatch(T, C, Returned);
    T.Side.leaveRegion();
    const JoinRules Rules = T.joinRules(Pointer.From);
    if (T.Now.isLive())
      Result = After.isLive() ? After.joinValues(Result, T.Now, Returned, Rules) : Returned;
    After.join(std::exchange(T.Now, {}), Rules);
  }
  T.Now = std::move(After);
  if (T.Exits == Exits)
    T.Now.Path = Before.Path;
}

} // namespace

Call callOf(Thread &T, const ir::Op &Op) {
  const ir::Call &Shape = T.frame().Code.Calls[Op.Index];
  Call C{Op, Shape, Shape.Callee, &T.Code.Functions[Shape.Callee]};
  unsigned Next = Shape.Callee ? 0 : 1;
  if (Shape.HasDestination)
    C.Destination = &operandOf(T, Op, Next++);
  if (Shape.HasReceiver)
    C.This = &operandOf(T, Op, Next++);
  while (Next < Op.Operands.size())
    C.Arguments.push_back(operandOf(T, Op, Next++));
  assert(C.Arguments.size() + (C.This ? 1 : 0) == Shape.Arguments.size() &&
         "each argument is described");
  return C;
}

Task runCall(Thread &T, const ir::Op &Op) {
  Call C = callOf(T, Op);
  Value &Result = T.frame().resultOf(Op);
  return C.Callee ? dispatch(T, C, Result) : callThroughPointer(T, std::move(C), Result);
}

Task runOutermost(Thread &T) {
  co_await run(T, T.frame().Code.Body.Ops);
  joinReturns(T);
}

} // namespace cudalint::exec
