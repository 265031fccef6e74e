// Literals, displays, attributes and subscripts.
#include "analyzer/python/Evaluator.h"
#include "analyzer/python/Literals.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::python {
namespace {

std::optional<Value> numberOf(const Node &Literal) {
  std::string Digits = Literal.Spelling.str();
  std::erase(Digits, '_');
  std::int64_t Integer = 0;
  double Number = 0;
  if (Literal.Kind == "integer")
    return llvm::to_integer(Digits, Integer) ? std::optional<Value>(Integer) : std::nullopt;
  return llvm::to_float(Digits, Number) ? std::optional<Value>(Number) : std::nullopt;
}

} // namespace

Value Evaluator::evaluate(const Node &Expression) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!spend() || Depth > MaxDepth)
    return fresh(Expression);
  return settle(evaluateKind(Expression));
}

Value Evaluator::evaluateKind(const Node &Expression) {
  static const llvm::StringMap<Value (Evaluator::*)(const Node &)> Handlers = {
      {"identifier", &Evaluator::lookUp},
      {"string", &Evaluator::evaluateString},
      {"concatenated_string", &Evaluator::evaluateString},
      {"call", &Evaluator::evaluateCall},
      {"assignment", &Evaluator::evaluateAssignment},
      {"augmented_assignment", &Evaluator::evaluateAssignment},
      {"named_expression", &Evaluator::evaluateAssignment},
      {"comparison_operator", &Evaluator::evaluateComparison},
      {"boolean_operator", &Evaluator::evaluateLogic},
      {"dictionary", &Evaluator::evaluateDictionary},
      {"lambda", &Evaluator::define}};
  const StringRef Is = Expression.Kind;
  if (const auto Handler = Handlers.lookup(Is))
    return (this->*Handler)(Expression);
  if (Is == "none")
    return {};
  if (Is == "true" || Is == "false")
    return Is == "true";
  if (const auto Number = Is == "integer" || Is == "float" ? numberOf(Expression) : std::nullopt)
    return *Number;
  if (Is == "parenthesized_expression" || Is == "await")
    return evaluate(Expression.child(0));
  if (Is == "list" || Is == "set")
    return evaluateSequence(Expression, Kind::List);
  if (Is == "tuple" || Is == "expression_list" || Is == "pattern_list")
    return evaluateSequence(Expression, Kind::Tuple);
  if (Is.ends_with("_comprehension") || Is == "generator_expression")
    return evaluateComprehension(Expression);
  if (Is == "attribute")
    return attribute(evaluate(Expression["object"]), Expression["attribute"].Spelling, Expression);
  if (Is == "subscript" && Expression.Children.size() == 2) {
    const Value Owner = evaluate(Expression["value"]);
    const Node &Index = Expression["subscript"];
    return Index.Kind == "slice" ? slice(Owner, Index, Expression)
                                 : subscript(Owner, evaluate(Index), Expression);
  }
  if (Is == "binary_operator") {
    const Value Left = evaluate(Expression["left"]);
    return operate(Expression["operator"].Kind, Left, evaluate(Expression["right"]), Expression);
  }
  if (Is == "unary_operator")
    return operateOn(Expression["operator"].Kind, evaluate(Expression["argument"]), Expression);
  if (Is == "not_operator")
    return negate(truthOf(evaluate(Expression["argument"]), Expression));
  if (Is == "conditional_expression") {
    const Node &Then = Expression.child(0), &Else = Expression.child(2);
    return evaluate(branch(Expression.child(1), Arm(Then), Arm(Else)) ? Then : Else);
  }
  if (Is == "yield")
    for (const Node &Part : Expression.Children)
      evaluate(Part);
  return fresh(Expression);
}

Value Evaluator::evaluateString(const Node &Literal) {
  if (const auto Known = Shared.Strings.find(&Literal); Known != Shared.Strings.end())
    return Known->second;
  Text Made;
  const bool IsOne = Literal.Kind == "string";
  for (const Node &Part : IsOne ? llvm::ArrayRef(Literal) : llvm::ArrayRef(Literal.Children)) {
    // The grammar counts backslashes before the closing quotes of a raw literal among those.
    const unsigned QuoteSize = Quoting::of(Part.Spelling).IsTriple ? 3 : 1;
    unsigned Done = Part.child(0).End;
    const auto AddUpTo = [&](unsigned End) {
      Made += decodeLiteral(Part, Part.Spelling.slice(Done - Part.Begin, End - Part.Begin));
    };
    for (const Node &Field : Part.Children)
      if (Field.Kind == "interpolation") {
        AddUpTo(Field.Begin);
        Made += formatField(Field, Part);
        Done = Field.End;
      }
    AddUpTo(std::max(Done, Part.End - QuoteSize));
  }
  if (Literal.contains("interpolation"))
    return string(std::move(Made), Literal);
  return Shared.Strings[&Literal] = makeString(std::move(Made));
}

Value Evaluator::evaluateSequence(const Node &Display, Kind Is) {
  Object *Made = make(Is);
  for (const Node &Item : Display.Children)
    if (Item.Kind.starts_with("list_splat"))
      extend(*Made, evaluate(Item.child(0)));
    else
      append(*Made, evaluate(Item));
  return Made;
}

Value Evaluator::evaluateDictionary(const Node &Display) {
  Object *Made = make(Kind::Dictionary);
  for (const Node &Item : Display.Children)
    if (Item.Kind == "pair") {
      const Value Key = evaluate(Item["key"]);
      store(*Made, Key, evaluate(Item["value"]));
    } else {
      update(*Made, evaluate(Item.child(0)));
    }
  return Made;
}

Value Evaluator::evaluateComprehension(const Node &Display) {
  Object *Made = make(Display["body"].Kind == "pair" ? Kind::Dictionary : Kind::List);
  Object *Outer = Frames.back().Scope;
  Frames.back().Scope = make(Kind::Scope, {}, Outer);
  comprehend(Display, 1, *Made);
  Frames.back().Scope = Outer;
  return Made;
}

void Evaluator::comprehend(const Node &Display, std::size_t Clause, Object &Result) {
  const Node &Next = Display.child(Clause), &Body = Display["body"];
  if (Next.Kind == "if_clause") {
    const Value Holds = truthOf(evaluate(Next.child(0)), Next);
    const llvm::SaveAndRestore Perhaps(LoopDepth, LoopDepth + (unknownIn(Holds) ? 1 : 0));
    if (integerIn(Holds) != 0)
      comprehend(Display, Clause + 1, Result);
  } else if (Next.Kind == "for_in_clause") {
    const auto Items = itemsOf(evaluate(Next["right"]));
    const llvm::SaveAndRestore Perhaps(LoopDepth, LoopDepth + (Items ? 0 : 1));
    for (const Value &Item : Items ? *Items : std::vector{fresh(Next["left"])})
      if (spend()) {
        assign(Next["left"], Item);
        comprehend(Display, Clause + 1, Result);
      }
  } else if (Body.Kind == "pair") {
    const Value Key = evaluate(Body["key"]);
    store(Result, Key, evaluate(Body["value"]));
  } else {
    append(Result, evaluate(Body));
  }
}

Value Evaluator::evaluateAssignment(const Node &Assignment) {
  const bool IsNamed = Assignment.Kind == "named_expression";
  const Node &Target = Assignment[IsNamed ? "name" : "left"];
  const Node *Right = Assignment.find(IsNamed ? "value" : "right");
  if (!Right)
    return {};
  const Node *Operator = Assignment.find("operator");
  Value Old = Operator ? evaluate(Target) : Value();
  Value New = evaluate(*Right);
  if (Object *List = objectIn(Old, Kind::List); List && Operator->Kind == "+=") {
    extend(*List, New);
    return Old;
  }
  if (Operator)
    New = operate(Operator->Kind.drop_back(), Old, New, *Right);
  assign(Target, New);
  return New;
}

std::optional<Value> Evaluator::member(Object *Class, StringRef Name, const Value &Self,
                                       const Node &At) {
  const auto Own = Class->Names.find(Name);
  if (Own == Class->Names.end()) {
    for (const Value &Base : Class->Keys)
      if (auto Inherited = member(objectIn(Base), Name, Self, At))
        return Inherited;
    return std::nullopt;
  }
  Object *Function = objectIn(Own->second, Kind::Function);
  const auto IsMarked = [&](StringRef Mark) {
    return llvm::any_of(Function->Keys,
                        [&](const Value &Key) { return textIn(Key)->view().ends_with(Mark); });
  };
  if (!Function || IsMarked("staticmethod"))
    return Own->second;
  const Object *Instance = objectIn(Self, Kind::Instance);
  if (IsMarked("classmethod"))
    return make(Kind::Partial, {Function, Instance ? Instance->Parent : Self});
  if (!Instance)
    return Function;
  return IsMarked("property") ? callFunction(*Function, {At, {Self}})
                              : make(Kind::Partial, {Function, Self});
}

Value Evaluator::attribute(const Value &Owner, StringRef Name, const Node &At) {
  std::optional<Value> Known;
  Object *Holder = objectIn(Owner);
  const Kind Is = Holder ? Holder->Is : Kind::List;
  if (Is == Kind::Scope) {
    Frames.push_back({Holder});
    Known = lookUp({.Kind = "identifier", .Spelling = Name, .File = At.File});
    Frames.pop_back();
    // A module of a package is an attribute of it once it has been imported.
    const auto Module = std::ranges::find(Modules, Holder, &decltype(Modules)::value_type::second);
    if (Module != Modules.end() && !Holder->Names.contains(Name))
      if (const auto Inner = Shared.Files.findModule("." + Name.str(), Module->first))
        Known = runModule(*Inner);
  } else if (Is == Kind::Instance && Name == "__dict__") {
    Known = callReflective("vars", {At, {Owner}});
  } else if (Is == Kind::Instance) {
    Known = Holder->Names.contains(Name) ? Holder->Names[Name]
                                         : member(Holder->Parent, Name, Owner, At);
  } else if (Is == Kind::Class) {
    Known = member(Holder, Name, Owner, At);
  } else if (Is == Kind::Super) {
    for (const Value &Base : Holder->Parent->Keys)
      Known = Known ? Known : member(objectIn(Base), Name, Holder->Items.front(), At);
  } else if (const Text *String = textIn(Owner)) {
    Known = pathAttribute(*String, Name, At);
  }
  if (Known)
    return *Known;
  const Unknown *Symbol = unknownIn(Owner);
  return derived(keyOf(Owner) + "." + Name.str(), At.Spelling,
                 Symbol && !Symbol->Path.empty() ? Symbol->Path + "." + Name.str() : "");
}

Value Evaluator::subscript(const Value &Owner, const Value &Index, const Node &At) {
  if (Object *Dictionary = objectIn(Owner, Kind::Dictionary))
    if (auto Item = lookUpKey(*Dictionary, Index, At))
      return *Item;
  const Object *Sequence = sequenceIn(Owner);
  const auto String = exactText(Owner);
  if (const auto Position = integerIn(Index);
      Position && (String || (Sequence && !Sequence->IsOpen))) {
    const std::size_t Size = String ? String->size() : Sequence->Items.size();
    if (const std::size_t From = *Position < 0 ? Size + *Position : *Position; From < Size)
      return String ? makeString(textIn(Owner)->slice(From, From + 1)) : Sequence->Items[From];
  }
  return derived(keyOf(Owner) + "[" + keyOf(Index), At.Spelling);
}

Value Evaluator::slice(const Value &Owner, const Node &Bounds, const Node &At) {
  std::array<Value, 3> Parts;
  std::size_t Colons = 0;
  for (const Node &Part : Bounds.Children)
    if (Part.Kind == ":")
      Colons = std::min<std::size_t>(Colons + 1, 2);
    else
      Parts[Colons] = evaluate(Part);
  const Object *Sequence = sequenceIn(Owner);
  const auto String = exactText(Owner);
  if ((!String && (!Sequence || Sequence->IsOpen)) ||
      !llvm::all_of(Parts, [](const Value &Part) { return isNone(Part) || integerIn(Part); }))
    return fresh(At);
  const auto Size = static_cast<std::int64_t>(String ? String->size() : Sequence->Items.size());
  const std::int64_t Step = std::clamp(integerIn(Parts[2]).value_or(1), -Size - 1, Size + 1);
  const std::int64_t Low = Step < 0 ? -1 : 0, High = Size + Low;
  const auto BoundOf = [&](const Value &Part, std::int64_t Default) {
    const auto Given = integerIn(Part);
    return Given ? std::clamp(*Given < 0 ? *Given + Size : *Given, Low, High) : Default;
  };
  const std::int64_t End = BoundOf(Parts[1], Step < 0 ? Low : High);
  Text Letters;
  std::vector<Value> Items;
  for (std::int64_t Next = BoundOf(Parts[0], Step < 0 ? High : Low); (End - Next) * Step > 0;
       Next += Step)
    if (String)
      Letters.add(String->substr(Next, 1), textIn(Owner)->Origins[Next]);
    else
      Items.push_back(Sequence->Items[Next]);
  return String ? string(std::move(Letters), At) : make(Sequence->Is, std::move(Items));
}

} // namespace cudalint::python
