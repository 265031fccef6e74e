// A function's regions as one list with jumps, in which a thread can stop anywhere.
#pragma once

#include "analyzer/ir/Module.h"

#include <llvm/ADT/ArrayRef.h>

#include <map>

namespace cudalint::replay {

struct Step {
  enum Kind : std::uint8_t {
    Perform,
    Jump,   ///< To the label First.
    Branch, ///< To the label First if the test holds, and else to Second.
    Move,   ///< The register First becomes the result of the operation.
  };
  Kind Does = Perform;
  const ir::Op *Op = nullptr;
  unsigned First = 0, Second = 0;
};

class Steps {
public:
  explicit Steps(const ir::Function &Source);

  const ir::Function &Source;
  std::vector<Step> List;
  std::vector<unsigned> Positions;     ///< Of the labels.
  std::map<unsigned, unsigned> Labels; ///< By the numbers that the IR gives its own.

private:
  struct Exits {
    unsigned Break = 0, Continue = 0;
  };

  unsigned newLabel();
  unsigned labelOf(unsigned Number);
  void place(unsigned Label) { Positions[Label] = List.size(); }
  void add(llvm::ArrayRef<ir::Op> Ops, Exits Around);
  void addCondition(const ir::Region &Condition, unsigned Then, unsigned Else, Exits Around);
  void addChoice(const ir::Op &Choice, Exits Around);
  void addLoop(const ir::Op &Loop);
};

} // namespace cudalint::replay
