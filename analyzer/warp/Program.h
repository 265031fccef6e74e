// What all runs over one source file share: its types, its objects and its unknowns.
#pragma once

#include "analyzer/frontend/TranslationUnit.h"
#include "analyzer/warp/Address.h"
#include "analyzer/warp/Callees.h"
#include "analyzer/warp/Effects.h"
#include "analyzer/warp/State.h"
#include "analyzer/warp/Unknowns.h"

#include <clang/AST/ExprCXX.h>

#include <deque>
#include <map>

namespace cudalint::warp {

/// Something outside the stack that a pointer can point into.
struct Object {
  std::string Name;
  const clang::ValueDecl *Declaration = nullptr;
  const clang::ParmVarDecl *Parameter = nullptr; ///< The kernel's, if it points here.
  bool IsRestrict = false;
  /// The contents of a constant table in global memory.
  ContentsRef Table;
};

/// A scalar inside a larger type.
struct Leaf {
  std::uint64_t Offset;
  Scalar Type;
  const clang::FieldDecl *Field; ///< The innermost member that holds it, if there is one.
};

/// What a piece of code holds, with the functions that it calls.
struct CodeSummary {
  unsigned Size = 0; ///< In operations, each loop's body counted once.
  bool HasLoop = false;
  bool HasLaunch = false;
  bool HasBarrier = false;
  bool UsesRuntime = false; ///< It allocates, copies or times with the runtime.
  bool MayWait = false;     ///< For the GPU.
  unsigned ThreadAxes = 0;  ///< How many of threadIdx.x, y and z it takes to cover those in use.
};

class Program {
public:
  explicit Program(const TranslationUnit &Unit) : Unit(Unit), Context(Unit.context()) {}

  /// Nothing for void, records, arrays and vectors. A reference is held as a pointer.
  std::optional<Scalar> scalarOf(clang::QualType Type);
  /// 0 if the size is not known.
  std::uint64_t sizeOf(clang::QualType Type) const;
  unsigned alignOf(clang::QualType Type) const;
  std::uint64_t offsetOf(const clang::FieldDecl *Field) const;
  /// The first few hundred scalars of \p Type. Of a union, those of its first member.
  llvm::ArrayRef<Leaf> leavesOf(clang::QualType Type);

  bool isInProject(const clang::Decl *D);
  /// The first parse error in a function of the project.
  const ParseError *errorIn(const clang::FunctionDecl *Function);
  Callee calleeOf(const clang::FunctionDecl *Function);
  CodeSummary summarize(const clang::Stmt *Code);
  const Effects &effects(const clang::Stmt *Code);

  /// The object with this \p Key, and whether it is new.
  std::pair<Address, bool> objectFor(Space Where, std::uint64_t Key);
  /// Null if \p At points into no object of ours.
  Object *objectAt(Address At);

  const TranslationUnit &Unit;
  clang::ASTContext &Context;
  Unknowns Unknown;
  /// The contents of each static object before the program runs.
  std::vector<ContentsRef> InitialStatics;

private:
  void collectLeaves(clang::QualType Type, Leaf Outer, std::vector<Leaf> &Leaves);

  llvm::DenseMap<const clang::Type *, std::optional<Scalar>> Scalars;
  llvm::DenseMap<const clang::Type *, std::unique_ptr<std::vector<Leaf>>> LeafLists;
  llvm::DenseMap<const clang::Decl *, bool> InProject;
  llvm::DenseMap<const clang::FunctionDecl *, const ParseError *> Errors;
  llvm::DenseMap<const clang::FunctionDecl *, Callee> Callees;
  llvm::DenseMap<const clang::Stmt *, CodeSummary> Summaries;
  std::map<const clang::Stmt *, Effects> EffectLists;
  std::array<std::deque<Object>, SpaceCount> Objects;
  llvm::DenseMap<std::uint64_t, unsigned> ObjectByKey;
};

/// The name of \p D, or nothing if it is an operator or the like.
inline llvm::StringRef plainName(const clang::NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

/// The function that \p Function was instantiated from, or else itself.
inline const clang::FunctionDecl *patternOf(const clang::FunctionDecl *Function) {
  const clang::FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  return Pattern ? Pattern : Function;
}

/// Whether \p D lies in the namespace \p Name, at any depth.
bool isInNamespace(const clang::Decl *D, llvm::StringRef Name);

/// The grid, the block, the shared bytes and the stream of \p Call, or nothing if it is broken.
llvm::ArrayRef<const clang::Expr *> configurationOf(const clang::CUDAKernelCallExpr *Call);

/// The runtime's functions that start a kernel.
inline constexpr std::array<llvm::StringRef, 4> LaunchFunctions = {
    "cudaLaunchKernel", "cudaLaunchCooperativeKernel", "cudaLaunchKernelEx", "cudaLaunchKernelExC"};
bool isLaunchFunction(const clang::FunctionDecl *Function);

} // namespace cudalint::warp
