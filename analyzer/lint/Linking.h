// Parses what a file needs besides itself: its host pass, its launchers and its callees. With the
// program's arguments given, that is all the host code from `main` on.
#pragma once

#include "analyzer/frontend/ProgramFiles.h"
#include "analyzer/lint/LintOptions.h"
#include "analyzer/lower/Inventory.h"
#include "analyzer/lower/Linker.h"

namespace cudalint {

/// Keeps the other parses alive, since their functions are lowered when they are first run.
class Linking {
public:
  /// Puts their host code into \p Found, which is what \p Home has alone.
  Linking(lower::Lowering &Home, lower::Inventory &Found, const LintOptions &Options,
          Workspace &Shared);

  /// The names by which a run on another file may come to report something in this one.
  std::vector<std::pair<Relation, std::string>> Wanted;
  /// The other files that may launch its kernels. Null stands for one that was not parsed.
  std::vector<lower::Ast *> Launchers;

private:
  struct Guest {
    std::unique_ptr<TranslationUnit> Unit;
    std::optional<lower::Ast> Tree;
    std::optional<lower::Lowering> Module;
    lower::Declarations Has;
  };

  /// Null if it cannot be parsed, or too many have been.
  Guest *parse(const std::string &File, const ParseOptions &Chosen);
  Guest *partner(const std::string &File, bool IsHostPass);
  /// Gives the `main` of another file that leads here, if this one has none.
  std::pair<Guest *, const clang::FunctionDecl *> addProgram(const lower::Inventory &Found);
  void addHostCallees(lower::Lowering &Caller, const lower::Declarations &Has);
  const ProgramFiles &programFiles();
  void addHostPass(lower::Inventory &Found);
  void addLaunchers(lower::Inventory &Found);
  void addCallees(lower::Lowering &Caller, const lower::Declarations &Has);
  void listWanted(const lower::Inventory &Found);

  lower::Lowering &Home;
  const llvm::ArrayRef<const clang::FunctionDecl *> HomeFunctions;
  const ParseOptions &Options;
  const llvm::ArrayRef<std::string> NamedFiles;
  std::optional<ProgramFiles> Program;
  Workspace &Shared;
  lower::Linker Symbols;
  std::map<std::pair<std::string, bool>, Guest> Guests; ///< By path, and whether it is a host pass.
};

} // namespace cudalint
