// Shows the project's files and libraries the macros that nvcc predefines, in place of Clang's.
#pragma once

#include "analyzer/frontend/ParseOptions.h"

#include <clang/Lex/Preprocessor.h>

namespace cudalint {

/// The headers of the toolkit and the system keep Clang's, or they would use what only nvcc and GCC
/// have. So the two sets are exchanged whenever the preprocessor goes from one kind to the other.
class NvccMacros : public clang::PPCallbacks {
public:
  /// The preprocessor owns the result.
  static NvccMacros &install(clang::Preprocessor &Reader, const ParseOptions &Options);

  NvccMacros(clang::Preprocessor &Reader, const ParseOptions &Options);
  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *Macro) override;
  void FileChanged(clang::SourceLocation Where, FileChangeReason Reason,
                   clang::SrcMgr::CharacteristicKind Kind, clang::FileID Previous) override;
  /// Leaves Clang's own in force, as a precompiled header must.
  void withdraw();

private:
  clang::MacroInfo *macroOf(llvm::StringRef Body);
  void exchange(clang::SourceLocation Where);

  clang::Preprocessor &Reader;
  std::vector<std::string> LibraryDirs; ///< The `-isystem` folders of third parties.
  /// By name. Nothing for one that nvcc does not define.
  std::map<std::string, std::optional<std::string>> Bodies;
  /// The definitions that are out of force, once there has been an exchange.
  std::vector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>> Hidden;
  bool IsInProject = false;
};

} // namespace cudalint
