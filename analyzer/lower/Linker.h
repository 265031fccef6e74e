// Joins the code of several parses into one module, by the mangled names of functions and
// variables.
#pragma once

#include "analyzer/ir/Ids.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/StringMap.h>

namespace cudalint::lower {

class Lowering;

class Linker {
public:
  /// With \p JoinsHostCode, the host's functions and variables are linked as the device's are.
  explicit Linker(bool JoinsHostCode) : JoinsHostCode(JoinsHostCode) {}

  /// Lets other parses reach the kernels and the device functions among \p Definitions. Of two with
  /// one name, the first stands.
  void offer(Lowering &Owner, llvm::ArrayRef<const clang::FunctionDecl *> Definitions);

  struct Definition {
    Lowering *Owner = nullptr;
    const clang::FunctionDecl *Function = nullptr;
  };
  /// What \p Function of \p User stands for, if that is in another parse. It has no owner if not.
  Definition resolve(Lowering &User, const clang::FunctionDecl *Function) const;

  /// The parse that gives \p Variable of \p User its first value, if that is another, and its
  /// declaration there.
  std::pair<Lowering *, const clang::VarDecl *> initializerOf(Lowering &User,
                                                              const clang::VarDecl *Variable) const;

  /// Where the id of a variable in the device's memory is kept that several parses share, or null.
  ir::VariableId *sharedId(Lowering &User, const clang::VarDecl *Variable);

private:
  bool isLinked(const clang::FunctionDecl *Function) const;

  void offerVariables(Lowering &Owner, const clang::DeclContext *Scope);

  const bool JoinsHostCode;
  llvm::StringMap<std::pair<Lowering *, const clang::VarDecl *>> Initialized;
  llvm::StringMap<Definition> Functions;
  llvm::StringMap<ir::VariableId> Variables;
};

/// Whether another file can launch or call \p Function on the device, by a declaration alone.
bool isExportedToDevice(const clang::FunctionDecl *Function);
/// The same for a call on the host.
bool isExportedToHost(const clang::FunctionDecl *Function);

} // namespace cudalint::lower
