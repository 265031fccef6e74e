// The four ways of putting values into a string: f-strings, `format`, `%` and `string.Template`.
#include "analyzer/python/Evaluator.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;

/// Nothing for a specification that is not understood. Padding with spaces is left out, since it
/// means nothing to a compiler.
std::optional<std::string> formatNumber(const Value &Number, StringRef Specification) {
  static const llvm::Regex Form(
      "^( ?[<>^]|-)?([+ ]?#?)(0[0-9]{1,2})?[0-9]*(\\.[0-9]{1,2})?l*([diuxXofFeEgGsr]?)$");
  llvm::SmallVector<StringRef> Parts;
  if (!Form.match(Specification, &Parts))
    return std::nullopt;
  const auto Integer = integerIn(Number);
  const double Real = numberIn(Number).value_or(0);
  const StringRef Type = Parts[5] == "s" || Parts[5] == "r" ? "" : Parts[5];
  if (Type.empty() && std::holds_alternative<bool>(Number))
    return Real != 0 ? "True" : "False";
  if (Type.empty() && !Integer && Parts[4].empty())
    return spell(Real);
  const std::string Flags = ("%" + Parts[2] + Parts[3] + Parts[4]).str();
  std::string Digits;
  llvm::raw_string_ostream Out(Digits);
  if (Type.empty() ? !Integer : StringRef("fFeEgG").contains(Type))
    Out << llvm::format((Flags + (Type.empty() ? "g" : Type.str())).c_str(), Real);
  else if (Integer || std::abs(Real) < 1e18)
    Out << llvm::format(
        (Flags + "ll" + (Type.find_first_of("xXo") == 0 ? Type.str() : "d")).c_str(),
        static_cast<long long>(Integer ? *Integer : static_cast<std::int64_t>(Real)));
  return Digits;
}

} // namespace

Text Evaluator::hole(std::string Term, StringRef Spelling, bool IsNumber, Origin At) {
  At.Made = Origin::Kind::Substituted;
  At.Varies = true;
  At.Hole = Found.Symbols.Holes.size();
  Found.Symbols.Holes.push_back({std::move(Term), Spelling.str(), IsNumber});
  return {StringRef(&Text::HoleByte, 1), At};
}

Text Evaluator::format(const Value &Any, StringRef Specification, StringRef Spelling,
                       const Origin &At) {
  if (const Text *String = textIn(Any))
    return String->substitutedAt(At, mayVary());
  std::optional<std::string> Digits =
      numberIn(Any) ? formatNumber(Any, Specification) : std::nullopt;
  if (isNone(Any))
    Digits = "None";
  if (Digits)
    return Text(*Digits, At).substitutedAt(At, mayVary());
  const Value Symbol = unknownIn(Any) ? Any : fresh(Spelling);
  return hole(termOf(Symbol).value_or(""), Spelling,
              keyOf(Symbol).starts_with("(") ||
                  (!Specification.empty() && StringRef("diufFeEgG").contains(Specification.back())),
              At);
}

Text Evaluator::toText(const Value &Any, const Node &At) {
  const Text *String = sourceIn(Any);
  return String ? *String : format(Any, "", At.Spelling, At.origin());
}

Text Evaluator::formatField(const Node &Field, const Node &Literal) {
  const Node &Expression = Field["expression"];
  Origin At = Field.origin();
  At.Literal = Literal.Begin;
  const Value Any = evaluate(Expression);
  Text Made = format(Any, Field["format_specifier"].Spelling.substr(1), Expression.Spelling, At);
  if (Field["type_conversion"].Spelling != "!r" || !textIn(Any))
    return Made;
  Text Quoted("'", At);
  (Quoted += Made).add("'", At);
  return Quoted;
}

Value Evaluator::keywordOf(const Call &Given, StringRef Name, const Value &Mapping) {
  if (Given.Named.contains(Name))
    return Given.get(Name);
  if (const Object *Dictionary = objectIn(Mapping, Kind::Dictionary))
    for (const auto [Key, Item] : llvm::zip_equal(Dictionary->Keys, Dictionary->Items))
      if (exactText(Key) == Name)
        return Item;
  return derived("field " + std::to_string(Given.At.Begin) + Name.str(), Name);
}

Value Evaluator::formatBraces(const Text &Pattern, const Call &Given, const Value &Mapping) {
  const StringRef All = Pattern.view();
  Text Made;
  std::size_t Done = 0, Automatic = 0;
  for (std::size_t At = 0; (At = All.find_first_of("{}", Done)) != StringRef::npos;) {
    Made += Pattern.slice(Done, At);
    if (All.substr(At + 1).starts_with(All[At])) {
      Made.add(All.substr(At, 1), Pattern.spanOf(At, At + 2));
      Done = At + 2;
      continue;
    }
    Done = All.find('}', At) + 1;
    if (All[At] == '}' || Done == 0 || !spend(1 + (Made.size() >> 16)))
      return fresh(Given.At);
    const auto [Field, Specification] = All.slice(At + 1, Done - 1).split(':');
    StringRef Rest = Field.split('!').first;
    const StringRef Name = Rest.take_while(isWordByte);
    std::size_t Position = Name.empty() ? Automatic++ : 0;
    const bool IsNamed = !Name.empty() && Name.getAsInteger(10, Position);
    Value Any = IsNamed                              ? keywordOf(Given, Name, Mapping)
                : Position < Given.Positional.size() ? Given.get(Position)
                                                     : fresh(Field);
    for (Rest = Rest.drop_front(Name.size()); !Rest.empty();) {
      const StringRef Next = Rest.drop_front().take_while(isWordByte);
      std::int64_t Index = 0;
      Any = Rest.front() == '.'             ? attribute(Any, Next, Given.At)
            : !Next.getAsInteger(10, Index) ? subscript(Any, Index, Given.At)
                                            : subscript(Any, makeString({Next, {}}), Given.At);
      Rest = Rest.drop_front(1 + Next.size()).ltrim(']');
    }
    Made +=
        format(Any, Specification, IsNamed ? Field : Given.At["arguments"].child(Position).Spelling,
               Pattern.spanOf(At, Done));
  }
  Made += Pattern.slice(Done);
  return string(std::move(Made), Given.At);
}

Value Evaluator::formatPercents(const Text &Pattern, const Value &Operand, const Node &At) {
  const StringRef All = Pattern.view();
  const Object *Tuple = objectIn(Operand, Kind::Tuple);
  const Node &Right = At["right"];
  Text Made;
  std::size_t Done = 0, Position = 0;
  for (std::size_t Next = 0; (Next = All.find('%', Done)) != StringRef::npos;) {
    Made += Pattern.slice(Done, Next);
    StringRef Rest = All.substr(Next + 1), Name;
    if (Rest.consume_front("("))
      std::tie(Name, Rest) = Rest.split(')');
    const std::size_t Size = Rest.find_first_not_of("#0-+ .123456789l");
    if (Size == StringRef::npos || !StringRef("%diuoxXeEfFgGsra").contains(Rest[Size]) ||
        !spend(1 + (Made.size() >> 16)))
      return fresh(At);
    Done = Rest.begin() - All.begin() + Size + 1;
    if (Rest[Size] == '%') {
      Made.add("%", Pattern.spanOf(Next, Done));
      continue;
    }
    const StringRef Spelling = !Name.empty()           ? Name
                               : Right.Kind == "tuple" ? Right.child(Position).Spelling
                                                       : Right.Spelling;
    const Value Any = !Name.empty()   ? keywordOf({At}, Name, Operand)
                      : Tuple         ? subscript(Operand, static_cast<std::int64_t>(Position), At)
                      : Position == 0 ? Operand
                                      : fresh(Spelling);
    ++Position;
    Made += format(Any, Rest.take_front(Size + 1), Spelling, Pattern.spanOf(Next, Done));
  }
  Made += Pattern.slice(Done);
  return string(std::move(Made), At);
}

Value Evaluator::formatDollars(const Text &Pattern, const Call &Given) {
  const StringRef All = Pattern.view();
  Text Made;
  std::size_t Done = 0;
  for (std::size_t At = 0; (At = All.find('$', Done)) != StringRef::npos;) {
    Made += Pattern.slice(Done, At);
    StringRef Rest = All.substr(At + 1);
    const bool IsBraced = Rest.consume_front("{");
    const StringRef Name = Rest.take_while(isWordByte);
    Done = At + 1 +
           (Name.empty() ? (Rest.starts_with("$") ? 1 : 0) : Name.size() + (IsBraced ? 2 : 0));
    if (Name.empty())
      Made.add("$", Pattern.spanOf(At, Done));
    else
      Made += format(keywordOf(Given, Name, Given.get(0)), "", Name, Pattern.spanOf(At, Done));
    if (!spend(1 + (Made.size() >> 16)))
      return fresh(Given.At);
  }
  Made += Pattern.slice(Done);
  return string(std::move(Made), Given.At);
}

} // namespace cudalint::python
