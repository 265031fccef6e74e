// Walks the IR with terms in place of numbers. Trace.cpp has its control flow, and Operations.cpp
// the rest.
#pragma once

#include "analyzer/dependence/Locals.h"
#include "analyzer/dependence/Trace.h"

#include <set>

namespace cudalint::dependence {

class Tracer {
public:
  /// A load from a root that is not among \p Written gives the same wherever it stands.
  Tracer(ir::Source &Source, Trace &Made, std::set<AtomId> Written)
      : Source(Source), Code(Source.Code), Made(Made), Known(Made.Known),
        Written(std::move(Written)) {}

  void traceKernel(ir::FunctionId Kernel);

private:
  struct Frame {
    const ir::Function &Function;
    unsigned FirstSlot;
    std::size_t OuterLoops;
    Term This, Destination;
    std::vector<Term> Registers;
    std::vector<std::pair<Locals, Term>> Returns;
  };
  struct OpenLoop {
    unsigned Index;
    std::vector<Locals> Breaks, Continues;
  };

  Frame &frame() { return Frames.back(); }
  Term operand(const ir::Op &Next, unsigned Index) {
    return frame().Registers[Next.Operands[Index]];
  }
  Term addressOf(unsigned Slot) {
    return Known.make({Atom::Slot, frame().FirstSlot + Slot, {}, /*IsPointer=*/true});
  }
  Term operation(std::uint64_t Detail, std::vector<Term> Inputs, bool IsPointer = false) {
    return Known.make({Atom::Operation, Detail, std::move(Inputs), IsPointer});
  }
  std::vector<unsigned> openLoops() const;
  std::vector<Term> trips() const;

  void run(llvm::ArrayRef<ir::Op> Ops);
  Term test(const ir::Region &Condition);
  Term runChoice(const ir::Op &Choice);
  void runLoop(const ir::Op &Next);
  Locals runIteration(const ir::Op &Next, unsigned Index, Locals Start);
  void jump(const ir::Op &Next);
  Term invoke(ir::FunctionId Callee, const ir::Op &By, llvm::ArrayRef<Term> Arguments, Term This,
              Term Destination);

  Term perform(const ir::Op &Next);
  Term binary(ir::Operator How, const Term &A, const Term &B, ir::Scalar Type);
  Term call(const ir::Op &Next);
  Term callUnknown(const ir::Op &Next, const ir::Call &Shape, llvm::ArrayRef<Term> Arguments,
                   const Term &Destination);
  Effect &note(Effect::Kind Is, ir::SiteId Site, Term Value);
  /// Null unless \p Address is in a variable of the thread.
  Slot *slotAt(const Term &Address);
  /// Notes an access outside the thread's variables. A load gives its value.
  Term access(Effect::Kind Is, const Term &Address, std::int64_t Bytes, ir::SiteId Site,
              Term Value = {}, bool IsPointer = false);
  Term load(const Term &Address, std::int64_t Bytes, ir::SiteId Site, bool IsPointer = false);
  void store(const Term &Address, std::int64_t Bytes, ir::SiteId Site, const Term &Value);
  void copy(const Term &To, const Term &From, const ir::Type &Type, ir::SiteId Stored,
            ir::SiteId Loaded);

  ir::Source &Source;
  const ir::Module &Code;
  Trace &Made;
  Atoms &Known;
  const std::set<AtomId> Written;
  Locals Now;
  std::deque<Frame> Frames;
  std::vector<OpenLoop> Open;
  ir::SiteId OwnCall;       ///< The kernel's, that leads to the innermost frame.
  std::int64_t Version = 0; ///< Of the memory that the kernel writes.
  unsigned Steps = 0;
};

} // namespace cudalint::dependence
