#include "analyzer/python/Evaluator.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::python {
namespace {

/// What the module, and each function that is entered, may spend.
constexpr std::size_t MaxStepsPerEntry = 200'000;
constexpr std::size_t MaxStringBytes = 4 << 20, BytesPerStep = 256, MaxSpellingBytes = 40;

} // namespace

Evaluator::Evaluator(Survey &Shared)
    : Shared(Shared), Found(Shared.Found), Limit(Shared.Steps + MaxStepsPerEntry) {
  Frames.push_back({make(Kind::Scope)});
}

void Evaluator::run(const std::set<const Node *> &Entries) {
  Shared.Ways.startPass();
  Frames.clear();
  Frames.push_back({runModule(0)});
  const Path AtModuleEnd = Decided;
  // A function that is entered may define more.
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (std::size_t Next = 0; Next < Defined.size() && Shared.Steps < MaxSteps; ++Next) {
    const auto [Function, Owner] = Defined[Next];
    if (!Entries.contains(Function->Definition) ||
        llvm::any_of(llvm::ArrayRef(Defined).take_front(Next), [&](const auto &Earlier) {
          return Earlier.first->Definition == Function->Definition;
        }))
      continue;
    Decided = AtModuleEnd;
    Limit = Shared.Steps + MaxStepsPerEntry;
    enter(Function, Owner);
  }
}

void Evaluator::enter(Object *Function, Object *Owner) {
  const Node &Name = (*Function->Definition)["name"];
  const Call Anything{.At = Name};
  if (!Owner) {
    callFunction(*Function, Anything);
    return;
  }
  const Value Self = instantiate(*Owner, Anything);
  if (Name.Spelling != "__init__")
    call(attribute(Self, Name.Spelling, Name), Anything);
}

Object *Evaluator::make(Kind Is, std::vector<Value> Items, Object *Parent) {
  spend(Items.size());
  return &Heap.emplace_back(
      Object{.Is = Is, .Items = std::move(Items), .Parent = Parent, .LoopDepth = LoopDepth});
}

bool Evaluator::spend(std::size_t Steps) { return (Shared.Steps += Steps) < Limit; }

Value Evaluator::string(Text Made, const Node &At) {
  if (!spend(Made.size() / BytesPerStep) || Made.size() > MaxStringBytes)
    return fresh(At);
  return makeString(std::move(Made));
}

Value Evaluator::fresh(StringRef Spelling) {
  if (const auto Given = Shared.Assumed.find(Spelling); Given != Shared.Assumed.end()) {
    HasGuessed = true;
    return Given->second;
  }
  const StringRef Shown = Spelling.take_front(MaxSpellingBytes).take_while(llvm::isPrint);
  Found.Symbols.Names.push_back(Shown.str() + (Shown.size() < Spelling.size() ? "..." : ""));
  return Unknown{"$" + std::to_string(Found.Symbols.Names.size() - 1) + "$"};
}

Value Evaluator::derived(const std::string &Key, StringRef Spelling, std::string Library) {
  const auto [Entry, IsNew] = Derived.try_emplace(Key);
  if (IsNew) {
    Entry->second = fresh(Spelling);
    if (auto *Symbol = std::get_if<Unknown>(&Entry->second))
      Symbol->Path = std::move(Library);
  }
  return Entry->second;
}

Value Evaluator::lookUp(const Node &Name) {
  for (Object *Scope = Frames.back().Scope; Scope; Scope = Scope->Parent) {
    const auto Entry = Scope->Names.find(Name.Spelling);
    if (Entry == Scope->Names.end())
      continue;
    const Unknown *Symbol = unknownIn(Entry->second);
    if (const auto Lazy = Symbol ? Imports.find(Symbol->Term) : Imports.end();
        Lazy != Imports.end())
      return resolveImport(Lazy->second.first, Lazy->second.second);
    return Entry->second;
  }
  // What `from m import *` may have brought.
  for (Object *Scope = Frames.back().Scope; Scope; Scope = Scope->Parent)
    for (const Value &Module : std::vector(Scope->Items))
      if (const Value Inner = resolveImport(textIn(Module)->Bytes + Name.Spelling.str(), Name.File);
          !unknownIn(Inner))
        return Inner;
  return library(Name.Spelling.str());
}

void Evaluator::bind(StringRef Name, Value Bound) {
  if (const Unknown *Symbol = unknownIn(Bound)) {
    if (Shared.Assumed.contains(Name))
      Bound = fresh(Name);
    // In a message, 'rows' says more than 'x.shape[0]'.
    else if (Symbol->isLeaf() && Symbol->Path.empty() && NamedLeaves.insert(Symbol->Term).second)
      renameLeaves(Symbol->Term, [&](unsigned Leaf) { return Found.Symbols.Names[Leaf] = Name; });
  }
  Object *Scope = Frames.back().Scope;
  if (llvm::is_contained(Frames.back().Outer, Name))
    for (bool IsThere = false; Scope->Parent && !IsThere; IsThere = Scope->Names.contains(Name))
      Scope = Scope->Parent;
  Scope->Names[Name] = std::move(Bound);
}

Value Evaluator::settle(const Value &Any) const {
  const Unknown *Symbol = unknownIn(Any);
  const auto Known = Symbol ? Decided.Values.find(Symbol->Term) : Decided.Values.end();
  return Known == Decided.Values.end() ? Any : Known->second;
}

} // namespace cudalint::python
