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
  /// Lets other parses reach the kernels and the device functions among \p Definitions. Of two with
  /// one name, the first stands.
  void offer(Lowering &Owner, llvm::ArrayRef<const clang::FunctionDecl *> Definitions);

  struct Definition {
    Lowering *Owner = nullptr;
    const clang::FunctionDecl *Function = nullptr;
  };
  /// What \p Function of \p User stands for, if that is in another parse. It has no owner if not.
  Definition resolve(Lowering &User, const clang::FunctionDecl *Function) const;

  /// Where the id of a variable in the device's memory is kept that several parses share, or null.
  ir::VariableId *sharedId(Lowering &User, const clang::VarDecl *Variable);

private:
  llvm::StringMap<Definition> Functions;
  llvm::StringMap<ir::VariableId> Variables;
};

/// Whether another file can launch or call \p Function on the device, by a declaration alone.
bool isExportedToDevice(const clang::FunctionDecl *Function);

} // namespace cudalint::lower
