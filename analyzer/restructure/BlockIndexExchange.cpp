// Lets neighbouring lanes take what were neighbouring blocks, where blockIdx.x steps along memory.

#include "analyzer/restructure/Patch.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using ir::Register;

namespace {

std::optional<std::string> rewrite(Patch &P) {
  const auto IsDenseByBlock = [&](const Effect &Next) {
    return Next.isAccess() &&
           Next.Offset.split(P.Whole.index(Register::BlockIdx)).first == Next.Bytes &&
           restsOnIndex(P.Whole, Next.Offset, Register::ThreadIdx, 0);
  };
  if (!P.hasLoneThreads() || llvm::none_of(P.Whole.Effects, IsDenseByBlock))
    return std::nullopt;
  const std::string Rank = P.Write.name("rank"), Block = P.Write.name("block"),
                    Thread = P.Write.name("thread");
  P.Write.first(llvm::formatv(
      "// Neighbouring lanes differ in the index of the block, which steps along memory.\n"
      "const unsigned {0} = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "const unsigned {1} = {0} % gridDim.x, {2} = {0} / gridDim.x;\n",
      Rank, Block, Thread));
  P.replaceReads(Register::BlockIdx, 0, Block);
  P.replaceReads(Register::ThreadIdx, 0, Thread);
  P.Change.claims().Mapping = Claim::Blocks::Scattered;
  P.reorderThreads();
  return "exchange the roles of blockIdx.x and threadIdx.x in '" + P.Kernel->getName().str() + "'";
}

} // namespace

std::optional<Fix> exchangeBlockIndex(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
