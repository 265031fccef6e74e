// Decides how a function is called: by running its body, as a builtin, or as a black box.
#pragma once

#include <cstdint>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudalint::warp {

class Program;

/// The builtins are in runs, one for each file that implements them.
enum class Builtin : std::uint8_t {
  Follow,
  Opaque,
  Instruction, ///< Opaque, and as cheap as an addition.
  // MathBuiltins.cpp
  Identity,
  Min,
  Max,
  Abs,
  Multiply,
  MultiplyHigh,
  Divide,
  MultiplyAdd,
  PopCount,
  LeadingZeros,
  FirstSet,
  BitReverse,
  Reinterpret,
  Real,
  Power,
  // WarpBuiltins.cpp
  ReadRegister,
  Barrier,
  ActiveMask,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  Any,
  All,
  Collective,
  // MemoryBuiltins.cpp
  Load,
  Store,
  Atomic,
  CopyBytes,
  SetBytes,
  CopyAsync,
  LoadFragment,
  StoreFragment,
  ToShared,
  FromShared,
  AssumeAligned,
  Random,
  // HostBuiltins.cpp
  LaunchApi,
  CopyToSymbol,
  MallocPitch,
  DeviceProperties,
};

enum class Register : std::uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim, Lane };

struct Callee {
  Builtin Kind = Builtin::Follow;
  Register Which = Register::ThreadIdx;
  std::uint8_t Axis = 0;
  double (*Compute)(double) = nullptr; ///< For Builtin::Real.
};

Callee classifyCallee(Program &Code, const clang::FunctionDecl *Function);

/// Whether a copy constructor or assignment does no more than copy the object's bytes.
bool copiesBytes(Program &Code, const clang::FunctionDecl *Function);

} // namespace cudalint::warp
