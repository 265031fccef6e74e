// Lists and dictionaries.
#include "analyzer/python/Evaluator.h"

namespace cudalint::python {
namespace {

std::size_t positionOf(const Object &Dictionary, const Value &Key) {
  return std::ranges::find(Dictionary.Keys, keyOf(Key), keyOf) - Dictionary.Keys.begin();
}

} // namespace

std::optional<std::vector<Value>> Evaluator::itemsOf(const Value &Iterable) {
  if (const auto String = exactText(Iterable); String && spend(String->size())) {
    std::vector<Value> Letters;
    Letters.reserve(String->size());
    for (std::size_t At = 0; At < String->size(); ++At)
      Letters.push_back(makeString(textIn(Iterable)->slice(At, At + 1)));
    return Letters;
  }
  const Object *Dictionary = objectIn(Iterable, Kind::Dictionary);
  const Object *Known = Dictionary ? Dictionary : sequenceIn(Iterable);
  if (!Known || Known->IsOpen || !spend(Known->Items.size()))
    return std::nullopt;
  return Dictionary ? Known->Keys : Known->Items;
}

void Evaluator::append(Object &List, const Value &Item) {
  List.IsOpen |= List.LoopDepth < LoopDepth;
  List.Items.push_back(Item);
  if (const Text *String = textIn(Item))
    Found.addLoose(*String);
}

void Evaluator::extend(Object &List, const Value &Iterable) {
  const Object *Other = sequenceIn(Iterable);
  const auto Items = Other ? std::optional(Other->Items) : itemsOf(Iterable);
  if (!Items || !spend(Items->size())) {
    List.IsOpen = true;
    return;
  }
  List.IsOpen |= (Other && Other->IsOpen) || List.LoopDepth < LoopDepth;
  llvm::append_range(List.Items, *Items);
}

void Evaluator::replaceItem(Object &List, const Value &Index, const Value &Item, const Node &At) {
  const auto Position = integerIn(Index);
  const std::size_t Size = List.Items.size();
  if (const std::size_t From = !Position       ? Size
                               : *Position < 0 ? Size + *Position
                                               : *Position;
      From < Size && List.LoopDepth >= LoopDepth)
    List.Items[From] = Item;
  else if (spend(Size))
    std::ranges::generate(List.Items, [&] { return fresh(At); });
}

void Evaluator::store(Object &Dictionary, const Value &Key, const Value &Item) {
  spend(Dictionary.Keys.size() / 4);
  Dictionary.IsOpen |= Dictionary.LoopDepth < LoopDepth;
  if (const Text *String = textIn(Item))
    Found.addLoose(*String);
  if (const std::size_t At = positionOf(Dictionary, Key); At < Dictionary.Keys.size()) {
    Dictionary.Items[At] = Item;
    return;
  }
  Dictionary.Keys.push_back(Key);
  Dictionary.Items.push_back(Item);
}

void Evaluator::update(Object &Dictionary, const Value &Other) {
  if (const Object *From = objectIn(Other, Kind::Dictionary)) {
    Dictionary.IsOpen |= From->IsOpen;
    for (const auto &[Key, Item] :
         llvm::zip_equal(std::vector(From->Keys), std::vector(From->Items)))
      store(Dictionary, Key, Item);
    return;
  }
  const auto Pairs = itemsOf(Other);
  Dictionary.IsOpen |= !Pairs && !isNone(Other);
  for (const Value &Pair : Pairs.value_or(std::vector<Value>()))
    if (const auto Both = itemsOf(Pair); Both && Both->size() == 2)
      store(Dictionary, Both->front(), Both->back());
}

std::optional<Value> Evaluator::lookUpKey(Object &Dictionary, const Value &Key, const Node &At) {
  spend(Dictionary.Keys.size() / 4);
  std::size_t Index = positionOf(Dictionary, Key);
  // In a table, each entry is one that the key may choose.
  if (Index == Dictionary.Keys.size() && Index > 0 &&
      (!isExact(Key) || !isExact(Dictionary.Keys[0]))) {
    Index = Shared.Ways.pick(At, Index);
    HasGuessed = true;
    if (const Unknown *Symbol = unknownIn(Key);
        Symbol && Symbol->Path.empty() && isTableKey(Dictionary.Keys[Index]))
      Decided.Values[Symbol->Term] = Dictionary.Keys[Index];
  }
  return Index < Dictionary.Items.size() ? std::optional(Dictionary.Items[Index]) : std::nullopt;
}

Value Evaluator::callListMethod(Object &List, StringRef Name, const Call &Given) {
  const auto Position = integerIn(Given.get(0));
  if (Name == "append" || Name == "add") {
    append(List, Given.get(0));
  } else if (Name == "extend") {
    extend(List, Given.get(0));
  } else if (Name == "insert" && Position >= 0) {
    append(List, Given.get(1));
    std::rotate(List.Items.begin() + std::min(*Position, std::ssize(List.Items) - 1),
                List.Items.end() - 1, List.Items.end());
  } else if (Name == "reverse") {
    std::ranges::reverse(List.Items);
  } else if (Name == "copy") {
    Object *Copy = make(List.Is);
    extend(*Copy, &List);
    return Copy;
  } else if (Name == "pop" && Given.Positional.empty() && !List.Items.empty() && !List.IsOpen &&
             List.LoopDepth >= LoopDepth) {
    const Value Last = List.Items.back();
    List.Items.pop_back();
    return Last;
  } else {
    List.IsOpen |= Name != "index" && Name != "count";
    return fresh(Given.At);
  }
  return {};
}

Value Evaluator::callDictionaryMethod(Object &Dictionary, StringRef Name, const Call &Given) {
  if (Name == "get" || Name == "setdefault" || Name == "pop") {
    // One whose keys are unknown is a cache, in which another key finds nothing.
    const Value Key = Given.get(0);
    const bool IsThere = positionOf(Dictionary, Key) < Dictionary.Keys.size() ||
                         (!isExact(Key) && llvm::all_of(Dictionary.Keys, isTableKey));
    if (auto Item = IsThere ? lookUpKey(Dictionary, Key, Given.At) : std::nullopt)
      return *Item;
    if (Name == "setdefault")
      store(Dictionary, Key, Given.get(1));
    return Dictionary.IsOpen ? fresh(Given.At) : Given.get(1);
  }
  if (Name == "update" || Name == "copy") {
    Object &Target = Name == "copy" ? *make(Kind::Dictionary) : Dictionary;
    update(Target, Name == "copy" ? &Dictionary : Given.get(0));
    for (const auto &[Key, Item] : Given.Named)
      store(Target, makeString({Key, Given.At.origin()}), Item);
    return &Target;
  }
  if (Name != "keys" && Name != "values" && Name != "items")
    return fresh(Given.At);
  Object *View = make(Kind::List, Name == "keys" ? Dictionary.Keys : Dictionary.Items);
  View->IsOpen = Dictionary.IsOpen;
  if (Name == "items")
    for (auto [Key, Item] : llvm::zip_equal(Dictionary.Keys, View->Items))
      Item = make(Kind::Tuple, {Key, Item});
  return View;
}

} // namespace cudalint::python
