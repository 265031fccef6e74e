#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

Task Thread::pause() {
  struct Suspend : std::suspend_always {
    // NOLINTNEXTLINE(readability-identifier-naming): the language looks this name up.
    void await_suspend(std::coroutine_handle<> Here) const { Paused = Here; }
    std::coroutine_handle<> &Paused;
  };
  assert(Muted == 0 && "code that is only looked at waits for nobody");
  co_await Suspend{{}, Paused};
}

Frame &Thread::enter(ir::FunctionId Id) {
  const ir::Function &Body = World.Source.define(Id);
  Frame &New = *Frames.emplace_back(std::make_unique<Frame>(Id, Body, Slots.size()));
  New.Entered = Clock;
  New.IsInConstexpr = Body.IsConstexpr;
  Slots.resize(Slots.size() + Body.Slots);
  for (const auto [Index, Parameter] : llvm::enumerate(Body.Parameters))
    declare(Index, Parameter.Name);
  return New;
}

void Thread::leave() {
  release(0);
  Slots.resize(frame().FirstSlot);
  Frames.pop_back();
}

Address Thread::declare(unsigned Index, ir::VariableId Variable, ir::SiteId Site) {
  assert(Index < frame().Code.Slots && "a slot of another function");
  const Address At = addressOf(Index);
  Slots[At.object()] = {Variable, mix(keyAt(Site), Variable.Index),
                        Code.Variables[Variable].HoldsArray};
  if (Now.Locals.find(At.object()))
    Now.Locals.edit(At.object()) = nullptr;
  return At;
}

void Thread::runOutOfSteps() {
  Side.reportGap(ir::GapKind::Control, frame().Code.Site, "the budget of steps ran out");
  Now.Active = 0;
}

Value Thread::unknown(std::uint64_t Key, Scalar Type, const llvm::Twine &Name) const {
  Value Result = World.unknown(Key, Type, Case, Is.Outside, Name);
  for (const Narrowing &Guarded : Now.Narrowed)
    if (Type.isInteger() && llvm::is_contained(Result.From.unknowns(), Guarded.Id))
      Guarded.applyTo(Result, Type);
  return Result;
}

} // namespace cudalint::exec
