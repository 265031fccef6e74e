#include "analyzer/warp/Shapes.h"

#include <clang/AST/Attr.h>

#include <bit>

namespace cudalint::warp {

using namespace clang;
using gpu::Dim3;

namespace {

unsigned launchBound(Program &Code, const FunctionDecl *Kernel) {
  const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return 0;
  const auto Threads = Bounds->getMaxThreads()->getIntegerConstantExpr(Code.Context);
  return Threads ? Threads->getLimitedValue(gpu::MaxBlockThreads) : 0;
}

/// The side of the first shared array that has \p Rank dimensions and fits a block, less padding.
unsigned tileSide(Program &Code, const FunctionDecl *Kernel, unsigned Rank) {
  for (const Decl *D : Kernel->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || !Variable->hasAttr<CUDASharedAttr>())
      continue;
    llvm::SmallVector<unsigned, 3> Sides;
    for (const auto *Array = Code.Context.getAsConstantArrayType(Variable->getType()); Array;
         Array = Code.Context.getAsConstantArrayType(Array->getElementType()))
      Sides.push_back(Array->getLimitedSize());
    const unsigned Side = Sides.size() == Rank ? std::bit_floor(Sides.back()) : 0;
    if (Rank == 1 ? Side > WarpSize && Side <= gpu::MaxBlockThreads : Side >= 8 && Side <= WarpSize)
      return Side;
  }
  return 0;
}

} // namespace

std::vector<Dim3> plausibleBlocks(Program &Code, const FunctionDecl *Kernel) {
  const unsigned Axes = Code.summarize(Kernel->getBody()).ThreadAxes;
  const unsigned Bound = launchBound(Code, Kernel);
  std::vector<Dim3> Shapes;
  if (Axes <= 1) {
    const unsigned Threads = Bound != 0 ? Bound : tileSide(Code, Kernel, 1);
    Shapes = Threads != 0 ? std::vector<Dim3>{{Threads}} : std::vector<Dim3>{{256}, {128}};
  } else if (Axes == 2) {
    const unsigned Threads = Bound != 0 ? Bound : 256;
    if (const unsigned Side = tileSide(Code, Kernel, 2); Side != 0)
      Shapes = {{Side, Bound != 0 ? std::min(Side, Bound / Side) : Side}};
    else
      Shapes = {{32, Threads / 32}, {16, Threads / 16}};
  } else {
    Shapes = {{32, 4, 2}, {8, 8, 4}};
  }
  llvm::erase_if(Shapes, [](Dim3 Shape) { return !gpu::isLaunchable(Shape); });
  if (Shapes.empty())
    Shapes.push_back({WarpSize});
  return Shapes;
}

} // namespace cudalint::warp
