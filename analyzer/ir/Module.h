// The functions of one source file that have been lowered, and all that they refer to.
#pragma once

#include "analyzer/ir/Intrinsic.h"
#include "analyzer/ir/Op.h"

#include <array>

namespace cudalint::ir {

/// A place in the source: an expression or a statement of one instance of a function.
struct Site {
  /// Equal for the same text in all instances of a template.
  std::uint64_t Text = 0;
  std::string Name;  ///< Of the variable or member that it reads, if there is one.
  unsigned Line = 0; ///< Filled only in a module that is exported.
};

enum class Storage : std::uint8_t {
  Automatic,
  Static,
  StaticLocal, ///< In the memory of the side that runs its function.
  Shared,
  DynamicShared,
  Constant,
  Device,
};

struct Variable {
  std::string Name;
  Storage Home = Storage::Automatic;
  std::uint64_t Bytes = 0;
  std::uint64_t ElementBytes = 0; ///< Of an array, in all its dimensions.
  bool IsInProject = false, IsConst = false, IsRestrict = false, IsGridConstant = false;
  bool IsArray = false, IsParameter = false;
  bool HoldsArray = false; ///< It is one, or has one among its members.
  bool IsExported = false; ///< Another file can name it.
  FunctionId Initializer;  ///< Returns its first value, unless it is declared in a frame.
};

/// What a piece of code holds, with the project's functions that it calls.
struct Summary {
  unsigned Size = 0;       ///< In operators of the source, each loop's body counted once.
  unsigned ThreadAxes = 0; ///< How many of threadIdx.x, y and z it takes to cover those in use.
  bool HasLoop = false, HasLaunch = false, HasBarrier = false, HasAccess = false;
  bool UsesRuntime = false; ///< It allocates, copies or times with the runtime.
  bool MayWait = false;     ///< For the GPU.
  bool MayExit = false;     ///< By inline PTX.
  bool MaySetGlobal = false;
};

/// `#pragma unroll` without a number, and no pragma at all.
inline constexpr unsigned UnrollFully = 0, NoPragma = ~0U;

struct Loop {
  Summary Body;
  unsigned Pragma = NoPragma;
  bool HasCondition = false, HasStep = false;
  bool RunsBodyFirst = false;
  bool IsCounted = false; ///< Its condition is its one bound, and nothing more.
  bool Leaves = false;    ///< By `return`, `goto` or inline PTX.
  bool Breaks = false;
  bool WritesThis = false, FollowsThis = false;
  /// The slots that the body assigns, or lends to something that could.
  std::vector<unsigned> Written;
  /// The slots of the pointers that it writes through.
  std::vector<unsigned> WrittenThrough;
  /// The slots whose pointers it copies or hands on, so that anything they lead to may be written.
  std::vector<unsigned> Followed;
};

struct Case {
  std::uint64_t Low = 0, High = 0;
  unsigned Label = 0;
  SiteId Guarded; ///< As of a Region.
};

struct Switch {
  std::vector<Case> Cases;
  Case Default; ///< With the label 0 if there is none.
};

/// The types by which the overloads of an intrinsic differ.
enum class LibraryClass : std::uint8_t { Other, ThreadBlock, Barrier, Pipeline, String, List };

struct Argument {
  SiteId Site;
  TypeId Type;
  bool IsObject = false; ///< It is given by its address.
  bool IsRead = true, IsWritable = false;
  std::uint64_t Lent = 0; ///< The bytes that a pointer lets the callee change.
  /// Only for intrinsics: what a pointer leads to, and the object that it was made from.
  TypeId Pointee, Origin;
  LibraryClass Class = LibraryClass::Other;
};

/// The operands are the pointer to the function if there is no Callee, the place for the result if
/// there is one, and then the arguments.
struct Call {
  FunctionId Callee;
  TypeId Signature; ///< Of a call through a pointer.
  TypeId Result;
  bool HasDestination = false, ReturnsReference = false;
  bool HasReceiver = false; ///< The first argument is `this`.
  std::vector<Argument> Arguments;
  std::vector<Leaf> Fields;        ///< Of the struct that Effect::DeviceProperties fills.
  std::vector<unsigned> TileShape; ///< Of a matrix fragment: m, n and k.
  /// Of an operand of a matrix product: the rows that it has in memory, and their length.
  std::array<unsigned, 2> Stored{};
  TypeId Element;              ///< Of a std::vector, or of its iterator.
  bool IsStoredAlongK = false; ///< Those rows run along the dimension that is summed over.
};

/// The Nth has the Nth slot.
struct Parameter {
  VariableId Name;
  TypeId Type;
};

/// How a function's caller tells it which stream to work on.
struct GivenStream {
  enum Way : std::uint8_t {
    None,
    Direct,   ///< Offset bytes into the parameter.
    Indirect, ///< Offset bytes into what the parameter leads to.
    Tensor,   ///< It takes one of PyTorch's, whose work is on the current stream.
  };
  Way How = None;
  unsigned Parameter = 0;
  std::int64_t Offset = 0;
  std::string Spelling; ///< "context.stream".
};

struct Function {
  std::string Name;
  Intrinsic Builtin;
  TypeId Signature;
  SiteId Site;
  bool HasBody = false, IsKernel = false, IsMain = false, IsInProject = false;
  bool IsVendored = false;  ///< It is in the project, as a part of a library.
  bool IsGenerated = false; ///< The compiler wrote it.
  bool IsNoReturn = false, IsNoInline = false, IsConstexpr = false;
  bool TakesOnlyNumbers = false;
  bool ReturnsStatus = false; ///< It is a library's, and returns 0 unless it fails.
  bool IsEmpty = false;       ///< It takes nothing and does nothing.
  /// Of a library's function on the host: whether its body can tell something about a launch, and
  /// whether it is sure not to wait for the GPU.
  bool IsWorthFollowing = false, ReturnsAtOnce = false;
  std::vector<Parameter> Parameters; ///< A kernel has them before it is lowered.
  GivenStream Stream;

  bool IsLowered = false;
  Summary Holds; ///< Of a function of the project.
  unsigned Slots = 0, Registers = 1;
  Region Body;
  std::vector<Loop> Loops;
  std::vector<Switch> Switches;
  std::vector<Call> Calls;
};

struct Module {
  Table<SiteId, Site> Sites;
  Table<TypeId, Type> Types;
  Table<VariableId, Variable> Variables;
  Table<FunctionId, Function> Functions;
  std::vector<std::string> Reasons; ///< Of gaps, and the names of instructions.
  std::vector<std::string> Texts;   ///< Of short string literals.
};

/// A module whose functions are lowered when they are first needed.
class Source {
public:
  Source() = default;
  /// One that adds to the module of another.
  explicit Source(Module &Shared) : Code(Shared) {}
  virtual ~Source() = default;

  /// \p Id must have a body. Adds what that refers to, and moves nothing.
  const Function &define(FunctionId Id) {
    Function &Wanted = Code.Functions[Id];
    assert(Wanted.HasBody && "only a definition can be lowered");
    if (!Wanted.IsLowered)
      lower(Id);
    assert(Wanted.IsLowered);
    return Wanted;
  }

private:
  virtual void lower(FunctionId Id) = 0;

  Module Own;

public:
  Module &Code = Own;
};

} // namespace cudalint::ir
