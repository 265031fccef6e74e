// Control flow, assignments and definitions.
#include "analyzer/python/Evaluator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::python {
namespace {

/// A longer loop is taken for one of unknown length.
constexpr unsigned MaxIterations = 1024;

std::set<llvm::StringRef> namesAssignedIn(const Node &Body) {
  std::set<llvm::StringRef> Names;
  Body.walk([&](const Node &Part) {
    if (Part.Kind.ends_with("assignment"))
      Part["left"].walk([&](const Node &Target) {
        if (Target.Kind == "identifier")
          Names.insert(Target.Spelling);
        return Target.Kind != "attribute" && Target.Kind != "subscript";
      });
    return Part.Kind != "function_definition";
  });
  return Names;
}

} // namespace

Evaluator::Flow Evaluator::executeAll(const Node &Block) {
  for (const Node &Statement : Block.Children)
    if (const Flow Result = execute(Statement); Result != Flow::Next)
      return Result;
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute(const Node &Statement) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!spend() || Depth > MaxDepth)
    return Flow::Raise;
  static const llvm::StringMap<Flow (Evaluator::*)(const Node &)> Compound = {
      {"block", &Evaluator::executeAll},
      {"ERROR", &Evaluator::executeAll},
      {"if_statement", &Evaluator::executeIf},
      {"match_statement", &Evaluator::executeMatch},
      {"for_statement", &Evaluator::executeFor},
      {"while_statement", &Evaluator::executeWhile},
      {"try_statement", &Evaluator::executeTry},
      {"with_statement", &Evaluator::executeWith},
      {"expression_statement", &Evaluator::executeAll}};
  static const llvm::StringMap<Flow> Jumps = {{"break_statement", Flow::Break},
                                              {"continue_statement", Flow::Continue},
                                              {"raise_statement", Flow::Raise}};
  const StringRef Is = Statement.Kind;
  if (const auto Handler = Compound.lookup(Is))
    return (this->*Handler)(Statement);
  if (Jumps.contains(Is))
    return Jumps.at(Is);
  if (Is == "return_statement") {
    const Value Result = Statement.Children.empty() ? Value() : evaluate(Statement.child(0));
    if (const Text *String = textIn(Result))
      Found.addLoose(*String);
    Frames.back().Result = Result;
    return Flow::Return;
  }
  if (Is == "assert_statement")
    return test(Statement.child(0), /*Wish=*/true) ? Flow::Next : Flow::Raise;
  if (Is == "import_statement")
    import(Statement);
  else if (Is == "import_from_statement")
    importFrom(Statement);
  else if (Is == "global_statement" || Is == "nonlocal_statement")
    for (const Node &Name : Statement.Children)
      Frames.back().Outer.push_back(Name.Spelling);
  else if (Is.ends_with("_definition"))
    define(Statement);
  else if (!Is.ends_with("_statement"))
    evaluate(Statement);
  return Flow::Next;
}

Evaluator::Flow Evaluator::executeIf(const Node &Statement) {
  std::vector<const Node *> Clauses{&Statement};
  llvm::append_range(Clauses, llvm::make_pointer_range(Statement.all("alternative")));
  for (const auto [Index, Clause] : llvm::enumerate(Clauses)) {
    if (Clause->Kind == "else_clause")
      return executeAll((*Clause)["body"]);
    const Node &Body = (*Clause)["consequence"];
    Arm Else(Index + 2 == Clauses.size() ? (*Clauses.back())["body"] : Node());
    Else.Begin = Body.End;
    Else.End = Statement.End;
    if (branch((*Clause)["condition"], Arm(Body), Else))
      return executeAll(Body);
  }
  return Flow::Next;
}

Evaluator::Flow Evaluator::executeMatch(const Node &Statement) {
  const Value Subject = evaluate(Statement["subject"]);
  for (const Node &Case : Statement["body"].Children) {
    const Node &Pattern = Case.child(0), &Body = Case["consequence"];
    const Node &Inner = Pattern.child(0);
    Value Matches = Pattern.Spelling == "_";
    if (Inner.Kind == "union_pattern")
      Matches = contains(evaluateSequence(Inner, Kind::Tuple), settle(Subject), Pattern);
    else if (Pattern.Spelling != "_")
      Matches = compare("==", settle(Subject), evaluate(Inner), Pattern);
    Arm Rest;
    Rest.Begin = Case.End;
    Rest.End = Statement.End;
    const unsigned Before = Decisions;
    const bool Holds = decide(Matches, Shared.Ways.wish(Pattern, Arm(Body), Rest), Pattern);
    if (Decisions != Before)
      Shared.Ways.record(Pattern, Holds);
    if (Holds && (!Case.find("guard") || branch(Case["guard"].child(0), Arm(Body), Rest)))
      return executeAll(Body);
  }
  return Flow::Next;
}

Evaluator::Flow Evaluator::executeSomeTimes(const Node &Loop, llvm::function_ref<void()> Begin) {
  const Node &Body = Loop["body"];
  const std::set<StringRef> Assigned = namesAssignedIn(Body);
  const auto ForgetNumbers = [&] {
    for (const StringRef Name : Assigned)
      if (termOf(Frames.back().Scope->Names.lookup(Name)))
        bind(Name, fresh(Name));
  };
  ForgetNumbers();
  const llvm::StringMap<Value> Before = Frames.back().Scope->Names;
  const llvm::SaveAndRestore Inside(LoopDepth, LoopDepth + 1);
  Begin();
  const Flow Result = executeAll(Body);
  ForgetNumbers();
  for (const StringRef Name : Assigned) {
    const Value Old = Before.lookup(Name), New = Frames.back().Scope->Names.lookup(Name);
    if (!textIn(Old) || !textIn(New) || textIn(Old) == textIn(New))
      continue;
    Text Longer = *textIn(New);
    Longer += hole("", Name, /*IsNumber=*/false, Loop.child(0).origin());
    bind(Name, string(std::move(Longer), Loop));
  }
  return Result == Flow::Break || Result == Flow::Continue ? Flow::Next : Result;
}

Evaluator::Flow Evaluator::executeFor(const Node &Statement) {
  const Node &Target = Statement["left"];
  const auto Items = itemsOf(evaluate(Statement["right"]));
  if (!Items || Items->size() > MaxIterations)
    return executeSomeTimes(Statement, [&] { assign(Target, fresh(Target)); });
  for (const Value &Item : *Items) {
    assign(Target, Item);
    if (const Flow Result = executeAll(Statement["body"]);
        Result != Flow::Next && Result != Flow::Continue)
      return Result == Flow::Break ? Flow::Next : Result;
  }
  return executeAll(Statement["alternative"]["body"]);
}

Evaluator::Flow Evaluator::executeWhile(const Node &Statement) {
  const Node &Condition = Statement["condition"];
  for (unsigned Count = 0; Count < MaxIterations; ++Count) {
    const Value Holds = truthOf(evaluate(Condition), Condition);
    if (unknownIn(Holds))
      break;
    if (integerIn(Holds) == 0)
      return executeAll(Statement["alternative"]["body"]);
    const unsigned Before = Decisions;
    if (const Flow Result = executeAll(Statement["body"]);
        Result != Flow::Next && Result != Flow::Continue)
      return Result == Flow::Break ? Flow::Next : Result;
    // Only an unknown can end a `while True`.
    if (Decisions != Before && Condition.Kind == "true")
      break;
  }
  return executeSomeTimes(Statement, [&] { test(Condition, /*Wish=*/true); });
}

Evaluator::Flow Evaluator::executeTry(const Node &Statement) {
  const auto BodyOf = [&](StringRef Is) -> const Node & {
    const auto Clause = std::ranges::find(Statement.Children, Is, &Node::Kind);
    return Clause == Statement.Children.end() ? Statement["none"] : Clause->Children.back();
  };
  const Node &Handler = BodyOf("except_clause");
  // One pass takes the body to fail at once, since the handler may compile something else.
  const bool Fails = Handler.contains("call") && Arm(Handler).Ends != Arm::Exit::Raises &&
                     Shared.Ways.hasTaken(Statement, true) &&
                     !Shared.Ways.hasTaken(Statement, false);
  if (Handler.contains("call"))
    Shared.Ways.record(Statement, !Fails);
  HasGuessed |= Fails;
  const unsigned Catches = !Handler.Kind.empty() && Arm(Handler).Ends != Arm::Exit::Raises ? 1 : 0;
  TryDepth += Catches;
  Flow Result = Fails ? Flow::Raise : executeAll(Statement["body"]);
  TryDepth -= Catches;
  if (Result == Flow::Raise && !Handler.Kind.empty())
    Result = executeAll(Handler);
  else if (Result == Flow::Next)
    Result = executeAll(BodyOf("else_clause"));
  const Flow Last = executeAll(BodyOf("finally_clause"));
  return Last == Flow::Next ? Result : Last;
}

Evaluator::Flow Evaluator::executeWith(const Node &Statement) {
  for (const Node &Item : Statement.child(0).Children)
    if (const Node &Manager = Item["value"]; Manager.Kind == "as_pattern") {
      const Node &Target = Manager["alias"];
      const Value Entered = evaluate(Manager.child(0));
      if (Target.Children.empty())
        bind(Target.Spelling, Entered);
      else
        assign(Target.child(0), Entered);
    } else {
      evaluate(Manager);
    }
  return executeAll(Statement["body"]);
}

void Evaluator::assign(const Node &Target, const Value &Assigned) {
  if (const Text *String = textIn(Assigned); String && spend(String->size() / 4096))
    Found.addLoose(*String);
  if (Target.Kind == "identifier") {
    bind(Target.Spelling, Assigned);
  } else if (Target.Kind == "attribute") {
    const Value Owner = evaluate(Target["object"]);
    const StringRef Name = Target["attribute"].Spelling;
    if (Object *Known = objectIn(Owner))
      Known->Names[Name] =
          Known->LoopDepth < LoopDepth && numberIn(Assigned) ? fresh(Target) : Assigned;
    else
      Derived[keyOf(Owner) + "." + Name.str()] = Assigned;
  } else if (Target.Kind == "subscript") {
    const Value Owner = evaluate(Target["value"]), Index = evaluate(Target["subscript"]);
    if (Object *Dictionary = objectIn(Owner, Kind::Dictionary))
      store(*Dictionary, Index, Assigned);
    else if (const Unknown *Symbol = unknownIn(Owner); Symbol && Symbol->Path == "os.environ")
      setEnvironment(Index, Assigned);
    else if (Object *List = sequenceIn(Owner))
      replaceItem(*List, Index, Assigned, Target);
  } else {
    unpack(Target, Assigned);
  }
}

void Evaluator::unpack(const Node &Targets, const Value &Assigned) {
  const auto Items = itemsOf(Assigned);
  const std::size_t Count = Targets.Children.size();
  const std::size_t Star =
      llvm::find_if(Targets.Children, [](const Node &N) { return N.Kind.contains("splat"); }) -
      Targets.Children.begin();
  const bool Fits = Items && (Star == Count ? Items->size() == Count : Items->size() + 1 >= Count);
  for (const auto [Index, Target] : llvm::enumerate(Targets.Children))
    if (Index == Star)
      assign(Target.child(0),
             Fits ? make(Kind::List, llvm::ArrayRef(*Items).slice(Star, Items->size() + 1 - Count))
                  : fresh(Target));
    else if (Fits)
      assign(Target, (*Items)[Index < Star ? Index : Items->size() - (Count - Index)]);
    else
      assign(Target, unknownIn(Assigned) && Index < Star
                         ? subscript(Assigned, static_cast<std::int64_t>(Index), Target)
                         : fresh(Target));
}

Value Evaluator::define(const Node &Definition) {
  if (Definition.Kind == "class_definition")
    return defineClass(Definition);
  if (Definition.Kind == "decorated_definition") {
    // Decorators such as those that cache or time a function leave what it computes as it is.
    const Value Made = define(Definition["definition"]);
    if (Object *Function = objectIn(Made, Kind::Function))
      for (const Node &Decorator : llvm::drop_end(Definition.Children))
        Function->Keys.push_back(makeString({Decorator.child(0).Spelling, Decorator.origin()}));
    return Made;
  }
  Object *Scope = Frames.back().Scope;
  const bool IsMethod = Scope->Is == Kind::Class;
  Object *Function = make(Kind::Function, {}, IsMethod ? Scope->Parent : Scope);
  Function->Definition = &Definition;
  for (const Node &Parameter : Definition["parameters"].Children)
    if (const Node *Default = Parameter.find("value"))
      Function->Names[Parameter["name"].Spelling] = evaluate(*Default);
  if (Definition.Kind == "lambda")
    return Function;
  if (IsMethod)
    Function->Items.emplace_back(Scope);
  if (Definition.File == 0)
    Defined.emplace_back(Function, IsMethod ? Scope : nullptr);
  bind(Definition["name"].Spelling, Function);
  return Function;
}

Value Evaluator::defineClass(const Node &Definition) {
  Object *Class = make(Kind::Class, {}, Frames.back().Scope);
  Class->Definition = &Definition;
  for (const Node &Base : Definition["superclasses"].Children)
    if (Object *Known = objectIn(evaluate(Base), Kind::Class))
      Class->Keys.emplace_back(Known);
  Frames.push_back({Class});
  executeAll(Definition["body"]);
  Frames.pop_back();
  bind(Definition["name"].Spelling, Class);
  return Class;
}

} // namespace cudalint::python
