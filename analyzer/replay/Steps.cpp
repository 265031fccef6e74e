#include "analyzer/replay/Steps.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::replay {

using ir::Op;
using ir::Opcode;

Steps::Steps(const ir::Function &Source) : Source(Source) { add(Source.Body.Ops, {}); }

unsigned Steps::newLabel() {
  Positions.push_back(0);
  return Positions.size() - 1;
}

unsigned Steps::labelOf(unsigned Number) {
  const auto [Entry, IsNew] = Labels.try_emplace(Number);
  return IsNew ? Entry->second = newLabel() : Entry->second;
}

void Steps::addCondition(const ir::Region &Condition, unsigned Then, unsigned Else, Exits Around) {
  add(llvm::ArrayRef(Condition.Ops).drop_back(), Around);
  const Op &Test = Condition.Ops.back();
  if (Test.Code == Opcode::Not)
    return addCondition(Test.Regions[0], Else, Then, Around);
  if (Test.Regions.empty())
    return List.push_back({Step::Branch, &Test, Then, Else});
  const unsigned Open = newLabel();
  const bool NeedsBoth = Test.Code == Opcode::And;
  addCondition(Test.Regions[0], NeedsBoth ? Open : Then, NeedsBoth ? Else : Open, Around);
  place(Open);
  addCondition(Test.Regions[1], Then, Else, Around);
}

void Steps::addChoice(const Op &Choice, Exits Around) {
  const std::array Arms{newLabel(), newLabel()};
  const unsigned End = newLabel();
  addCondition(Choice.Regions[0], Arms[0], Arms[1], Around);
  for (const auto [Label, Arm] : llvm::zip(Arms, llvm::drop_begin(Choice.Regions))) {
    place(Label);
    add(Arm.Ops, Around);
    if (Choice.Result != 0)
      List.push_back({Step::Move, &Choice, Arm.Result});
    List.push_back({Step::Jump, &Choice, End});
  }
  place(End);
}

void Steps::addLoop(const Op &Loop) {
  const ir::Loop &Shape = Source.Loops[Loop.Index];
  const unsigned Head = newLabel(), Body = newLabel();
  const Exits Own{newLabel(), newLabel()};
  if (Shape.RunsBodyFirst)
    List.push_back({Step::Jump, &Loop, Body});
  place(Head);
  if (Shape.HasCondition)
    addCondition(Loop.Regions[ir::Condition], Body, Own.Break, Own);
  place(Body);
  add(Loop.Regions[ir::Body].Ops, Own);
  place(Own.Continue);
  add(Loop.Regions[ir::Step].Ops, Own);
  List.push_back({Step::Jump, &Loop, Head});
  place(Own.Break);
}

void Steps::add(llvm::ArrayRef<Op> Ops, Exits Around) {
  for (const Op &Next : Ops)
    switch (Next.Code) {
    case Opcode::If:
      addChoice(Next, Around);
      break;
    case Opcode::Loop:
      addLoop(Next);
      break;
    case Opcode::Switch: {
      // Its step goes to a case, or else to the label First.
      const unsigned End = newLabel();
      List.push_back({Step::Perform, &Next, End});
      add(Next.Regions[0].Ops, {End, Around.Continue});
      place(End);
      break;
    }
    case Opcode::Label:
      place(labelOf(Next.Index));
      break;
    case Opcode::Goto:
      List.push_back({Step::Jump, &Next, labelOf(Next.Index)});
      break;
    case Opcode::Break:
    case Opcode::Continue:
      List.push_back(
          {Step::Jump, &Next, Next.Code == Opcode::Break ? Around.Break : Around.Continue});
      break;
    case Opcode::Mention:
    case Opcode::Initialized:
    case Opcode::Release:
      break;
    default:
      List.push_back({Step::Perform, &Next});
    }
}

} // namespace cudalint::replay
