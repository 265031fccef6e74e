// What all runs over one module share: its code, the objects outside the stacks, and the unknowns.
#pragma once

#include "analyzer/exec/Address.h"
#include "analyzer/exec/State.h"
#include "analyzer/exec/Unknowns.h"
#include "analyzer/gpu/Card.h"
#include "analyzer/ir/Module.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/Twine.h>

namespace cudalint::exec {

/// Something outside the stack that a pointer can point into.
struct Object {
  std::string Name;
  ir::VariableId Variable;
  ir::FunctionId Function;
  ir::VariableId Parameter; ///< The kernel's, if it points here.
  bool IsRestrict = false;
  bool Exists = false;     ///< A pointer to it is sure not to be null.
  bool IsReadOnly = false; ///< No function that is given a pointer to it changes it.
  /// The contents of a constant table in global memory.
  ContentsRef Table;
};

/// What the user says of how the program is run.
struct Invocation {
  std::optional<std::vector<std::string>> Arguments; ///< Without the program's name.
  gpu::Card Gpu = gpu::usualCard({});
  bool IsGpuChosen = false; ///< If not, the host learns nothing from it.
};

class Program {
public:
  explicit Program(ir::Source &Source, Invocation Given = {})
      : Source(Source), Code(Source.Code), Given(std::move(Given)) {}

  /// The object with this \p Key, and whether it is new.
  std::pair<Address, bool> objectFor(Space Where, std::uint64_t Key);
  /// A global variable of a library, such as `optarg`.
  std::pair<Address, bool> libraryObject(llvm::StringRef Name);
  /// One that holds \p Text and a 0.
  Address textObject(llvm::StringRef Text);
  /// Null if \p At points into no object of ours.
  Object *objectAt(Address At);
  /// The function that \p Pointer leads to, if any.
  ir::FunctionId functionAt(std::uint64_t Pointer);

  /// The same \p Key gives the same unknown. A pointer leads to an object of its own in \p Where.
  Value unknown(std::uint64_t Key, Scalar Type, Scenario Case, Space Where,
                const llvm::Twine &Name = "");

  ir::Source &Source;
  const ir::Module &Code;
  const Invocation Given;
  Unknowns Unknown;
  /// The contents of each static object before the program runs.
  std::vector<ContentsRef> InitialStatics;
  /// The functions whose addresses the initializers of variables take.
  llvm::SmallSetVector<ir::FunctionId, 4> TabledFunctions;

private:
  std::array<std::deque<Object>, SpaceCount> Objects;
  llvm::DenseMap<std::uint64_t, unsigned> ObjectByKey;
};

} // namespace cudalint::exec
