// Runs one warp of a kernel, or one thread of host code, over the AST.
#pragma once

#include "analyzer/warp/Arithmetic.h"
#include "analyzer/warp/Callees.h"
#include "analyzer/warp/HazardLog.h"
#include "analyzer/warp/HostLog.h"
#include "analyzer/warp/Recorder.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint::warp {

/// The members are grouped by the file that defines them.
class Interpreter {
public:
  /// For host code.
  Interpreter(Program &Code, Scenario Case);
  /// For device code.
  Interpreter(Program &Code, Scenario Case, Recorder &Sink, HazardLog &Faults);

  /// Runs \p Root with unknown arguments, and gives the launches that it reaches.
  std::vector<Launch> runHost(const clang::FunctionDecl *Root);
  void runWarp(const Launch &Start, gpu::Dim3 BlockIndex, unsigned Warp);
  const std::vector<HostFact> &hostFacts() const { return Host.Facts; }
  unsigned steps() const { return Clock; }

private:
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;

  /// What a glvalue stands for.
  struct Place {
    Value Pointer;
    const clang::FieldDecl *BitField = nullptr;
  };

  /// A variable, parameter or temporary. Its contents are in State::Locals at the same index.
  struct Slot {
    const clang::ValueDecl *Declaration = nullptr;
    std::uint64_t Key = 0;
    bool HoldsArray = false;
    bool IsKernelParameter = false;
    bool IsWritten = false;
  };

  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    const Expr *Site = nullptr; ///< The call that entered it, and when.
    Stamp Entered = 0;
    /// The call in the project's code that accesses here are charged to, in a library function.
    const Expr *Charged = nullptr;
    Value This;
    std::optional<Value> Destination; ///< Where a struct is returned.
    llvm::SmallDenseMap<const void *, unsigned, 16> Slots;
    llvm::SmallDenseMap<const Expr *, Value, 2> Opaque;
    State Returned;
    Value Result;
    State *Broken = nullptr;
    State *Continued = nullptr;
    /// The lanes that wait at a label or a case further down.
    llvm::SmallVector<std::pair<const Stmt *, State>, 0> Waiting;
    /// The jumps whose lanes have yet to rejoin, and those of them that Broken and Continued hold.
    unsigned Jumps = 0, Breaks = 0, Continues = 0;
    bool HasBranched = false; ///< On something that is not a compile-time constant.
  };

  /// The two sides of a condition.
  struct Fork {
    State Then, Else;
    LaneMask Truth = 0; ///< Where it holds by the stand-ins.
    Origin From;
    bool IsConstant = true;
  };

  struct Loop;
  struct LoopPlan;
  struct TripEstimate;
  struct AsmOperands;

  /// The evaluated arguments of a call. A struct is given by its address.
  struct Call {
    const Expr *Site;
    const clang::FunctionDecl *Function;
    std::optional<Value> This;
    llvm::SmallVector<Value, 6> Arguments;
    llvm::SmallVector<const Expr *, 6> Written;
    QualType ResultType;
    const Value *Destination;
    const Expr *Receiver = nullptr; ///< The expression behind This.
  };

  // Interpreter.cpp
  bool isHost() const { return !Stream; }
  bool isRecording() const { return Stream && Muted == 0; }
  unsigned leader() const { return gpu::firstLane(Now.Active); }
  Frame &frame() { return *Frames.back(); }
  Stamp mark() { return Clock++; }
  /// Counts a step. False once the budget is spent or no lane is running.
  bool step();
  bool isShortOfSteps() const;
  /// Whether the project's innermost function was declared `constexpr`.
  bool isInConstexpr() const;
  void spend(double Instructions) { Cost += Instructions * Weight; }
  void countDouble(const Expr *Site);
  /// Notes that a kernel is not fully understood. The first reason stands.
  void reportGap(clang::SourceLocation Where, const llvm::Twine &Reason);
  JoinRules joinRules(const Origin &Condition) const;
  void bindKernelParameter(const clang::ParmVarDecl *Parameter, const ContentsRef &Argument);
  Value deviceValue(const Value &OnHost, Scalar Type, std::uint64_t Key, const llvm::Twine &Name);

  // StandIns.cpp
  Value unknown(std::uint64_t Key, Scalar Type, const llvm::Twine &Name = "");
  Value scattered(const Lanes &Seeds, Scalar Type, std::uint64_t Hash, const Expr *Site);
  /// What a load from memory that is not followed gives.
  Value data(const Value &Pointer, Scalar Type, const Expr *Site);
  /// The result of some function of \p Inputs.
  Value derived(llvm::ArrayRef<Value> Inputs, Scalar Type, const Expr *Site, unsigned Part = 0);
  /// Stands for an expression that the interpreter cannot evaluate.
  Value unsupported(const Expr *E, Scalar Type);
  Value operate(Op Operation, const Value &A, const Value &B, Scalar Type, const Expr *Site);
  Value offsetPointer(const Value &Pointer, const Value &Index, std::int64_t Size);
  void learnFromSum(const Value &A, const Value &B, Value &Sum);
  void learnFromBound(const Value &A, const Value &B);
  void settleComparison(Op Operation, const Value &A, const Value &B, Value &Result);
  Value testPointer(const Value &Pointer);

  // Memory.cpp
  Value allocate(const void *Node, const clang::ValueDecl *Declaration);
  Value temporary(const Expr *E) { return allocate(E, nullptr); }
  ContentsRef *writableContents(Address At);
  const Contents *contentsAt(Address At) const;
  /// Reading and writing move values. Touching makes the request that the hardware would see.
  Value read(const Value &Pointer, Scalar Type, const Expr *Site);
  Value readCell(Address At, Scalar Type, const Expr *Site);
  void write(const Value &Pointer, Scalar Type, const Value &New);
  void touch(const Value &Pointer, unsigned Bytes, gpu::Operation Kind, const Expr *Site,
             LaneMask Among = AllLanes);
  void touchLocal(const Value &Pointer, unsigned Bytes, bool IsStore, const Expr *Site);
  void touchObject(const Value &Pointer, std::uint64_t Bytes, unsigned Alignment,
                   gpu::Operation Kind, const Expr *Site);
  Value load(const Place &From, Scalar Type, const Expr *Site);
  void store(const Place &To, Scalar Type, const Value &New, const Expr *Site);
  void copyContents(const Value &To, const Value &From, std::uint64_t Bytes);
  void copy(const Value &To, const Value &From, QualType Type, const Expr *ToSite,
            const Expr *FromSite);
  void forget(const Value &Pointer, std::uint64_t Bytes);
  void barrier();

  // Checks.cpp
  Hazard hazardAt(Hazard::Kind What, const Expr *Site, LaneMask Lanes);
  /// The running lanes that are sure to be here in truth.
  LaneMask certainLanes() const;
  void checkAccess(const Value &Pointer, unsigned Bytes, gpu::Operation Kind, const Expr *Site,
                   LaneMask Among);
  void checkBounds(const Hazard &Access, const Value &Pointer);
  void checkAlignment(const Hazard &Access, const Value &Pointer);
  /// Notes that \p Site may order the warps of the block.
  void orderBlock(const Stmt *Site);
  void checkBarrier(const Expr *Site);
  void checkMask(const Call &C);
  void checkSources(Builtin Kind, const Lanes &Source, const Expr *Site);
  void trackOverflow(Op Operation, const Value &A, const Value &B, Scalar Type,
                     Value &Result) const;
  void checkWidening(const Value &Narrow, const Expr *Site, bool IsSubscript);

  // Places.cpp
  Place place(const Expr *E);
  Value placeOfName(const clang::ValueDecl *Name, const Expr *E);
  std::optional<Value> placeOfCapture(const clang::ValueDecl *Name, const Expr *E);
  Value placeOfGlobal(const clang::VarDecl *Variable);
  ContentsRef initialContents(const clang::VarDecl *Variable);
  Place placeOfMember(const clang::MemberExpr *E);
  Place placeOfField(Value Base, const clang::FieldDecl *Field);
  Place placeOfCast(const clang::CastExpr *E);
  Value castClass(const clang::CastExpr *E, const Value &Pointer);
  Value thisPointer();

  // Expressions.cpp
  Scalar typeOf(QualType Type) { return Code.scalarOf(Type).value_or(LongType); }
  Value evaluate(const Expr *E);
  Value evaluateAs(const Expr *E, Scalar Type);
  Value evaluateCast(const clang::CastExpr *E);
  Value evaluateUnary(const clang::UnaryOperator *E);
  Value evaluateBinary(const clang::BinaryOperator *E);
  Value evaluateArithmetic(const clang::BinaryOperator *E, Op Operation, const Value &A,
                           QualType TypeOfA, const Value &B);
  Value evaluateNew(const clang::CXXNewExpr *E);
  Place assign(const clang::BinaryOperator *E, Value &Assigned);
  Place increment(const clang::UnaryOperator *E, Value &Old);
  /// A scalar's value, or else the address of the object.
  Value operand(const Expr *E);
  void discard(const Expr *E);
  /// Runs all but the last statement, and gives the expression that is left, if any.
  const Expr *enterStatementExpression(const clang::StmtExpr *E);

  // Aggregates.cpp
  void initialize(const Value &To, QualType Type, const Expr *E);
  void initializeObject(const Value &To, QualType Type, const Expr *E);
  void initializeField(const Value &Object, const clang::FieldDecl *Field, const Expr *E);
  void initializeList(const Value &To, const clang::InitListExpr *List);
  void initializeMembers(const clang::CXXConstructorDecl *Constructor);
  void construct(const Value &To, const clang::CXXConstructExpr *E);
  void fillWithZeros(const Value &To, QualType Type);

  // Branches.cpp
  Fork fork(const Expr *Condition);
  /// Notes on each side of a condition which lanes went the other way.
  static void part(State &Side, LaneMask Entered, const Origin &Condition);
  Fork split(const Value &Condition, const Expr *Test);
  Fork forkOnComparison(const clang::BinaryOperator *Test);
  void assumeAtMost(State &Arm, const Expr *Variable, std::uint64_t Bound);
  /// Runs \p Arm for each side of \p Condition that has lanes, and joins the results.
  Value choose(const Expr *Condition, const Stmt *Site, llvm::function_ref<Value(bool)> Arm);
  Value evaluateConditional(const clang::AbstractConditionalOperator *E,
                            llvm::function_ref<Value(const Expr *)> Arm);
  void executeIf(const clang::IfStmt *S);
  void executeSwitch(const clang::SwitchStmt *S);
  /// Takes from what changed since \p Since its standing as a compile-time constant.
  void demote(Stamp Since, unsigned Flags);
  void enterRegion();
  void leaveRegion();

  // Statements.cpp
  void execute(const Stmt *S);
  void executeBlock(const clang::CompoundStmt *S);
  void declare(const clang::VarDecl *Variable);
  void executeReturn(const clang::ReturnStmt *S);
  void jumpTo(State *Target);
  void wait(const Stmt *Label, State Lanes);
  void resume(const Stmt *Label);

  // Loops.cpp
  void executeLoop(const Stmt *S, std::optional<unsigned> UnrollCount);
  void runLoop(const Loop &L);
  LoopPlan planLoop(const Loop &L);
  TripEstimate estimateTrips(const Loop &L, const clang::BinaryOperator *Test);
  void markCounters(const Loop &L, const LoopPlan &Plan);
  void budgetTurns(const Loop &L, LoopPlan &Plan, unsigned StepsPerTurn);
  void testLoop(const Loop &L, LoopPlan &Plan, unsigned Turn, State &Left);
  void runTurn(const Loop &L, State &Left);
  void cutLoop(const Loop &L, Stamp Since);

  // Calls.cpp
  Value call(const clang::CallExpr *E, const Value *Destination);
  const clang::FunctionDecl *functionAt(const Value &Pointer);
  void evaluateArguments(Call &C, llvm::ArrayRef<const Expr *> Arguments);
  Value dispatch(const Call &C);
  Value invoke(const Call &C, const clang::FunctionDecl *Definition);
  void bindParameters(const Call &C, const clang::FunctionDecl *Definition);
  void runBody();
  Value callOpaque(const Call &C);
  Value resultOf(const Call &C, llvm::ArrayRef<Value> Inputs);
  void fillDerived(const Value &To, QualType Type, llvm::ArrayRef<Value> Inputs, const Expr *Site);

  // Launches.cpp
  Extent readExtent(const Value &Pointer, const Expr *Site);
  void launch(const clang::CUDAKernelCallExpr *E);
  void launchByApi(const Call &C);
  ContentsRef captureArgument(const Value &Pointer, QualType Type);
  void recordLaunch(Launch Started, const Value &SharedBytes);

  // MathBuiltins.cpp, WarpBuiltins.cpp, MemoryBuiltins.cpp and HostBuiltins.cpp
  Value callMath(const Callee &Kind, const Call &C);
  Value specialRegister(Register Which, unsigned Axis);
  Value callWarp(const Callee &Kind, const Call &C);
  Value shuffle(Builtin Kind, const Call &C);
  Value vote(Builtin Kind, const Call &C);
  Value acrossWarp(Value Result, Scalar Type, const Expr *Site);
  Value callMemory(const Callee &Kind, const Call &C);
  Value atomic(const Call &C);
  void copyBytes(const Call &C);
  void copyAsync(const Call &C);
  void moveFragment(const Call &C, bool IsStore);
  static Value toSharedWindow(const Value &Pointer);
  static Value fromSharedWindow(const Value &Offset);
  Value callHost(const Callee &Kind, const Call &C);
  void describeDevice(const Call &C);

  // HostEffects.cpp
  /// See HostLog::allocationAt for \p Depth.
  Allocation allocationOf(const Value &Pointer, unsigned Depth = 0) const;
  void touchOnHost(const Value &Pointer, const Expr *Site);
  void followOpaqueCall(const Call &C, const Value &Result);
  void followAllocation(const Call &C, const Value &Result);
  void followCopy(const Call &C);
  /// These two return whether the call was theirs, and waits no more than they noted.
  bool followEvent(const Call &C);
  bool followClock(const Call &C, const Value &Result);

  // InlinePtx.cpp
  void executeAsm(const clang::GCCAsmStmt *S);
  void executePtx(llvm::StringRef Instruction, AsmOperands &Operands);

  Program &Code;
  Scenario Case;
  Recorder *Sink = nullptr;
  HazardLog *Faults = nullptr;
  std::optional<Scheduler> Stream;

  State Now;
  std::vector<Slot> Slots;
  std::vector<Frame *> Frames;

  Stamp Clock = 1;
  unsigned Muted = 0;       ///< While not 0, code runs only to be looked at.
  unsigned RolledDepth = 0; ///< The rolled loops around the running code.
  unsigned UnsureDepth = 0; ///< The arms around it that run only in case they are taken.
  unsigned Inexact = 0;     ///< While not 0, accesses are a model of what happens, and no evidence.
  std::uint64_t Copy = 0;   ///< A hash of the calls and unrolled turns around it.
  std::uint64_t Moment = 0; ///< A hash of the turns of all loops around it.
  std::uint64_t Epoch = 0;  ///< Counts what may change device memory.
  double Weight = 1;        ///< How many executions this one stands for.
  double Cost = 0;          ///< Instructions so far.

  const Launch *Running = nullptr;
  gpu::Dim3 BlockIndex;
  std::array<Lanes, 3> ThreadIndex;
  unsigned WarpIndex = 0;
  LaneMask WarpLanes = 1;
  bool HasReturned = false; ///< From the kernel, on a condition that may differ between threads.
  /// What the host allocated for the kernel's parameters, by their addresses on the device.
  llvm::SmallDenseMap<std::uint64_t, const Allocation *> Pointees;

  bool StartsAtMain = false;
  bool HasMissedCode = false; ///< Of the program, which may have changed its globals.
  HostLog Host;
  std::vector<Launch> Launches;
};

/// Passes over the nodes that only wrap another expression.
const clang::Expr *unwrap(const clang::Expr *E);

Op operationOf(clang::BinaryOperatorKind Kind);

/// Each lane's own number.
Lanes laneNumbers();

} // namespace cudalint::warp
