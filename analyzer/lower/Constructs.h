// Lowers the constructs of the language. They nest freely, so their files all call each other.
#pragma once

#include "analyzer/lower/Builder.h"

namespace cudalint::lower {

// Expressions.cpp
/// Of a scalar. An expression without a value gives the register 0, which holds 0.
Reg lowerValue(Builder &B, const clang::Expr *E);
/// A scalar's value, or else the address of the object.
Reg lowerOperand(Builder &B, const clang::Expr *E);
void discard(Builder &B, const clang::Expr *E);
/// These two give the place that was changed.
Place lowerAssignment(Builder &B, const clang::BinaryOperator *E, Reg &Assigned);
Place lowerIncrement(Builder &B, const clang::UnaryOperator *E, Reg &Old);
Reg lowerElement(Builder &B, Reg Pointer, Reg Index, const clang::Expr *Written, std::int64_t Size);
ir::Operator operatorOf(clang::BinaryOperatorKind Kind);

// Places.cpp
Place lowerPlace(Builder &B, const clang::Expr *E);
/// The object that \p E stands for or, if it is a pointer, leads to.
Place lowerObject(Builder &B, const clang::Expr *E);
Place placeOfName(Builder &B, const clang::ValueDecl *Name, const clang::Expr *E);
Place placeOfField(Builder &B, const Place &Object, const clang::FieldDecl *Field);
Place placeOfThis(Builder &B);
/// Moves between a class and its base. Other casts leave \p Object as it is.
Place castClass(Builder &B, const clang::CastExpr *E, const Place &Object);

// Objects.cpp
void initialize(Builder &B, const Place &To, clang::QualType Type, const clang::Expr *E);
void initializeMembers(Builder &B, const clang::CXXConstructorDecl *Constructor);
void copyObject(Builder &B, const Place &To, const Place &From, clang::QualType Type,
                const clang::Expr *ToSite, const clang::Expr *FromSite);
/// Whether a copy constructor or assignment does no more than copy the object's bytes.
bool copiesBytes(Ast &Tree, const clang::FunctionDecl *Function);
bool needsDestruction(clang::QualType Type);
void destroy(Builder &B, const Place &Object, clang::QualType Type, ir::SiteId Site);
void destroyMembers(Builder &B, const clang::CXXDestructorDecl *Destructor);

// Calls.cpp
/// A call whose operands are being gathered.
struct CallBuilder {
  CallBuilder(Builder &B, const clang::FunctionDecl *Callee, ir::SiteId Site);
  void setReceiver(Reg Object, ir::SiteId Site);
  void add(Reg Operand, const clang::Expr *Written);
  Reg finish();

  Builder &B;
  const clang::FunctionDecl *Callee;
  ir::Call Made;
  ir::Op Op;
};
/// A struct is returned at \p Destination.
Reg lowerCall(Builder &B, const clang::CallExpr *E, const Place *Destination);

// Conditions.cpp
ir::Region lowerCondition(Builder &B, const clang::Expr *E,
                          const clang::Stmt *Declaration = nullptr);
/// \p Arm is called for both values of \p Condition. \p Site is null in an expression.
Reg lowerChoice(Builder &B, const clang::Expr *Condition, const clang::Stmt *Site,
                llvm::function_ref<Reg(bool)> Arm);
Reg lowerConditional(Builder &B, const clang::AbstractConditionalOperator *E,
                     llvm::function_ref<Reg(const clang::Expr *)> Arm);

// Statements.cpp
void lowerBody(Builder &B);
void lowerInitializer(Builder &B, const clang::VarDecl *Variable);
void lowerStatement(Builder &B, const clang::Stmt *S);
/// Calls \p Last with the expression that is left when the other statements have run, if any is.
void lowerStatementExpression(Builder &B, const clang::StmtExpr *E,
                              llvm::function_ref<void(const clang::Expr *)> Last);

// Loops.cpp
void lowerLoop(Builder &B, const clang::Stmt *S, unsigned Pragma);

// InlinePtx.cpp
void lowerAsm(Builder &B, const clang::GCCAsmStmt *S);
bool mayExit(const clang::GCCAsmStmt *S);

} // namespace cudalint::lower
