#include "analyzer/python/Choices.h"

namespace cudalint::python {

Arm::Arm(const Node &Body) : Begin(Body.Begin), End(Body.End) {
  const llvm::StringRef Last = Body.child(Body.Children.size() - 1).Kind;
  if (Last == "raise_statement")
    Ends = Exit::Raises;
  else if (llvm::is_contained({"return_statement", "break_statement", "continue_statement"}, Last))
    Ends = Exit::Leaves;
}

bool Choices::hasPending(std::uint16_t File, const Arm &Within) const {
  return Pending.lower_bound({File, Within.Begin}) != Pending.lower_bound({File, Within.End});
}

bool Choices::wish(const Node &Condition, const Arm &Then, const Arm &Else) const {
  if (Then.Ends == Arm::Exit::Raises || Else.Ends == Arm::Exit::Raises)
    return Then.Ends != Arm::Exit::Raises;
  // What stands behind an early return comes first.
  const bool First = Then.Ends <= Else.Ends;
  for (const bool Way : {First, !First})
    if (!hasTaken(Condition, Way))
      return Way;
  for (const bool Way : {First, !First})
    if (hasPending(Condition.File, Way ? Then : Else))
      return Way;
  return Then.Ends != Else.Ends ? First : Pass % 2 != 0;
}

void Choices::record(const Node &Condition, bool Held) {
  if (!Taken.emplace(&Condition, Held).second)
    return;
  noteNews();
  if (hasTaken(Condition, !Held))
    Pending.erase({Condition.File, Condition.Begin});
  else
    Pending.emplace(Condition.File, Condition.Begin);
}

std::size_t Choices::pick(const Node &At, std::size_t Count) {
  const std::size_t Index = (Pass - 1) % Count;
  if (Taken.emplace(&At, Index).second)
    noteNews();
  return Index;
}

} // namespace cudalint::python
