#include "analyzer/lower/Builder.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::lower {

using namespace clang;
using ir::Op;
using ir::Operator;

namespace {

bool contains(const Stmt *Outer, const Stmt *Inner) {
  return Outer == Inner || (Outer && llvm::any_of(Outer->children(), [&](const Stmt *Child) {
                              return contains(Child, Inner);
                            }));
}

/// The first bit of \p Field in its unit, and its width.
std::pair<unsigned, unsigned> bitsOf(const FieldDecl *Field, Scalar Type) {
  return {Field->getASTContext().getFieldOffset(Field) % (8ULL * Type.Bytes),
          std::min(Field->getBitWidthValue(), 63U)};
}

std::uint16_t flagsOf(const Expr *Site) {
  return !Site ? Op::Free : Site->getType().isVolatileQualified() ? Op::Volatile : 0;
}

using Variables = llvm::SmallSetVector<const VarDecl *, 4>;

/// Those that \p E names, other than to read them.
Variables variablesLentIn(const Expr *E) {
  Variables Lent;
  for (llvm::SmallVector<const Stmt *> Work{E}; !Work.empty();) {
    const Stmt *Next = Work.pop_back_val();
    const auto *Read = dyn_cast_or_null<ImplicitCastExpr>(Next);
    if (!Next ||
        (Read && Read->getCastKind() == CK_LValueToRValue && isa<DeclRefExpr>(Read->getSubExpr())))
      continue;
    llvm::append_range(Work, Next->children());
    if (const auto *Name = dyn_cast<DeclRefExpr>(Next);
        Name && isa<VarDecl>(Name->getDecl()) && !Name->getType().isConstQualified())
      Lent.insert(cast<VarDecl>(Name->getDecl()));
  }
  return Lent;
}

Op inPieces(const Place &Where, Op Access) {
  if (Where.Packing != 0 && Where.Packing < Access.Type.Bytes) {
    Access.Flags |= Op::Packed;
    Access.From.Bytes = Where.Packing;
  }
  return Access;
}

} // namespace

Reg Builder::emit(Op Next) {
  Next.Result = NextRegister++;
  Into.Registers = std::max(Into.Registers, NextRegister);
  run(std::move(Next));
  return Current->Ops.back().Result;
}

void Builder::run(Op Next) {
  assert(Current && "operations stand in a region");
  assert(llvm::all_of(Next.Operands, [&](Reg Operand) { return Operand < NextRegister; }) &&
         "a register has outlived its statement");
  Current->Ops.push_back(std::move(Next));
}

Reg Builder::constant(std::uint64_t Number, Scalar Type) {
  if (Type.Bytes < 8)
    Number = Type.Kind == Scalar::Signed
                 ? llvm::SignExtend64(Number, 8 * Type.Bytes)
                 : Number & llvm::maskTrailingOnes<std::uint64_t>(8 * Type.Bytes);
  return emit({.Code = Opcode::Constant, .Type = Type, .Number = Number});
}

Reg Builder::fold(Operator How, Reg A, Reg B, Scalar Type) {
  return emit(
      {.Code = Opcode::Binary, .Type = Type, .Operands = {A, B}, .How = How, .Flags = Op::Free});
}

Reg Builder::convert(Reg Value, Scalar From, Scalar To) {
  return From == To
             ? Value
             : emit({.Code = Opcode::Convert, .Type = To, .Operands = {Value}, .From = From});
}

void Builder::gap(ir::GapKind Kind, ir::SiteId Site, const llvm::Twine &Reason) {
  run({Opcode::Gap, {}, {}, Site, static_cast<unsigned>(Kind), Module.Code.Reasons.size()});
  Module.Code.Reasons.push_back(Reason.str());
}

Reg Builder::unsupported(const Expr *E, Scalar Type) {
  const ParseError *Cause = Tree.Unit.log().errorIn(E->getSourceRange(), Tree.Unit.sources());
  gap(ir::GapKind::Expression, siteOf(E),
      Cause                 ? Cause->Message
      : E->containsErrors() ? "an expression has errors"
                            : std::string("cannot evaluate a ") + E->getStmtClassName());
  // A function that is not known may take any of them by reference.
  for (const VarDecl *Variable : E->containsErrors() ? variablesLentIn(E) : Variables())
    if (const auto Known = Locals.find(Variable); Known != Locals.end()) {
      const Place &Home = Known->second.Home;
      run({.Code = Opcode::Forget,
           .Operands = {Known->second.IsReference ? load(Home, ir::PointerType, nullptr)
                                                  : addressOf(Home)},
           .Number = Tree.sizeOf(Variable->getType().getNonReferenceType()),
           .Flags = Op::Modelled});
    }
  return emit({Opcode::Derive, Type, {}, siteOf(E)});
}

ir::Region Builder::region(llvm::function_ref<void()> Fill) {
  ir::Region Made;
  {
    const llvm::SaveAndRestore Inside(Current, &Made);
    const llvm::SaveAndRestore Accesses(FirstAccess, {});
    Fill();
    Made.Guarded = FirstAccess;
  }
  // Taking the outer arm does not reach this one, so the two are told apart.
  if (Made.Guarded && !FirstAccess)
    FirstAccess = Module.twinOf(Made.Guarded);
  return Made;
}

Reg Builder::addressOf(const Place &Where) {
  return Where.Pointer != 0 ? Where.Pointer
                            : emit({Opcode::Local,
                                    ir::PointerType,
                                    {},
                                    {},
                                    Where.Slot,
                                    static_cast<std::uint64_t>(Where.Offset)});
}

Place Builder::advance(Place Base, std::int64_t Bytes, unsigned Alignment) {
  if (Base.Pointer == 0)
    Base.Offset += Bytes;
  else if (Bytes != 0 || Alignment > 1)
    Base.Pointer = emit({Opcode::Member,
                         ir::PointerType,
                         {Base.Pointer},
                         {},
                         Alignment,
                         static_cast<std::uint64_t>(Bytes)});
  return Base;
}

Reg Builder::load(const Place &From, Scalar Type, const Expr *Site) {
  const Scalar Unit = From.BitField ? Scalar{Scalar::Unsigned, Type.Bytes} : Type;
  const ir::SiteId Id =
      Site && (From.Pointer != 0 || From.HoldsArray) ? siteOf(Site) : ir::SiteId();
  if (!From.IsLocal)
    noteAccess(Id);
  const Reg Whole =
      From.Pointer == 0 && !Id
          ? emit({Opcode::Get, Unit, {}, {}, From.Slot, static_cast<std::uint64_t>(From.Offset)})
          : emit(inPieces(From, {.Code = Opcode::Load,
                                 .Type = Unit,
                                 .Operands = {addressOf(From)},
                                 .Site = Id,
                                 .Flags = flagsOf(Site)}));
  if (!From.BitField)
    return Whole;
  const auto [Shift, Width] = bitsOf(From.BitField, Type);
  const Reg Moved = fold(Operator::Shr, Whole, constant(Shift, Unit), Unit);
  const Reg Bits = fold(Operator::And, Moved,
                        constant(llvm::maskTrailingOnes<std::uint64_t>(Width), Unit), Unit);
  if (Type.Kind != Scalar::Signed)
    return Bits;
  const Reg Sign = constant((std::uint64_t{1} << Width) / 2, Unit);
  return fold(Operator::Sub, fold(Operator::Xor, Bits, Sign, Type), Sign, Type);
}

void Builder::store(const Place &To, Scalar Type, Reg Value, const Expr *Site,
                    std::uint16_t Flags) {
  if (To.Pointer == 0 && !To.BitField && (!To.HoldsArray || !Site)) {
    run({.Code = Opcode::Set,
         .Type = Type,
         .Operands = {Value},
         .Index = To.Slot,
         .Number = static_cast<std::uint64_t>(To.Offset),
         .Flags = Flags});
    return;
  }
  Op Next{Opcode::Store, Type, {addressOf(To), Value}, Site ? siteOf(Site) : ir::SiteId()};
  Next.Flags = Flags | flagsOf(Site);
  if (To.BitField) {
    Next.Code = Opcode::StoreBits;
    std::tie(Next.Number, Next.Index) = bitsOf(To.BitField, Type);
  }
  if (!To.IsLocal)
    noteAccess(Next.Site);
  run(inPieces(To, std::move(Next)));
}

Place Builder::allocateParameter(ir::VariableId Variable) {
  ++Allocations;
  Into.Slots = std::max(Into.Slots, NextSlot + 1);
  return {0, NextSlot++, 0, /*IsLocal=*/true, Module.Code.Variables[Variable].HoldsArray};
}

Place Builder::allocate(ir::VariableId Variable, ir::SiteId Site) {
  const Place Home = allocateParameter(Variable);
  run({Opcode::Declare, {}, {}, Site, Home.Slot, Variable.Index});
  return Home;
}

void Builder::scoped(const Stmt *Block, llvm::function_ref<void()> Fill) {
  const unsigned Before = Allocations;
  Scopes.push_back({Block, Current, Current->Ops.size(), NextSlot});
  Fill();
  unwindTo(Scopes.size() - 1);
  if (Allocations != Before && !Scopes.back().KeepsSlots) {
    NextSlot = Scopes.back().FirstSlot;
    if (Current->Ops.size() > Scopes.back().Start && Current->Ops.back().Code == Opcode::Release)
      Current->Ops.pop_back();
    run({Opcode::Release, {}, {}, {}, NextSlot});
  }
  Scopes.pop_back();
}

void Builder::transient(llvm::function_ref<void()> Fill) {
  const llvm::SaveAndRestore Registers(NextRegister);
  Fill();
}

void Builder::extendTemporaries() {
  for (Scope &Open : llvm::reverse(Scopes)) {
    if (Open.Block)
      break;
    Open.KeepsSlots = true;
  }
}

void Builder::addCleanup(std::function<void()> Emit, bool IsExtended) {
  assert(!Scopes.empty() && Scopes.front().Block && "a function's body is a block");
  Scope &Owner = *llvm::find_if(llvm::reverse(Scopes),
                                [&](const Scope &Open) { return !IsExtended || Open.Block; });
  if (Owner.Ops == Current) {
    Owner.Cleanups.push_back(std::move(Emit));
    return;
  }
  // The object is made under a condition, so a flag that is cleared at the start of the scope tells
  // whether it was. No slot that the scope has used so far can be that flag's.
  NextSlot = Into.Slots;
  const Place Flag = allocateParameter({});
  const ir::Region Clearing =
      region([&] { store(Flag, ir::BoolType, constant(0, ir::BoolType), nullptr); });
  Owner.Ops->Ops.insert(Owner.Ops->Ops.begin() + Owner.Start, Clearing.Ops.begin(),
                        Clearing.Ops.end());
  store(Flag, ir::BoolType, constant(1, ir::BoolType), nullptr);
  Owner.Cleanups.emplace_back([this, Flag, Emit = std::move(Emit)] {
    Op Guard{Opcode::If};
    Guard.Regions.push_back(
        region([&] { run({Opcode::Test, {}, {load(Flag, ir::BoolType, nullptr)}}); }));
    Guard.Regions.push_back(region(Emit));
    Guard.Regions.emplace_back();
    run(std::move(Guard));
  });
}

std::size_t Builder::scopeDepthAround(const Stmt *Label) const {
  std::size_t Depth = Scopes.size();
  while (Depth > 1 &&
         (Scopes[Depth - 1].Cleanups.empty() || !contains(Scopes[Depth - 1].Block, Label)))
    --Depth;
  return Depth;
}

void Builder::unwindTo(std::size_t Depth) {
  for (std::size_t Level = Scopes.size(); Level-- > Depth;)
    for (const std::function<void()> &Emit : llvm::reverse(Scopes[Level].Cleanups))
      transient(Emit);
}

} // namespace cudalint::lower
