// Finds where another build of the same source could read the code that a proof rests on otherwise.
#pragma once

#include "analyzer/proof/NameIndex.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {

/// A proof sees one configuration, and its edit goes into all of them. So it holds only if no
/// `#if`, no macro of the build and no unseen template argument bears on the code, or on anything
/// that the code names, however indirectly.
class Variability {
public:
  using Node = llvm::PointerUnion<const clang::Decl *, const clang::Stmt *>;

  Variability(lower::Ast &Code, const TextIndex &Text, NameIndex &Names)
      : Code(Code), Text(Text), Names(Names) {}

  /// The reasons why \p Subjects or \p Launches may differ, or nothing.
  std::vector<std::string> doubtsAbout(llvm::ArrayRef<Node> Subjects,
                                       llvm::ArrayRef<Reference> Launches);

private:
  enum class Cause : std::uint8_t {
    Directive,
    Choice,
    SkippedUse,
    SkippedHeader,
    Assert,
    Arguments
  };
  /// What the text of one node shows, and which others it names.
  struct Reading {
    std::vector<std::pair<Cause, std::string>> Doubts;
    llvm::SetVector<const clang::Decl *> Named;
  };
  class Reader;

  const Reading &read(Node Subject);
  void readText(clang::SourceRange Range, const std::string &Name, Reading &Found);
  void readName(const clang::NamedDecl *Name, Reading &Found);
  void addInstantiations(const clang::FunctionDecl *Function, llvm::SetVector<Node> &Nodes,
                         llvm::DenseSet<const clang::FunctionDecl *> &Seen, Reading &Found);

  lower::Ast &Code;
  const TextIndex &Text;
  NameIndex &Names;
  std::map<const void *, Reading> Readings;
};

/// "a, b and c", cut short if there are many.
std::string listBriefly(llvm::ArrayRef<std::string> Items);

} // namespace cudalint
