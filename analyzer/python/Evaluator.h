// One pass over a script, which works out its strings and launches and has no effect outside.
#pragma once

#include "analyzer/python/Choices.h"
#include "analyzer/python/Harvest.h"
#include "analyzer/python/Project.h"

namespace cudalint::python {

/// What outlives a pass.
struct Survey {
  explicit Survey(Project &Files) : Files(Files) {}

  Project &Files;
  Choices Ways;
  Harvest Found;
  std::set<const Node *> Entered;        ///< The functions that have been run.
  std::map<const Node *, Value> Strings; ///< The literals that have no fields.
  /// From comments, the values of names that would be unknown.
  llvm::StringMap<Value> Assumed;
  std::size_t Steps = 0;
  bool PrefersDefaults = false; ///< An unknown argument takes the default of its parameter.
};

/// Whether a call of a function of that name compiles CUDA, whichever module it is taken from.
bool isCompilerName(llvm::StringRef Name);

class Evaluator {
public:
  static constexpr std::size_t MaxSteps = 4'000'000;

  explicit Evaluator(Survey &Shared);

  /// Runs the linted script, and then calls those of its functions that are among \p Entries.
  void run(const std::set<const Node *> &Entries);
  /// For a literal or a call that no pass has reached.
  Value evaluateAlone(const Node &Expression) { return evaluate(Expression); }

private:
  static constexpr unsigned MaxDepth = 1100;

  using Kind = Object::Kind;
  using StringRef = llvm::StringRef;
  enum class Flow : std::uint8_t { Next, Break, Continue, Return, Raise };

  struct Frame {
    Object *Scope = nullptr;
    Value Result;
    std::vector<StringRef> Outer; ///< Its `global` and `nonlocal` names.
    Object *Function = nullptr;
    Value Self;
  };
  /// What the pass has decided about unknowns.
  struct Path {
    std::map<std::string, bool> Truths;
    std::map<std::string, Value> Values;
  };

  // Evaluator.cpp: the heap, names and unknowns.
  Object *make(Kind Is, std::vector<Value> Items = {}, Object *Parent = nullptr);
  /// Fails when the budget is spent.
  bool spend(std::size_t Steps = 1);
  Value string(Text Made, const Node &At);
  Value fresh(StringRef Spelling);
  Value fresh(const Node &At) { return fresh(At.Spelling); }
  /// The same unknown each time for one \p Key.
  Value derived(const std::string &Key, StringRef Spelling, std::string Library = "");
  Value library(const std::string &Name) { return derived(Name, Name, Name); }
  Value lookUp(const Node &Name);
  void bind(StringRef Name, Value Bound);
  Value settle(const Value &Any) const;
  void enter(Object *Function, Object *Owner);

  // Statements.cpp
  Flow execute(const Node &Statement);
  Flow executeAll(const Node &Block);
  Flow executeIf(const Node &Statement);
  Flow executeMatch(const Node &Statement);
  Flow executeFor(const Node &Statement);
  Flow executeWhile(const Node &Statement);
  /// One iteration that stands for any number.
  Flow executeSomeTimes(const Node &Loop, llvm::function_ref<void()> Begin);
  Flow executeTry(const Node &Statement);
  Flow executeWith(const Node &Statement);
  void assign(const Node &Target, const Value &Assigned);
  void unpack(const Node &Targets, const Value &Assigned);
  Value define(const Node &Definition);
  Value defineClass(const Node &Definition);

  // Imports.cpp
  void import(const Node &Statement);
  void importFrom(const Node &Statement);
  Object *runModule(std::uint16_t File);
  /// What \p Name stands for: a module of the project, a name in one, or a library's.
  Value resolveImport(const std::string &Name, std::uint16_t Importer);

  // Expressions.cpp
  Value evaluate(const Node &Expression);
  Value evaluateKind(const Node &Expression);
  Value evaluateString(const Node &Literal);
  Value evaluateSequence(const Node &Display, Kind Is);
  Value evaluateDictionary(const Node &Display);
  Value evaluateComprehension(const Node &Display);
  void comprehend(const Node &Display, std::size_t Clause, Object &Result);
  Value evaluateAssignment(const Node &Assignment);
  Value attribute(const Value &Owner, StringRef Name, const Node &At);
  std::optional<Value> member(Object *Class, StringRef Name, const Value &Self, const Node &At);
  Value subscript(const Value &Owner, const Value &Index, const Node &At);
  Value slice(const Value &Owner, const Node &Bounds, const Node &At);

  // Containers.cpp
  /// Nothing if they are not all known.
  std::optional<std::vector<Value>> itemsOf(const Value &Iterable);
  void append(Object &List, const Value &Item);
  void extend(Object &List, const Value &Iterable);
  void replaceItem(Object &List, const Value &Index, const Value &Item, const Node &At);
  void store(Object &Dictionary, const Value &Key, const Value &Item);
  void update(Object &Dictionary, const Value &Other);
  std::optional<Value> lookUpKey(Object &Dictionary, const Value &Key, const Node &At);
  Value callListMethod(Object &List, StringRef Name, const Call &Given);
  Value callDictionaryMethod(Object &Dictionary, StringRef Name, const Call &Given);

  // Operators.cpp
  Value operate(StringRef Operator, const Value &Left, const Value &Right, const Node &At);
  Value operateOnUnknowns(StringRef Operator, const Value &Left, const Value &Right,
                          const Node &At);
  Value operateOnSequences(StringRef Operator, const Value &Left, const Value &Right,
                           const Node &At);
  Value operateOn(StringRef Operator, const Value &Operand, const Node &At);
  Value term(std::string Term, const Node &At);

  // Conditions.cpp
  Value evaluateComparison(const Node &Comparison);
  Value compare(StringRef Operator, const Value &Left, const Value &Right, const Node &At);
  Value contains(const Value &Container, const Value &Item, const Node &At);
  static Value negate(const Value &Truth);
  /// A bool or an unknown.
  Value truthOf(const Value &Any, const Node &At);
  bool decide(const Value &Any, bool Wish, const Node &At);
  bool test(const Node &Condition, bool Wish);
  bool branch(const Node &Condition, const Arm &Then, const Arm &Else);
  Value evaluateLogic(const Node &Operation);

  // Calls.cpp
  Value evaluateCall(const Node &Expression);
  Call argumentsOf(const Node &Expression);
  Value call(const Value &Callee, Call Given);
  Value callMethod(const Value &Owner, StringRef Name, const Call &Given);
  Value callFunction(Object &Function, const Call &Given);
  void bindParameters(Object &Function, const Call &Given);
  Value instantiate(Object &Class, Call Given);

  // Builtins.cpp
  Value callLibrary(StringRef Name, const Call &Given);
  std::optional<Value> callNumeric(StringRef Name, const Call &Given);
  std::optional<Value> callExtreme(bool IsLeast, const Call &Given);
  std::optional<Value> callIterative(StringRef Name, const Call &Given);
  std::optional<Value> callReflective(StringRef Name, const Call &Given);

  // Files.cpp
  std::optional<Value> callSystem(StringRef Name, const Call &Given);
  std::optional<Value> callPathMethod(const Value &File, StringRef Name, const Call &Given);
  std::optional<Value> pathAttribute(const Text &File, StringRef Name, const Node &At);
  Value callFileMethod(Object &File, StringRef Name, const Call &Given);
  Value joinPaths(llvm::ArrayRef<Value> Parts, const Node &At);
  Value read(const Value &File, const Node &At);
  void setEnvironment(const Value &Name, const Value &Setting);

  // Strings.cpp
  Value callStringMethod(const Value &String, StringRef Name, const Call &Given);
  Value join(const Text &Separator, const Value &Iterable, const Node &At);
  Value replace(const Text &String, const Call &Given);
  Value split(const Text &String, StringRef Name, const Call &Given);

  // Formatting.cpp
  Text hole(std::string Term, StringRef Spelling, bool IsNumber, Origin At);
  /// As `format(Any, Specification)`.
  Text format(const Value &Any, StringRef Specification, StringRef Spelling, const Origin &At);
  Text toText(const Value &Any, const Node &At);
  Text formatField(const Node &Field, const Node &Literal);
  Value formatBraces(const Text &Pattern, const Call &Given, const Value &Mapping);
  Value formatPercents(const Text &Pattern, const Value &Operand, const Node &At);
  Value formatDollars(const Text &Pattern, const Call &Given);
  Value keywordOf(const Call &Given, StringRef Name, const Value &Mapping);
  bool mayVary() const { return Frames.size() > 1 || HasGuessed; }

  // Compilers.cpp
  std::optional<Value> callCompiler(StringRef Name, StringRef Library, const Call &Given);
  std::optional<Value> callDriver(StringRef Name, StringRef Library, const Call &Given);
  Value loadExtension(bool IsInline, const Call &Given);
  Value compile(const Value &Code, std::vector<Text> Flags, const Call &Given,
                Source::Compiler By = Source::Compiler::Plain);
  std::vector<Text> wordsOf(const Value &Any, const Node &At);
  std::vector<Text> flagsOf(const Value &Options, const Value &Folders, const Node &At);
  void addInstances(const Value &Program, const Value &Names, const Node &At);
  Value kernelOf(const Value &Program, const Value &Name, const Node &At);
  Value callCompiledMethod(Object &Owner, StringRef Name, const Call &Given);
  /// For a call that is not followed. It may launch a kernel, or rewrite a source, that it is
  /// given.
  Value callUnknown(const Call &Given);
  /// The text of \p Any, or the kernel that such a call made it from. Else it is null.
  const Text *sourceIn(const Value &Any) const;
  Value callKernel(Object &Kernel, const Call &Given);
  void launch(const Value &Kernel, const Value &Grid, const Value &Block, const Value &SharedBytes,
              const Value &Arguments, const Node &At);

  Survey &Shared;
  Harvest &Found;
  std::deque<Object> Heap;
  std::deque<Frame> Frames;
  std::map<std::uint16_t, Object *> Modules;
  std::vector<std::pair<Object *, Object *>> Defined; ///< Each function, with its class or null.
  std::map<std::string, Value> Derived;
  std::map<std::string, std::pair<std::string, std::uint16_t>> Imports; ///< Those not yet followed.
  std::map<std::string, std::pair<Value, Value>> Equations, Quotients;  ///< By their terms.
  /// The kernels that went into calls which are not followed, by the terms of their results.
  std::map<std::string, Text> Rewritten;
  std::set<std::string> NamedLeaves;
  std::vector<Source *> Compiled;
  Path Decided;
  unsigned Depth = 0, LoopDepth = 0, TryDepth = 0, Decisions = 0;
  std::size_t Limit;
  bool HasGuessed = false; ///< The pass has chosen a value that another run may choose otherwise.
};

} // namespace cudalint::python
