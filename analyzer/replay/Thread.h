// One thread of an exact run. It has a number for every value, and runs every iteration.
#pragma once

#include "analyzer/replay/Device.h"

#include <llvm/ADT/SmallVector.h>

namespace cudalint::replay {

/// A call whose operands have been evaluated. `this` is among the arguments.
struct Call {
  const ir::Call *Shape = nullptr;
  const ir::Function *Target = nullptr;
  Word Destination = 0;
  llvm::SmallVector<Word, 6> Arguments;
};

class Thread {
public:
  Thread(Device &Gpu, gpu::Dim3 Block, unsigned Rank) : Gpu(Gpu), Block(Block), Rank(Rank) {}

  /// \p Arguments are scalars, or the addresses of objects.
  void enter(ir::FunctionId Function, llvm::ArrayRef<Word> Arguments, Word This = 0,
             Word Destination = 0);
  /// Until it ends, or comes to a Meeting.
  void run();
  bool hasEnded() const { return Frames.empty(); }
  /// Ends its Meeting with this \p Result.
  void resume(Word Result);

  Word load(Word Where, Scalar Type);
  void store(Word Where, Scalar Type, Word Number, bool IsAtomic = false);
  void copy(Word To, Word From, std::uint64_t Bytes, llvm::ArrayRef<ir::Leaf> Leaves = {});
  const ir::Type &typeOf(const Call &C, unsigned Argument) const {
    return Gpu.Code.Types[C.Shape->Arguments[Argument].Type];
  }
  unsigned lane() const { return Rank % gpu::WarpSize; }

  /// A barrier, or an operation of a warp, at which it waits for others.
  struct Meeting {
    const ir::Op *Op = nullptr;
    ir::Intrinsic Does;
    Call Made;
  };
  std::optional<Meeting> Waits;
  Device &Gpu;

private:
  struct Frame {
    const Steps *Code;
    unsigned Next, FirstRegister, FirstSlot;
    Word This, Destination;
  };

  Word &reg(ir::Reg Number) { return Registers[Frames.back().FirstRegister + Number]; }
  Word operand(const ir::Op &Next, unsigned Index) { return reg(Next.Operands[Index]); }
  Word addressOf(unsigned Slot, std::uint64_t Offset = 0) const {
    return (Address(Space::Local, Frames.back().FirstSlot + Slot) + Offset).bits();
  }
  /// Null, and the run has failed, if they are not in a variable.
  std::uint8_t *localBytes(Address At, unsigned Count);
  void leave(Word Result);
  void perform(const Step &Current);
  Word evaluate(const ir::Op &Next);
  Word readRegister(ir::Register Which, unsigned Axis) const;
  void dispatch(const Step &Current);
  void call(const ir::Op &Next);
  void access(const ir::Op &Next);

  const gpu::Dim3 Block;
  const unsigned Rank;
  std::vector<Frame> Frames;
  std::vector<Word> Registers;
  std::vector<llvm::SmallVector<std::uint8_t, 8>> Slots;
  /// The statement of inline PTX that last loaded something has its hash here, for its outputs.
  std::optional<Word> Loaded;
};

} // namespace cudalint::replay
