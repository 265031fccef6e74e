// The methods of strings.
#include "analyzer/python/Evaluator.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::python {

Value Evaluator::callStringMethod(const Value &String, StringRef Name, const Call &Given) {
  const Text &Self = *textIn(String);
  const Node &At = Given.At;
  if (Name == "format" || Name == "format_map")
    return formatBraces(Self, Given, Name == "format" ? Value() : Given.get(0));
  if (Name == "join")
    return join(Self, Given.get(0), At);
  if (Name == "replace")
    return replace(Self, Given);
  if (Name == "split" || Name == "splitlines")
    return split(Self, Name, Given);
  if (llvm::is_contained({"encode", "decode", "expandtabs"}, Name))
    return String;
  const auto Argument = exactText(Given.get(0));
  if (Name.ends_with("strip") && (Argument || Given.Positional.empty())) {
    const StringRef Letters = Argument.value_or(" \t\n\v\f\r");
    const StringRef Rest = Name == "rstrip" ? Self.view() : Self.view().ltrim(Letters);
    return string(Self.slice(Name == "lstrip" ? Rest : Rest.rtrim(Letters)), At);
  }
  if (Name == "upper" || Name == "lower") {
    Text Made = Self.substitutedAt(At.origin(), mayVary());
    Made.Bytes = Name == "upper" ? Self.view().upper() : Self.view().lower();
    return string(std::move(Made), At);
  }
  if (Argument && !Self.hasHoles() && Given.Positional.size() == 1) {
    if (Name == "startswith" || Name == "endswith")
      return Name == "endswith" ? Self.view().ends_with(*Argument)
                                : Self.view().starts_with(*Argument);
    if (Name == "find" || Name == "index")
      return static_cast<std::int64_t>(Self.view().find(*Argument));
    if (Name == "count")
      return static_cast<std::int64_t>(Self.view().count(*Argument));
  }
  if (auto Result = callPathMethod(String, Name, Given))
    return *Result;
  return fresh(At);
}

Value Evaluator::join(const Text &Separator, const Value &Iterable, const Node &At) {
  Object &Parts = *make(Kind::List);
  extend(Parts, Iterable);
  const Node &Argument = At["arguments"].Children.size() == 1 ? At["arguments"].child(0) : At;
  Text Joined;
  for (const auto [Index, Part] : llvm::enumerate(Parts.Items)) {
    if (Index > 0)
      Joined += Separator;
    Joined += toText(Part, Argument);
    if (!spend(Joined.size() >> 16))
      return fresh(At);
  }
  if (Parts.IsOpen)
    Joined += hole("", Argument.Spelling, /*IsNumber=*/false, At.origin());
  return string(std::move(Joined), At);
}

Value Evaluator::replace(const Text &String, const Call &Given) {
  const auto Old = exactText(Given.get(0));
  if (!Old || Old->empty())
    return fresh(Given.At);
  const StringRef Spelling = Given.At["arguments"].child(1).Spelling;
  Text Made;
  std::size_t Done = 0;
  for (std::int64_t Left = integerIn(Given.get(2, "count")).value_or(-1); Left != 0; --Left) {
    const std::size_t At = String.view().find(*Old, Done);
    if (At == StringRef::npos)
      break;
    Made += String.slice(Done, At);
    Done = At + Old->size();
    Made += format(Given.get(1), "", Spelling, String.spanOf(At, Done));
    if (!spend(1 + (Made.size() >> 16)))
      return fresh(Given.At);
  }
  Made += String.slice(Done);
  return string(std::move(Made), Given.At);
}

Value Evaluator::split(const Text &String, StringRef Name, const Call &Given) {
  const auto Separator = Name == "splitlines" ? "\n" : exactText(Given.get(0, "sep"));
  llvm::SmallVector<StringRef> Parts;
  if (Separator && !Separator->empty())
    String.view().split(Parts, *Separator, integerIn(Given.get(1, "maxsplit")).value_or(-1));
  else if (Given.Positional.empty())
    llvm::SplitString(String.view(), Parts);
  else
    return fresh(Given.At);
  const bool KeepsEnds = Name == "splitlines" && integerIn(Given.get(0, "keepends")) > 0;
  if (Name == "splitlines" && Parts.back().empty())
    Parts.pop_back();
  std::vector<Value> Items;
  for (const StringRef Part : Parts) {
    const std::size_t Begin = Part.begin() - String.view().begin();
    Items.push_back(makeString(String.slice(Begin, Begin + Part.size() + (KeepsEnds ? 1 : 0))));
  }
  return make(Kind::List, std::move(Items));
}

} // namespace cudalint::python
