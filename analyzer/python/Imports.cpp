// The project's own modules, which are run only when a name from them is used.
#include "analyzer/python/Evaluator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::python {

void Evaluator::import(const Node &Statement) {
  for (const Node &Item : Statement.all("name")) {
    const bool HasAlias = Item.Kind == "aliased_import";
    const StringRef Name = HasAlias ? Item["name"].Spelling : Item.Spelling.split('.').first;
    const Value Lazy = derived("import " + std::to_string(Item.File) + Name.str(), Name);
    if (const Unknown *Symbol = unknownIn(Lazy))
      Imports[Symbol->Term] = {Name.str(), Item.File};
    Frames.back().Scope->Names[HasAlias ? Item["alias"].Spelling : Name] = Lazy;
  }
}

void Evaluator::importFrom(const Node &Statement) {
  const StringRef Module = Statement["module_name"].Spelling;
  const std::string Prefix = Module.str() + (Module.ends_with(".") ? "" : ".");
  if (Statement.contains("wildcard_import"))
    Frames.back().Scope->Items.push_back(makeString({Prefix, Statement.origin()}));
  for (const Node &Item : Statement.all("name")) {
    const bool HasAlias = Item.Kind == "aliased_import";
    const StringRef Name = HasAlias ? Item["name"].Spelling : Item.Spelling;
    const Value Lazy = derived("import " + std::to_string(Item.File) + Prefix + Name.str(), Name);
    if (const Unknown *Symbol = unknownIn(Lazy))
      Imports[Symbol->Term] = {Prefix + Name.str(), Item.File};
    bind(HasAlias ? Item["alias"].Spelling : Name, Lazy);
  }
}

Object *Evaluator::runModule(std::uint16_t File) {
  const auto [Entry, IsNew] = Modules.try_emplace(File);
  if (!IsNew)
    return Entry->second;
  Object *Scope = Entry->second = make(Kind::Scope);
  const Script &Module = Shared.Files[File];
  const Origin Top{.File = File, .Made = Origin::Kind::Substituted};
  Scope->Names["__file__"] = makeString({Module.Path, Top});
  Scope->Names["__name__"] = makeString({File == 0 ? "__main__" : "module", Top});
  // What it does is as constant as the importer's own top level.
  std::deque<Frame> Callers = std::exchange(Frames, {{Scope}});
  for (const Cell &Next : Module.Cells)
    if (Next.Parsed)
      executeAll(Next.Parsed->Root);
  Frames = std::move(Callers);
  return Scope;
}

Value Evaluator::resolveImport(const std::string &Name, std::uint16_t Importer) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 10);
  const std::size_t Dot = Name.rfind('.');
  const StringRef Last = StringRef(Name).substr(Dot + 1);
  const StringRef Parent = StringRef(Name).take_front(Dot == std::string::npos ? 0 : Dot + 1);
  if (Depth > MaxDepth || !spend())
    return library(Name);
  if (const auto File = Shared.Files.findModule(Name, Importer))
    return runModule(*File);
  const auto File = Parent.empty()
                        ? std::nullopt
                        : Shared.Files.findModule(
                              Parent.ltrim('.').empty() ? Parent : Parent.drop_back(), Importer);
  if (!File)
    return library(Name);
  const Node Wanted{.Kind = "identifier", .Spelling = Last, .File = *File};
  return attribute(runModule(*File), Last, Wanted);
}

} // namespace cudalint::python
