// Emits the operations of one function, and keeps its registers, slots, scopes and cleanups.
#pragma once

#include "analyzer/lower/Lowering.h"

namespace cudalint::lower {

using ir::Opcode;
using ir::Reg;
using ir::Scalar;

/// What a glvalue stands for: a known offset into a slot, or else whatever Pointer leads to.
struct Place {
  Reg Pointer = 0;
  unsigned Slot = 0;
  std::int64_t Offset = 0;
  bool IsLocal = false;    ///< It is sure to lie in this frame.
  bool HoldsArray = false; ///< Of a slot: its accesses have to be seen, as it may leave registers.
  const clang::FieldDecl *BitField = nullptr;
  std::uint8_t Packing = 0; ///< In a packed struct, the alignment that it is sure to have.
};

class Builder {
public:
  /// \p Function is null for the initializer of a variable.
  Builder(Lowering &Module, ir::Function &Into, const clang::FunctionDecl *Function)
      : Module(Module), Tree(Module.Tree), Into(Into), Function(Function) {}

  /// Gives the register of its result.
  Reg emit(ir::Op Next);
  /// For an operation without a result.
  void run(ir::Op Next);
  Reg constant(std::uint64_t Number, Scalar Type);
  /// Arithmetic that takes no instruction of its own.
  Reg fold(ir::Operator How, Reg A, Reg B, Scalar Type);
  Reg convert(Reg Value, Scalar From, Scalar To);
  void gap(ir::GapKind Kind, ir::SiteId Site, const llvm::Twine &Reason);
  /// Stands for an expression that cannot be lowered.
  Reg unsupported(const clang::Expr *E, Scalar Type);
  ir::Region region(llvm::function_ref<void()> Fill);

  Scalar typeOf(clang::QualType Type) { return Tree.scalarOf(Type).value_or(ir::LongType); }
  /// Without the parentheses around it.
  ir::SiteId siteOf(const clang::Stmt *Node) {
    const auto *E = llvm::dyn_cast<clang::Expr>(Node);
    return Module.siteOf(E ? E->IgnoreParens() : Node);
  }

  Reg addressOf(const Place &Where);
  /// \p Base moved by \p Bytes. It is known to be a multiple of \p Alignment.
  Place advance(Place Base, std::int64_t Bytes, unsigned Alignment = 1);
  /// Without a \p Site, these two move a value and make no request.
  Reg load(const Place &From, Scalar Type, const clang::Expr *Site);
  void store(const Place &To, Scalar Type, Reg Value, const clang::Expr *Site,
             std::uint16_t Flags = 0);
  /// Notes that \p Site may touch memory outside the frame.
  void noteAccess(ir::SiteId Site) { FirstAccess = FirstAccess ? FirstAccess : Site; }

  /// A slot until the end of the innermost scope, for a variable or else a temporary at \p Site.
  Place allocate(ir::VariableId Variable, ir::SiteId Site = {});
  /// Parameters have the first slots, which their caller fills.
  Place allocateParameter(ir::VariableId Variable);

  /// Runs the cleanups that \p Fill adds, and ends the lives of its slots. \p Block is the
  /// statement that it spans, or null for a full expression.
  void scoped(const clang::Stmt *Block, llvm::function_ref<void()> Fill);
  /// Lets the registers that \p Fill takes be used again.
  void transient(llvm::function_ref<void()> Fill);
  /// \p Emit is called on each way out of the innermost scope, or with \p IsExtended of the
  /// innermost block.
  void addCleanup(std::function<void()> Emit, bool IsExtended = false);
  /// The slots of the full expression live as long as the block around it.
  void extendTemporaries();
  std::size_t scopeDepth() const { return Scopes.size(); }
  /// The depth of the scopes that a jump to \p Label stays in.
  std::size_t scopeDepthAround(const clang::Stmt *Label) const;
  /// Emits the cleanups of the scopes that a jump to \p Depth leaves.
  void unwindTo(std::size_t Depth);
  unsigned labelOf(const clang::Stmt *Label) {
    return Labels.try_emplace(Label, Labels.size() + 1).first->second;
  }

  struct Local {
    Place Home;
    bool IsReference = false; ///< Its slot holds the address of the object.
  };

  Lowering &Module;
  Ast &Tree;
  ir::Function &Into;
  const clang::FunctionDecl *Function;
  llvm::DenseMap<const clang::ValueDecl *, Local> Locals;
  /// The value, or else the address, that each OpaqueValueExpr stands for.
  llvm::DenseMap<const clang::Expr *, Reg> Opaque;
  /// The object whose default member initializers are being run, if it is not `*this`.
  std::optional<Place> Aggregate;
  std::size_t BreakDepth = 0, ContinueDepth = 0;
  /// The first access after each label of the innermost switch.
  llvm::SmallDenseMap<unsigned, ir::SiteId> *CaseAccesses = nullptr;
  ir::SiteId FirstAccess; ///< In the innermost region.

private:
  struct Scope {
    const clang::Stmt *Block;
    ir::Region *Ops;
    std::size_t Start;
    unsigned FirstSlot;
    bool KeepsSlots = false;
    std::vector<std::function<void()>> Cleanups;
  };

  ir::Region *Current = nullptr;
  std::vector<Scope> Scopes;
  llvm::DenseMap<const clang::Stmt *, unsigned> Labels;
  Reg NextRegister = 1;
  unsigned NextSlot = 0;
  unsigned Allocations = 0;
};

} // namespace cudalint::lower
