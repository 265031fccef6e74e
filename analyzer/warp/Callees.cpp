#include "analyzer/warp/Callees.h"

#include "analyzer/warp/Program.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

#include <cmath>

namespace cudalint::warp {

using namespace clang;

namespace {

using RealFunction = double (*)(double);

RealFunction realFunction(llvm::StringRef Name) {
  return llvm::StringSwitch<RealFunction>(Name)
      .Cases({"floor", "float2int_rd", "float2uint_rd", "double2int_rd"}, std::floor)
      .Cases({"ceil", "float2int_ru", "float2uint_ru", "double2int_ru"}, std::ceil)
      .Cases({"trunc", "float2int_rz", "float2uint_rz", "double2int_rz"}, std::trunc)
      .Cases({"rint", "lrint", "nearbyint", "float2int_rn", "float2uint_rn", "double2int_rn"},
             std::nearbyint)
      .Cases({"round", "lround", "llround"}, std::round)
      .Case("sqrt", std::sqrt)
      .Case("cbrt", std::cbrt)
      .Case("exp", std::exp)
      .Case("exp2", std::exp2)
      .Case("log", std::log)
      .Case("log2", std::log2)
      .Case("log10", std::log10)
      .Case("sin", std::sin)
      .Case("cos", std::cos)
      .Default(nullptr);
}

/// By the name without its leading underscores or `__builtin_`.
Builtin builtinNamed(llvm::StringRef Name) {
  return llvm::StringSwitch<Builtin>(Name)
      .Cases({"expect", "move", "forward", "addressof", "as_const", "launder", "int2float_rn",
              "uint2float_rn", "int2double_rn"},
             Builtin::Identity)
      .Cases({"min", "umin", "llmin", "ullmin", "fmin", "fminf"}, Builtin::Min)
      .Cases({"max", "umax", "llmax", "ullmax", "fmax", "fmaxf"}, Builtin::Max)
      .Cases({"abs", "labs", "llabs", "fabs", "fabsf"}, Builtin::Abs)
      .Cases({"mul24", "umul24", "fmul_rn", "dmul_rn"}, Builtin::Multiply)
      .Cases({"mulhi", "umulhi"}, Builtin::MultiplyHigh)
      .Cases({"fdividef", "fdiv_rn", "ddiv_rn"}, Builtin::Divide)
      .Cases({"fma", "fmaf", "fmaf_rn"}, Builtin::MultiplyAdd)
      .Cases({"popc", "popcll", "popcount", "popcountll"}, Builtin::PopCount)
      .Cases({"clz", "clzll"}, Builtin::LeadingZeros)
      .Cases({"ffs", "ffsll"}, Builtin::FirstSet)
      .Cases({"brev", "brevll"}, Builtin::BitReverse)
      .Cases({"float_as_int", "float_as_uint", "int_as_float", "uint_as_float",
              "double_as_longlong", "longlong_as_double"},
             Builtin::Reinterpret)
      .Cases({"pow", "powf"}, Builtin::Power)
      .Cases({"syncthreads", "syncwarp", "threadfence", "threadfence_block", "threadfence_system",
              "barrier_sync", "nv_atomic_thread_fence", "pipeline_wait_prior"},
             Builtin::Barrier)
      .Case("activemask", Builtin::ActiveMask)
      .Cases({"shfl", "shfl_sync"}, Builtin::Shuffle)
      .Cases({"shfl_up", "shfl_up_sync"}, Builtin::ShuffleUp)
      .Cases({"shfl_down", "shfl_down_sync"}, Builtin::ShuffleDown)
      .Cases({"shfl_xor", "shfl_xor_sync"}, Builtin::ShuffleXor)
      .Cases({"ballot", "ballot_sync"}, Builtin::Ballot)
      .Cases({"any", "any_sync"}, Builtin::Any)
      .Cases({"all", "all_sync"}, Builtin::All)
      .StartsWith("syncthreads_", Builtin::Collective)
      .StartsWith("reduce_", Builtin::Collective)
      .Cases({"ldg", "ldca", "ldcg", "ldcs", "ldcv", "ldlu", "nv_atomic_load_n"}, Builtin::Load)
      .Cases({"stcg", "stcs", "stwb", "stwt", "nv_atomic_store_n"}, Builtin::Store)
      .StartsWith("atomic", Builtin::Atomic)
      .StartsWith("nv_atomic_", Builtin::Atomic)
      .Cases({"memcpy", "memmove"}, Builtin::CopyBytes)
      .Case("memset", Builtin::SetBytes)
      .Case("pipeline_memcpy_async", Builtin::CopyAsync)
      .Cases({"cvta_generic_to_shared", "nvvm_get_smem_pointer"}, Builtin::ToShared)
      .Case("cvta_shared_to_generic", Builtin::FromShared)
      .Case("assume_aligned", Builtin::AssumeAligned)
      .StartsWith("curand", Builtin::Random)
      .StartsWith("cudaMemcpyToSymbol", Builtin::CopyToSymbol)
      .Case("cudaMallocPitch", Builtin::MallocPitch)
      .StartsWith("cudaGetDeviceProperties", Builtin::DeviceProperties)
      .StartsWith("tex", Builtin::Opaque)
      .StartsWith("surf", Builtin::Opaque)
      .Default(Builtin::Follow);
}

/// The members behind `threadIdx.x` and its kin.
std::optional<Callee> registerRead(const FunctionDecl *Function) {
  llvm::StringRef Axis = plainName(Function);
  if (!Axis.consume_front("__fetch_builtin_") || Axis.size() != 1 || !isa<CXXMethodDecl>(Function))
    return std::nullopt;
  const auto Which =
      llvm::StringSwitch<Register>(plainName(cast<CXXMethodDecl>(Function)->getParent()))
          .Case("__cuda_builtin_threadIdx_t", Register::ThreadIdx)
          .Case("__cuda_builtin_blockIdx_t", Register::BlockIdx)
          .Case("__cuda_builtin_blockDim_t", Register::BlockDim)
          .Default(Register::GridDim);
  return Callee{Builtin::ReadRegister, Which, static_cast<std::uint8_t>((Axis[0] - 'x') % 3)};
}

/// Half-precision and narrower types, whose functions are a line of PTX each.
bool isOfNarrowFloats(Program &Code, const FunctionDecl *Function) {
  const SourceManager &Sources = Code.Unit.sources();
  const llvm::StringRef File = llvm::sys::path::filename(
      Sources.getFilename(Sources.getExpansionLoc(Function->getLocation())));
  return File.starts_with("cuda_fp") || File.starts_with("cuda_bf16");
}

std::optional<Builtin> libraryBuiltin(const FunctionDecl *Function) {
  const llvm::StringRef Name = plainName(Function);
  if (isInNamespace(Function, "wmma"))
    return llvm::StringSwitch<Builtin>(Name)
        .Case("load_matrix_sync", Builtin::LoadFragment)
        .Case("store_matrix_sync", Builtin::StoreFragment)
        .Default(Builtin::Opaque);
  if (isInNamespace(Function, "cooperative_groups"))
    return llvm::StringSwitch<Builtin>(Name)
        .Cases({"sync", "wait", "wait_prior", "memcpy_async"}, Builtin::Barrier)
        .Case("reduce", Builtin::Collective)
        .Cases({"inclusive_scan", "exclusive_scan", "get_grid_workspace"}, Builtin::Opaque)
        .Default(Builtin::Follow);
  if (!isInNamespace(Function, "cuda"))
    return std::nullopt;
  if (Name == "memcpy_async")
    return Builtin::CopyAsync;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const llvm::StringRef Class = Method ? plainName(Method->getParent()) : Name;
  if (Class.contains("barrier") || Class.contains("pipeline"))
    return Builtin::Barrier;
  return std::nullopt;
}

/// Keeps a name in the table from catching a namesake, such as `std::min` or `std::move(a, b, c)`.
bool hasExpectedParameters(Builtin Kind, const FunctionDecl *Function) {
  const auto IsNumber = [](const ParmVarDecl *P) { return P->getType()->isArithmeticType(); };
  const unsigned Count = Function->getNumParams();
  switch (Kind) {
  case Builtin::Identity:
    return Count == 1 || plainName(Function) == "__builtin_expect";
  case Builtin::Min:
  case Builtin::Max:
  case Builtin::Multiply:
  case Builtin::MultiplyHigh:
  case Builtin::Divide:
  case Builtin::Power:
    return Count == 2 && llvm::all_of(Function->parameters(), IsNumber);
  case Builtin::MultiplyAdd:
    return Count == 3 && llvm::all_of(Function->parameters(), IsNumber);
  case Builtin::Load:
  case Builtin::Store:
  case Builtin::Atomic:
    return Count >= (Kind == Builtin::Load ? 1 : 2) &&
           Function->getParamDecl(0)->getType()->isPointerType();
  case Builtin::CopyBytes:
  case Builtin::SetBytes:
  case Builtin::CopyToSymbol:
  case Builtin::MallocPitch:
    return Count >= 3;
  default:
    return Kind < Builtin::Identity || Kind > Builtin::Power ||
           (Count == 1 && IsNumber(Function->getParamDecl(0)));
  }
}

} // namespace

Callee classifyCallee(Program &Code, const FunctionDecl *Function) {
  if (Code.isInProject(Function) && (Function->hasBody() || Function->getBuiltinID() == 0))
    return {};
  if (const auto Read = registerRead(Function))
    return *Read;
  if (isLaunchFunction(Function))
    return {Builtin::LaunchApi};
  if (const auto Kind = libraryBuiltin(Function))
    return {*Kind};

  llvm::StringRef Name = isa<CXXMethodDecl>(Function) ? "" : plainName(Function).ltrim('_');
  Name.consume_front("builtin_");
  if (Name == "nvvm_read_ptx_sreg_laneid")
    return {Builtin::ReadRegister, Register::Lane};
  if (const Builtin Kind = builtinNamed(Name);
      Kind != Builtin::Follow && hasExpectedParameters(Kind, Function))
    return {Kind};
  const RealFunction Compute =
      realFunction(Name) ? realFunction(Name) : realFunction(Name.rtrim('f'));
  if (Compute && hasExpectedParameters(Builtin::Real, Function))
    return {Builtin::Real, {}, 0, Compute};

  const bool IsMath = Function->getReturnType()->isRealFloatingType() && !Function->isConstexpr() &&
                      !isa<CXXMethodDecl>(Function) &&
                      llvm::all_of(Function->parameters(), [](const ParmVarDecl *P) {
                        return P->getType()->isArithmeticType();
                      });
  if (isOfNarrowFloats(Code, Function))
    return {Builtin::Instruction};
  return {IsMath ? Builtin::Opaque : Builtin::Follow};
}

bool copiesBytes(Program &Code, const FunctionDecl *Function) {
  return Function->isTrivial() ||
         (!Code.isInProject(Function) && Code.calleeOf(Function).Kind == Builtin::Instruction);
}

} // namespace cudalint::warp
