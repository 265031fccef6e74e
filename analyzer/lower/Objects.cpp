// Initializes, copies and destroys objects: scalars, references, arrays, structs and closures.

#include "analyzer/lower/Constructs.h"
#include "analyzer/tuning/Tuning.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::lower {

using namespace clang;

namespace {

void forget(Builder &B, const Place &Object, QualType Type) {
  B.run({Opcode::Forget, {}, {B.addressOf(Object)}, {}, 0, B.Tree.sizeOf(Type)});
}

void fillWithZeros(Builder &B, const Place &Object, QualType Type) {
  B.run({Opcode::Zero, {}, {B.addressOf(Object)}, {}, B.Module.typeOf(Type).Index});
}

/// The offsets of the objects of class type in \p Type, which may be an array of them.
llvm::SmallVector<std::int64_t, 1> elementsOf(Ast &Tree, QualType Type) {
  const std::uint64_t Size =
      std::max<std::uint64_t>(Tree.sizeOf(Tree.Context.getBaseElementType(Type)), 1);
  llvm::SmallVector<std::int64_t, 1> Offsets;
  while (Offsets.size() <
         std::clamp<std::uint64_t>(Tree.sizeOf(Type) / Size, 1, tuning::MaxConstructedElements))
    Offsets.push_back(Offsets.size() * Size);
  return Offsets;
}

void initializeField(Builder &B, const Place &Object, const FieldDecl *Field, const Expr *E) {
  B.transient([&] { initialize(B, placeOfField(B, Object, Field), Field->getType(), E); });
}

/// \p Chosen is the member of a union that is set.
void initializeRecord(Builder &B, const Place &To, const CXXRecordDecl *Record,
                      llvm::ArrayRef<Expr *> Items, const FieldDecl *Chosen) {
  const auto Next = [&](const FieldDecl *Field) {
    const Expr *Item = Items.consume_front();
    const llvm::SaveAndRestore Owner(B.Aggregate, isa<CXXDefaultInitExpr>(Item) ? To : B.Aggregate);
    initializeField(B, To, Field, Item);
  };
  if (Chosen && !Items.empty()) {
    Next(Chosen);
    return;
  }
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (!Items.empty())
      initialize(B, B.advance(To, B.Tree.offsetOf(Record, Base)), Base.getType(),
                 Items.consume_front());
  for (const FieldDecl *Field : Record->fields())
    if (!Items.empty() && !Field->isUnnamedBitField())
      Next(Field);
}

/// For a list in braces, or in parentheses as C++20 allows.
template <typename ListExpr>
void initializeList(Builder &B, const Place &To, const ListExpr *List,
                    llvm::ArrayRef<Expr *> Items) {
  const QualType Type = List->getType();
  if (B.Tree.sizeOf(Type) == 0 || llvm::is_contained(Items, nullptr))
    return;
  if (const auto *Braces = dyn_cast<InitListExpr>(static_cast<const Expr *>(List));
      Braces && Braces->isSemanticForm() &&
      (Braces->isTransparent() || Braces->isStringLiteralInit())) {
    initialize(B, To, Type, Items.front());
    return;
  }
  if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl()) {
    initializeRecord(B, To, Record, Items, List->getInitializedFieldInUnion());
    return;
  }
  const Expr *Filler = List->getArrayFiller();
  if (Filler || Items.empty())
    fillWithZeros(B, To, Type);
  std::int64_t Offset = 0;
  const auto Append = [&](const Expr *Item) {
    B.transient([&] { initialize(B, B.advance(To, Offset), Item->getType(), Item); });
    Offset += B.Tree.sizeOf(Item->getType());
  };
  llvm::for_each(Items.take_front(tuning::MaxCells), Append);
  // The remaining elements are zero, unless their class says otherwise.
  const CXXRecordDecl *Class = Filler ? Filler->getType()->getAsCXXRecordDecl() : nullptr;
  for (unsigned Count = 0;
       Class && !Class->hasTrivialDefaultConstructor() && Count < tuning::MaxConstructedElements &&
       std::cmp_less(Offset, B.Tree.sizeOf(Type));
       ++Count)
    Append(Filler);
  if (Items.size() > tuning::MaxCells || Class)
    if (std::cmp_less(Offset, B.Tree.sizeOf(Type)) &&
        (!Class || !Class->hasTrivialDefaultConstructor()))
      B.run({Opcode::Forget,
             {},
             {B.addressOf(B.advance(To, Offset))},
             {},
             0,
             B.Tree.sizeOf(Type) - Offset});
}

void construct(Builder &B, const Place &To, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  // Before C++17 this copy stands in the AST, and every compiler leaves it out.
  if (E->isElidable() && needsDestruction(E->getType()))
    if (const auto *Source = dyn_cast<MaterializeTemporaryExpr>(E->getArg(0))) {
      initialize(B, To, E->getType(), Source->getSubExpr());
      return;
    }
  if (Constructor->isCopyOrMoveConstructor() && copiesBytes(B.Tree, Constructor)) {
    copyObject(B, To, lowerPlace(B, E->getArg(0)), E->getType(), E,
               E->getArg(0)->IgnoreParenImpCasts());
    return;
  }
  if (E->requiresZeroInitialization())
    fillWithZeros(B, To, E->getType());
  if (Constructor->isTrivial())
    return;
  for (const std::int64_t Offset : elementsOf(B.Tree, E->getType()))
    B.transient([&] {
      CallBuilder Call(B, Constructor, B.siteOf(E));
      Call.setReceiver(B.addressOf(B.advance(To, Offset)), B.siteOf(E));
      for (const Expr *Argument : E->arguments())
        Call.add(lowerOperand(B, Argument), Argument);
      Call.finish();
    });
}

void initializeObject(Builder &B, const Place &To, QualType Type, const Expr *E) {
  E = unwrap(E);
  if (isa<StringLiteral>(E)) {
    forget(B, To, Type);
  } else if (E->isGLValue()) {
    copyObject(B, To, lowerPlace(B, E), Type, E, E);
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
    construct(B, To, Construction);
  } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
    initializeList(B, To, List, List->inits());
  } else if (const auto *Parenthesized = dyn_cast<CXXParenListInitExpr>(E)) {
    initializeList(B, To, Parenthesized, Parenthesized->getInitExprs());
  } else if (const auto *Invocation = dyn_cast<CallExpr>(E)) {
    lowerCall(B, Invocation, &To);
  } else if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    initialize(B, To, Cast->getSubExpr()->getType(), Cast->getSubExpr());
  } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E)) {
    initializeObject(B, To, Type, Literal->getInitializer());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    for (const auto [Field, Capture] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Capture)
        initializeField(B, To, Field, Capture);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    lowerConditional(B, Choice, [&](const Expr *Arm) {
      initializeObject(B, To, Type, Arm);
      return Reg{0};
    });
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(E); Comma && Comma->isCommaOp()) {
    discard(B, Comma->getLHS());
    initializeObject(B, To, Type, Comma->getRHS());
  } else if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    lowerStatementExpression(B, Block,
                             [&](const Expr *Last) { initializeObject(B, To, Type, Last); });
  } else if (const auto *Elements = dyn_cast<ArrayInitLoopExpr>(E)) {
    initializeObject(B, To, Type, Elements->getCommonExpr()->getSourceExpr());
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E)) {
    fillWithZeros(B, To, Type);
  } else if (isa<CXXThrowExpr>(E)) {
    lowerValue(B, E);
  } else if (const auto *Items = dyn_cast<CXXStdInitializerListExpr>(E)) {
    const QualType Array = Items->getSubExpr()->getType();
    const std::uint64_t Element =
        std::max<std::uint64_t>(B.Tree.sizeOf(B.Tree.Context.getBaseElementType(Array)), 1);
    B.store(To, ir::PointerType, B.addressOf(lowerPlace(B, Items->getSubExpr())), nullptr);
    B.store(B.advance(To, ir::PointerType.Bytes), ir::SizeType,
            B.constant(B.Tree.sizeOf(Array) / Element, ir::SizeType), nullptr);
  } else {
    B.unsupported(E, ir::IntType);
    forget(B, To, Type);
  }
}

/// Passes the constructor's own parameters on to the one that it inherits.
void constructInherited(Builder &B, const Place &Base, const CXXInheritedCtorInitExpr *E) {
  CallBuilder Call(B, E->getConstructor(), B.siteOf(E));
  Call.setReceiver(B.addressOf(Base), B.siteOf(E));
  for (const ParmVarDecl *Parameter : B.Function->parameters()) {
    const QualType Type = Parameter->getType();
    const Place Home = placeOfName(B, Parameter, E);
    const bool IsObject = Type->isReferenceType() || !B.Tree.scalarOf(Type);
    Call.Op.Operands.push_back(IsObject ? B.addressOf(Home)
                                        : B.load(Home, B.typeOf(Type), nullptr));
    Call.Made.Arguments.push_back(
        {B.siteOf(E), B.Module.typeOf(Type.getNonReferenceType()), IsObject});
  }
  Call.finish();
}

void initializeMember(Builder &B, const CXXRecordDecl *Class, const CXXCtorInitializer *Member) {
  const Expr *E = Member->getInit();
  Place Object = placeOfThis(B);
  if (const FieldDecl *Field = Member->getMember()) {
    initializeField(B, Object, Field, E);
  } else if (const IndirectFieldDecl *Nested = Member->getIndirectMember()) {
    for (const NamedDecl *Link : Nested->chain().drop_back())
      Object = placeOfField(B, Object, cast<FieldDecl>(Link));
    initializeField(B, Object, Nested->getAnonField(), E);
  } else if (Member->isDelegatingInitializer()) {
    initializeObject(B, Object, E->getType(), E);
  } else if (!Member->isBaseVirtual()) {
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (Base.getType()->getAsCXXRecordDecl() == Member->getBaseClass()->getAsCXXRecordDecl())
        Object = B.advance(Object, B.Tree.offsetOf(Class, Base));
    if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E))
      constructInherited(B, Object, Inherited);
    else
      initializeObject(B, Object, E->getType(), E);
  }
}

} // namespace

void initialize(Builder &B, const Place &To, QualType Type, const Expr *E) {
  if (Type.isNull() || E->getType().isNull())
    return;
  if (Type->isReferenceType())
    B.store(To, ir::PointerType, B.addressOf(lowerPlace(B, E)), nullptr);
  else if (const auto Simple = B.Tree.scalarOf(Type))
    B.store(To, *Simple, lowerValue(B, E), E);
  else
    initializeObject(B, To, Type, E);
}

void initializeMembers(Builder &B, const CXXConstructorDecl *Constructor) {
  if (!Constructor->getParent()->isInvalidDecl())
    for (const CXXCtorInitializer *Member : Constructor->inits())
      B.transient([&] {
        B.scoped(nullptr, [&] { initializeMember(B, Constructor->getParent(), Member); });
      });
}

void copyObject(Builder &B, const Place &To, const Place &From, QualType Type, const Expr *ToSite,
                const Expr *FromSite) {
  if (const auto *Record = Type->getAsCXXRecordDecl();
      Record && Record->hasDefinition() && Record->isEmpty())
    return;
  ir::Op Next{Opcode::Copy,
              {},
              {B.addressOf(To), B.addressOf(From)},
              B.siteOf(ToSite),
              B.Module.typeOf(Type, To.Packing != 0 ? To.Packing : From.Packing).Index,
              B.siteOf(FromSite).Index};
  Next.Flags = ToSite->getType().isVolatileQualified() || FromSite->getType().isVolatileQualified()
                   ? ir::Op::Volatile
                   : 0;
  if (!To.IsLocal || !From.IsLocal)
    B.noteAccess(B.siteOf(From.IsLocal ? ToSite : FromSite));
  B.run(std::move(Next));
}

bool copiesBytes(Ast &Tree, const FunctionDecl *Function) {
  return Function->isTrivial() || Tree.intrinsicOf(Function).Does == ir::Effect::Instruction;
}

bool needsDestruction(QualType Type) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && !Class->isInvalidDecl() &&
         !Class->hasTrivialDestructor();
}

void destroy(Builder &B, const Place &Object, QualType Type, ir::SiteId Site) {
  if (!needsDestruction(Type))
    return;
  const CXXDestructorDecl *Destructor =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()->getDestructor();
  if (!Destructor) {
    B.gap(ir::GapKind::Access, Site, "a destructor was not found");
    return;
  }
  const auto Offsets = elementsOf(B.Tree, Type);
  if (Offsets.size() * B.Tree.sizeOf(B.Tree.Context.getBaseElementType(Type)) < B.Tree.sizeOf(Type))
    B.gap(ir::GapKind::Access, Site, "only the first elements of a long array are destroyed");
  for (const std::int64_t Offset : llvm::reverse(Offsets))
    B.transient([&] {
      CallBuilder Call(B, Destructor, Site);
      Call.setReceiver(B.addressOf(B.advance(Object, Offset)), Site);
      Call.finish();
    });
}

void destroyMembers(Builder &B, const CXXDestructorDecl *Destructor) {
  const CXXRecordDecl *Class = Destructor->getParent();
  if (Class->isUnion() || Class->isInvalidDecl())
    return;
  const auto Fields = llvm::to_vector(Class->fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    if (needsDestruction(Field->getType()) && !Field->isAnonymousStructOrUnion())
      destroy(B, placeOfField(B, placeOfThis(B), Field), Field->getType(),
              B.Module.siteAt(Field->getLocation()));
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class->bases()))
    if (needsDestruction(Base.getType()) && !Base.isVirtual())
      destroy(B, B.advance(placeOfThis(B), B.Tree.offsetOf(Class, Base)), Base.getType(),
              B.Module.siteAt(Base.getBeginLoc()));
}

} // namespace cudalint::lower
