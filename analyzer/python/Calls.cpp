// Calls of the script's own functions and classes.
#include "analyzer/python/Evaluator.h"

namespace cudalint::python {
namespace {

constexpr std::size_t MaxCallDepth = 24;

llvm::StringRef nameOf(const Node &Parameter) {
  if (Parameter.Kind == "identifier" || Parameter.Children.empty())
    return Parameter.Spelling;
  return nameOf(Parameter.child(0));
}

} // namespace

Call Evaluator::argumentsOf(const Node &Expression) {
  Call Given{.At = Expression};
  const Node &List = Expression["arguments"];
  if (List.Kind == "generator_expression") {
    Given.Positional.push_back(evaluate(List));
    return Given;
  }
  for (const Node &Argument : List.Children)
    if (Argument.Kind == "keyword_argument") {
      Given.Named[Argument["name"].Spelling] = evaluate(Argument["value"]);
    } else if (Argument.Kind == "dictionary_splat") {
      const Object *More = objectIn(evaluate(Argument.child(0)), Kind::Dictionary);
      Given.IsOpen |= !More || More->IsOpen;
      for (std::size_t Next = 0; More && Next < More->Keys.size(); ++Next)
        Given.Named[exactText(More->Keys[Next]).value_or("?")] = More->Items[Next];
    } else if (Argument.Kind == "list_splat") {
      const auto More = itemsOf(evaluate(Argument.child(0)));
      Given.IsOpen |= !More;
      if (!Given.IsOpen)
        llvm::append_range(Given.Positional, More.value_or(std::vector<Value>()));
    } else if (const Value Next = evaluate(Argument); !Given.IsOpen) {
      Given.Positional.push_back(Next);
    }
  for (const Value &Next : Given.Positional)
    if (const Text *String = textIn(Next))
      Found.addLoose(*String);
  return Given;
}

Value Evaluator::evaluateCall(const Node &Expression) {
  const Node &Callee = Expression["function"];
  Found.Reached.insert(&Expression);
  if (Callee.Kind != "attribute") {
    const Value Function = evaluate(Callee);
    return call(Function, argumentsOf(Expression));
  }
  const Value Owner = evaluate(Callee["object"]);
  return callMethod(Owner, Callee["attribute"].Spelling, argumentsOf(Expression));
}

Value Evaluator::callMethod(const Value &Owner, StringRef Name, const Call &Given) {
  if (textIn(Owner))
    return callStringMethod(Owner, Name, Given);
  Object *Holder = objectIn(Owner);
  switch (Holder ? Holder->Is : Kind::Scope) {
  case Kind::List:
  case Kind::Tuple:
    return callListMethod(*Holder, Name, Given);
  case Kind::Dictionary:
    return callDictionaryMethod(*Holder, Name, Given);
  case Kind::File:
    return callFileMethod(*Holder, Name, Given);
  case Kind::Template:
    return formatDollars(*textIn(Holder->Items.front()), Given);
  case Kind::Program:
  case Kind::Kernel:
    return callCompiledMethod(*Holder, Name, Given);
  default:
    break;
  }
  if (const auto Integer = integerIn(Owner); Integer >= 0 && Name == "bit_length")
    return static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(*Integer)));
  const Value Method = attribute(Owner, Name, Given.At["function"]);
  const Unknown *Symbol = unknownIn(Method);
  if (!Symbol || !Symbol->Path.empty())
    return call(Method, Given);
  if (auto Result = callCompiler(Name, "", Given))
    return *Result;
  // Of a tensor, these give the same each time.
  if (llvm::is_contained({"size", "numel", "stride", "dim", "data_ptr", "element_size"}, Name))
    return Name == "size" && Given.Positional.size() == 1
               ? subscript(attribute(Owner, "shape", Given.At), Given.get(0), Given.At)
               : derived(Symbol->Term + "(" + keyOf(Given.get(0)), Given.At.Spelling);
  if (Name == "apply" && Holder && Holder->Is == Kind::Class) {
    Call WithContext = Given;
    WithContext.Positional.insert(WithContext.Positional.begin(), fresh("ctx"));
    return call(attribute(Owner, "forward", Given.At), WithContext);
  }
  return callUnknown(Given);
}

Value Evaluator::call(const Value &Callee, Call Given) {
  if (const Unknown *Symbol = unknownIn(Callee); Symbol && !Symbol->Path.empty())
    return callLibrary(Symbol->Path, Given);
  Object *Known = objectIn(Callee);
  switch (Known && spend() ? Known->Is : Kind::List) {
  case Kind::Function:
    return callFunction(*Known, Given);
  case Kind::Class:
    return instantiate(*Known, std::move(Given));
  case Kind::Kernel:
    return callKernel(*Known, Given);
  case Kind::Partial:
    Given.Positional.insert(Given.Positional.begin(), Known->Items.begin() + 1, Known->Items.end());
    for (const auto &[Name, Item] : Known->Names)
      Given.Named.try_emplace(Name, Item);
    return call(Known->Items.front(), std::move(Given));
  case Kind::Instance:
    for (const char *Name : {"__call__", "forward"})
      if (const auto Method = member(Known->Parent, Name, Callee, Given.At);
          Method && objectIn(*Method, Kind::Partial))
        return call(*Method, std::move(Given));
    [[fallthrough]];
  default:
    return callUnknown(Given);
  }
}

void Evaluator::bindParameters(Object &Function, const Call &Given) {
  llvm::ArrayRef<Value> Rest = Given.Positional;
  llvm::StringMap<Value> Named = Given.Named;
  for (const Node &Parameter : (*Function.Definition)["parameters"].Children) {
    const StringRef Name = nameOf(Parameter);
    if (Parameter.Kind.ends_with("_separator"))
      continue;
    if (Parameter.Spelling.starts_with("*")) {
      const bool TakesNamed = Parameter.Spelling.starts_with("**");
      Object *Others =
          TakesNamed ? make(Kind::Dictionary) : make(Kind::Tuple, std::exchange(Rest, {}));
      Others->IsOpen = Given.IsOpen || Given.At.Kind != "call";
      if (TakesNamed)
        for (const auto &[Key, Item] : Named)
          store(*Others, makeString({Key, Given.At.origin()}), Item);
      bind(Name, Others);
    } else if (!Rest.empty() || Named.contains(Name)) {
      const Value Passed = Rest.empty() ? Named[Name] : Rest.consume_front();
      const Value Default = Function.Names.lookup(Name);
      Named.erase(Name);
      if (Shared.PrefersDefaults && unknownIn(Passed) && !isNone(Default) && isExact(Default))
        Decided.Values[keyOf(Passed)] = Default;
      bind(Name, settle(Passed));
    } else {
      bind(Name, Function.Names.contains(Name) && !Given.IsOpen && !Shared.Assumed.contains(Name)
                     ? Function.Names[Name]
                     : fresh(Name));
    }
  }
}

Value Evaluator::callFunction(Object &Function, const Call &Given) {
  const Node &Body = (*Function.Definition)["body"];
  if (Frames.size() > MaxCallDepth)
    return fresh(Given.At);
  if (Shared.Entered.insert(Function.Definition).second && Body.File == 0)
    Shared.Ways.noteNews();
  Frames.push_back({make(Kind::Scope, {}, Function.Parent), {}, {}, &Function, Given.get(0)});
  bindParameters(Function, Given);
  Value Result;
  if (Function.Definition->Kind == "lambda")
    Result = evaluate(Body);
  else if (executeAll(Body) == Flow::Raise ||
           (Body.Spelling.contains("yield") && Body.contains("yield")))
    Result = fresh(Given.At);
  else
    Result = Frames.back().Result;
  Frames.pop_back();
  return Result;
}

Value Evaluator::instantiate(Object &Class, Call Given) {
  Object *Instance = make(Kind::Instance, {}, &Class);
  if (const auto Constructor = member(&Class, "__init__", Instance, Given.At)) {
    call(*Constructor, std::move(Given));
    return Instance;
  }
  // A dataclass or a named tuple takes its annotated names.
  std::size_t Position = 0;
  for (const Node &Statement : (*Class.Definition)["body"].Children)
    if (const Node &Field = Statement.child(0); Field.find("type")) {
      const StringRef Name = Field["left"].Spelling;
      const Value Item = Given.get(Position++, Name);
      Instance->Names[Name] = !isNone(Item)                                 ? Item
                              : Given.IsOpen || !Class.Names.contains(Name) ? fresh(Name)
                                                                            : Class.Names[Name];
    }
  if (const auto Hook = member(&Class, "__post_init__", Instance, Given.At))
    call(*Hook, {Given.At});
  return Instance;
}

} // namespace cudalint::python
