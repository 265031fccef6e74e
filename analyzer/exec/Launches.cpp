// Reads a launch from `<<<>>>`, or from a call of the runtime.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Calls.h"
#include "analyzer/exec/Interpreter.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"

#include <llvm/ADT/Sequence.h>

namespace cudalint::exec {

using ir::LaunchForm;
using ir::UnsignedType;

namespace {

constexpr std::int64_t Dim3Bytes = 3 * UnsignedType.Bytes;

Extent readExtent(Thread &T, const Value &Pointer, ir::SiteId Site) {
  Extent Result;
  std::array<unsigned, 3> Size{};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Value Side =
        read(T, advance(Pointer, std::int64_t{Axis} * UnsignedType.Bytes), UnsignedType, Site);
    Size[Axis] = Side.Bits[T.leader()];
    Result.From[Axis] = Side.From;
    // One case of a dispatch on an unknown size is no surer than that size.
    Result.From[Axis].add(Side.From.unknowns().empty() ? 0 : Provenance::Assumed);
  }
  Result.Size = {Size[0], Size[1], Size[2]};
  return Result;
}

ContentsRef captureArgument(Thread &T, const Value &Pointer, const ir::Type &Type) {
  auto Captured = llvm::makeIntrusiveRefCnt<Contents>();
  for (const ir::Leaf &Part : Type.Leaves)
    Captured->write(Part.Offset, Part.Type, read(T, advance(Pointer, Part.Offset), Part.Type), 0);
  return Captured;
}

/// As `cudaLaunchKernelEx` converts an argument to the type of its parameter.
ContentsRef convertArgument(Thread &T, const Value &Pointer, const ir::Type &Given,
                            const ir::Type &Wanted) {
  if (Given.IsArray)
    return nullptr;
  ContentsRef Captured = captureArgument(T, Pointer, Given);
  if (Wanted.IsScalar && Captured->Cells.size() == 1) {
    Cell &Only = Captured->Cells.front();
    Only.Held = convert(Only.Held, Only.Type, Wanted.scalar());
    Only.Type = Wanted.scalar();
  }
  return Captured;
}

Launch begin(Thread &T, const Call &C, ir::FunctionId Kernel, const Value &Grid, const Value &Block,
             const Value &SharedBytes) {
  Launch Started{T.Code.Functions[Kernel].IsKernel ? Kernel : ir::FunctionId(),
                 T.charged(C.Op.Site), T.Copy};
  Started.Grid = readExtent(T, Grid, C.Op.Site);
  Started.Block = readExtent(T, Block, C.Op.Site);
  if (SharedBytes.From.isCertain() && SharedBytes.From.unknowns().empty())
    Started.SharedBytes = SharedBytes.Bits[T.leader()];
  Started.Count = T.Late == 0 ? T.Weight : 0;
  Started.IsCountKnown = T.IsWeightKnown;
  Started.IsConditional = T.UnsureDepth > 0;
  Started.Occasion = T.Occasion;
  Started.Statics = T.Now.Statics.snapshot();
  T.suggest(Started.Grid.provenance(), Role::Extent);
  return Started;
}

ir::FunctionId kernelAt(Thread &T, const Value &Pointer) {
  return T.World.functionAt(T.firstOf(Pointer).bits());
}

/// From an array with the address of each argument.
void captureList(Thread &T, const Value &List, Launch &Started) {
  for (const auto [Index, Parameter] : llvm::enumerate(T.Code.Functions[Started.Kernel].Parameters))
    Started.Arguments.push_back(captureArgument(
        T, read(T, advance(List, Index * ir::PointerType.Bytes), ir::PointerType, Started.Site),
        T.Code.Types[Parameter.Type]));
}

/// Those of `cudaLaunchKernelEx`, which follow the configuration and the kernel.
void convertArguments(Thread &T, const Call &C, Launch &Started) {
  for (const auto [Index, Parameter] : llvm::zip(llvm::seq<unsigned>(2, C.Arguments.size()),
                                                 T.Code.Functions[Started.Kernel].Parameters))
    Started.Arguments.push_back(
        convertArgument(T, C.Arguments[Index], typeOf(T, C, Index), T.Code.Types[Parameter.Type]));
}

/// The stream and the attributes of a cudaLaunchConfig_t.
void readConfiguration(Thread &T, const Value &Configuration, Launch &Started) {
  constexpr std::int64_t Stream = 32, List = 40, Length = 48, AttributeBytes = 72, Payload = 8;
  constexpr std::uint64_t ClusterDimension = 4, MostAttributes = 16;
  const auto Field = [&](const Value &Base, std::int64_t Offset, Scalar Type) {
    return read(T, advance(Base, Offset), Type, Started.Site);
  };
  Started.Stream = Field(Configuration, Stream, ir::PointerType);
  const Value Count = Field(Configuration, Length, UnsignedType);
  const Value First = Field(Configuration, List, ir::PointerType);
  for (std::int64_t Index = 0;
       Count.From.isCertain() && std::cmp_less(Index, std::min(Count.Bits[0], MostAttributes));
       ++Index) {
    const Value Id = Field(First, Index * AttributeBytes, UnsignedType);
    if (!Id.From.isCertain() || Id.Bits[0] != ClusterDimension)
      continue;
    if (const Extent Shape =
            readExtent(T, advance(First, Index * AttributeBytes + Payload), Started.Site);
        Shape.provenance().isCertain())
      Started.Cluster = Shape.Size;
  }
}

/// From a cudaKernelNodeParams.
Launch readGraphNode(Thread &T, const Call &C, const Value &Node) {
  constexpr std::int64_t Grid = 8, Block = 20, SharedBytes = 32, Arguments = 40;
  const auto Field = [&](std::int64_t Offset, Scalar Type) {
    return read(T, advance(Node, Offset), Type, C.Op.Site);
  };
  Launch Started = begin(T, C, kernelAt(T, Field(0, ir::PointerType)), advance(Node, Grid),
                         advance(Node, Block), Field(SharedBytes, UnsignedType));
  Started.IsGraphNode = true;
  captureList(T, Field(Arguments, ir::PointerType), Started);
  return Started;
}

} // namespace

void runLaunch(Thread &T, const ir::Op &Op) {
  constexpr unsigned Configuration = 4;
  const Call C = callOf(T, Op);
  const ir::FunctionId Kernel = C.Callee ? C.Callee : kernelAt(T, operandOf(T, Op, 0));
  Launch Started = begin(T, C, Kernel, C.Arguments[0], C.Arguments[1], C.Arguments[2]);
  Started.Stream = C.Arguments[3];
  for (unsigned Index = Configuration; Index < C.Arguments.size(); ++Index)
    Started.Arguments.push_back(captureArgument(T, C.Arguments[Index], typeOf(T, C, Index)));
  T.Side.launched(std::move(Started), Op);
}

void launchByApi(Thread &T, const Call &C) {
  const auto Form = C.intrinsic().detail<LaunchForm>();
  const llvm::ArrayRef<Value> Given = C.Arguments;
  if (Given.size() < (Form == LaunchForm::Shapes ? 4 : 2))
    return;
  Launch Started;
  if (Form == LaunchForm::GraphNode) {
    Started = readGraphNode(T, C, Given.back());
  } else if (Form == LaunchForm::Shapes) {
    Started = begin(T, C, kernelAt(T, Given[0]), Given[1], Given[2],
                    Given.size() > 4 ? Given[4] : Value());
    captureList(T, Given[3], Started);
    Started.Stream = Given.size() > 5 ? Given[5] : Value();
  } else {
    // cudaLaunchConfig_t starts with the grid, the block and the shared bytes.
    Started = begin(T, C, kernelAt(T, Given[1]), Given[0], advance(Given[0], Dim3Bytes),
                    read(T, advance(Given[0], 2 * Dim3Bytes), ir::SizeType, C.Op.Site));
    readConfiguration(T, Given[0], Started);
    if (Form == LaunchForm::ConfiguredVariadic)
      convertArguments(T, C, Started);
    else if (Given.size() > 2)
      captureList(T, Given[2], Started);
  }
  T.Side.launched(std::move(Started), C.Op);
}

} // namespace cudalint::exec
