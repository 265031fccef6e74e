// Records launches, from `<<<>>>` and from the runtime's functions.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/Attr.h>

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr unsigned MaxLaunches = 4096;

/// Takes the certainty from all that is not a constant in the launch itself.
void doubt(Launch &Start, const ASTContext &Context) {
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(Start.Site);
  for (const unsigned Index : {0, 1})
    if (const Expr *Given = Call ? configurationOf(Call)[Index] : nullptr;
        !Given || Given->isValueDependent() || !Given->isEvaluatable(Context))
      for (Origin &Side : (Index == 0 ? Start.Grid : Start.Block).From)
        Side.add(Origin::Shaky);
  for (ContentsRef &Argument : Start.Arguments)
    for (Cell &C : makeWritable(Argument).Cells)
      C.Held.From.add(Origin::Shaky);
}

} // namespace

Extent Interpreter::readExtent(const Value &Pointer, const Expr *Site) {
  Extent Result;
  std::array<unsigned, 3> Size{};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Value Side =
        read(advance(Pointer, std::int64_t{Axis} * UnsignedType.Bytes), UnsignedType, Site);
    Size[Axis] = Side.Bits[leader()];
    Result.From[Axis] = Side.From;
    // One case of a dispatch on an unknown size is no surer than that size.
    Result.From[Axis].add(Side.From.unknowns().empty() ? 0 : Origin::Assumed);
  }
  Result.Size = {Size[0], Size[1], Size[2]};
  return Result;
}

ContentsRef Interpreter::captureArgument(const Value &Pointer, QualType Type) {
  auto Captured = llvm::makeIntrusiveRefCnt<Contents>();
  for (const Leaf &Part : Code.leavesOf(Type))
    Captured->write(
        Part.Offset, Part.Type,
        read(advance(Pointer, static_cast<std::int64_t>(Part.Offset)), Part.Type, nullptr), 0);
  return Captured;
}

void Interpreter::recordLaunch(Launch Started, const Value &SharedBytes) {
  // Who times a kernel that takes nothing and does nothing is timing the launch itself.
  if (!Started.Kernel || !Started.Kernel->param_empty() || !Started.Kernel->hasTrivialBody())
    Now.Queue = {Now.Queue.Waited, mark(), Started.Site};
  if (!Now.isLive() || Muted != 0 || Launches.size() >= MaxLaunches)
    return;
  if (frame().Charged)
    Started.Site = frame().Charged;
  if (Started.Kernel && !Started.Kernel->hasAttr<CUDAGlobalAttr>())
    Started.Kernel = nullptr;
  if (const FunctionDecl *Definition = Started.Kernel ? Started.Kernel->getDefinition() : nullptr)
    Started.Kernel = Definition;
  Started.Caller = Copy;
  Started.IsFromDevice = !isHost();
  Started.IsConditional = UnsureDepth > 0;
  Started.Statics = Now.Statics;
  if (Host.IsUnreliable)
    doubt(Started, Code.Context);
  else if (SharedBytes.From.isCertain() && SharedBytes.From.unknowns().empty())
    Started.SharedBytes = SharedBytes.Bits[leader()];
  for (const ContentsRef &Argument : Started.Arguments)
    for (const Cell &C : Argument ? llvm::ArrayRef(Argument->Cells) : llvm::ArrayRef<Cell>())
      if (isHost() && C.Type == PointerType)
        if (Allocation Memory = allocationOf(C.Held); Memory.Kind != MemoryKind::Unknown)
          Started.Pointees[C.Held.Bits[0]] = std::move(Memory);
  Code.Unknown.mark(Started.Grid.origin(), Role::Extent);
  Launches.push_back(std::move(Started));
}

void Interpreter::launch(const CUDAKernelCallExpr *E) {
  const llvm::ArrayRef<const Expr *> Configuration = configurationOf(E);
  if (Configuration.empty())
    return;
  Launch Started;
  Started.Site = E;
  Started.Grid = readExtent(operand(Configuration[0]), E);
  Started.Block = readExtent(operand(Configuration[1]), E);
  Started.Kernel =
      E->getDirectCallee() ? E->getDirectCallee() : functionAt(operand(E->getCallee()));
  for (const Expr *Argument : E->arguments())
    Started.Arguments.push_back(captureArgument(place(Argument).Pointer, Argument->getType()));
  recordLaunch(std::move(Started), operand(Configuration[2]));
}

void Interpreter::launchByApi(const Call &C) {
  const bool HasConfiguration = plainName(C.Function).starts_with("cudaLaunchKernelEx");
  if (C.Arguments.size() < (HasConfiguration ? 2 : 4))
    return;
  Launch Started;
  Started.Site = C.Site;
  Started.Kernel = functionAt(C.Arguments[HasConfiguration ? 1 : 0]);
  // cudaLaunchConfig_t starts with the grid and the block.
  Started.Grid = readExtent(C.Arguments[HasConfiguration ? 0 : 1], C.Site);
  Started.Block = readExtent(HasConfiguration ? advance(C.Arguments[0], 3LL * UnsignedType.Bytes)
                                              : C.Arguments[2],
                             C.Site);

  const bool IsVariadic = plainName(C.Function) == "cudaLaunchKernelEx";
  const unsigned First = HasConfiguration ? 2 : 3;
  for (unsigned Index = 0; Started.Kernel && Index < Started.Kernel->getNumParams(); ++Index) {
    const QualType Type = Started.Kernel->getParamDecl(Index)->getType();
    if (First + (IsVariadic ? Index : 0) >= C.Arguments.size())
      break;
    if (!IsVariadic) {
      const Value Entry = advance(C.Arguments[First], std::int64_t{Index} * PointerType.Bytes);
      Started.Arguments.push_back(captureArgument(read(Entry, PointerType, C.Site), Type));
      continue;
    }
    const QualType Given = C.Written[First + Index]->getType();
    ContentsRef Captured = captureArgument(C.Arguments[First + Index], Given);
    if (const auto Wanted = Code.scalarOf(Type); Wanted && Captured->Cells.size() == 1) {
      Cell &Only = Captured->Cells.front();
      Only.Held = convert(Only.Held, std::exchange(Only.Type, *Wanted), *Wanted);
    }
    Started.Arguments.push_back(Given->isArrayType() ? nullptr : Captured);
  }
  constexpr Scalar SizeType{Scalar::Unsigned, 8};
  recordLaunch(std::move(Started),
               HasConfiguration
                   ? read(advance(C.Arguments[0], 6LL * UnsignedType.Bytes), SizeType, C.Site)
               : C.Arguments.size() > 4 ? C.Arguments[4]
                                        : Value());
}

} // namespace cudalint::warp
