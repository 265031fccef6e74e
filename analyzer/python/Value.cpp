#include "analyzer/python/Value.h"

#include <llvm/ADT/StringExtras.h>

#include <charconv>
#include <cmath>

namespace cudalint::python {
namespace {

/// A list may hold itself.
constexpr unsigned MaxNesting = 3;

bool isExactWithin(const Value &Any, unsigned Depth) {
  if (const Object *Sequence = sequenceIn(Any))
    return !Sequence->IsOpen && Depth < MaxNesting &&
           llvm::all_of(
               Sequence->Items, [&](const Value &Item) { return isExactWithin(Item, Depth + 1); });
  return textIn(Any) ? exactText(Any).has_value() : !unknownIn(Any);
}

std::string keyWithin(const Value &Any, unsigned Depth) {
  if (const Text *String = textIn(Any))
    return "'" + std::to_string(String->size()) + "'" + String->Bytes;
  if (const Unknown *Symbol = unknownIn(Any))
    return Symbol->Term;
  if (const auto Integer = integerIn(Any))
    return std::to_string(*Integer);
  if (const auto Number = numberIn(Any)) {
    const std::string Digits = spell(*Number);
    return Digits.ends_with(".0") ? Digits.substr(0, Digits.size() - 2) : Digits;
  }
  const Object *Sequence = sequenceIn(Any);
  if (!Sequence || Depth == MaxNesting)
    return "@" + llvm::utohexstr(reinterpret_cast<std::uintptr_t>(objectIn(Any)));
  std::string Key = "[";
  for (const Value &Item : Sequence->Items)
    Key += keyWithin(Item, Depth + 1) + ",";
  return Key + "]";
}

} // namespace

const Text *textIn(const Value &Any) {
  const auto *String = std::get_if<std::shared_ptr<const Text>>(&Any);
  return String ? String->get() : nullptr;
}

std::optional<llvm::StringRef> exactText(const Value &Any) {
  const Text *String = textIn(Any);
  return String && !String->hasHoles() ? std::optional(String->view()) : std::nullopt;
}

std::optional<std::int64_t> integerIn(const Value &Any) {
  if (const auto *Truth = std::get_if<bool>(&Any))
    return *Truth ? 1 : 0;
  const auto *Integer = std::get_if<std::int64_t>(&Any);
  return Integer ? std::optional(*Integer) : std::nullopt;
}

std::optional<double> numberIn(const Value &Any) {
  const auto *Number = std::get_if<double>(&Any);
  return Number ? std::optional(*Number) : std::optional<double>(integerIn(Any));
}

Object *objectIn(const Value &Any) {
  const auto *Found = std::get_if<Object *>(&Any);
  return Found ? *Found : nullptr;
}

Object *objectIn(const Value &Any, Object::Kind Wanted) {
  Object *Found = objectIn(Any);
  return Found && Found->Is == Wanted ? Found : nullptr;
}

Object *sequenceIn(const Value &Any) {
  Object *List = objectIn(Any, Object::Kind::List);
  return List ? List : objectIn(Any, Object::Kind::Tuple);
}

bool isExact(const Value &Any) { return isExactWithin(Any, 0); }

bool isTableKey(const Value &Key) {
  return isExact(Key) || (unknownIn(Key) && !unknownIn(Key)->Path.empty());
}

std::string keyOf(const Value &Any) { return keyWithin(Any, 0); }

std::optional<std::string> termOf(const Value &Any) {
  if (const Unknown *Symbol = unknownIn(Any))
    return Symbol->Term;
  if (const auto Integer = integerIn(Any))
    return *Integer < 0 ? "(" + std::to_string(*Integer) + ")" : std::to_string(*Integer);
  const auto Number = numberIn(Any);
  return Number && std::isfinite(*Number) ? std::optional(spell(*Number)) : std::nullopt;
}

std::string spell(double Number) {
  const bool IsPlain = Number == 0 || (std::abs(Number) >= 1e-4 && std::abs(Number) < 1e16);
  std::array<char, 32> Digits{};
  const std::string Shortest(Digits.data(), std::to_chars(Digits.begin(), Digits.end(), Number,
                                                          IsPlain ? std::chars_format::fixed
                                                                  : std::chars_format::scientific)
                                                .ptr);
  return IsPlain && Shortest.find('.') == std::string::npos ? Shortest + ".0" : Shortest;
}

std::string renameLeaves(llvm::StringRef Term, llvm::function_ref<std::string(unsigned)> Rename) {
  std::string Renamed;
  bool IsLeaf = false;
  for (const llvm::StringRef Part : llvm::split(Term, '$')) {
    unsigned Number = 0;
    Renamed += IsLeaf && !Part.getAsInteger(10, Number) ? Rename(Number) : Part.str();
    IsLeaf = !IsLeaf;
  }
  return Renamed;
}

} // namespace cudalint::python
