#include "analyzer/warp/Interpreter.h"

#include <clang/AST/ASTLambda.h>

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr unsigned MaxSteps = 4'000'000;
/// From here on loops and calls are sampled as thinly as can be, so that the rest is still reached.
constexpr unsigned ScarceSteps = 250'000;

/// cudaMalloc aligns to this, so only the rest of a host's offset matters.
constexpr std::uint64_t AllocationAlignment = 256;

} // namespace

Lanes laneNumbers() {
  return Lanes::generate([](unsigned Lane) { return Lane; });
}

Interpreter::Interpreter(Program &Code, Scenario Case) : Code(Code), Case(Case) { Now.Active = 1; }

Interpreter::Interpreter(Program &Code, Scenario Case, Recorder &Sink, HazardLog &Faults)
    : Code(Code), Case(Case), Sink(&Sink), Faults(&Faults), Stream(std::in_place, Sink) {}

bool Interpreter::step() {
  if (++Clock > MaxSteps && Now.isLive()) {
    reportGap(frame().Function ? frame().Function->getLocation() : SourceLocation(),
              "the budget of steps ran out");
    Now.Active = 0;
  }
  return Now.isLive();
}

bool Interpreter::isShortOfSteps() const { return Clock > ScarceSteps; }

bool Interpreter::isInConstexpr() const {
  for (const Frame *Caller : llvm::reverse(Frames))
    if (!Caller->Charged)
      return Caller->Function->isConstexprSpecified() && !isLambdaCallOperator(Caller->Function);
  return false;
}

void Interpreter::countDouble(const Expr *Site) {
  if (!isRecording() || frame().Charged)
    return;
  Tally &Runs = Sink->result().DoubleOperations[Site];
  Runs.Function = frame().Function;
  Runs.Count += Weight * Sink->warpShare();
}

void Interpreter::reportGap(SourceLocation Where, const llvm::Twine &Reason) {
  // What is not understood may have waited.
  Now.Queue.Waited = Clock;
  orderBlock(nullptr);
  if (!Sink || !Sink->result().Gap.empty())
    return;
  if (!Frames.empty() && frame().Charged)
    Where = frame().Charged->getExprLoc();
  Sink->result().Gap = Code.Unit.describe(ParseError{Where, Reason.str()});
}

JoinRules Interpreter::joinRules(const Origin &Condition) const {
  return {Condition, Code.InitialStatics, isHost()};
}

std::vector<Launch> Interpreter::runHost(const FunctionDecl *Root) {
  StartsAtMain = Root->isMain();
  Frame Top;
  Top.Function = Root;
  Top.This = unknown(keyOf(Root), PointerType);
  Frames.push_back(&Top);
  for (const ParmVarDecl *Parameter : Root->parameters())
    allocate(Parameter, Parameter);
  runBody();
  Frames.pop_back();
  return std::move(Launches);
}

Value Interpreter::deviceValue(const Value &OnHost, Scalar Type, std::uint64_t Key,
                               const llvm::Twine &Name) {
  Value Result = OnHost;
  const Address Target(OnHost.Bits[0]);
  if (Type.Kind == Scalar::Pointer && Target.space() != Space::Function) {
    Result = unknown(Key, Type, Name);
    if (Target.space() != Space::None && OnHost.From.isKnown())
      Result.Bits = (Address(Result.Bits[0]) + Target.offset() % AllocationAlignment).bits();
    return Result;
  }
  Result.Shape = Form::opaque(Key);
  Result.From.remove(~Origin::Uncertain);
  return Result;
}

void Interpreter::bindKernelParameter(const ParmVarDecl *Parameter, const ContentsRef &Argument) {
  const Value Pointer = allocate(Parameter, Parameter);
  Slots.back().IsKernelParameter = true;
  for (const Leaf &Part : Code.leavesOf(Parameter->getType())) {
    const std::uint64_t Key = mix(keyOf(Parameter), Part.Offset);
    const llvm::StringRef Name =
        plainName(Part.Field).empty() ? plainName(Parameter) : plainName(Part.Field);
    const std::string Path =
        plainName(Part.Field).empty() ? Name.str() : (plainName(Parameter) + "." + Name).str();
    const auto Given = Argument ? Argument->read(Part.Offset, Part.Type) : std::nullopt;
    const Value Bound = Given && Given->Bits.isUniform() && !Given->From.has(Origin::Scattered)
                            ? deviceValue(*Given, Part.Type, Key, Path)
                            : unknown(Key, Part.Type, Path);
    Code.Unknown.name(Given.value_or(Bound), Name);
    if (Object *Target = Code.objectAt(Address(Bound.Bits[0]));
        Target && Part.Type == PointerType) {
      Target->Parameter = Parameter;
      Target->IsRestrict = Parameter->getType().isRestrictQualified();
    }
    if (const auto Entry = Running->Pointees.find(Given ? Given->Bits[0] : 0);
        Entry != Running->Pointees.end() && !Given->From.has(Origin::Shaky) &&
        (Given->From.isKnown() || Entry->second.isPageable()))
      Pointees[Address(Bound.Bits[0]).base().bits()] = &Entry->second;
    write(advance(Pointer, static_cast<std::int64_t>(Part.Offset)), Part.Type, Bound);
  }
}

void Interpreter::runWarp(const Launch &Start, gpu::Dim3 Block, unsigned Warp) {
  Running = &Start;
  BlockIndex = Block;
  WarpIndex = Warp;
  const gpu::Dim3 Shape = Start.Block.Size;
  WarpLanes = gpu::firstLanes(Shape.volume() - std::uint64_t{Warp} * WarpSize);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    ThreadIndex[Axis] = Lanes::generate([&](unsigned Lane) {
      return Shape.position(Warp * WarpSize + (gpu::hasLane(WarpLanes, Lane) ? Lane : 0))[Axis];
    });
  Now.Active = WarpLanes;
  Now.Statics = Start.Statics;

  Frame Top;
  Top.Function = Start.Kernel;
  Frames.push_back(&Top);
  for (const auto [Index, Parameter] : llvm::enumerate(Start.Kernel->parameters()))
    bindKernelParameter(Parameter,
                        Index < Start.Arguments.size() ? Start.Arguments[Index] : nullptr);
  runBody();
  Frames.pop_back();
  barrier();
  Sink->recordInstructions(Cost);
  if (Sink->result().Children.empty())
    Sink->result().Children = std::move(Launches);
}

} // namespace cudalint::warp
