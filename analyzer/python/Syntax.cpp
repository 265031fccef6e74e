#include "analyzer/python/Syntax.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <tree_sitter/api.h>

#include <memory>

// NOLINTNEXTLINE(readability-identifier-naming): the grammar's name.
extern "C" const TSLanguage *tree_sitter_python();

namespace cudalint::python {
namespace {

/// A sum of that many terms nests that deep. What lies below it is left out, and so not known.
constexpr unsigned MaxDepth = 1000;

const Node &noNode() {
  static const Node Nothing;
  return Nothing;
}

class Copier {
public:
  Copier(llvm::StringRef Code, llvm::StringRef Part, std::uint16_t File)
      : Code(Code), Start(Part.begin() - Code.begin()), File(File) {}

  /// \p Readable has the size of the part.
  Syntax parse(const std::string &Readable) {
    const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> Parser(ts_parser_new(),
                                                                        ts_parser_delete);
    ts_parser_set_language(Parser.get(), tree_sitter_python());
    const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> Tree(
        ts_parser_parse_string(Parser.get(), nullptr, Readable.data(), Readable.size()),
        ts_tree_delete);
    TSTreeCursor Cursor = ts_tree_cursor_new(ts_tree_root_node(Tree.get()));
    Made = {};
    copy(Cursor, Made.Root, 0);
    ts_tree_cursor_delete(&Cursor);
    return std::move(Made);
  }

private:
  void copy(TSTreeCursor &Cursor, Node &To, unsigned Depth) {
    const TSNode From = ts_tree_cursor_current_node(&Cursor);
    const char *Field = ts_tree_cursor_current_field_name(&Cursor);
    To = {Depth < MaxDepth ? ts_node_type(From) : "",
          Field ? Field : "",
          {},
          File,
          Start + ts_node_start_byte(From),
          Start + ts_node_end_byte(From)};
    To.Spelling = Code.slice(To.Begin, To.End);
    if (!Made.Error && (ts_node_is_error(From) || ts_node_is_missing(From)))
      Made.Error = To.Begin;
    if (To.Kind.empty() || To.Kind == "string_content" || !ts_tree_cursor_goto_first_child(&Cursor))
      return;
    for (bool HasMore = true; HasMore; HasMore = ts_tree_cursor_goto_next_sibling(&Cursor)) {
      Node Child;
      copy(Cursor, Child, Depth + 1);
      if (Child.Kind == "comment")
        Made.Comments.push_back(Child.Spelling);
      else if (Child.Kind != "line_continuation" &&
               (ts_node_is_named(ts_tree_cursor_current_node(&Cursor)) ||
                Child.Field.starts_with("operator") || (To.Kind == "slice" && Child.Kind == ":")))
        To.Children.push_back(std::move(Child));
    }
    ts_tree_cursor_goto_parent(&Cursor);
  }

  llvm::StringRef Code;
  unsigned Start;
  std::uint16_t File;
  Syntax Made;
};

/// Puts a name in the place of each command of IPython.
void hideMagics(std::string &Code) {
  const llvm::Regex Magic("^[ \t]*([A-Za-z_][A-Za-z0-9_]* *= *)?([%!?][A-Za-z./%!?].*)$");
  const llvm::Regex Timer("^[ \t]*(%time(it)?( +-[nrp] *[0-9]+| +-[a-z])* )");
  bool IsContinued = false;
  for (const llvm::StringRef Line : llvm::split(Code, '\n')) {
    llvm::SmallVector<llvm::StringRef> Parts;
    // What is timed is a statement of Python.
    if (!IsContinued && Timer.match(Line, &Parts)) {
      Code.replace(Parts[1].begin() - Code.data(), Parts[1].size(),
                   "_;" + std::string(Parts[1].size() - 2, ' '));
      continue;
    }
    if (!IsContinued &&
        (!Magic.match(Line, &Parts) || Line.contains(R"(""")") || Line.contains("'''")))
      continue;
    const llvm::StringRef Command = IsContinued ? Line : Parts[2];
    const std::size_t Begin = Command.begin() - Code.data();
    const bool WasContinued = std::exchange(IsContinued, Line.rtrim().ends_with("\\"));
    Code.replace(Begin, Command.size(), Command.size(), ' ');
    if (!WasContinued)
      Code[Begin] = '_';
  }
}

} // namespace

const Node *Node::find(llvm::StringRef Name) const {
  const auto Found = std::ranges::find(Children, Name, &Node::Field);
  return Found == Children.end() ? nullptr : &*Found;
}

const Node &Node::operator[](llvm::StringRef Name) const {
  const Node *Found = find(Name);
  return Found ? *Found : noNode();
}

const Node &Node::child(std::size_t Index) const {
  return Index < Children.size() ? Children[Index] : noNode();
}

void Node::walk(llvm::function_ref<bool(const Node &)> Visit) const {
  if (Visit(*this))
    for (const Node &Child : Children)
      Child.walk(Visit);
}

bool Node::contains(llvm::StringRef Wanted) const {
  return Kind == Wanted ||
         llvm::any_of(Children, [&](const Node &Child) { return Child.contains(Wanted); });
}

Syntax parse(llvm::StringRef Code, llvm::StringRef Part, std::uint16_t File, bool HasMagics) {
  // The grammar knows neither other encodings than UTF-8 nor lines that end in CR alone.
  std::string Readable = Part.str();
  for (std::size_t At = 0; At < Part.size(); ++At)
    if (!llvm::isASCII(Part[At]))
      Readable[At] = '_';
    else if (Part[At] == '\r' && !Part.substr(At).starts_with("\r\n"))
      Readable[At] = '\n';
  Copier Reader(Code, Part, File);
  Syntax Made = Reader.parse(Readable);
  if (!Made.Error || !HasMagics)
    return Made;
  hideMagics(Readable);
  return Reader.parse(Readable);
}

} // namespace cudalint::python
