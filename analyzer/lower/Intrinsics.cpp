#include "analyzer/lower/Intrinsics.h"

#include "analyzer/gpu/Warp.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

namespace cudalint::lower {

using namespace clang;
using ir::Effect;
using ir::Intrinsic;
using ir::Method;
using ir::Ordering;
using ir::Primitive;
using ir::RealFunction;
using ir::TextFunction;

namespace {

/// In instructions: a function of the math library, and those that could have issued during the
/// wait at a barrier.
constexpr std::uint8_t MathCost = 8, WaitCost = 8;

struct Row {
  /// Qualified names, without namespaces that are inline or reserved. `{a,b}` stands for both, and
  /// `*` for any one class or member.
  const char *Names;
  Intrinsic Is;
};

/// The details that are a yes or a no.
constexpr bool Atomic = true, TakesStream = true, Begins = true;

template <typename Enum> constexpr Intrinsic kind(Effect Does, Enum Detail, std::uint8_t Cost = 0) {
  return {Does, Ordering::None, Cost, static_cast<std::uint8_t>(Detail)};
}
constexpr Intrinsic costing(Effect Does, std::uint8_t Cost) { return {Does, Ordering::None, Cost}; }
constexpr Intrinsic real(RealFunction Which) { return kind(Effect::Real, Which, MathCost); }
constexpr Intrinsic barrier(Ordering Whom) { return {Effect::Barrier, Whom, 1 + WaitCost}; }
constexpr Intrinsic inWarp(Effect Does, bool TakesMask) {
  return {Does, Does == Effect::Barrier ? Ordering::Warp : Ordering::Exchange, 1, 0, 0, TakesMask};
}
constexpr Intrinsic step(Primitive Which) { return kind(Effect::Coordinate, Which, 1 + WaitCost); }
constexpr Intrinsic waiting(Effect Does) { return {Does, Ordering::Device}; }

// clang-format off
constexpr auto Rows = std::to_array<Row>({
  {"std::{move,forward,addressof,__addressof,as_const,launder} cuda::std::{move,forward,addressof} "
   "__builtin_{expect,addressof,launder} __{int2float,uint2float,int2double}_rn", {Effect::Identity}},
  {"{,std::}{min,fmin,fminf} {u,ll,ull}min __builtin_fmin{,f}", {Effect::Min}},
  {"{,std::}{max,fmax,fmaxf} {u,ll,ull}max __builtin_fmax{,f}", {Effect::Max}},
  {"{,std::,__builtin_}{abs,labs,llabs,fabs,fabsf}", {Effect::Abs}},
  {"__{mul24,umul24,fmul_rn,dmul_rn}", {Effect::Multiply}},
  {"__{mulhi,umulhi}", {Effect::MultiplyHigh}},
  {"{,__}fdividef __{f,d}div_rn", {Effect::Divide}},
  {"{,std::,__builtin_}fma{,f} __fmaf_rn", {Effect::MultiplyAdd}},
  {"__popc{,ll} __builtin_popcount{,ll} {,cuda::}std::popcount", costing(Effect::PopCount, 1)},
  {"{__,__builtin_}clz{,ll}", costing(Effect::LeadingZeros, 1)},
  {"{,__,__builtin_}ffs{,ll}", costing(Effect::FirstSet, 1)},
  {"__brev{,ll}", costing(Effect::BitReverse, 1)},
  {"__{float_as_int,float_as_uint,int_as_float,uint_as_float,double_as_longlong,longlong_as_double}",
   {Effect::Reinterpret}},
  {"{,std::,__builtin_}pow{,f} __powf", costing(Effect::Power, 2 * MathCost)},
  {"{,std::,__builtin_}floor{,f} __{float2int,float2uint,double2int}_rd", real(RealFunction::Floor)},
  {"{,std::,__builtin_}ceil{,f} __{float2int,float2uint,double2int}_ru", real(RealFunction::Ceil)},
  {"{,std::,__builtin_}trunc{,f} __{float2int,float2uint,double2int}_rz", real(RealFunction::Trunc)},
  {"{,std::,__builtin_}{rint,lrint,nearbyint}{,f} __{float2int,float2uint,double2int}_rn",
   real(RealFunction::Rint)},
  {"{,std::,__builtin_}{,l,ll}round{,f}", real(RealFunction::Round)},
  {"{,std::,__builtin_}sqrt{,f}", real(RealFunction::Sqrt)},
  {"{,std::,__builtin_}cbrt{,f}", real(RealFunction::Cbrt)},
  {"{,std::,__builtin_}exp{,f} __expf", real(RealFunction::Exp)},
  {"{,std::,__builtin_}exp2{,f}", real(RealFunction::Exp2)},
  {"{,std::,__builtin_}log{,f} __logf", real(RealFunction::Log)},
  {"{,std::,__builtin_}log2{,f} __log2f", real(RealFunction::Log2)},
  {"{,std::,__builtin_}log10{,f} __log10f", real(RealFunction::Log10)},
  {"{,std::,__builtin_}sin{,f} __sinf", real(RealFunction::Sin)},
  {"{,std::,__builtin_}cos{,f} __cosf", real(RealFunction::Cos)},

  {"__cuda_builtin_threadIdx_t::*", kind(Effect::ReadRegister, ir::Register::ThreadIdx)},
  {"__cuda_builtin_blockIdx_t::*", kind(Effect::ReadRegister, ir::Register::BlockIdx)},
  {"__cuda_builtin_blockDim_t::*", kind(Effect::ReadRegister, ir::Register::BlockDim)},
  {"__cuda_builtin_gridDim_t::*", kind(Effect::ReadRegister, ir::Register::GridDim)},
  {"__nvvm_read_ptx_sreg_laneid", kind(Effect::ReadRegister, ir::Register::Lane)},
  {"__syncthreads cooperative_groups::thread_block::{sync,barrier_wait}", barrier(Ordering::Block)},
  {"__syncthreads_{and,or,count}", {Effect::Reduce, Ordering::Block, 1}},
  {"__syncwarp", inWarp(Effect::Barrier, true)},
  {"cooperative_groups::{coalesced_group,__static_size_thread_block_tile_base,thread_block_tile}::sync",
   barrier(Ordering::Warp)},
  {"cooperative_groups::{grid,cluster}_group::{sync,barrier_wait} __cluster_barrier_wait "
   "__nvvm_barrier_cluster_wait", barrier(Ordering::Blocks)},
  // The first half of a barrier that is split. All the order is put into the second.
  {"cooperative_groups::*::barrier_arrive __cluster_barrier_{arrive,arrive_relaxed} "
   "__nvvm_barrier_cluster_{arrive,arrive_relaxed} cuda::make_pipeline "
   "cuda::{barrier::barrier,pipeline_shared_state::*} "
   "cuda::pipeline::{pipeline,~pipeline,quit,consumer_release}", barrier(Ordering::None)},
  {"cooperative_groups::{sync,*::sync} cuda::{barrier,pipeline}::* cuda::std::init "
   "cuda::std::{barrier,__barrier_base}::*", barrier(Ordering::Group)},
  {"__barrier_sync{,_count} __nvvm_{bar_sync,barrier_sync,barrier_sync_cnt}", step(Primitive::NamedSync)},
  {"cuda::init", step(Primitive::Initialize)},
  {"cuda::barrier::arrive cuda::device::barrier_arrive_tx", step(Primitive::Arrive)},
  {"cuda::barrier::arrive_and_drop", step(Primitive::ArriveAndDrop)},
  {"cuda::barrier::arrive_and_wait", step(Primitive::ArriveAndWait)},
  {"cuda::device::barrier_expect_tx", step(Primitive::Expect)},
  {"cuda::barrier::wait", step(Primitive::Wait)},
  {"cuda::barrier::wait_parity", step(Primitive::WaitParity)},
  {"cuda::pipeline_producer_commit", barrier(Ordering::Group)},
  {"__pipeline_commit cuda::pipeline::producer_commit", step(Primitive::Commit)},
  {"__pipeline_wait_prior cuda::pipeline_consumer_wait_prior cooperative_groups::{wait,wait_prior}",
   step(Primitive::WaitGroups)},
  {"cuda::pipeline::consumer_wait", step(Primitive::WaitOldest)},
  {"cuda::device::barrier_native_handle", {Effect::Identity}},
  {"__threadfence{,_block,_system} __nv_atomic_thread_fence", barrier(Ordering::Fence)},
  {"__activemask", costing(Effect::ActiveMask, 1)},
  {"__shfl", inWarp(Effect::Shuffle, false)},
  {"__shfl_sync", inWarp(Effect::Shuffle, true)},
  {"__shfl_up", inWarp(Effect::ShuffleUp, false)},
  {"__shfl_up_sync", inWarp(Effect::ShuffleUp, true)},
  {"__shfl_down", inWarp(Effect::ShuffleDown, false)},
  {"__shfl_down_sync", inWarp(Effect::ShuffleDown, true)},
  {"__shfl_xor", inWarp(Effect::ShuffleXor, false)},
  {"__shfl_xor_sync", inWarp(Effect::ShuffleXor, true)},
  {"__ballot", inWarp(Effect::Ballot, false)},
  {"__ballot_sync", inWarp(Effect::Ballot, true)},
  {"__any", inWarp(Effect::Any, false)},
  {"__any_sync", inWarp(Effect::Any, true)},
  {"__all", inWarp(Effect::All, false)},
  {"__all_sync", inWarp(Effect::All, true)},
  {"__reduce_{add,min,max,and,or,xor}_sync", inWarp(Effect::Reduce, true)},
  {"__match_{any,all}_sync", inWarp(Effect::Match, true)},
  {"cooperative_groups::reduce", inWarp(Effect::Reduce, false)},

  {"__ld{g,ca,cg,cs,cv,lu}", {Effect::Load}},
  {"__st{cg,cs,wb,wt}", {Effect::Store}},
  {"__nv_atomic_load_n", kind(Effect::Load, Atomic)},
  {"__nv_atomic_store_n", kind(Effect::Store, Atomic)},
  {"atomic{Exch,CAS}{,_block,_system} "
   "__atomic_{store,exchange} __{,nv_}atomic_{exchange_n,compare_exchange,compare_exchange_n}",
   kind(Effect::Atomic, ir::AtomicKind::Exchange)},
  {"atomicAdd{,_block,_system}", kind(Effect::Atomic, ir::AtomicKind::Add)},
  {"atomicInc{,_block,_system}", kind(Effect::Atomic, ir::AtomicKind::Increment)},
  {"atomic{Sub,Min,Max,Dec,And,Or,Xor}{,_block,_system} "
   "__{,nv_}atomic_{,fetch_}{add,sub,and,or,xor,min,max} "
   "__atomic_load",
   {Effect::Atomic}},
  {"{,std::,__builtin_}{memcpy,memmove}", {Effect::CopyBytes}},
  {"{,std::,__builtin_}memset", {Effect::SetBytes}},
  {"__pipeline_memcpy_async", kind(Effect::CopyAsync, ir::CopyForm::Primitive)},
  {"cuda::memcpy_async", kind(Effect::CopyAsync, ir::CopyForm::Library)},
  {"cooperative_groups::memcpy_async", kind(Effect::CopyAsync, ir::CopyForm::Committed)},
  {"nvcuda::wmma::load_matrix_sync", {Effect::LoadFragment}},
  {"nvcuda::wmma::store_matrix_sync", {Effect::StoreFragment}},
  {"__cvta_generic_to_shared __nvvm_get_smem_pointer", {Effect::ToShared}},
  {"__cvta_shared_to_generic", {Effect::FromShared}},
  {"__builtin_assume_aligned {,cuda::}std::assume_aligned", {Effect::AssumeAligned}},
  {"curand{,4,_init} curand_{uniform,normal,log_normal}{,2,4}{,_double} curand_{poisson,discrete}{,4} "
   "curand_mtgp32_{single,specific,single_specific}", costing(Effect::Random, 20)},
  {"tex{1D,2D,3D,Cubemap}{,Layered}{,Lod,Grad} tex1Dfetch tex2Dgather "
   "surf{1D,2D,3D,Cubemap}{,Layered}{read,write} "
   "nvcuda::wmma::{fill_fragment,__float_to_tf32} "
   "cooperative_groups::{inclusive_scan,exclusive_scan} cooperative_groups::details::get_grid_workspace",
   costing(Effect::Opaque, MathCost)},
  {"nvcuda::wmma::{mma_sync,bmma_sync}", costing(Effect::MultiplyMatrices, MathCost)},
  {"{,v}printf", costing(Effect::Print, MathCost)},
  {"__trap __builtin_trap __assert_fail __assertfail", {Effect::Trap}},

  {"cudaLaunch{,Cooperative}Kernel{,_ptsz}", kind(Effect::Launch, ir::LaunchForm::Shapes)},
  {"cudaLaunchKernelExC{,_ptsz}", kind(Effect::Launch, ir::LaunchForm::Configured)},
  {"cudaGraph{AddKernelNode,KernelNodeSetParams,ExecKernelNodeSetParams}",
   kind(Effect::Launch, ir::LaunchForm::GraphNode)},
  {"cudaLaunchKernelEx", kind(Effect::Launch, ir::LaunchForm::ConfiguredVariadic)},
  {"cudaMalloc cudaMallocAsync{,_ptsz}", kind(Effect::Allocate, ir::MemoryKind::Device)},
  {"cudaMallocHost cudaHostAlloc cudaMallocManaged cuda_lint::data_ptr", kind(Effect::Allocate, ir::MemoryKind::Pinned)},
  {"posix_memalign", kind(Effect::Allocate, ir::MemoryKind::Heap)},
  {"cudaMallocPitch", kind(Effect::AllocatePitched, ir::MemoryKind::Device)},
  {"{,std::}{malloc,calloc,aligned_alloc} memalign", {Effect::AllocateHeap}},
  {"std::vector::{data,front}", kind(Effect::VectorElement, Method::Data)},
  {"std::vector::{at,operator[]}", kind(Effect::VectorElement, Method::At)},
  {"cudaHostRegister cuMemHostRegister{,_v2}", {Effect::PinMemory}},
  {"cudaMemcpy{,_ptds}", waiting(Effect::Transfer)},
  {"cudaMemcpyAsync{,_ptsz}", {Effect::Transfer}},
  {"cudaMemcpy2D{,_ptds}", waiting(Effect::TransferPitched)},
  {"cudaMemcpy2DAsync{,_ptsz}", {Effect::TransferPitched}},
  {"cudaMemcpyToSymbol{,Async}{,_ptds,_ptsz}", waiting(Effect::CopyToSymbol)},
  {"cudaGetDeviceProperties{,_v2}", {Effect::DeviceProperties}},
  {"cudaDeviceGetAttribute", {Effect::DeviceAttribute}},
  {"cudaEventRecord{,WithFlags}{,_ptsz}", {Effect::RecordEvent}},
  {"cudaEventSynchronize", waiting(Effect::AwaitEvent)},
  {"cudaEventElapsedTime{,_v2}", {Effect::ElapsedTime}},
  {"cuda{Device,Thread,Stream}Synchronize{,_ptsz} cu{Ctx,Stream,Event}Synchronize{,_v2,_ptsz} "
   "cudaMemcpy{FromSymbol,3D,Peer,ToArray,2DToArray,2DFromArray}{,Async}{,_ptds,_ptsz}",
   waiting(Effect::Opaque)},
  {"{,std::}free __cudaCDP2{Free,StreamDestroy,EventDestroy} cuda{GetLastError,PeekAtLastError,GetErrorString,GetErrorName}",
   costing(Effect::Opaque, MathCost)},
  {"cudaMemset{,_ptds}", kind(Effect::Fill, !TakesStream)},
  {"cudaMemsetAsync{,_ptsz}", kind(Effect::Fill, TakesStream, MathCost)},
  {"cudaStreamCreate{,WithFlags,WithPriority}", {Effect::CreateStream}},
  {"cudaStreamBeginCapture{,ToGraph}{,_ptsz}", kind(Effect::Capture, Begins)},
  {"cudaStreamEndCapture{,_ptsz}", kind(Effect::Capture, !Begins)},
  {"cudaStreamWaitEvent{,_ptsz}", costing(Effect::JoinStreams, MathCost)},
  {"cudaFuncSetAttribute", {Effect::SetAttribute}},
  {"clock omp_get_wtime MPI_Wtime", kind(Effect::ReadClock, ir::ClockForm::Result, MathCost)},
  {"std::chrono::*::now", kind(Effect::ReadClock, ir::ClockForm::TimePoint)},
  {"gettimeofday", kind(Effect::ReadClock, ir::ClockForm::FirstArgument)},
  {"clock_gettime", kind(Effect::ReadClock, ir::ClockForm::SecondArgument)},

  {"ato{i,l,ll,f} strto{l,ul,ll,ull,f,d} std::sto{i,l,ul,ll,ull,f,d}", kind(Effect::ReadText, TextFunction::ToNumber)},
  {"{,__builtin_}strlen", kind(Effect::ReadText, TextFunction::Length)},
  {"str{,n}cmp", kind(Effect::ReadText, TextFunction::Compare)},
  {"str{,n}casecmp", kind(Effect::ReadText, TextFunction::CompareFolded)},
  {"strchr", kind(Effect::ReadText, TextFunction::FindFirst)},
  {"strrchr", kind(Effect::ReadText, TextFunction::FindLast)},
  {"strstr", kind(Effect::ReadText, TextFunction::FindText)},
  {"strdup", kind(Effect::ReadText, TextFunction::Duplicate)},
  {"sscanf", kind(Effect::ReadText, TextFunction::Scan)},
  {"getopt{,_long}", kind(Effect::ReadText, TextFunction::Options)},
  {"getenv", kind(Effect::ReadText, TextFunction::Environment)},
  {"std::basic_string::basic_string", kind(Effect::UseString, Method::Construct)},
  {"std::basic_string::{operator=,assign}", kind(Effect::UseString, Method::Assign)},
  {"std::basic_string::{size,length}", kind(Effect::UseString, Method::Size)},
  {"std::basic_string::empty", kind(Effect::UseString, Method::Empty)},
  {"std::basic_string::{c_str,data}", kind(Effect::UseString, Method::Data)},
  {"std::basic_string::{at,operator[]}", kind(Effect::UseString, Method::At)},
  {"std::basic_string::compare", kind(Effect::UseString, Method::Compare)},
  {"std::basic_string::find", kind(Effect::UseString, Method::Find)},
  {"std::basic_string::rfind", kind(Effect::UseString, Method::FindLast)},
  {"std::basic_string::substr", kind(Effect::UseString, Method::Substring)},
  {"std::operator==", kind(Effect::UseString, Method::Equal)},
  {"std::operator!=", kind(Effect::UseString, Method::NotEqual)},
  {"std::basic_istringstream::basic_istringstream std::basic_stringstream::basic_stringstream",
   kind(Effect::UseStream, Method::Construct)},
  {"std::basic_{,i}stringstream::str", kind(Effect::UseStream, Method::Assign)},
  {"std::{,basic_ostream::}operator<<", kind(Effect::UseStream, Method::Append)},
  {"std::{,basic_istream::}operator>>", kind(Effect::UseStream, Method::Extract)},
  {"std::basic_ios::{fail,operator!}", kind(Effect::UseStream, Method::HasFailed)},
  {"std::vector::vector", kind(Effect::UseVector, Method::Construct)},
  {"std::vector::{push,emplace}_back", kind(Effect::UseVector, Method::Append)},
  {"std::vector::resize", kind(Effect::UseVector, Method::Resize)},
  {"std::vector::size", kind(Effect::UseVector, Method::Size)},
  {"std::vector::empty", kind(Effect::UseVector, Method::Empty)},
  {"std::vector::back", kind(Effect::UseVector, Method::Back)},
  {"std::vector::{,c}begin", kind(Effect::UseVector, Method::Begin)},
  {"std::vector::{,c}end", kind(Effect::UseVector, Method::End)},
  {"__normal_iterator::operator++", kind(Effect::UseVector, Method::Advance)},
  {"__normal_iterator::operator*", kind(Effect::UseVector, Method::Dereference)},
  {"operator==", kind(Effect::UseVector, Method::Equal)},
  {"operator!=", kind(Effect::UseVector, Method::NotEqual)},
  {"cudaGetDeviceCount", kind(Effect::AskDevice, ir::DeviceQuery::Count)},
  {"cudaGetDevice", kind(Effect::AskDevice, ir::DeviceQuery::Current)},
  {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", kind(Effect::AskDevice, ir::DeviceQuery::ResidentBlocks)},
  {"cudaOccupancyMaxPotentialBlockSize", kind(Effect::AskDevice, ir::DeviceQuery::BestBlock)},
});
// clang-format on

/// The headers of the floating-point types of two bytes and less, whose functions are a line of PTX
/// each.
constexpr std::array NarrowFloatHeaders{"cuda_fp16", "cuda_bf16", "cuda_fp8",
                                        "cuda_fp6",  "cuda_fp4",  "cuda_fp_narrow"};

void expand(const std::string &Done, StringRef Pattern, const Intrinsic &Is,
            llvm::StringMap<Intrinsic> &Table) {
  const auto [Before, Rest] = Pattern.split('{');
  if (Before.size() == Pattern.size()) {
    [[maybe_unused]] const bool IsNew = Table.try_emplace(Done + Pattern.str(), Is).second;
    assert(IsNew && "a name stands in two rows");
    return;
  }
  const auto [Choices, After] = Rest.split('}');
  for (const StringRef Choice : llvm::split(Choices, ','))
    expand(Done + Before.str() + Choice.str(), After, Is, Table);
}

const llvm::StringMap<Intrinsic> &table() {
  static const llvm::StringMap<Intrinsic> ByName = [] {
    llvm::StringMap<Intrinsic> Table(2048);
    for (const Row &Next : Rows)
      for (const StringRef Pattern : llvm::split(Next.Names, ' '))
        expand("", Pattern, Next.Is, Table);
    return Table;
  }();
  return ByName;
}

/// "cuda::std::".
std::string namespacesOf(const Decl *D) {
  std::string Path;
  for (const DeclContext *Scope = D->getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
        Space && !Space->isInline() && !Space->getName().starts_with("_"))
      Path.insert(0, Space->getName().str() + "::");
  return Path;
}

/// The first of \p Arguments if it is a number, and else 0.
std::uint64_t firstNumber(const TemplateArgumentList *Arguments) {
  return Arguments && Arguments->size() != 0 &&
                 Arguments->get(0).getKind() == TemplateArgument::Integral
             ? Arguments->get(0).getAsIntegral().getZExtValue()
             : 0;
}

Intrinsic lookUpMember(const std::string &Spaces, const CXXRecordDecl *Class,
                       const std::string &Name) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  const std::uint64_t Number = firstNumber(Instance ? &Instance->getTemplateArgs() : nullptr);
  const std::string Owner = Spaces + plainName(Class).str() + "::";
  if (Owner == "cooperative_groups::thread_block_tile::" && Name == "sync" &&
      Number > gpu::WarpSize)
    return barrier(Ordering::Group);
  // A pipeline that threads share waits for the other side, and that of one thread for its copies.
  constexpr std::uint64_t ThreadScope = 10;
  if (Owner == "cuda::pipeline::" &&
      Name == (Number == ThreadScope ? "producer_acquire" : "consumer_wait"))
    return barrier(Number == ThreadScope ? Ordering::None : Ordering::Group);
  if (Owner == "std::basic_ios::" && Name == "operator bool")
    return kind(Effect::UseStream, Method::IsGood);
  const std::array Keys{Owner + Name, Owner + "*", Spaces + "*::" + Name};
  for (const std::string &Key : Keys)
    if (const auto Entry = table().find(Key); Entry != table().end())
      return Entry->second;
  return {};
}

Intrinsic lookUp(const FunctionDecl *Function) {
  const std::string Spaces = Function->isExternC() ? "" : namespacesOf(Function);
  const std::string Name = Function->getNameAsString();
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext()))
    return lookUpMember(Spaces, Class, Name);
  Intrinsic Is = table().lookup(Spaces + Name);
  const bool Waits =
      Is.Does == Effect::Coordinate && Is.detail<Primitive>() == Primitive::WaitGroups;
  if (Waits)
    Is.Count = firstNumber(Function->getTemplateSpecializationArgs());
  if (Spaces == "cooperative_groups::" && Is.Does == Effect::Reduce &&
      Function->getNumParams() == 3) {
    const auto ClassOf = [&](unsigned Index) {
      return Function->getParamDecl(Index)->getType().getNonReferenceType()->getAsCXXRecordDecl();
    };
    const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(ClassOf(0));
    const auto How = llvm::StringSwitch<std::optional<ir::Operator>>(plainName(ClassOf(2)))
                         .Case("plus", ir::Operator::Add)
                         .Case("less", ir::Operator::Min)
                         .Case("greater", ir::Operator::Max)
                         .Default(std::nullopt);
    if (const std::uint64_t Lanes = firstNumber(Tile ? &Tile->getTemplateArgs() : nullptr);
        How && Lanes <= gpu::WarpSize)
      std::tie(Is.Detail, Is.Count) = std::pair(static_cast<std::uint8_t>(*How), Lanes);
  }
  // `sync(group)` is the group's own, and `wait(group)` ends in it.
  if (Spaces == "cooperative_groups::" && (Name == "sync" || Waits) && !Function->param_empty())
    if (const auto *Group =
            Function->getParamDecl(0)->getType().getNonReferenceType()->getAsCXXRecordDecl())
      Is.Orders = lookUpMember(Spaces, Group, "sync").Orders;
  return Is;
}

bool hasUsualAllocator(const CXXRecordDecl *Vector) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Vector);
  if (!Instance || Instance->getTemplateArgs().size() != 2)
    return false;
  const CXXRecordDecl *Allocator = Instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  return plainName(Allocator) == "allocator" && Allocator->isInStdNamespace();
}

bool takesOnlyNumbers(const FunctionDecl *Function) {
  return llvm::all_of(Function->parameters(),
                      [](const ParmVarDecl *P) { return P->getType()->isArithmeticType(); });
}

bool takes(const FunctionDecl *Function, StringRef Class) {
  return llvm::any_of(Function->parameters(), [&](const ParmVarDecl *P) {
    return plainName(P->getType().getNonReferenceType()->getAsCXXRecordDecl()) == Class;
  });
}

/// Keeps a row from catching an overload that does something else, such as `std::move(a, b, c)`.
bool isExpectedOverload(const Intrinsic &Is, const FunctionDecl *Function) {
  const unsigned Count = Function->getNumParams();
  switch (Is.Does) {
  case Effect::Identity:
    return Count == 1 || plainName(Function) == "__builtin_expect";
  case Effect::Min:
  case Effect::Max:
  case Effect::Multiply:
  case Effect::MultiplyHigh:
  case Effect::Divide:
  case Effect::Power:
    return Count == 2 && takesOnlyNumbers(Function);
  case Effect::MultiplyAdd:
    return Count == 3 && takesOnlyNumbers(Function);
  case Effect::ReadRegister:
    return Is.which() == ir::Register::Lane ||
           llvm::is_contained({"__fetch_builtin_x", "__fetch_builtin_y", "__fetch_builtin_z"},
                              plainName(Function));
  case Effect::Load:
  case Effect::Store:
  case Effect::Atomic:
    return Count >= (Is.Does == Effect::Load ? 1 : 2) &&
           Function->getParamDecl(0)->getType()->isPointerType();
  case Effect::CopyBytes:
  case Effect::SetBytes:
  case Effect::CopyToSymbol:
  case Effect::AllocatePitched:
    return Count >= 3;
  case Effect::VectorElement:
    return hasUsualAllocator(cast<CXXMethodDecl>(Function)->getParent());
  case Effect::UseString:
    return isa<CXXMethodDecl>(Function) || takes(Function, "basic_string");
  case Effect::UseStream:
    return isa<CXXMethodDecl>(Function) || takes(Function, "basic_ostream") ||
           takes(Function, "basic_istream");
  case Effect::UseVector:
    return isa<CXXMethodDecl>(Function) || takes(Function, "__normal_iterator");
  default:
    return !Is.isComputed() || (Count == 1 && takesOnlyNumbers(Function));
  }
}

} // namespace

Intrinsic findIntrinsic(Ast &Code, const FunctionDecl *Function) {
  if (Code.isInProject(Function) && (Function->hasBody() || Function->getBuiltinID() == 0))
    return {};
  if (Intrinsic Is = lookUp(Function);
      Is.Does != Effect::None && isExpectedOverload(Is, Function)) {
    if (Is.Does == Effect::ReadRegister && Is.which() != ir::Register::Lane)
      Is.Axis = plainName(Function).back() - 'x';
    return Is;
  }
  const SourceManager &Sources = Code.Unit.sources();
  if (llvm::is_contained(NarrowFloatHeaders,
                         llvm::sys::path::stem(Sources.getFilename(
                             Sources.getExpansionLoc(Function->getLocation())))))
    return costing(Effect::Instruction, 1);
  const bool IsMath = Function->getReturnType()->isRealFloatingType() && !Function->isConstexpr() &&
                      !isa<CXXMethodDecl>(Function) && takesOnlyNumbers(Function);
  return IsMath ? costing(Effect::Opaque, MathCost) : Intrinsic();
}

} // namespace cudalint::lower
