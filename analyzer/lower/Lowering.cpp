#include "analyzer/lower/Lowering.h"

#include "analyzer/lower/Constructs.h"
#include "analyzer/tuning/Tuning.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>

namespace cudalint::lower {

using namespace clang;

namespace {

/// The variable or member that a pointer was read from.
StringRef nameIn(const Expr *E) {
  while (E) {
    E = E->IgnoreParenCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return plainName(Member->getMemberDecl());
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return plainName(Name->getDecl());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      E = Element->getBase();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      E = Unary->getSubExpr();
    else
      break;
  }
  return "";
}

bool holdsArray(QualType Type) {
  if (Type->isArrayType())
    return true;
  const RecordDecl *Record = Type->getAsRecordDecl();
  return Record && !Record->isInvalidDecl() &&
         llvm::any_of(Record->fields(),
                      [](const FieldDecl *F) { return holdsArray(F->getType()); });
}

ir::Storage storageOf(const VarDecl *Variable) {
  if (Variable->hasAttr<CUDASharedAttr>())
    return Variable->hasExternalStorage() ? ir::Storage::DynamicShared : ir::Storage::Shared;
  if (hasWritten<CUDAConstantAttr>(Variable))
    return ir::Storage::Constant;
  if (hasWritten<CUDADeviceAttr>(Variable))
    return ir::Storage::Device;
  if (Variable->hasLocalStorage())
    return ir::Storage::Automatic;
  return Variable->isStaticLocal() ? ir::Storage::StaticLocal : ir::Storage::Static;
}

/// On the host, the standard library and Thrust are large and tell nothing about a launch, and the
/// runtime's wrappers only hide its calls.
bool isWorthFollowing(const FunctionDecl *Function) {
  return (Function->isConstexpr() || hasWritten<CUDADeviceAttr>(Function) ||
          plainName(Function) == "swap") &&
         plainName(Function->getReturnType()->getAsEnumDecl()) != "cudaError" &&
         !isInNamespace(Function, "thrust") && !isInNamespace(Function, "cub");
}

bool isStatus(QualType Type) {
  const EnumDecl *Codes = Type->getAsEnumDecl();
  return Codes && !Codes->enumerators().empty() &&
         Codes->enumerator_begin()->getName().ends_with_insensitive("success");
}

bool returnsAtOnce(const FunctionDecl *Function) {
  // The standard library may call back into the program.
  if (isInNamespace(Function, "std"))
    return !llvm::is_contained({"join", "get", "wait", "for_each", "invoke", "reset"},
                               plainName(Function)) &&
           Function->getOverloadedOperator() != OO_Call;
  return Function->getBuiltinID() != 0 || Function->isConstexpr();
}

/// A function with several streams chooses between them, and is given none.
ir::GivenStream streamOf(Ast &Tree, const FunctionDecl *Function) {
  using ir::GivenStream;
  llvm::SmallVector<GivenStream, 1> Found;
  bool TakesTensor = false;
  for (const auto [Index, Parameter] : llvm::enumerate(Function->parameters())) {
    const QualType Type = Parameter->getType();
    const auto Position = static_cast<unsigned>(Index);
    const std::string Name = plainName(Parameter).str();
    const bool IsIndirect = !isStream(Type) && !Type->getPointeeType().isNull();
    const QualType Object = IsIndirect ? Type->getPointeeType() : Type;
    const auto How = IsIndirect ? GivenStream::Indirect : GivenStream::Direct;
    const CXXRecordDecl *Record = Object->getAsCXXRecordDecl();
    // One that it can assign is a result.
    if (isStream(Object) && (!IsIndirect || (Type->isReferenceType() && Object.isConstQualified())))
      Found.push_back({How, Position, 0, Name});
    else if (plainName(Record) == "Tensor" && isInNamespace(Record, "at"))
      TakesTensor = true;
    else if (Record && Tree.isInProject(Record) && Tree.sizeOf(Object) != 0)
      for (const FieldDecl *Field : Record->fields())
        if (isStream(Field->getType()) && Field->getAccess() == AS_public)
          Found.push_back({How, Position, Tree.offsetOf(Field),
                           Name + (Type->isPointerType() ? "->" : ".") + Field->getName().str()});
  }
  if (Found.empty() && TakesTensor)
    return {GivenStream::Tensor, 0, 0, "at::cuda::getCurrentCUDAStream()"};
  return Found.size() == 1 ? Found.front() : GivenStream();
}

} // namespace

void Lowering::link(Linker &Table, llvm::ArrayRef<const FunctionDecl *> Definitions) {
  if (std::exchange(Symbols, &Table))
    return;
  Table.offer(*this, Definitions);
  Tree.forgetSummaries();
  Tree.SummarizeElsewhere = [this](const FunctionDecl *Function) {
    const auto [Owner, Definition] = Symbols->resolve(*this, Function);
    return Owner && !Function->hasAttr<CUDAGlobalAttr>()
               ? Owner->Tree.summarize(Definition->getBody())
               : ir::Summary();
  };
}

void Lowering::addTwins(llvm::ArrayRef<const FunctionDecl *> Definitions) {
  if (Stands)
    Stands->addTwins(Definitions);
}

ir::SiteId Lowering::siteOf(const Stmt *Node) {
  const auto [Entry, IsNew] = Sites.try_emplace(Node);
  if (IsNew) {
    // Finding the ends of each operator in a long sum would take quadratic time.
    const auto *Binary = dyn_cast<BinaryOperator>(Node);
    const Stmt *Shown = Stands ? Stands->of(Node) : Node;
    const SourceRange Text = Binary && !Stands ? Binary->getOperatorLoc() : Shown->getSourceRange();
    Map.Sites.add(Shown);
    Entry->second =
        Code.Sites.add({ir::mix(Text.getBegin().getRawEncoding(), Text.getEnd().getRawEncoding()),
                        nameIn(dyn_cast<Expr>(Node)).str()});
  }
  return Entry->second;
}

ir::SiteId Lowering::siteAt(SourceLocation Where) {
  return siteOf(new (Tree.Context) OpaqueValueExpr(Where, Tree.Context.VoidTy, VK_PRValue));
}

ir::SiteId Lowering::twinOf(ir::SiteId Site) {
  Map.Sites.add(Map.Sites[Site]);
  return Code.Sites.add({ir::mix(Code.Sites[Site].Text, 0)});
}

void Lowering::collectLeaves(QualType Type, std::int64_t Offset, StringRef Field,
                             std::vector<ir::Leaf> &Leaves) {
  if (Leaves.size() >= tuning::MaxLeaves || Tree.sizeOf(Type) == 0)
    return;
  const auto Repeat = [&](QualType Element, std::uint64_t Count) {
    for (std::uint64_t I = 0; I < std::min<std::uint64_t>(Count, tuning::MaxLeaves); ++I)
      collectLeaves(Element, Offset + I * Tree.sizeOf(Element), Field, Leaves);
  };
  if (const auto Simple = Tree.scalarOf(Type)) {
    Leaves.push_back({Offset, *Simple, Field.str()});
  } else if (const auto *Array = Tree.Context.getAsConstantArrayType(Type)) {
    Repeat(Array->getElementType(), Array->getZExtSize());
  } else if (const auto *Vector = Type->getAs<VectorType>()) {
    Repeat(Vector->getElementType(), Vector->getNumElements());
  } else if (const auto *Record = Type->getAsCXXRecordDecl()) {
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (!Base.isVirtual())
        collectLeaves(Base.getType(), Offset + Tree.offsetOf(Record, Base), "", Leaves);
    for (const FieldDecl *Member : Record->fields()) {
      if (!Member->isBitField())
        collectLeaves(Member->getType(), Offset + Tree.offsetOf(Member), plainName(Member), Leaves);
      if (Record->isUnion())
        break;
    }
  }
}

ir::TypeId Lowering::typeOf(QualType Type, unsigned Packing) {
  if (Type.isNull())
    return {};
  const auto Simple = Tree.scalarOf(Type);
  const unsigned Alignment = std::min(Tree.alignOf(Type), Packing != 0 ? Packing : ~0U);
  const auto [Entry, IsNew] = Types.try_emplace({Type.getCanonicalType().getTypePtr(), Alignment});
  if (!IsNew)
    return Entry->second;
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  ir::Type Made{Tree.sizeOf(Type), Alignment,           Simple.has_value(),
                Record != nullptr, Type->isArrayType(), Record && Record->isLambda()};
  if (Simple)
    Made.Leaves = {{0, *Simple}};
  else
    collectLeaves(Type, 0, "", Made.Leaves);
  if (Made.IsClosure)
    for (const FieldDecl *Capture : Record->fields())
      if (const QualType Lent = Capture->getType().getNonReferenceType();
          Capture->getType()->isReferenceType() && !Lent.isConstQualified())
        Made.Captures.push_back({Tree.offsetOf(Capture), Tree.sizeOf(Lent)});
  return Entry->second = Code.Types.add(std::move(Made));
}

ir::TypeId Lowering::signatureOf(QualType FunctionType) {
  const auto *Prototype =
      FunctionType.isNull() ? nullptr : FunctionType.getCanonicalType()->getAs<FunctionProtoType>();
  if (!Prototype)
    return {};
  std::vector Parts{Prototype->getReturnType().getTypePtr()};
  for (const QualType Parameter : Prototype->param_types())
    Parts.push_back(Parameter.getTypePtr());
  ir::TypeId &Id = Signatures[Parts];
  return Id = Id ? Id : Code.Types.add({});
}

ir::FunctionId Lowering::add(ir::Function Made, const ValueDecl *Declaration) {
  Home.Origins.add({this, Declaration});
  const auto *Function = dyn_cast<FunctionDecl>(Declaration);
  Map.Functions.add(!Stands ? Declaration : Function ? Stands->of(Function) : nullptr);
  return Code.Functions.add(std::move(Made));
}

ir::VariableId Lowering::variableOf(const VarDecl *Variable) {
  // The kernels that each declare an `extern __shared__` of one name do not share it.
  const auto [Entry, IsNew] = Variables.try_emplace(
      Variable->hasAttr<CUDASharedAttr>() ? Variable : Variable->getCanonicalDecl());
  if (!IsNew)
    return Entry->second;
  if (Symbols)
    if (const auto [Owner, Definition] = Symbols->initializerOf(*this, Variable); Owner)
      return Entry->second = Owner->variableOf(Definition);
  ir::VariableId *Shared = Symbols ? Symbols->sharedId(*this, Variable) : nullptr;
  if (Shared && *Shared)
    return Entry->second = *Shared;
  const QualType Type = Variable->getType();
  ir::Variable Made{plainName(Variable).str(), storageOf(Variable),
                    Tree.sizeOf(Variable->getMostRecentDecl()->getType()),
                    Tree.sizeOf(Tree.Context.getBaseElementType(Type))};
  Made.IsInProject = Tree.isInProject(Variable);
  Made.IsConst = Type.isConstant(Tree.Context);
  Made.IsRestrict = Type.isRestrictQualified();
  Made.IsGridConstant = Variable->hasAttr<CUDAGridConstantAttr>();
  Made.IsArray = Type->isArrayType();
  Made.IsParameter = isa<ParmVarDecl>(Variable);
  Made.HoldsArray = holdsArray(Type);
  Made.IsExported = !Variable->isLocalVarDeclOrParm() && Variable->isExternallyVisible();
  const VarDecl *Definition = nullptr;
  if (const Expr *First = Variable->getAnyInitializer(Definition);
      First && !First->isValueDependent() && !isa<ParmVarDecl>(Variable) &&
      (Made.IsConst || !Variable->hasLocalStorage()))
    Made.Initializer = add({.Name = "initializer of " + Made.Name, .HasBody = true}, Definition);
  Map.Variables.add(Stands ? Stands->of(Variable) : Variable);
  Entry->second = Code.Variables.add(std::move(Made));
  return Shared ? *Shared = Entry->second : Entry->second;
}

ir::FunctionId Lowering::functionOf(const FunctionDecl *Function) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isLambdaStaticInvoker())
    Function = Method->getParent()->getLambdaCallOperator();
  if (const ir::FunctionId Known = Functions.lookup(Function->getCanonicalDecl()))
    return Known;
  if (const auto [Owner, Definition] =
          Symbols ? Symbols->resolve(*this, Function) : Linker::Definition();
      Owner) {
    const ir::FunctionId Linked = Owner->functionOf(Definition);
    return Functions[Function->getCanonicalDecl()] = Linked;
  }
  ir::Function Made{Function->getNameAsString(), Tree.intrinsicOf(Function),
                    signatureOf(Function->getType())};
  Made.IsNoReturn = Function->isNoReturn();
  if (const FunctionDecl *Definition = nullptr; Function->hasBody(Definition)) {
    Function = Definition;
    Made.HasBody = !Definition->isDependentContext();
  }
  Made.Site = siteAt(Function->getLocation());
  Made.IsKernel = Function->hasAttr<CUDAGlobalAttr>();
  Made.IsMain = Function->isMain();
  Made.IsInProject = Tree.isInProject(Function) && (Made.HasBody || Function->getBuiltinID() == 0);
  Made.IsVendored = Made.IsInProject && Tree.Unit.isVendored(Function->getLocation());
  Made.IsGenerated = Function->isImplicit() || Function->isDefaulted();
  // The destructors of the members are all that there is to run.
  Made.HasBody |=
      isa<CXXDestructorDecl>(Function) && Made.IsGenerated && !Function->isDependentContext();
  Made.IsNoInline = Function->hasAttr<NoInlineAttr>();
  Made.IsConstexpr = Function->isConstexprSpecified() && !isLambdaCallOperator(Function);
  Made.TakesOnlyNumbers = llvm::all_of(Function->parameters(), [](const ParmVarDecl *P) {
    return P->getType()->isArithmeticType();
  });
  Made.ReturnsStatus = !Made.IsInProject && isStatus(Function->getReturnType());
  Made.IsEmpty = Made.IsKernel && Function->param_empty() && Function->hasTrivialBody();
  Made.IsWorthFollowing = isWorthFollowing(Function);
  Made.ReturnsAtOnce = Made.Builtin.Does == ir::Effect::None || Made.Builtin.needsArguments()
                           ? returnsAtOnce(Function)
                           : Made.Builtin.Orders != ir::Ordering::Device;
  if (Made.IsInProject && Made.HasBody && !Made.IsKernel)
    Made.Stream = streamOf(Tree, Function);
  if (Made.IsKernel)
    for (const ParmVarDecl *Parameter : Function->parameters())
      Made.Parameters.push_back({variableOf(Parameter), typeOf(Parameter->getType())});
  return Functions[Function->getCanonicalDecl()] = add(std::move(Made), Function);
}

void Lowering::lower(ir::FunctionId Id) {
  ir::Function &Into = Code.Functions[Id];
  const auto [Owner, Declaration] = Home.Origins[Id];
  Builder B(*Owner, Into, dyn_cast<FunctionDecl>(Declaration));
  Into.Body = B.region([&] {
    if (B.Function)
      lowerBody(B);
    else
      lowerInitializer(B, cast<VarDecl>(Declaration));
  });
  if (Into.IsInProject)
    Into.Holds = Owner->Tree.summarize(B.Function->getBody());
  Into.IsLowered = true;
}

ir::Module Lowering::exportProject(llvm::ArrayRef<const FunctionDecl *> Definitions) {
  for (const FunctionDecl *Function : Definitions)
    if (!Function->isDependentContext() && !Function->isImplicit())
      functionOf(Function);
  // Lowering one adds those that it names.
  for (ir::FunctionId Next{1}; Next.Index < Code.Functions.Entries.size(); ++Next.Index)
    if (Code.Functions[Next].HasBody && Code.Functions[Next].IsInProject)
      define(Next);
  ir::Module Copy = Code;
  for (ir::SiteId Next{1}; Next.Index < Copy.Sites.Entries.size(); ++Next.Index)
    if (const SourceLocation Where = Map.locationOf(Next); Where.isValid())
      Copy.Sites[Next].Line = Tree.Unit.sources().getExpansionLineNumber(Where);
  return Copy;
}

} // namespace cudalint::lower
