// What a Python expression is worth, as far as the files show.
#pragma once

#include "analyzer/python/Syntax.h"

#include <llvm/ADT/StringMap.h>

#include <memory>
#include <variant>

namespace cudalint::python {

struct Object;
struct Source;

struct Unknown {
  /// An expression of C++. Each leaf is the number of one of Unknowns' names, between two `$`.
  std::string Term;
  std::string Path; ///< If it is a library's, such as "cupy.RawKernel", or a builtin.

  bool isLeaf() const { return Term.starts_with("$"); }
};

/// The first is `None`. Bytes and paths are strings too.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::shared_ptr<const Text>,
                           Unknown, Object *>;

struct Object {
  enum class Kind : std::uint8_t {
    List, ///< Or a set.
    Tuple,
    Dictionary, ///< Keys and Items.
    Scope,      ///< Of a call or a module, within its Parent. Items are its `import *` modules.
    /// Its Definition in the scope Parent. Names are its defaults, Keys its decorators, and the one
    /// item is the class of a method.
    Function,
    Partial,  ///< The first of Items is called with the others, and with Names.
    Class,    ///< Keys are its bases.
    Instance, ///< Of the class Parent.
    Super,    ///< The bases of the class Parent, for the instance in Items.
    Template, ///< `string.Template` of the one item.
    File,     ///< Open at the path in the one item.
    Program,  ///< Compiled from Code.
    Kernel,   ///< Of Code, with its name in the one item.
  };

  Kind Is;
  std::vector<Value> Items, Keys;
  llvm::StringMap<Value> Names;
  Object *Parent = nullptr;
  const Node *Definition = nullptr;
  Source *Code = nullptr;
  unsigned LoopDepth = 0; ///< How many loops of unknown length were running when it was made.
  bool IsOpen = false;    ///< It may have more items than are known.
};

inline Value makeString(Text Made) { return std::make_shared<const Text>(std::move(Made)); }

/// Each is null or nothing for a value of another type.
const Text *textIn(const Value &Any);
/// Only a string without holes.
std::optional<llvm::StringRef> exactText(const Value &Any);
std::optional<std::int64_t> integerIn(const Value &Any);
std::optional<double> numberIn(const Value &Any);
Object *objectIn(const Value &Any);
Object *objectIn(const Value &Any, Object::Kind Wanted);
/// A list or a tuple.
Object *sequenceIn(const Value &Any);
inline const Unknown *unknownIn(const Value &Any) { return std::get_if<Unknown>(&Any); }
inline bool isNone(const Value &Any) { return Any.index() == 0; }

/// Whether nothing in it is unknown.
bool isExact(const Value &Any);
/// Whether it is a key of a table, as `cupy.float32` is too, rather than one of a cache.
bool isTableKey(const Value &Key);
/// Equal for equal values, and for an unknown and itself.
std::string keyOf(const Value &Any);
/// A number or an unknown, as C++.
std::optional<std::string> termOf(const Value &Any);
/// As `repr` writes it.
std::string spell(double Number);

/// The values that a call is given.
struct Call {
  const Node &At;
  std::vector<Value> Positional;
  llvm::StringMap<Value> Named;
  bool IsOpen = false; ///< A `*` or a `**` brings more.

  /// `None` if it is not given.
  Value get(std::size_t Position, llvm::StringRef Name = "") const {
    return Position < Positional.size() ? Positional[Position] : Named.lookup(Name);
  }
  Value get(llvm::StringRef Name) const { return Named.lookup(Name); }
};

/// The names of the unknowns, and the holes that they leave in strings.
struct Unknowns {
  struct Hole {
    std::string Term; ///< Empty for what a loop of unknown length would add.
    std::string Spelling;
    bool IsNumber = false; ///< For certain.
  };

  std::vector<std::string> Names;
  std::vector<Hole> Holes{{}};
};

/// Calls \p Rename with the number of each leaf of \p Term, and puts what it gives in its place.
std::string renameLeaves(llvm::StringRef Term, llvm::function_ref<std::string(unsigned)> Rename);

} // namespace cudalint::python
