// Initializes objects: scalars, references, arrays, structs and closures.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/RecordLayout.h>

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr std::uint64_t MaxListElements = 1024;
constexpr std::uint64_t MaxConstructedElements = 64;

} // namespace

void Interpreter::initialize(const Value &To, QualType Type, const Expr *E) {
  if (Type->isReferenceType())
    write(To, PointerType, place(E).Pointer);
  else if (const auto Simple = Code.scalarOf(Type))
    store({To}, *Simple, evaluate(E), E);
  else
    initializeObject(To, Type, E);
}

void Interpreter::initializeObject(const Value &To, QualType Type, const Expr *E) {
  E = unwrap(E);
  if (!step())
    return;
  if (isa<StringLiteral>(E)) {
    forget(To, Code.sizeOf(Type));
  } else if (E->isGLValue()) {
    copy(To, place(E).Pointer, Type, E, E);
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(E)) {
    construct(To, Construction);
  } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
    initializeList(To, List);
  } else if (const auto *Invocation = dyn_cast<CallExpr>(E)) {
    call(Invocation, &To);
  } else if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    initialize(To, Cast->getSubExpr()->getType(), Cast->getSubExpr());
  } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E)) {
    initializeObject(To, Type, Literal->getInitializer());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    for (const auto [Field, Capture] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Capture)
        initializeField(To, Field, Capture);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
    evaluateConditional(Choice, [&](const Expr *Arm) {
      initializeObject(To, Type, Arm);
      return Value();
    });
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(E); Comma && Comma->isCommaOp()) {
    discard(Comma->getLHS());
    initializeObject(To, Type, Comma->getRHS());
  } else if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    if (const Expr *Last = enterStatementExpression(Block))
      initializeObject(To, Type, Last);
  } else if (const auto *Elements = dyn_cast<ArrayInitLoopExpr>(E)) {
    initializeObject(To, Type, Elements->getCommonExpr()->getSourceExpr());
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E)) {
    fillWithZeros(To, Type);
  } else if (const auto *Items = dyn_cast<CXXStdInitializerListExpr>(E)) {
    const QualType Array = Items->getSubExpr()->getType();
    const std::uint64_t Element = Code.sizeOf(Code.Context.getBaseElementType(Array));
    write(To, PointerType, place(Items->getSubExpr()).Pointer);
    write(advance(To, PointerType.Bytes), {Scalar::Unsigned, 8},
          Value::constant(Code.sizeOf(Array) / std::max<std::uint64_t>(Element, 1)));
  } else {
    unsupported(E, IntType);
    forget(To, Code.sizeOf(Type));
  }
}

void Interpreter::initializeField(const Value &Object, const FieldDecl *Field, const Expr *E) {
  const Place Member = placeOfField(Object, Field);
  if (Member.BitField)
    store(Member, typeOf(Field->getType()), evaluate(E), E);
  else
    initialize(Member.Pointer, Field->getType(), E);
}

void Interpreter::initializeList(const Value &To, const InitListExpr *List) {
  const QualType Type = List->getType();
  llvm::ArrayRef<Expr *> Items = List->inits();
  if (Code.sizeOf(Type) == 0 || llvm::is_contained(Items, nullptr))
    return;
  if (List->isTransparent() || List->isStringLiteralInit()) {
    initializeObject(To, Type, Items.front());
    return;
  }
  if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl()) {
    if (const FieldDecl *Chosen = List->getInitializedFieldInUnion(); Chosen && !Items.empty()) {
      initializeField(To, Chosen, Items.front());
      return;
    }
    const ASTRecordLayout &Layout = Code.Context.getASTRecordLayout(Record);
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (!Items.empty())
        initialize(
            advance(To,
                    Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()).getQuantity()),
            Base.getType(), Items.consume_front());
    for (const FieldDecl *Field : Record->fields())
      if (!Items.empty() && !Field->isUnnamedBitField())
        initializeField(To, Field, Items.consume_front());
    return;
  }
  if (List->hasArrayFiller() || Items.empty())
    fillWithZeros(To, Type);
  std::int64_t Offset = 0;
  for (const Expr *Item : Items.take_front(MaxListElements)) {
    initialize(advance(To, Offset), Item->getType(), Item);
    Offset += static_cast<std::int64_t>(Code.sizeOf(Item->getType()));
  }
}

void Interpreter::fillWithZeros(const Value &To, QualType Type) {
  forget(To, Code.sizeOf(Type));
  for (const Leaf &Part : Code.leavesOf(Type))
    write(advance(To, static_cast<std::int64_t>(Part.Offset)), Part.Type, Value());
}

void Interpreter::construct(const Value &To, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (Constructor->isCopyOrMoveConstructor() && copiesBytes(Code, Constructor)) {
    copy(To, place(E->getArg(0)).Pointer, E->getType(), E, E->getArg(0)->IgnoreParenImpCasts());
    return;
  }
  if (E->requiresZeroInitialization())
    fillWithZeros(To, E->getType());
  if (Constructor->isTrivial())
    return;
  const std::uint64_t Size =
      std::max<std::uint64_t>(Code.sizeOf(Code.Context.getBaseElementType(E->getType())), 1);
  const std::uint64_t Count =
      std::clamp<std::uint64_t>(Code.sizeOf(E->getType()) / Size, 1, MaxConstructedElements);
  for (std::uint64_t Index = 0; Index < Count; ++Index) {
    Call C{E,      Constructor, advance(To, static_cast<std::int64_t>(Index * Size)),
           {},     {},          Code.Context.VoidTy,
           nullptr};
    evaluateArguments(C, {E->getArgs(), E->getNumArgs()});
    dispatch(C);
  }
}

void Interpreter::initializeMembers(const CXXConstructorDecl *Constructor) {
  if (Constructor->getParent()->isInvalidDecl())
    return;
  const Value This = frame().This;
  for (const CXXCtorInitializer *Member : Constructor->inits()) {
    const Expr *E = Member->getInit();
    if (const FieldDecl *Field = Member->getMember()) {
      initializeField(This, Field, E);
    } else if (const IndirectFieldDecl *Nested = Member->getIndirectMember()) {
      Value Outer = This;
      for (const NamedDecl *Link : Nested->chain().drop_back())
        Outer = placeOfField(Outer, cast<FieldDecl>(Link)).Pointer;
      initializeField(Outer, Nested->getAnonField(), E);
    } else if (Member->isDelegatingInitializer()) {
      initializeObject(This, E->getType(), E);
    } else if (!Member->isBaseVirtual()) {
      const CharUnits Offset =
          Code.Context.getASTRecordLayout(Constructor->getParent())
              .getBaseClassOffset(Member->getBaseClass()->getAsCXXRecordDecl());
      const Value Base = advance(This, Offset.getQuantity());
      if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E)) {
        Call C{E, Inherited->getConstructor(), Base, {}, {}, Code.Context.VoidTy, nullptr};
        for (const ParmVarDecl *Parameter : Constructor->parameters()) {
          const Value Home = placeOfName(Parameter, E);
          const bool IsByValue =
              !Parameter->getType()->isReferenceType() && Code.scalarOf(Parameter->getType());
          C.Arguments.push_back(IsByValue ? read(Home, typeOf(Parameter->getType()), E) : Home);
          C.Written.push_back(E);
        }
        dispatch(C);
      } else {
        initializeObject(Base, E->getType(), E);
      }
    }
  }
}

} // namespace cudalint::warp
