// The calls with which PyTorch, CuPy, PyCUDA and NVIDIA's bindings compile and launch kernels.
#include "analyzer/python/Constants.h"
#include "analyzer/python/Evaluator.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;

/// Those of a loop differ little, and each takes time to study.
constexpr std::size_t MaxLaunchesPerCall = 4;

/// Nothing unless there are one to three numbers.
std::vector<std::string> dimensionsOf(const Value &Any) {
  const Object *Sequence = sequenceIn(Any);
  if (!Sequence)
    return integerIn(Any) || keyOf(Any).starts_with("(") ? std::vector{termOf(Any).value_or("")}
                                                         : std::vector<std::string>();
  std::vector<std::string> Terms;
  for (const Value &Item : Sequence->Items)
    if (const auto Term = termOf(Item))
      Terms.push_back(*Term);
  if (Sequence->IsOpen || Terms.size() != Sequence->Items.size() || Terms.size() > 3)
    Terms.clear();
  return Terms;
}

/// The argument of a kernel's call that is its block.
const Node *blockIn(const Node &Call) {
  const Node &Arguments = Call["arguments"];
  for (const Node &Argument : Arguments.Children)
    if (Argument["name"].Spelling == "block")
      return Argument.find("value");
  return Arguments.Children.size() > 1 ? &Arguments.child(1) : nullptr;
}

/// Whether it is given the body of a kernel, and writes the rest itself.
bool takesSnippets(StringRef Name) {
  return Name == "ElementwiseKernel" || Name == "ReductionKernel";
}

} // namespace

bool isCompilerName(StringRef Name) {
  return takesSnippets(Name) ||
         llvm::is_contained({"load_inline", "RawKernel", "RawModule", "SourceModule",
                             "DynamicSourceModule", "nvrtcCreateProgram", "_compile_kernel"},
                            Name);
}

std::vector<Text> Evaluator::wordsOf(const Value &Any, const Node &At) {
  if (const Text *String = textIn(Any))
    return {*String};
  std::vector<Text> Words;
  if (const Object *Sequence = sequenceIn(Any))
    for (const Value &Item : Sequence->Items)
      Words.push_back(toText(Item, At));
  return Words;
}

Value Evaluator::compile(const Value &Code, std::vector<Text> Flags, const Call &Given,
                         Source::Compiler By) {
  const Text *String = sourceIn(Code);
  if (!String) {
    Found.Gaps[&Given.At] = {Given.At.origin(), "", "the source of this call is not in the file"};
    return fresh(Given.At);
  }
  Object *Program = make(Kind::Program);
  Program->Code =
      &Found.add({.At = Given.At.origin(), .By = By, .Code = *String, .Flags = std::move(Flags)});
  Compiled.push_back(Program->Code);
  return Program;
}

std::vector<Text> Evaluator::flagsOf(const Value &Options, const Value &Folders, const Node &At) {
  std::vector<Text> Flags;
  // PyTorch hands them to a shell.
  for (const Text &Option : wordsOf(Options, At))
    llvm::append_range(Flags, splitWords(Option));
  for (const Text &Folder : wordsOf(Folders, At))
    Flags.push_back(Text("-I", At.origin()) += Folder);
  return Flags;
}

Value Evaluator::loadExtension(bool IsInline, const Call &Given) {
  const Node &At = Given.At;
  std::vector<Text> Flags = flagsOf(Given.get(IsInline ? 5 : 3, "extra_cuda_cflags"),
                                    Given.get("extra_include_paths"), At);
  if (llvm::none_of(Flags, [](const Text &Flag) { return Flag.view().contains("arch"); })) {
    llvm::SmallVector<StringRef> Versions;
    llvm::SplitString(Found.TorchArchitectures, Versions, " ;");
    for (const StringRef Version : Versions) {
      const auto [Major, Minor] = Version.split('+').first.split('.');
      const std::string Number = (Major + Minor).str();
      Flags.emplace_back(
          llvm::join_items("", "-gencode=arch=compute_", Number, ",code=sm_", Number), At.origin());
    }
  }
  if (!IsInline) {
    llvm::append_range(Flags, wordsOf(Given.get(1, "sources"), At));
    Found.addCommand(Flags);
    return fresh(At);
  }
  const Value Sources = Given.get(2, "cuda_sources");
  if (const Object *List = sequenceIn(Sources);
      (isNone(Sources) && !Given.IsOpen) || (List && List->Items.empty() && !List->IsOpen))
    return fresh(At);
  compile(sequenceIn(Sources) ? join({"\n", At.origin(Origin::Kind::Generated)}, Sources, At)
                              : Sources,
          std::move(Flags), Given,
          integerIn(Given.get("no_implicit_headers")) > 0 ? Source::Compiler::Plain
                                                          : Source::Compiler::Torch);
  return fresh(At);
}

void Evaluator::addInstances(const Value &Program, const Value &Names, const Node &At) {
  if (const Object *Known = objectIn(Program, Kind::Program))
    for (const Text &Name : wordsOf(Names, At))
      if (!Name.hasHoles() && Name.view().contains('<') &&
          !llvm::is_contained(llvm::map_range(Known->Code->Instances, std::mem_fn(&Text::view)),
                              Name.view()))
        Known->Code->Instances.push_back(Name.substitutedAt(At.origin(), mayVary()));
}

Value Evaluator::kernelOf(const Value &Program, const Value &Name, const Node &At) {
  const Text *Spelled = textIn(Name);
  const Object *Known = objectIn(Program, Kind::Program);
  Source *Code = Known ? Known->Code : nullptr;
  // A module that has come through a buffer of PTX is known by the names in it.
  for (Source *Next : llvm::reverse(Compiled))
    if (!Code && Spelled && Next->Code.view().contains(Spelled->view().split('<').first))
      Code = Next;
  if (!Code || !Spelled)
    return fresh(At);
  Object *Kernel = make(Kind::Kernel, {Name});
  Kernel->Code = Code;
  return Kernel;
}

std::optional<Value> Evaluator::callCompiler(StringRef Name, StringRef Library, const Call &Given) {
  const Node &At = Given.At;
  if (takesSnippets(Name)) {
    Found.Gaps[&At] = {At["function"].origin(), "",
                       "the library writes the kernel around the code of this " + Name.str(),
                       false};
    return fresh(At);
  }
  if (Name == "load_inline" || (Name == "load" && Library.ends_with("cpp_extension")))
    return loadExtension(Name == "load_inline", Given);
  if (Name == "RawKernel")
    return kernelOf(compile(Given.get(0, "code"), flagsOf(Given.get(2, "options"), {}, At), Given),
                    Given.get(1, "name"), At);
  if (Name == "RawModule" && isNone(Given.get("path"))) {
    Value Program = compile(Given.get(0, "code"), flagsOf(Given.get("options"), {}, At), Given);
    addInstances(Program, Given.get("name_expressions"), At);
    return Program;
  }
  if (Name.ends_with("SourceModule") && isCompilerName(Name)) {
    std::vector<Text> Flags = flagsOf(Given.get(2, "options"), Given.get("include_dirs"), At);
    if (const auto Architecture = exactText(Given.get("arch")))
      Flags.emplace_back("-arch=" + Architecture->str(), At.origin());
    return compile(Given.get(0, "source"), std::move(Flags), Given);
  }
  if (Name == "_compile_kernel" && Library.starts_with("torch")) {
    const Value Header = Given.get("header_code"), Body = Given.get(0, "kernel_source");
    const Value Code = textIn(Header) ? join({"\n", At.origin(Origin::Kind::Generated)},
                                             make(Kind::List, {Header, Body}), At)
                                      : Body;
    return kernelOf(compile(Code,
                            flagsOf(Given.get("nvcc_options"), Given.get("cuda_include_dirs"), At),
                            Given),
                    Given.get(1, "kernel_name"), At);
  }
  if (Name == "get_function" || Name == "get_kernel")
    return kernelOf({}, Given.get(0, "name"), At);
  return callDriver(Name, Library, Given);
}

std::optional<Value> Evaluator::callDriver(StringRef Name, StringRef Library, const Call &Given) {
  const Node &At = Given.At;
  const auto WithStatus = [&](const Value &Result) {
    return make(Kind::Tuple, {fresh("status"), Result});
  };
  if (Name == "nvrtcCreateProgram")
    return WithStatus(compile(Given.get(0, "src"), {}, Given));
  if (Name == "nvrtcAddNameExpression")
    addInstances(Given.get(0), Given.get(1), At);
  if (const Object *Program = objectIn(Given.get(0), Kind::Program);
      Program && Name == "nvrtcCompileProgram")
    Program->Code->Flags = flagsOf(Given.get(2), {}, At);
  if (Name == "cuModuleGetFunction" || Name == "cuLibraryGetKernel")
    return WithStatus(kernelOf({}, Given.get(1), At));
  if (Name == "cuLaunchKernel" && Given.Positional.size() > 9) {
    callUnknown(Given);
    // The arguments are a pair of values and types, or else an array of their addresses.
    const Object *Pair = objectIn(Given.get(9), Kind::Tuple);
    const llvm::ArrayRef<Value> All = Given.Positional;
    launch(All[0], make(Kind::Tuple, All.slice(1, 3)), make(Kind::Tuple, All.slice(4, 3)), All[7],
           Pair && Pair->Items.size() == 2 ? Pair->Items.front() : Value(), At);
  }
  if (!Library.starts_with("cuda.core") && !Library.starts_with("pynvrtc"))
    return std::nullopt;
  if (Name == "ProgramOptions" || Name == "LaunchConfig")
    return callDictionaryMethod(*make(Kind::Dictionary), "update", {At, {}, Given.Named});
  if (Name == "Program") {
    const Value Options = Given.get(2, "options");
    std::vector<Text> Flags;
    for (const auto &[Option, Flag] : {std::pair("arch", "-arch="),
                                       {"std", "-std="},
                                       {"include_path", "-I"},
                                       {"define_macro", "-D"}})
      for (const Text &Word : wordsOf(keywordOf({At}, Option, Options), At))
        Flags.push_back(Text(Flag, At.origin()) += Word);
    return compile(Given.get(0, "code"), std::move(Flags), Given);
  }
  if (Object *Shape = objectIn(Given.get(1), Kind::Dictionary);
      Shape && Name == "launch" && Given.Positional.size() > 2) {
    const auto FieldOf = [&](StringRef Key) {
      return callDictionaryMethod(*Shape, "get", {At, {makeString({Key, {}})}});
    };
    launch(Given.get(2), FieldOf("grid"), FieldOf("block"), FieldOf("shmem_size"),
           Given.IsOpen ? Value()
                        : make(Kind::Tuple, llvm::ArrayRef(Given.Positional).drop_front(3)),
           At);
  }
  return std::nullopt;
}

Value Evaluator::callCompiledMethod(Object &Owner, StringRef Name, const Call &Given) {
  if (Name == "get_function" || Name == "get_kernel")
    return kernelOf(&Owner, Given.get(0, "name"), Given.At);
  if (Name == "compile")
    addInstances(&Owner, Given.get(1, "name_expressions"), Given.At);
  if (Name == "compile" || Name == "prepare")
    return &Owner;
  if (const std::size_t Leading = Name == "prepared_async_call" ? 3 : 2;
      Name.starts_with("prepared_") && Given.Positional.size() >= Leading)
    launch(&Owner, Given.get(0), Given.get(1), Given.get("shared_size"),
           Given.IsOpen ? Value()
                        : make(Kind::Tuple, llvm::ArrayRef(Given.Positional).drop_front(Leading)),
           Given.At);
  return fresh(Given.At);
}

Value Evaluator::callUnknown(const Call &Given) {
  const auto Release = [](const Value &Any) {
    if (const Object *Known = objectIn(Any); Known && Known->Code)
      Known->Code->HasOtherLaunches = true;
  };
  llvm::for_each(Given.Positional, Release);
  for (const auto &[Name, Item] : Given.Named)
    Release(Item);
  Value Result = fresh(Given.At);
  for (const Value &Argument : Given.Positional)
    if (const Text *Code = textIn(Argument); Code && Code->view().contains("__global__")) {
      Text &Changed = Rewritten[keyOf(Result)] = *Code;
      Changed.add(";\n", Given.At.origin(Origin::Kind::Generated));
      Changed +=
          hole(keyOf(fresh(Given.At)), Given.At.Spelling, /*IsNumber=*/false, Given.At.origin());
    } else if (const Text *Earlier = Code ? nullptr : sourceIn(Argument)) {
      Rewritten[keyOf(Result)] = *Earlier;
    }
  return Result;
}

const Text *Evaluator::sourceIn(const Value &Any) const {
  const auto Changed = unknownIn(Any) ? Rewritten.find(keyOf(Any)) : Rewritten.end();
  return Changed != Rewritten.end() ? &Changed->second : textIn(Any);
}

Value Evaluator::callKernel(Object &Kernel, const Call &Given) {
  // PyCUDA takes the kernel's arguments first, and the others take them as one.
  if (Given.Named.contains("block") && !Given.Named.contains("args"))
    launch(&Kernel, Given.Named.contains("grid") ? Given.get("grid") : std::int64_t{1},
           Given.get("block"), Given.get("shared"),
           Given.IsOpen ? Value() : make(Kind::Tuple, Given.Positional), Given.At);
  else
    launch(&Kernel, Given.get(0, "grid"), Given.get(1, "block"), Given.get(3, "shared_mem"),
           Given.get(2, "args"), Given.At);
  return {};
}

void Evaluator::launch(const Value &Kernel, const Value &Grid, const Value &Block,
                       const Value &SharedBytes, const Value &Arguments, const Node &At) {
  const Object *Known = objectIn(Kernel, Kind::Kernel);
  Launch Made{At.origin(Origin::Kind::Generated),
              {},
              dimensionsOf(Grid),
              dimensionsOf(Block),
              termOf(SharedBytes).value_or("0")};
  if (!Known)
    return;
  const Object *Running = Frames.back().Function;
  const Node *Written = blockIn(At);
  const bool IsFixed =
      !Made.Block.empty() && Written &&
      isConstant(*Written, Running ? Running->Definition : nullptr, Shared.Files[At.File]);
  Known->Code->HasOtherLaunches |= !IsFixed;
  // A script that tunes itself tries blocks, and expects some to fail.
  if (Made.Block.empty() || (!IsFixed && TryDepth > 0))
    return;
  Made.Kernel = *textIn(Known->Items.front());
  if (const auto Items = itemsOf(Arguments)) {
    std::vector<std::string> &Terms = Made.Arguments.emplace();
    for (const Value &Item : *Items)
      Terms.push_back(termOf(Item).value_or(""));
  }
  for (const auto &[Term, Holds] : Decided.Truths)
    if (Term.starts_with("("))
      Made.Guards.push_back((Holds ? "" : "!") + Term);
  std::vector<Launch> &All = Known->Code->Launches;
  const auto Shape = [&](const Launch &Any) {
    return renameLeaves(llvm::join(Any.Block, ",") + llvm::join(Any.Grid, ",") + Any.SharedBytes +
                            llvm::join(Any.Arguments.value_or(std::vector<std::string>()), ","),
                        [&](unsigned Leaf) { return Found.Symbols.Names[Leaf]; });
  };
  auto Others = llvm::make_filter_range(All, [&](const Launch &Old) {
    return Old.At.File == At.File && Old.At.Begin == At.Begin &&
           Old.Kernel.Bytes == Made.Kernel.Bytes;
  });
  if (llvm::range_size(Others) < MaxLaunchesPerCall &&
      llvm::none_of(Others, [&](const Launch &Old) { return Shape(Old) == Shape(Made); }))
    All.push_back(std::move(Made));
}

} // namespace cudalint::python
