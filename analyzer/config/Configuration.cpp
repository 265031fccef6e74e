#include "analyzer/config/Configuration.h"

#include "analyzer/finding/SourceText.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/ir/HintText.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace cudalint {
namespace {

namespace yaml = llvm::yaml;
using llvm::StringRef;

constexpr std::array<StringRef, 12> SharedKeys = {
    "select", "enable",   "ignore",  "severities", "min-severity", "min-impact",
    "arch",   "includes", "defines", "assume",     "gpu",          "args"};

constexpr StringRef BackslashAdvice =
    "a backslash in double quotes starts an escape; write '/', or use single quotes";

/// Stops at the first error. Nodes can be read only once and in order.
class Reader {
public:
  Reader(StringRef Path, llvm::ArrayRef<Rule> Rules) : Path(Path), Rules(Rules) {
    Made.Folder = llvm::sys::path::parent_path(Path);
    Sources.setDiagHandler(
        [](const llvm::SMDiagnostic &Problem, void *Self) {
          static_cast<Reader *>(Self)->fail(Problem.getLoc(),
                                            Problem.getMessage().contains("escape code")
                                                ? BackslashAdvice
                                                : Problem.getMessage());
        },
        this);
  }

  llvm::Expected<Configuration> read(StringRef Text) {
    yaml::Stream Stream(Text, Sources);
    for (auto Document = Stream.begin(); Failure.empty() && Document != Stream.end();) {
      readSection(Document->getRoot(), Made.Common, nullptr);
      if (Failure.empty())
        ++Document;
    }
    if (!Failure.empty())
      return llvm::createStringError(Failure);
    return std::move(Made);
  }

private:
  void fail(llvm::SMLoc Where, const llvm::Twine &Message) {
    if (!Failure.empty())
      return;
    const StringRef Text = Sources.getMemoryBuffer(Sources.getMainFileID())->getBuffer();
    const unsigned Line = Sources.FindBufferContainingLoc(Where) != 0
                              ? SourceText(Text).lineAt(Where.getPointer() - Text.begin())
                              : 1;
    Failure = (displayPath(Path) + ":" + llvm::Twine(Line) + ": " + Message).str();
  }
  void fail(const yaml::Node *At, const llvm::Twine &Message) {
    fail(At ? At->getSourceRange().Start : llvm::SMLoc(), Message);
  }
  bool check(const yaml::Node *At, llvm::Error Error) {
    if (Error)
      fail(At, llvm::toString(std::move(Error)));
    return Failure.empty();
  }

  std::string textOf(yaml::Node *Node) {
    llvm::SmallString<64> Storage;
    if (auto *Scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(Node))
      return Scalar->getValue(Storage).str();
    fail(Node, llvm::isa_and_nonnull<yaml::AliasNode>(Node)
                   ? "put a value that starts with '*' in quotes"
                   : "expected a single value");
    return "";
  }

  /// A single item counts as a list of one.
  void forEachItem(yaml::Node *Node, llvm::function_ref<void(yaml::Node *)> Visit) {
    auto *List = llvm::dyn_cast_or_null<yaml::SequenceNode>(Node);
    if (!List) {
      if (!llvm::isa_and_nonnull<yaml::NullNode>(Node))
        Visit(Node);
      return;
    }
    for (yaml::Node &Item : *List)
      if (Visit(&Item); !Failure.empty())
        return;
  }

  void forEachKey(yaml::Node *Node,
                  llvm::function_ref<void(yaml::Node *, StringRef, yaml::Node *)> Visit) {
    auto *Map = llvm::dyn_cast_or_null<yaml::MappingNode>(Node);
    if (!Map) {
      if (!llvm::isa_and_nonnull<yaml::NullNode>(Node))
        fail(Node, "expected 'key: value'");
      return;
    }
    llvm::StringSet<> Seen;
    for (yaml::KeyValueNode &Entry : *Map) {
      const std::string Key = textOf(Entry.getKey());
      if (!Seen.insert(Key).second)
        fail(Entry.getKey(), "'" + Key + "' is given twice");
      if (Failure.empty())
        Visit(Entry.getKey(), Key, Entry.getValue());
      if (!Failure.empty())
        return;
    }
  }

  template <typename Enum> Enum choiceOf(yaml::Node *Node, StringRef What) {
    const std::array<StringRef, 3> Names = {nameOf(Enum{0}), nameOf(Enum{1}), nameOf(Enum{2})};
    const std::string Name = textOf(Node);
    return check(Node, checkName(What, Name, Names))
               ? static_cast<Enum>(llvm::find(Names, Name) - Names.begin())
               : Enum{};
  }

  /// The text of a path or a pattern. YAML reads "src\tests" with a tab in it.
  std::string pathTextOf(yaml::Node *Node) {
    std::string Text = textOf(Node);
    const auto *Scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(Node);
    for (StringRef Raw = Scalar && Scalar->getRawValue().starts_with("\"") ? Scalar->getRawValue()
                                                                           : "";
         !(Raw = Raw.split('\\').second).empty(); Raw = Raw.drop_front())
      if (StringRef("0abefnrtvLNP_").contains(Raw.front()))
        fail(Node, BackslashAdvice);
    return Text;
  }

  std::string pathOf(yaml::Node *Node) {
    const auto Resolve = [&](const std::string &Text) {
      return canonicalPath(llvm::sys::path::is_absolute(Text) ? Text : Made.Folder + "/" + Text);
    };
    const std::string Text = pathTextOf(Node);
    return Resolve(llvm::sys::fs::exists(Resolve(Text)) ? Text : withSlashes(Text));
  }

  /// A backslash may quote the next character, as in .gitignore, or part folders, as on Windows.
  void readPattern(yaml::Node *Node, PathPatterns &Into) {
    const std::string Text = pathTextOf(Node);
    const auto Add = [&](const std::string &Pattern) {
      Into.add(Pattern.starts_with("./") ? Pattern.substr(1) : Pattern);
    };
    Add(Text);
    if (Text.find('\\') != std::string::npos && !Text.starts_with("\\*"))
      Add(withSlashes(Text));
  }

  void readRules(yaml::Node *Node, std::vector<std::string> &Names) {
    forEachItem(Node, [&](yaml::Node *Item) {
      Names.push_back(textOf(Item));
      check(Item, checkRuleName(Names.back(), Rules));
    });
  }

  void readShared(StringRef Key, yaml::Node *Value, Preferences &Into) {
    if (Key == "select") {
      readRules(Value, Into.Selected.emplace());
    } else if (Key == "enable" || Key == "ignore") {
      readRules(Value, Key == "enable" ? Into.Enabled : Into.Ignored);
    } else if (Key == "severities") {
      forEachKey(Value, [&](yaml::Node *At, StringRef Name, yaml::Node *Level) {
        if (check(At, checkRuleName(Name, Rules)))
          Into.Severities[Name.str()] = choiceOf<Severity>(Level, "severity");
      });
    } else if (Key == "min-severity") {
      Into.MinSeverity = choiceOf<Severity>(Value, "severity");
    } else if (Key == "min-impact") {
      Into.MinImpact = choiceOf<Impact>(Value, "impact");
    } else if (Key == "arch") {
      const std::string Name = textOf(Value);
      Into.Flags.Arch = gpu::findArchitecture(Name);
      if (!Into.Flags.Arch)
        fail(Value, "unknown architecture '" + Name + "'; choose from " + gpu::architectureNames());
    } else if (Key == "gpu") {
      const std::string Name = textOf(Value);
      check(Value, findCard(Name, pathOf(Value)).moveInto(Into.Gpu));
    } else if (Key == "args") {
      std::vector<std::string> &Words = Into.Arguments.emplace();
      if (llvm::isa_and_nonnull<yaml::ScalarNode>(Value))
        Words = splitArguments(textOf(Value));
      else
        forEachItem(Value, [&](yaml::Node *Item) { Words.push_back(textOf(Item)); });
    } else if (Key == "assume") {
      forEachKey(Value, [&](yaml::Node * /*At*/, StringRef Kernel, yaml::Node *Lines) {
        forEachItem(Lines, [&](yaml::Node *Item) {
          Into.Assumed.emplace_back(Kernel, "assume " + textOf(Item));
          check(Item, ir::splitHint(Into.Assumed.back().second).takeError());
        });
      });
    } else if (Key == "includes") {
      forEachItem(Value, [&](yaml::Node *Item) { Into.Flags.IncludeDirs.push_back(pathOf(Item)); });
    } else {
      forEachItem(Value, [&](yaml::Node *Item) {
        Into.Flags.Macros.push_back("-D" + textOf(Item));
        if (Into.Flags.Macros.back() == "-D")
          fail(Item, "expected NAME or NAME=VALUE");
      });
    }
  }

  /// \p Paths is null for the top of the file, and is set for an override.
  void readSection(yaml::Node *Node, Preferences &Into, PathPatterns *Paths) {
    llvm::SmallVector<StringRef> Keys(SharedKeys.begin(), SharedKeys.end());
    if (Paths)
      Keys.push_back("paths");
    else
      Keys.append({"excludes", "overrides", "baseline"});
    bool HasPaths = false;
    forEachKey(Node, [&](yaml::Node *At, StringRef Key, yaml::Node *Value) {
      if (!check(At, checkName("key", Key, Keys)))
        return;
      HasPaths |= Key == "paths";
      if (Key == "paths" || Key == "excludes")
        forEachItem(Value,
                    [&](yaml::Node *Item) { readPattern(Item, Paths ? *Paths : Made.Excludes); });
      else if (Key == "overrides")
        forEachItem(Value, [&](yaml::Node *Item) {
          auto &[Patterns, Override] = Made.Overrides.emplace_back();
          readSection(Item, Override, &Patterns);
        });
      else if (Key == "baseline")
        Into.Baseline = pathOf(Value);
      else
        readShared(Key, Value, Into);
    });
    if (Paths && !HasPaths)
      fail(Node, "an override needs 'paths'");
  }

  StringRef Path;
  llvm::ArrayRef<Rule> Rules;
  llvm::SourceMgr Sources;
  Configuration Made;
  std::string Failure;
};

} // namespace

llvm::Expected<Configuration> Configuration::parse(StringRef Text, StringRef Path,
                                                   llvm::ArrayRef<Rule> Rules) {
  // The scanner looks a little past the end of a text that does not end a line.
  return Reader(Path, Rules).read(Text.str() + "\n");
}

Preferences Configuration::preferencesFor(StringRef File) const {
  Preferences Result = Common;
  for (const auto &[Paths, Override] : Overrides)
    if (Paths.covers(File.drop_front(Folder.size())))
      Result.overrideWith(Override);
  return Result;
}

bool Configuration::excludes(StringRef File) const {
  return Excludes.covers(File.drop_front(Folder.size()));
}

} // namespace cudalint
