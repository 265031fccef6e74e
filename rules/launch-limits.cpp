// Reports launches and declarations that no GPU accepts.

#include "analyzer/lint/Faults.h"
#include "analyzer/proof/Syntax.h"
#include "rules/Rules.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using namespace clang;
using observe::Hazard;

void report(RuleContext &Context, SourceRange Where, ir::FunctionId Kernel, std::string Message,
            std::string Evidence, std::string Advice) {
  Context.report({.Level = Severity::Error,
                  .Message = std::move(Message),
                  .Evidence = std::move(Evidence),
                  .Advice = std::move(Advice)},
                 Where, Kernel);
}

std::optional<std::uint64_t> launchBound(const FunctionDecl *Kernel) {
  const auto *Bounds = Kernel ? Kernel->getAttr<CUDALaunchBoundsAttr>() : nullptr;
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return std::nullopt;
  const auto Most = Bounds->getMaxThreads()->getIntegerConstantExpr(Kernel->getASTContext());
  return Most && Most->isStrictlyPositive() ? std::optional(Most->getLimitedValue()) : std::nullopt;
}

bool isGuarded(const exec::Launch &Start, std::uint64_t Size) {
  return llvm::is_contained(Start.GuardedSizes, Size);
}

bool mentions(const RuleContext &Context, llvm::StringRef Part) {
  return llvm::any_of(Context.Unit.log().Preprocessed.Words,
                      [&](const auto &Word) { return Word.Name->getName().contains(Part); });
}

std::optional<gpu::Dim3> clusterOf(const FunctionDecl *Kernel) {
  const auto *Shape = Kernel ? Kernel->getAttr<CUDAClusterDimsAttr>() : nullptr;
  if (!Shape)
    return std::nullopt;
  const auto Side = [&](const Expr *E) -> unsigned {
    if (!E)
      return 1;
    const auto Number =
        E->isValueDependent() ? std::nullopt : E->getIntegerConstantExpr(Kernel->getASTContext());
    return Number ? Number->getLimitedValue(~0U) : 0;
  };
  return gpu::Dim3{Side(Shape->getX()), Side(Shape->getY()), Side(Shape->getZ())};
}

void checkCluster(RuleContext &Context, const exec::Launch &Start) {
  const auto Cluster = Start.Cluster ? Start.Cluster : clusterOf(Context.Map[Start.Kernel]);
  if (!Cluster || Cluster->volume() == 0)
    return;
  const auto Fail = [&](const std::string &Message, const char *Advice) {
    report(Context, Context.Map.rangeOf(Start.Site), Start.Kernel, Message,
           "the launch fails, and the kernel never runs", Advice);
  };
  const bool MayExceed =
      Start.IsFromOtherFile || Context.Unit.isVendored(Context.Map.locationOf(Start.Site)) ||
      mentions(Context, "NonPortableCluster") || mentions(Context, "NON_PORTABLE_CLUSTER");
  if (const unsigned Most = MayExceed ? gpu::MaxClusterBlocks : gpu::PortableClusterBlocks;
      Cluster->volume() > Most)
    return Fail("the cluster has " + std::to_string(Cluster->volume()) +
                    " blocks, and the limit is " + std::to_string(Most),
                "use a smaller cluster, or allow up to 16 with "
                "cudaFuncAttributeNonPortableClusterSizeAllowed");
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Start.Grid.From[Axis].isCertain() && Start.Grid.Size[Axis] % (*Cluster)[Axis] != 0)
      return Fail(std::string("the grid's ") + "xyz"[Axis] + " is " +
                      std::to_string(Start.Grid.Size[Axis]) +
                      ", which is no multiple of the cluster's " + std::to_string((*Cluster)[Axis]),
                  "round the grid up to whole clusters");
}

void checkParameters(RuleContext &Context, ir::FunctionId Id) {
  const FunctionDecl *Kernel = Context.Map[Id];
  std::uint64_t Bytes = 0;
  for (const ParmVarDecl *Parameter : Kernel->parameters())
    Bytes = llvm::alignTo(Bytes, Context.Code.alignOf(Parameter->getType())) +
            Context.Code.sizeOf(Parameter->getType());
  if (const unsigned Limit = gpu::maxParameterBytes(Context.Rewriting.Arch); Bytes > Limit)
    report(Context, Kernel->getLocation(), Id,
           "the kernel's parameters take " + std::to_string(Bytes) + " bytes, and the limit is " +
               std::to_string(Limit),
           "nvcc refuses to compile it", "copy the large ones to the device, and pass pointers");
}

void reportLargeGrid(RuleContext &Context, const study::GridWitness &Found) {
  const exec::Launch &Start = Found.Start;
  const exec::Provenance &From = Start.Grid.From[Found.Axis];
  const std::uint64_t Limit = gpu::MaxGrid[Found.Axis];
  const std::uint64_t Blocks = Start.Grid.Size[Found.Axis];
  const std::uint64_t PerBlock = llvm::divideNearest(Found.Size, Blocks);
  const std::string Sizes = describeSizes(Context, From);
  // The caller gives the grid itself.
  if (PerBlock == 1 && Context.World.Unknown.nameOf(From.unknowns().front()).empty())
    return;
  Finding F;
  F.Level = Found.IsExpected ? Severity::Warning : Severity::Note;
  F.Message = std::string("the grid's ") + "xyz"[Found.Axis] + " passes its limit of " +
              std::to_string(Limit) +
              (From.unknowns().size() == 1 && PerBlock != 0
                   ? " when " + Sizes + " passes " + std::to_string(Limit * PerBlock)
                   : " for large values of " + Sizes);
  F.Evidence = (Found.IsExpected ? "the host's guard allows " : "no guard of the host rules out ") +
               std::to_string(Found.Size) + ", which gives " + std::to_string(Blocks) + " blocks";
  if (!Found.IsExpected)
    F.Assumptions.emplace_back("the input is that large");
  F.Advice = "put the large dimension into the grid's x, or let each block loop";
  Context.report(std::move(F), Context.Map.rangeOf(Start.Site), Start.Kernel);
}

void checkShape(RuleContext &Context, const exec::Launch &Start) {
  const auto Fail = [&](const std::string &Message, const char *Advice) {
    report(Context, Context.Map.rangeOf(Start.Site), Start.Kernel, Message,
           "the launch fails, and the kernel never runs", Advice);
  };
  for (const auto &[Name, Shape, Limit] : {std::tuple("block", Start.Block, gpu::MaxBlock),
                                           std::tuple("grid", Start.Grid, gpu::MaxGrid)})
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      if (!Shape.From[Axis].isCertain() ||
          (Shape.Size[Axis] != 0 && Shape.Size[Axis] <= Limit[Axis]))
        continue;
      if (isGuarded(Start, Shape.Size[Axis]))
        return;
      const std::string Side = std::string("the ") + Name + "'s " + "xyz"[Axis] + " is " +
                               std::to_string(Shape.Size[Axis]);
      if (Shape.Size[Axis] == 0)
        Fail(Side, "round the division up, or skip the launch when there is no work");
      else
        Fail(Side + ", and the limit is " + std::to_string(Limit[Axis]),
             "put the large dimension into the grid's x, or let each thread loop");
      return;
    }
  const std::uint64_t Threads = Start.Block.Size.volume();
  if (!Start.Block.provenance().isCertain() || isGuarded(Start, Threads))
    return;
  const std::string Block = "the block has " + std::to_string(Threads) + " threads";
  // Bounds that `#if` sets for each target go with a launch that is chosen for it at run time.
  const bool MayBeForOtherTarget =
      Start.IsConditional && !Context.Unit.log().Preprocessed.Skipped.empty();
  if (Threads > gpu::MaxBlockThreads)
    Fail(Block + " (" + Start.Block.Size.str() + "), and the limit is 1024",
         "use a smaller block and a larger grid");
  else if (const auto Bound = launchBound(Context.Map[Start.Kernel]);
           Bound && Threads > *Bound && !MayBeForOtherTarget)
    Fail(Block + ", and the kernel's __launch_bounds__ allow " + std::to_string(*Bound),
         "use a smaller block, or raise the bound");
}

/// Whether the file may raise the limit on dynamic shared memory for \p Kernel.
bool mayOptIn(const RuleContext &Context, const FunctionDecl *Kernel) {
  if (!mentions(Context, "MaxDynamicShared") && !mentions(Context, "MAX_DYNAMIC_SHARED"))
    return false;
  const auto Concerns = [&](const CallExpr *Call) {
    const auto *Callee = dyn_cast_or_null<NamedDecl>(Call->getCalleeDecl());
    if (!lower::plainName(Callee).ends_with("SetAttribute") || Call->getNumArgs() == 0)
      return false;
    // The runtime and the driver give the attribute the same number.
    constexpr std::int64_t MaxDynamicSharedMemorySize = 8;
    if (const Expr *Which = Call->getNumArgs() > 1 ? Call->getArg(1) : nullptr;
        Which && !Which->isValueDependent() && Callee->getName() == "cudaFuncSetAttribute")
      if (const auto Number = Which->getIntegerConstantExpr(Context.Code.Context);
          Number && *Number != MaxDynamicSharedMemorySize)
        return false;
    for (const Stmt *Part : nodesOf(Call->getArg(0)))
      if (const auto *Name = dyn_cast<DeclRefExpr>(Part);
          Name && isa<FunctionDecl>(Name->getDecl()))
        return Name->getDecl()->getDeclName() == Kernel->getDeclName() ||
               !Name->getDecl()->hasAttr<CUDAGlobalAttr>();
    return true;
  };
  return llvm::any_of(Context.Functions, [&](const FunctionDecl *Function) {
    // A call with errors is dropped from the AST.
    const SourceRange Text = Function->getSourceRange();
    return (Context.Code.errorIn(Function) &&
            llvm::StringRef(Context.Unit.tokensOf(Text)).contains("SetAttribute")) ||
           llvm::any_of(nodesOf(Function->getBody()), [&](const Stmt *Node) {
             return isa<CallExpr>(Node) && Concerns(cast<CallExpr>(Node));
           });
  });
}

void checkSharedMemory(RuleContext &Context, const observe::Trial &Run) {
  const exec::Launch &Start = Run.Start;
  const std::uint64_t Static = Start.IsInstanceGuessed ? 0 : staticSharedBytes(Context, Run);
  // Code for one architecture's own features may declare all that it has.
  const bool IsSpecific = Context.Rewriting.Arch.Name.ends_with('a');
  if (Static > (IsSpecific ? gpu::MaxSharedBytes : gpu::MaxStaticSharedBytes)) {
    report(Context, Context.Map[Start.Kernel]->getLocation(), Start.Kernel,
           "the kernel declares " + std::to_string(Static) +
               " bytes of shared memory, and the limit is " +
               std::to_string(IsSpecific ? gpu::MaxSharedBytes : gpu::MaxStaticSharedBytes),
           "ptxas refuses to compile it",
           "use smaller tiles, or 'extern __shared__' memory with cudaFuncSetAttribute");
    return;
  }
  if (!Start.Site || !Start.SharedBytes)
    return;
  const std::uint64_t Total = Static + *Start.SharedBytes;
  const std::string Asks = "the launch needs " + std::to_string(Total) + " bytes of shared memory";
  const std::string Parts = std::to_string(Static) + " are static and " +
                            std::to_string(*Start.SharedBytes) + " dynamic, so the launch fails";
  const bool IsGuarded = isGuarded(Start, *Start.SharedBytes);
  // The text that is searched for an opt-in is that of this file and of the project's headers.
  const bool IsOutOfSight = Start.IsFromOtherFile || Start.OptedIn ||
                            Context.Unit.isVendored(Context.Map.locationOf(Start.Site)) ||
                            Context.Unit.isVendored(Context.Map[Start.Kernel]->getLocation());
  if (Total > gpu::MaxSharedBytes && !IsGuarded)
    report(Context, Context.Map.rangeOf(Start.Site), Start.Kernel,
           Asks + ", and no GPU gives more than " + std::to_string(gpu::MaxSharedBytes), Parts,
           "use smaller tiles");
  else if (Start.OptedIn && *Start.SharedBytes > *Start.OptedIn && !IsGuarded)
    report(Context, Context.Map.rangeOf(Start.Site), Start.Kernel,
           "the launch asks for " + std::to_string(*Start.SharedBytes) +
               " bytes of dynamic shared memory, and the kernel has opted in to " +
               std::to_string(*Start.OptedIn),
           "the launch fails, and the kernel never runs",
           "pass the same size to cudaFuncSetAttribute and to the launch");
  else if (Total > gpu::MaxStaticSharedBytes && *Start.SharedBytes != 0 && !IsGuarded &&
           !IsOutOfSight && !mayOptIn(Context, Context.Map[Start.Kernel]))
    report(Context, Context.Map.rangeOf(Start.Site), Start.Kernel,
           Asks + ", and the kernel has not opted in to more than 49152", Parts,
           "call cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize first");
  for (const Hazard &Seen : Run.Hazards)
    if (Seen.What == Hazard::BeyondDynamicShared && !Run.Gap)
      report(Context, Context.Map.rangeOf(Start.Site), Start.Kernel,
             "the launch gives " + counted(Seen.Number, "byte") +
                 " of dynamic shared memory, and '" + Seen.Array + "' needs more",
             "beyond them, " + describeAccess(Seen) + " at " + Context.describe(Seen.Site) + ": " +
                 describeThreads(Seen) + ", the first at byte " + std::to_string(Seen.Offset),
             "give the launch its shared memory in bytes, not in elements");
}

void sumConstants(RuleContext &Context, const DeclContext *Scope, std::uint64_t &Total) {
  for (const Decl *D : Scope->noload_decls()) {
    if (!Context.Code.isInProject(D))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(D))
      sumConstants(Context, cast<DeclContext>(D), Total);
    const auto *Variable = dyn_cast<VarDecl>(D);
    const auto *Mark = Variable ? Variable->getAttr<CUDAConstantAttr>() : nullptr;
    if (!Mark || Mark->isImplicit() || !Variable->isThisDeclarationADefinition())
      continue;
    const std::uint64_t Before =
        std::exchange(Total, Total + Context.Code.sizeOf(Variable->getType()));
    if (Before <= gpu::MaxConstantBytes && Total > gpu::MaxConstantBytes)
      report(Context, Variable->getLocation(), {},
             "'" + Variable->getNameAsString() + "' brings the constant memory to " +
                 std::to_string(Total) + " bytes, and the limit is 65536",
             "ptxas refuses to compile the file", "declare the largest table '__device__ const'");
  }
}

} // namespace

void checkLaunchLimits(RuleContext &Context) {
  for (const study::LaunchFact &Fact : Context.Studied.Launches) {
    checkShape(Context, Fact.Start);
    checkCluster(Context, Fact.Start);
  }
  for (const study::GridWitness &Found : Context.Studied.LargeGrids)
    if (!Found.Start.IsFromOtherFile)
      reportLargeGrid(Context, Found);
  for (const study::KernelStudy &Kernel : Context.Studied.Kernels)
    checkParameters(Context, Kernel.Kernel);
  Context.forEachLaunchWithLate(
      [&](const study::LaunchStudy &Launched) { checkSharedMemory(Context, Launched.main()); });
  std::uint64_t Constants = 0;
  sumConstants(Context, Context.Code.Context.getTranslationUnitDecl(), Constants);
}

} // namespace cudalint
