#include "analyzer/python/Program.h"

#include "analyzer/python/Holes.h"
#include "analyzer/python/Launches.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;

/// Puts the headers that the script writes in the place of their `#include`, each once.
Text inlineHeaders(const Text &Code, const Harvest &Found, std::set<std::string> &Done) {
  static const llvm::Regex Include(R"(^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">])");
  Text Made;
  for (StringRef Rest = Code.view(); !Rest.empty();) {
    StringRef Line = Rest.take_front(std::min(Rest.find('\n'), Rest.size() - 1) + 1);
    Rest = Rest.drop_front(Line.size());
    llvm::SmallVector<StringRef> Parts;
    const auto Header = Line.contains("include") && Include.match(Line, &Parts)
                            ? Found.Headers.find(llvm::sys::path::filename(Parts[1]).str())
                            : Found.Headers.end();
    if (Header != Found.Headers.end()) {
      if (Done.insert(Header->first).second)
        Made += inlineHeaders(Header->second, Found, Done);
      Made.add("\n", Code.slice(Line).Origins.front());
      Line = Line.drop_front(Parts[0].size());
    }
    Made += Code.slice(Line);
  }
  return Made;
}

/// Takes the flags that are known. A macro whose value is not becomes a line of the code.
std::vector<std::string> takeFlags(llvm::ArrayRef<Text> Words, Program &Made) {
  Text &Prelude = Made.Code;
  std::vector<std::string> Flags;
  for (const Text &Word : Words) {
    const std::size_t Sign = Word.view().find('=');
    if (!Word.hasHoles()) {
      Flags.push_back(Word.Bytes);
    } else if (Word.view().starts_with("-D") && Sign < Word.view().find(Text::HoleByte)) {
      Origin At = Word.spanOf(0, Word.size());
      At.Made = Origin::Kind::Generated;
      Prelude.add("#define " + Word.Bytes.substr(2, Sign - 2) + " ", At);
      (Prelude += Word.slice(Sign + 1)).add("\n", At);
    } else if (Word.view().starts_with("-D")) {
      Made.Gaps.push_back(
          {Word.spanOf(0, Word.size()), "", "the macros in these flags are not known"});
      Made.Assumptions = {"the flags define no other macros"};
    } else if (!Flags.empty() &&
               llvm::is_contained<StringRef>(
                   {"-gencode", "--generate-code", "-arch", "-I", "-D", "-o"}, Flags.back())) {
      Flags.pop_back();
    }
  }
  return Flags;
}

} // namespace

std::string identifierFor(StringRef Spelling) {
  std::string Name = "py0_" + Spelling.str();
  std::ranges::replace_if(Name, std::not_fn(llvm::isAlnum), '_');
  return Name;
}

std::string Program::respell(std::string Message) const {
  const auto IsInWord = [&](std::size_t At) {
    return At < Message.size() && isWordByte(Message[At]);
  };
  // A name comes after those that it begins with, so it is replaced before them.
  for (const auto &[Name, Spelling] : llvm::reverse(Spellings))
    for (std::size_t At = 0; (At = Message.find(Name, At)) != std::string::npos;
         At += Spelling.size())
      Message.replace(At, Name.size(),
                      IsInWord(At - 1) || IsInWord(At + Name.size()) ? "{" + Spelling + "}"
                                                                     : Spelling);
  return Message;
}

Program assemble(const Source &Given, const Harvest &Found) {
  Origin At = Given.At;
  At.Made = Origin::Kind::Generated;
  Program Made;
  Made.IsLoose = Given.By == Source::Compiler::Unknown;
  // A string that stands alone is taken for one of PyTorch if it uses its names.
  if (Given.By == Source::Compiler::Torch ||
      (Made.IsLoose && Given.Code.view().contains("torch::")))
    Made.Code.add("#include <torch/types.h>\n#include <cuda.h>\n#include <cuda_runtime.h>\n", At);
  Made.Flags = takeFlags(Given.Flags, Made);
  Made.Varies = llvm::any_of(Given.Flags, [](const Text &Flag) {
    return Flag.view().starts_with("-D") &&
           llvm::any_of(Flag.Origins, std::mem_fn(&Origin::Varies));
  });
  std::set<std::string> Included{Given.FileName};
  Made.Code += inlineHeaders(Given.Code, Found, Included);
  Made.Code.add("\n", At);
  Made.Varies |= llvm::any_of(Made.Code.Origins, std::mem_fn(&Origin::Varies));
  fillHoles(Made, Found.Symbols, At);
  addLaunches(Made, Given, Found.Symbols);
  return Made;
}

} // namespace cudalint::python
