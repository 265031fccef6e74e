// Turns the report of one document into what the protocol asks for.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/finding/SourceText.h"
#include "analyzer/output/JsonWriting.h"

namespace cudalint::lsp {

/// Positions count from 0, and characters in UTF-16 units.
class Answers {
public:
  /// \p Uris holds the client's own spelling for each open document, by canonical path.
  Answers(const Report &Whole, const std::string &Path, const Overlay &Texts,
          const std::map<std::string, std::string> &Uris);

  Json diagnostics();
  Json hover(const Json &Position);
  Json inlayHints(const Json &Range);
  Json codeActions(const Json &Range);

private:
  const SourceText &linesOf(const std::string &File);
  std::string uriFor(const std::string &File) const;
  Json positionAt(const std::string &File, unsigned Offset);
  Json rangeOf(const Location &Where);
  bool contains(const Location &Where, const Json &Position);
  Json diagnosticOf(const Finding &F);
  Json suppression(const Finding &F);
  /// The worst of each site of the document, in order.
  std::vector<const AccessReport *> accesses() const;

  const Report &Whole;
  std::string Shown;
  const Overlay &Texts;
  const std::map<std::string, std::string> &Uris;
  std::map<std::string, std::string> Read;
  std::map<std::string, SourceText> Lines;
};

/// A diagnostic that belongs to no place.
Json diagnosticAtTop(int Severity, const std::string &Message);

} // namespace cudalint::lsp
