// Paths, the environment, and the sources that a script reads and writes. Nothing is really
// written, and only files with the suffixes of C++ and CUDA are read.
#include "analyzer/python/Evaluator.h"

#include <llvm/Support/Path.h>

namespace cudalint::python {

namespace path = llvm::sys::path;

Value Evaluator::joinPaths(llvm::ArrayRef<Value> Parts, const Node &At) {
  Text Joined;
  for (const Value &Part : Parts) {
    const Text Next = toText(Part, At);
    if (Next.view().starts_with("/"))
      Joined = {};
    else if (Joined.size() > 0 && !Joined.view().ends_with("/"))
      Joined.add("/", At.origin());
    Joined += Next;
  }
  return string(std::move(Joined), At);
}

Value Evaluator::read(const Value &File, const Node &At) {
  const auto Name = exactText(File);
  if (!Name || !isSourceName(*Name))
    return fresh(At);
  if (const auto Own = Found.Headers.find(path::filename(*Name).str()); Own != Found.Headers.end())
    return string(Own->second, At);
  const auto Number = Shared.Files.open(*Name);
  if (!Number)
    return fresh(At);
  const Script &Read = Shared.Files[*Number];
  return string(
      Text::plain(Read.code(), *Number, Read.offsetOf(Read.Cells.front().Body), Read.code().size()),
      At);
}

Value Evaluator::callFileMethod(Object &File, StringRef Name, const Call &Given) {
  const Value &Where = File.Items.front();
  if (Name == "read")
    return read(Where, Given.At);
  if (Name == "readlines")
    return callMethod(read(Where, Given.At), "splitlines", {Given.At, {true}});
  const StringRef Full = textIn(Where) ? textIn(Where)->view() : "";
  if (Name == "write" && isSourceName(Full) && textIn(Given.get(0))) {
    // Each part that is added takes the place of what the file was before it.
    const Value Old = File.Names.lookup("content");
    const Value New = isNone(Old) ? Given.get(0) : operate("+", Old, Given.get(0), Given.At);
    File.Names["content"] = New;
    if (File.Code)
      File.Code->IsIncomplete = true;
    if (const Text *Content = textIn(New))
      File.Code = Found.addFile(path::filename(Full).str(), *Content, Given.At.origin());
    if (File.Code)
      Compiled.push_back(File.Code);
  }
  return fresh(Given.At);
}

std::optional<Value> Evaluator::pathAttribute(const Text &File, StringRef Name, const Node &At) {
  if (Name == "parent")
    return string(File.slice(path::parent_path(File.view())), At);
  if (Name == "name" && !File.view().ends_with("/"))
    return string(File.slice(path::filename(File.view())), At);
  if (Name != "parents")
    return std::nullopt;
  Object *Folders = make(Kind::Tuple);
  for (StringRef Folder = path::parent_path(File.view()); !Folder.empty() && spend();
       Folder = path::parent_path(Folder))
    Folders->Items.push_back(string(File.slice(Folder), At));
  return Folders;
}

std::optional<Value> Evaluator::callPathMethod(const Value &File, StringRef Name,
                                               const Call &Given) {
  if (llvm::is_contained({"resolve", "absolute", "as_posix", "expanduser"}, Name))
    return File;
  if (Name == "open")
    return make(Kind::File, {File});
  if (Name == "read_text" || Name == "read_bytes" || Name == "write_text" || Name == "write_bytes")
    return callFileMethod(*make(Kind::File, {File}), Name.split('_').first, Given);
  if (Name != "joinpath" && Name != "with_name")
    return std::nullopt;
  std::vector<Value> Parts{Name == "joinpath" ? File : attribute(File, "parent", Given.At)};
  llvm::append_range(Parts, Given.Positional);
  return joinPaths(Parts, Given.At);
}

void Evaluator::setEnvironment(const Value &Name, const Value &Setting) {
  if (const auto List = exactText(Setting); List && exactText(Name) == "TORCH_CUDA_ARCH_LIST")
    Found.TorchArchitectures = *List;
}

std::optional<Value> Evaluator::callSystem(StringRef Name, const Call &Given) {
  Value First = Given.get(0);
  if (Name == "open" || Name == "io.open")
    return make(Kind::File, {Given.get(0, "file")});
  if (Name == "os.path.join" || Name == "pathlib.Path")
    return joinPaths(Given.Positional, Given.At);
  if (llvm::is_contained({"os.path.abspath", "os.path.realpath", "os.path.normpath", "os.fspath"},
                         Name))
    return First;
  if (Name == "os.path.dirname" && textIn(First))
    return pathAttribute(*textIn(First), "parent", Given.At);
  if (Name == "os.environ.setdefault")
    setEnvironment(First, Given.get(1));
  if (Name == "os.environ.get" || Name == "os.getenv" || Name == "os.environ.setdefault") {
    // As in a run for which the variable is not set.
    HasGuessed = true;
    const Value Default = Given.get(1, "default");
    return isNone(Default) ? derived("environ " + keyOf(First), Given.At.Spelling) : Default;
  }
  if (Name.starts_with("subprocess.") || Name == "os.system")
    Found.addCommand(textIn(First) ? splitWords(*textIn(First)) : wordsOf(First, Given.At));
  return std::nullopt;
}

} // namespace cudalint::python
