// The functions of Python and its libraries that sources and launches are built with.
#include "analyzer/python/Evaluator.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <cmath>

namespace cudalint::python {
namespace {

using llvm::StringRef;

constexpr std::int64_t MaxRange = 4096;

/// Such as `numpy.int32` or `ctypes.c_float`, with which a kernel's arguments get their types.
bool isScalarType(StringRef Name) {
  const auto [Library, Type] = Name.split('.');
  if (Library == "ctypes")
    return Type.starts_with("c_");
  return (Library == "numpy" || Library == "cupy") &&
         llvm::is_contained(
             {"int", "uint", "intc", "uintc", "intp", "uintp", "float", "double", "bool"},
             Type.rtrim("0123456789_"));
}

/// Takes off the spaces that all lines begin with.
Text dedent(const Text &Block) {
  const auto IsBlank = [](char C) { return C == ' ' || C == '\t'; };
  std::optional<StringRef> Margin;
  for (const StringRef Line : llvm::split(Block.view(), '\n'))
    if (const StringRef Indent = Line.take_while(IsBlank); Indent.size() < Line.size())
      Margin = Indent.take_front(std::ranges::mismatch(Indent, Margin.value_or(Indent)).in1 -
                                 Indent.begin());
  Text Made;
  for (StringRef Rest = Block.view(); !Rest.empty();) {
    const StringRef Line = Rest.take_front(std::min(Rest.find('\n'), Rest.size() - 1) + 1);
    Made += Block.slice(Line.trim(" \t\n").empty() ? Line.drop_while(IsBlank)
                                                   : Line.drop_front(Margin.value_or("").size()));
    Rest = Rest.drop_front(Line.size());
  }
  return Made;
}

} // namespace

Value Evaluator::callLibrary(StringRef Name, const Call &Given) {
  const auto [Library, Last] = Name.contains('.') ? Name.rsplit('.') : std::pair(StringRef(), Name);
  if (auto Result = callCompiler(Last, Library, Given))
    return *Result;
  for (const auto Group : {&Evaluator::callNumeric, &Evaluator::callIterative,
                           &Evaluator::callReflective, &Evaluator::callSystem})
    if (auto Result = (this->*Group)(Name, Given))
      return *Result;
  Value First = Given.get(0);
  if (Name == "str" || Name == "repr" || Name == "format")
    return string(format(First, Name == "format" ? exactText(Given.get(1)).value_or("") : "",
                         Given.At["arguments"].child(0).Spelling, Given.At.origin()),
                  Given.At);
  if (const Text *String = textIn(First)) {
    if (Library == "str" || Library == "bytes")
      return callStringMethod(
          First, Last, {Given.At, llvm::ArrayRef(Given.Positional).drop_front(), Given.Named});
    if (Name == "textwrap.dedent" || Name == "inspect.cleandoc")
      return string(dedent(*String), Given.At);
    if (Name == "textwrap.indent" || Name == "bytes")
      return First;
    if (Name == "string.Template")
      return make(Kind::Template, {First});
  }
  if (const auto Pattern = exactText(First), New = exactText(Given.get(1));
      Name == "re.sub" && Pattern && llvm::Regex::isLiteralERE(*Pattern) && New &&
      !New->contains('\\') && textIn(Given.get(2)) && Given.Positional.size() == 3 &&
      Given.Named.empty())
    return replace(*textIn(Given.get(2)), {Given.At, {First, Given.get(1)}});
  // NVRTC's results are passed to such a function of NVIDIA's samples, which takes off the status.
  if (const Object *Pair = sequenceIn(First); Pair && Last == "checkCudaErrors")
    return Pair->Items.size() == 2 ? Pair->Items.back() : fresh(Given.At);
  return callUnknown(Given);
}

std::optional<Value> Evaluator::callNumeric(StringRef Name, const Call &Given) {
  const Value First = Given.get(0);
  const Node &At = Given.At;
  const auto Number = numberIn(First);
  if (Name == "min" || Name == "max")
    return callExtreme(Name == "min", Given);
  if (Name == "triton.cdiv")
    return operateOn("-", operate("//", operateOn("-", First, At), Given.get(1), At), At);
  if (Name == "divmod")
    return make(Kind::Tuple,
                {operate("//", First, Given.get(1), At), operate("%", First, Given.get(1), At)});
  if (Name == "abs" && Number)
    return *Number < 0 ? operateOn("-", First, At) : First;
  if (const auto Items = Name == "sum" || Name.ends_with(".prod") ? itemsOf(First) : std::nullopt) {
    Value Total = static_cast<std::int64_t>(Name == "sum" ? 0 : 1);
    for (const Value &Item : *Items)
      Total = operate(Name == "sum" ? "+" : "*", Total, Item, At);
    return Total;
  }
  if (Number > 0 && (Name == "math.log2" || Name == "math.sqrt"))
    return Name == "math.log2" ? std::log2(*Number) : std::sqrt(*Number);
  if (Name == "round" && Number && Given.Positional.size() == 1)
    return callNumeric("int", {At, {std::nearbyint(*Number)}});
  const bool IsUp = Name.ends_with(".ceil");
  const bool IsFloat = Name.contains("float") || Name.contains("double");
  if (!IsUp && !Name.ends_with(".floor") && Name != "int" && Name != "float" && !isScalarType(Name))
    return std::nullopt;
  double Parsed = 0;
  const auto Digits = exactText(First);
  const auto Real = Digits && !Digits->trim().getAsDouble(Parsed) ? std::optional(Parsed) : Number;
  if (IsFloat)
    return Real ? *Real : First;
  if (Real && !integerIn(First) && std::abs(*Real) < 1e18)
    return static_cast<std::int64_t>(IsUp                       ? std::ceil(*Real)
                                     : Name.ends_with(".floor") ? std::floor(*Real)
                                                                : *Real);
  if (const auto Known = Quotients.find(keyOf(First)); Known != Quotients.end()) {
    auto [Dividend, Divisor] = Known->second;
    if (const auto Whole = numberIn(Divisor);
        Whole > 0 && Whole < 1e18 && Whole == std::floor(*Whole))
      Divisor = static_cast<std::int64_t>(*Whole);
    if (IsUp)
      Dividend = operate("-", operate("+", Dividend, Divisor, At), std::int64_t{1}, At);
    return operate("//", Dividend, Divisor, At);
  }
  if (const auto Integer = integerIn(First))
    return *Integer;
  return unknownIn(First) ? First : fresh(At);
}

std::optional<Value> Evaluator::callExtreme(bool IsLeast, const Call &Given) {
  const auto Items = Given.Positional.size() == 1 ? itemsOf(Given.get(0)) : Given.Positional;
  if (!Items || Items->empty() || !Given.Named.empty() || Given.IsOpen)
    return std::nullopt;
  Value Best = Items->front();
  for (const Value &Next : llvm::drop_begin(*Items)) {
    const auto A = termOf(Next), B = termOf(Best);
    if (!A || !B)
      return std::nullopt;
    const Value Wins = compare(IsLeast ? "<" : ">", Next, Best, Given.At);
    if (unknownIn(Wins))
      Best = term("(" + keyOf(Wins) + " ? " + *A + " : " + *B + ")", Given.At);
    else if (integerIn(Wins) != 0)
      Best = Next;
  }
  return Best;
}

std::optional<Value> Evaluator::callIterative(StringRef Name, const Call &Given) {
  const Value First = Given.get(0);
  if (Name == "len") {
    const auto Items = exactText(First) ? std::nullopt : itemsOf(First);
    if (Items || exactText(First))
      return static_cast<std::int64_t>(Items ? Items->size() : textIn(First)->size());
    return derived("len " + keyOf(First), Given.At.Spelling);
  }
  if (Name == "dict" || Name == "collections.OrderedDict")
    return callDictionaryMethod(*make(Kind::Dictionary), "update", Given);
  if (!llvm::is_contained({"range", "list", "tuple", "set", "reversed", "enumerate", "zip", "map"},
                          Name))
    return std::nullopt;
  Object *Made = make(Name == "tuple" ? Kind::Tuple : Kind::List);
  if (Name == "range") {
    const bool HasStart = Given.Positional.size() > 1;
    const auto Start = HasStart ? integerIn(First) : 0,
               End = integerIn(Given.get(HasStart ? 1 : 0));
    const auto Step = Given.Positional.size() > 2 ? integerIn(Given.get(2)) : 1;
    if (!Start || !End || !Step || *Step == 0)
      return std::nullopt;
    const double Count = std::ceil((static_cast<double>(*End) - *Start) / *Step);
    if (Count > MaxRange || std::abs(Count * *Step) > 1e15 || !spend(std::max(Count, 0.0) / 8))
      return std::nullopt;
    for (std::int64_t Next = 0; Next < Count; ++Next)
      Made->Items.emplace_back(*Start + Next * *Step);
    return Made;
  }
  if (Name != "enumerate" && Name != "zip" && Name != "map") {
    if (!isNone(First))
      extend(*Made, First);
    if (Name == "reversed")
      std::ranges::reverse(Made->Items);
    return Made;
  }
  std::vector<std::vector<Value>> Columns;
  for (const Value &Iterable : llvm::ArrayRef(Given.Positional)
                                   .take_front(Name == "enumerate" ? 1 : SIZE_MAX)
                                   .drop_front(Name == "map" && !isNone(First) ? 1 : 0))
    if (auto Items = itemsOf(Iterable))
      Columns.push_back(std::move(*Items));
    else
      return std::nullopt;
  for (std::size_t Row = 0;
       !Columns.empty() && llvm::all_of(Columns, [&](const auto &C) { return Row < C.size(); });
       ++Row) {
    std::vector<Value> Items;
    if (const Value Start = Given.get(1, "start"); Name == "enumerate")
      Items.push_back(
          operate("+", isNone(Start) ? false : Start, static_cast<std::int64_t>(Row), Given.At));
    for (const std::vector<Value> &Column : Columns)
      Items.push_back(Column[Row]);
    Made->Items.push_back(Name == "map" ? call(First, {Given.At, Items})
                                        : make(Kind::Tuple, Items));
  }
  return Made;
}

std::optional<Value> Evaluator::callReflective(StringRef Name, const Call &Given) {
  const Value First = Given.get(0);
  if (Name == "bool")
    return truthOf(First, Given.At);
  if (Name == "isinstance" || Name == "hasattr")
    return derived(Name.str() + keyOf(First) + keyOf(Given.get(1)), Given.At.Spelling);
  if (const auto Member = exactText(Given.get(1)); Member && Name == "getattr")
    return attribute(First, *Member, Given.At);
  if (Name == "functools.partial" && !Given.Positional.empty()) {
    Object *Made = make(Kind::Partial, Given.Positional);
    Made->Names = Given.Named;
    return Made;
  }
  if (const Object *Running = Frames.back().Function;
      Name == "super" && Running && !Running->Items.empty())
    return make(Kind::Super, {Frames.back().Self}, objectIn(Running->Items.front()));
  const Object *Scope =
      Name == "vars" || Name == "dataclasses.asdict" ? objectIn(First, Kind::Instance) : nullptr;
  if (Name == "locals" || Name == "globals" || (Name == "vars" && isNone(First)))
    Scope = Frames.back().Scope;
  if (!Scope)
    return std::nullopt;
  while (Name == "globals" && Scope->Parent)
    Scope = Scope->Parent;
  return callDictionaryMethod(*make(Kind::Dictionary), "update", {Given.At, {}, Scope->Names});
}

} // namespace cudalint::python
