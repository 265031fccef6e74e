#include "analyzer/lsp/Silencing.h"

#include "analyzer/python/Literals.h"
#include "analyzer/triage/Suppressions.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::lsp {
namespace {

using llvm::StringRef;
using python::Node;

/// Offsets are those of the script's code.
struct Insertion {
  unsigned At;
  std::string Text;
};

/// The outermost literal that has \p Offset between its quotes.
const Node *literalAt(const Node &Root, unsigned Offset) {
  const Node *Found = nullptr;
  Root.walk([&](const Node &Part) {
    if (Offset <= Part.Begin || Part.End <= Offset)
      return false;
    if (Part.Kind == "string")
      Found = &Part;
    return Found == nullptr;
  });
  return Found;
}

/// Whether what is put at \p Offset is text of \p Literal, and not of one of its fields.
bool isText(const Node &Literal, unsigned Offset) {
  return llvm::any_of(Literal.Children, [&](const Node &Part) {
    return Part.Kind == "string_content" && Part.Begin <= Offset && Offset <= Part.End;
  });
}

class Silencer {
public:
  Silencer(const Finding &F, const python::Script &File, const python::Cell &Around)
      : File(File), Around(Around), Lines(File.code()), Name("cuda-" + F.Rule),
        Begin(File.codeOffsetAt(F.Where.Offset)), End(File.codeOffsetAt(F.Where.EndOffset)),
        LineStart(Lines.startOf(Lines.lineAt(Begin))) {
    if (LineStart > File.offsetOf(Around.Body))
      Above = Lines.line(Lines.lineAt(Begin) - 1);
  }

  /// The best first.
  std::vector<Insertion> candidates() const {
    std::vector<Insertion> All;
    const std::string Opening = (SuppressionWord + "NEXTLINE(").str();
    if (const std::size_t At = Above.find(Opening); At != StringRef::npos)
      All.push_back({File.offsetOf(Above.substr(At + Opening.size())), Name + ", "});
    if (Around.Parsed)
      addForPython(Around.Parsed->Root, All);
    else if (isContinued()) // A line that continues a macro must go on doing so.
      All.push_back(lineAbove("/* ", " */ \\"));
    else
      All.push_back(lineAbove("// "));
    return All;
  }

private:
  bool isContinued() const { return Above.ends_with("\\"); }
  std::string comment(StringRef Form = "") const {
    return (SuppressionWord + Form + "(" + Name + ")").str();
  }

  Insertion lineAbove(StringRef Opening, StringRef Closing = "") const {
    const StringRef Indent = Lines.line(Lines.lineAt(Begin)).take_while(llvm::isSpace);
    return {LineStart, (Indent + Opening + comment("NEXTLINE") + Closing + "\n").str()};
  }

  void addForPython(const Node &Root, std::vector<Insertion> &All) const {
    const Node *Holder = literalAt(Root, Begin), *Outer = literalAt(Root, LineStart);
    if (!isContinued() && !Outer)
      All.push_back(lineAbove("# "));
    else if (!isContinued() && Outer == Holder && isText(*Outer, LineStart) &&
             python::Quoting::of(Outer->Spelling).IsTriple)
      All.push_back(lineAbove("// "));
    for (const unsigned Number : llvm::seq_inclusive(Lines.lineAt(Begin), Lines.lineAt(End))) {
      const StringRef Line = Lines.line(Number);
      const unsigned LineEnd = Lines.startOf(Number) + Line.size();
      if (!Line.ends_with("\\") && !literalAt(Root, LineEnd))
        All.push_back({LineEnd, "  # " + comment()});
    }
    // Behind one of these stands the name of a field, for `format` or a template.
    if (Holder && isText(*Holder, Begin) && !StringRef("{$%").contains(File.code()[Begin - 1]))
      All.push_back({Begin, (File.code()[Begin - 1] == '/' ? " /* " : "/* ") + comment() + " */ "});
  }

  const python::Script &File;
  const python::Cell &Around;
  SourceText Lines;
  std::string Name;
  unsigned Begin, End, LineStart;
  StringRef Above; ///< Empty for the first line of a cell.
};

/// Whether the rule's name then stands in what the reader of suppressions takes for a comment.
bool isRead(const python::Script &File, const Insertion &Added, const Edit &Change) {
  std::string Bytes = File.Bytes;
  Bytes.insert(Change.Where.Offset, Change.Text);
  const auto Edited = llvm::expectedToOptional(python::Script::create(File.Path, std::move(Bytes)));
  const std::size_t Name = Added.At + Added.Text.find("cuda-");
  return Edited && llvm::any_of((*Edited)->comments(), [&](StringRef Comment) {
           const unsigned Start = (*Edited)->offsetOf(Comment);
           return Start <= Name && Name < Start + Comment.size();
         });
}

} // namespace

std::optional<Edit> silence(const Finding &F, const python::Script &File) {
  const python::Cell *Around = File.cellAt(File.codeOffsetAt(F.Where.Offset));
  if (!Around)
    return std::nullopt;
  for (const Insertion &Added : Silencer(F, File, *Around).candidates())
    if (Edit Change{File.locate(Added.At, Added.At), File.encode(Added.Text, Added.At)};
        isRead(File, Added, Change))
      return Change;
  return std::nullopt;
}

} // namespace cudalint::lsp
