#include "analyzer/warp/Program.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr unsigned MaxLeaves = 256;
constexpr unsigned MaxSummarySize = 1'000'000;

bool hasLayout(QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isIncompleteType() || Type->isUndeducedType() || Type->isPlaceholderType() ||
      Type->isFunctionType() || !Type->isConstantSizeType())
    return false;
  const RecordDecl *Record = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !Record || !Record->isInvalidDecl();
}

const FunctionDecl *functionUsedBy(const Stmt *Code) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Code))
    return dyn_cast<FunctionDecl>(Reference->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(Code))
    return dyn_cast<FunctionDecl>(Member->getMemberDecl());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(Code))
    return Construction->getConstructor();
  return nullptr;
}

} // namespace

std::optional<Scalar> Program::scalarOf(QualType Type) {
  if (Type.isNull())
    return std::nullopt;
  const auto [Slot, IsNew] = Scalars.try_emplace(Type.getTypePtr());
  if (!IsNew)
    return Slot->second;
  if (const auto *Atomic = Type->getAs<AtomicType>())
    Type = Atomic->getValueType();
  const auto Bytes = static_cast<std::uint8_t>(std::min<std::uint64_t>(sizeOf(Type), 16));
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType() ||
      Type->isMemberPointerType())
    Slot->second = PointerType;
  else if (Bytes == 0)
    Slot->second = std::nullopt;
  else if (Type->isBooleanType())
    Slot->second = BoolType;
  else if (Type->isRealFloatingType())
    Slot->second = Scalar{Scalar::Float, Bytes};
  else if (Type->isIntegralOrEnumerationType())
    Slot->second =
        Scalar{Type->isSignedIntegerOrEnumerationType() ? Scalar::Signed : Scalar::Unsigned, Bytes};
  return Slot->second;
}

std::uint64_t Program::sizeOf(QualType Type) const {
  return hasLayout(Type) ? Context.getTypeSizeInChars(Type).getQuantity() : 0;
}

unsigned Program::alignOf(QualType Type) const {
  return hasLayout(Type) ? Context.getTypeAlignInChars(Type).getQuantity() : 1;
}

std::uint64_t Program::offsetOf(const FieldDecl *Field) const {
  const RecordDecl *Record = Field->getParent();
  if (Record->isInvalidDecl() || Record->isDependentType() || !Record->isCompleteDefinition())
    return 8ULL * Field->getFieldIndex(); // Keeps the fields of a broken struct apart.
  return Context.getFieldOffset(Field) / 8;
}

void Program::collectLeaves(QualType Type, Leaf Outer, std::vector<Leaf> &Leaves) {
  if (Leaves.size() >= MaxLeaves || sizeOf(Type) == 0)
    return;
  const auto Repeat = [&](QualType Element, std::uint64_t Count) {
    for (std::uint64_t I = 0; I < std::min<std::uint64_t>(Count, MaxLeaves); ++I)
      collectLeaves(Element, {Outer.Offset + I * sizeOf(Element), {}, Outer.Field}, Leaves);
  };
  if (const auto Simple = scalarOf(Type)) {
    Leaves.push_back({Outer.Offset, *Simple, Outer.Field});
  } else if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    Repeat(Array->getElementType(), Array->getZExtSize());
  } else if (const auto *Vector = Type->getAs<VectorType>()) {
    Repeat(Vector->getElementType(), Vector->getNumElements());
  } else if (const auto *Record = Type->getAsCXXRecordDecl()) {
    const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (const auto *Class = Base.getType()->getAsCXXRecordDecl(); Class && !Base.isVirtual())
        collectLeaves(Base.getType(),
                      {Outer.Offset + Layout.getBaseClassOffset(Class).getQuantity(), {}, nullptr},
                      Leaves);
    for (const FieldDecl *Field : Record->fields()) {
      if (!Field->isBitField())
        collectLeaves(Field->getType(), {Outer.Offset + offsetOf(Field), {}, Field}, Leaves);
      if (Record->isUnion())
        break;
    }
  }
}

llvm::ArrayRef<Leaf> Program::leavesOf(QualType Type) {
  auto &Leaves = LeafLists[Type.getTypePtr()];
  if (!Leaves) {
    Leaves = std::make_unique<std::vector<Leaf>>();
    collectLeaves(Type, {0, {}, nullptr}, *Leaves);
  }
  return *Leaves;
}

bool Program::isInProject(const Decl *D) {
  const auto [Slot, IsNew] = InProject.try_emplace(D);
  if (IsNew)
    Slot->second = Unit.isInProject(D->getLocation());
  return Slot->second;
}

const ParseError *Program::errorIn(const FunctionDecl *Function) {
  const auto [Slot, IsNew] = Errors.try_emplace(Function);
  if (IsNew && isInProject(Function))
    Slot->second = Unit.log().errorIn(Function->getSourceRange(), Unit.sources());
  return Slot->second;
}

Callee Program::calleeOf(const FunctionDecl *Function) {
  const auto [Slot, IsNew] = Callees.try_emplace(Function);
  if (IsNew)
    Slot->second = classifyCallee(*this, Function);
  return Slot->second;
}

CodeSummary Program::summarize(const Stmt *Code) {
  if (!Code)
    return {};
  // The empty entry ends a recursion.
  if (const auto [Slot, IsNew] = Summaries.try_emplace(Code); !IsNew)
    return Slot->second;
  CodeSummary Sum;
  llvm::SmallVector<const Stmt *, 32> Work{Code};
  while (!Work.empty()) {
    const Stmt *Next = Work.pop_back_val();
    Sum.Size += isa<BinaryOperator, UnaryOperator, CallExpr, ArraySubscriptExpr>(Next) ? 1 : 0;
    Sum.HasLoop |= isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Next);
    Sum.HasLaunch |= isa<CUDAKernelCallExpr>(Next);
    if (const FunctionDecl *Function = functionUsedBy(Next)) {
      Sum.HasLaunch |= isLaunchFunction(Function);
      const llvm::StringRef Name = plainName(Function);
      Sum.HasBarrier |= Name.starts_with("__sync") || Name == "sync";
      Sum.UsesRuntime |= Name.starts_with("cudaMalloc") || Name.starts_with("cudaMemcpy") ||
                         Name.starts_with("cudaEventElapsedTime");
      Sum.MayWait |= Name.contains("Synchronize") || Name.starts_with("cudaMemcpy");
      const FunctionDecl *Definition = nullptr;
      if (Function->hasBody(Definition) && isInProject(Definition)) {
        const CodeSummary Inner = summarize(Definition->getBody());
        Sum.Size = std::min(Sum.Size + Inner.Size, MaxSummarySize);
        Sum.HasLoop |= Inner.HasLoop;
        Sum.HasLaunch |= Inner.HasLaunch;
        Sum.HasBarrier |= Inner.HasBarrier;
        Sum.UsesRuntime |= Inner.UsesRuntime;
        Sum.MayWait |= Inner.MayWait;
        Sum.ThreadAxes = std::max(Sum.ThreadAxes, Inner.ThreadAxes);
      }
    }
    const auto *Property = dyn_cast<PseudoObjectExpr>(Next);
    const auto *Getter = Property ? dyn_cast_or_null<CallExpr>(Property->getResultExpr()) : nullptr;
    if (!Getter || !Getter->getDirectCallee())
      llvm::copy_if(Next->children(), std::back_inserter(Work), [](const Stmt *S) { return S; });
    else if (const Callee Read = calleeOf(Getter->getDirectCallee());
             Read.Which == Register::ThreadIdx)
      Sum.ThreadAxes = std::max(Sum.ThreadAxes, Read.Axis + 1U);
  }
  return Summaries[Code] = Sum;
}

const Effects &Program::effects(const Stmt *Code) {
  const auto [Slot, IsNew] = EffectLists.try_emplace(Code);
  if (IsNew)
    Slot->second = effectsOf(Code);
  return Slot->second;
}

std::pair<Address, bool> Program::objectFor(Space Where, std::uint64_t Key) {
  std::deque<Object> &List = Objects[static_cast<unsigned>(Where)];
  const auto [Slot, IsNew] =
      ObjectByKey.try_emplace(mix(Key, static_cast<std::uint64_t>(Where)) >> 1, 0);
  if (IsNew) {
    if (List.size() < (1U << Address::ObjectBits)) {
      List.emplace_back();
      if (Where == Space::Static)
        makeWritable(InitialStatics.emplace_back()).HasGaps = true;
    }
    Slot->second = List.size() - 1;
  }
  return {Address(Where, Slot->second), IsNew};
}

Object *Program::objectAt(Address At) {
  std::deque<Object> &List = Objects[static_cast<unsigned>(At.space())];
  return At.object() < List.size() ? &List[At.object()] : nullptr;
}

bool isInNamespace(const Decl *D, llvm::StringRef Name) {
  for (const DeclContext *Scope = D->getDeclContext(); Scope; Scope = Scope->getParent())
    if (plainName(dyn_cast<NamespaceDecl>(Scope)) == Name)
      return true;
  return false;
}

llvm::ArrayRef<const Expr *> configurationOf(const CUDAKernelCallExpr *Call) {
  constexpr unsigned Count = 4;
  const CallExpr *Setup = Call->getConfig();
  // Where device code may be launching, as in a lambda, Clang puts other arguments first.
  return Setup && Setup->getNumArgs() >= Count
             ? llvm::ArrayRef(Setup->getArgs(), Setup->getNumArgs()).take_back(Count)
             : llvm::ArrayRef<const Expr *>();
}

bool isLaunchFunction(const FunctionDecl *Function) {
  return llvm::is_contained(LaunchFunctions, plainName(Function));
}

} // namespace cudalint::warp
