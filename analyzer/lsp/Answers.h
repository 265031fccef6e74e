// Turns the report of one file into what the protocol asks for.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/lsp/OpenNotebook.h"

namespace cudalint::lsp {

/// What the client has open, by canonical path.
struct OpenFiles {
  std::map<std::string, std::string> Uris; ///< In its own spelling.
  std::map<std::string, OpenNotebook> Notebooks;
};

/// The first and the last, counted from 1.
using LineRange = std::pair<unsigned, unsigned>;

/// The URIs are those of the file, or of a notebook's cells.
class Answers {
public:
  Answers(const Report &Whole, const std::string &Path, const Overlay &Texts,
          const OpenFiles &Client);

  /// By URI, for the documents that have any.
  std::map<std::string, Json> diagnostics();
  Json hover(const std::string &Uri, Position At);
  /// The lines of the file that a range of one of its documents touches.
  LineRange linesIn(const std::string &Uri, const Json &Range) const;
  Json inlayHints(LineRange Asked);
  Json codeActions(LineRange Asked);

private:
  const SourceText &linesOf(const std::string &File);
  const OpenNotebook *notebookOf(const std::string &File) const;
  Span spanOf(const Location &Where);
  std::string reword(const std::string &Message) const;
  Json diagnosticOf(const Finding &F);
  Json actionFor(const Finding &F, const std::string &Title, llvm::ArrayRef<Edit> Edits);
  Json hintAfter(const Location &Where, const std::string &Label, const std::string &Tooltip);
  /// The worst of each site of the file, in order.
  std::vector<const AccessReport *> accesses() const;

  const Report &Whole;
  std::string Path, Shown;
  const Overlay &Texts;
  const OpenFiles &Client;
  const OpenNotebook *Book; ///< If the file is open as one.
  std::map<std::string, std::string> Read;
  std::map<std::string, SourceText> Lines;
};

} // namespace cudalint::lsp
