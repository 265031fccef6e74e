// Comparisons, and the decisions that keep a pass on one path.
#include "analyzer/python/Evaluator.h"

namespace cudalint::python {

Value Evaluator::negate(const Value &Truth) {
  const Unknown *Symbol = unknownIn(Truth);
  if (!Symbol)
    return integerIn(Truth) == 0;
  return Unknown{Symbol->Term.starts_with("!") ? Symbol->Term.substr(1) : "!" + Symbol->Term};
}

Value Evaluator::truthOf(const Value &Any, const Node &At) {
  if (const Unknown *Symbol = unknownIn(Any)) {
    if (Symbol->Term.starts_with("!"))
      return negate(truthOf(negate(Any), At));
    const auto Known = Decided.Truths.find(Symbol->Term);
    return Known == Decided.Truths.end() ? Any : Known->second;
  }
  if (const Text *String = textIn(Any))
    return String->size() > 0;
  if (const Object *Known = objectIn(Any); sequenceIn(Any) || objectIn(Any, Kind::Dictionary))
    return Known->IsOpen ? fresh(At) : !Known->Items.empty();
  return !isNone(Any) && numberIn(Any) != 0;
}

Value Evaluator::contains(const Value &Container, const Value &Item, const Node &At) {
  if (const auto Part = exactText(Item); Part && textIn(Container)) {
    const bool IsThere = textIn(Container)->view().contains(*Part);
    if (IsThere || exactText(Container))
      return IsThere;
  } else if (const auto Items = itemsOf(Container)) {
    if (llvm::is_contained(llvm::map_range(*Items, keyOf), keyOf(Item)))
      return true;
    const bool AreExact = llvm::all_of(*Items, isExact), IsTable = llvm::all_of(*Items, isTableKey);
    // A dictionary whose keys are unknown is a cache.
    if (Items->empty() || (AreExact && isExact(Item)) ||
        (!IsTable && objectIn(Container, Kind::Dictionary)))
      return false;
    const Value Holds = derived(keyOf(Item) + " in " + keyOf(Container), At.Spelling);
    if (IsTable && unknownIn(Item) && !isTableKey(Item))
      Equations[keyOf(Holds)] = {Item, (*Items)[Shared.Ways.pick(At, Items->size())]};
    return Holds;
  }
  return derived(keyOf(Item) + " in " + keyOf(Container), At.Spelling);
}

Value Evaluator::compare(StringRef Operator, const Value &Left, const Value &Right,
                         const Node &At) {
  static const llvm::StringMap<StringRef> Opposites = {
      {"!=", "=="}, {"is not", "is"}, {"not in", "in"}, {"<=", ">"}, {">=", "<"}};
  if (Opposites.contains(Operator))
    return negate(compare(Opposites.at(Operator), Left, Right, At));
  if (Operator == "in")
    return contains(Right, Left, At);
  const bool IsEquality = Operator == "==" || Operator == "is";
  if (IsEquality && (keyOf(Left) == keyOf(Right) || (isExact(Left) && isExact(Right))))
    return keyOf(Left) == keyOf(Right);
  if (const auto A = numberIn(Left), B = numberIn(Right); A && B)
    return Operator == "<" ? *A < *B : *A > *B;
  const Unknown *Symbol = unknownIn(Left);
  if (isNone(Right) && (!Symbol || !Symbol->isLeaf() || !Symbol->Path.empty()))
    return false;
  const auto A = termOf(Left), B = termOf(Right);
  const Value Holds =
      A && B && Operator != "is"
          ? term("(" + *A + " " + Operator.str() + " " + *B + ")", At)
          : derived(keyOf(Left) + (IsEquality ? "==" : Operator.str()) + keyOf(Right), At.Spelling);
  if (IsEquality && (Symbol ? isExact(Right) : isExact(Left) && unknownIn(Right)))
    Equations[keyOf(Holds)] = Symbol ? std::pair(Left, Right) : std::pair(Right, Left);
  return Holds;
}

Value Evaluator::evaluateComparison(const Node &Comparison) {
  Value Left = evaluate(Comparison.child(0));
  Value Holds = true;
  for (std::size_t Next = 1; Next + 1 < Comparison.Children.size(); Next += 2) {
    const Value Right = evaluate(Comparison.child(Next + 1));
    const Value Link =
        truthOf(compare(Comparison.child(Next).Kind, Left, Right, Comparison), Comparison);
    if (integerIn(Link) == 0)
      return false;
    if (unknownIn(Link))
      Holds = unknownIn(Holds) ? term("(" + keyOf(Holds) + " && " + keyOf(Link) + ")", Comparison)
                               : Link;
    Left = Right;
  }
  return Holds;
}

bool Evaluator::decide(const Value &Any, bool Wish, const Node &At) {
  const Value Truth = truthOf(Any, At);
  const Unknown *Symbol = unknownIn(Truth);
  if (!Symbol)
    return integerIn(Truth) != 0;
  if (Symbol->Term.starts_with("!"))
    return !decide(negate(Truth), !Wish, At);
  ++Decisions;
  HasGuessed = true;
  Decided.Truths[Symbol->Term] = Wish;
  if (const auto Equation = Equations.find(Symbol->Term); Wish && Equation != Equations.end())
    Decided.Values[keyOf(Equation->second.first)] = Equation->second.second;
  return Wish;
}

bool Evaluator::test(const Node &Condition, bool Wish) {
  if (Condition.Kind == "parenthesized_expression")
    return test(Condition.child(0), Wish);
  if (Condition.Kind == "not_operator")
    return !test(Condition["argument"], !Wish);
  if (Condition.Kind != "boolean_operator")
    return decide(evaluate(Condition), Wish, Condition);
  const bool Settles = Condition["operator"].Kind == "or";
  return test(Condition["left"], Wish) == Settles ? Settles : test(Condition["right"], Wish);
}

bool Evaluator::branch(const Node &Condition, const Arm &Then, const Arm &Else) {
  const unsigned Before = Decisions;
  const bool Holds = test(Condition, Shared.Ways.wish(Condition, Then, Else));
  if (Decisions != Before && Then.Ends != Arm::Exit::Raises && Else.Ends != Arm::Exit::Raises)
    Shared.Ways.record(Condition, Holds);
  return Holds;
}

Value Evaluator::evaluateLogic(const Node &Operation) {
  const Node &Right = Operation["right"];
  const bool Settles = Operation["operator"].Kind == "or";
  const Value Left = evaluate(Operation["left"]);
  const unsigned Before = Decisions;
  const bool GoesOn =
      decide(Left, Shared.Ways.wish(Operation, Arm(Right), {}) != Settles, Operation) != Settles;
  if (Decisions != Before)
    Shared.Ways.record(Operation, GoesOn);
  return GoesOn ? evaluate(Right) : Left;
}

} // namespace cudalint::python
