#include "analyzer/frontend/PreludeCache.h"

#include "analyzer/frontend/CacheFolder.h"
#include "analyzer/frontend/Leniency.h"
#include "analyzer/frontend/NvccDialect.h"
#include "analyzer/frontend/ParseLog.h"
#include "analyzer/io/AtomicWriter.h"

#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <fcntl.h>
#include <set>
#include <sys/file.h>
#include <unistd.h>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Room for the largest prelude.
constexpr std::uint64_t MinFreeBytes = 128 << 20;

std::uint32_t hashOfName(llvm::StringRef Name) { return llvm::xxh3_64bits(Name); }

std::uint64_t checksumOf(const std::string &Path) {
  const auto Buffer =
      llvm::MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return Buffer ? llvm::xxh3_64bits((*Buffer)->getBuffer()) : 0;
}

/// Takes for errors what a parse does.
class ErrorCounter : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    NumErrors += isRealError(Level, Info) ? 1 : 0;
  }
};

class IncludeLister : public clang::PPCallbacks {
public:
  explicit IncludeLister(std::set<std::string> &Includes) : Includes(Includes) {}

  void InclusionDirective(clang::SourceLocation /*Hash*/, const clang::Token & /*Directive*/,
                          llvm::StringRef Name, bool /*IsAngled*/, clang::CharSourceRange /*Range*/,
                          clang::OptionalFileEntryRef /*File*/, llvm::StringRef /*SearchPath*/,
                          llvm::StringRef /*RelativePath*/, const clang::Module * /*Suggested*/,
                          bool /*IsImported*/,
                          clang::SrcMgr::CharacteristicKind /*Kind*/) override {
    Includes.insert(Name.str());
  }
  void HasInclude(clang::SourceLocation /*Where*/, llvm::StringRef Name, bool /*IsAngled*/,
                  clang::OptionalFileEntryRef /*File*/,
                  clang::SrcMgr::CharacteristicKind /*Kind*/) override {
    Includes.insert(Name.str());
  }

private:
  std::set<std::string> &Includes;
};

/// Clang would load much of the prelude again at the end of each file, to look for unused
/// declarations and for deferred errors that the prelude has already been checked for.
class CheckCanceller : public clang::ASTConsumer {
public:
  explicit CheckCanceller(clang::CompilerInstance &Compiler) : Compiler(Compiler) {}

  void HandleTranslationUnit(clang::ASTContext & /*Context*/) override {
    clang::Sema &Checker = Compiler.getSema();
    Checker.DeclsToCheckForDeferredDiags.clear();
    Checker.UnusedLocalTypedefNameCandidates.clear();
    auto &Unused = Checker.UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
  }

private:
  clang::CompilerInstance &Compiler;
};

/// Comes before the consumer that writes the header.
class DialectEnder : public clang::ASTConsumer {
public:
  explicit DialectEnder(NvccDialect &Dialect) : Dialect(Dialect) {}
  void HandleTranslationUnit(clang::ASTContext & /*Context*/) override { Dialect.finish(); }

private:
  NvccDialect &Dialect;
};

/// Into memory, since Clang ends the process when one of its own writes fails.
class Precompiler : public clang::GeneratePCHAction {
public:
  std::shared_ptr<clang::PCHBuffer> Output = std::make_shared<clang::PCHBuffer>();
  std::set<std::string> Includes;
  std::vector<std::uint32_t> Names;
  /// Set for a preamble, which has a project's libraries in it and is built with all its flags.
  const ParseOptions *ForOneFile = nullptr;

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &Compiler,
                                                        llvm::StringRef /*File*/) override {
    clang::Preprocessor &Reader = Compiler.getPreprocessor();
    std::vector<std::unique_ptr<clang::ASTConsumer>> Consumers;
    if (ForOneFile)
      Consumers.push_back(std::make_unique<DialectEnder>(Dialect.emplace(Reader, *ForOneFile)));
    else
      Reader.addPPCallbacks(std::make_unique<IncludeLister>(Includes));
    Consumers.push_back(createLenientConsumer(Compiler));
    Consumers.push_back(std::make_unique<CheckCanceller>(Compiler));
    Consumers.push_back(std::make_unique<clang::PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), "prelude.pch", /*isysroot=*/"",
        Output, Compiler.getCodeGenOpts(), Compiler.getFrontendOpts().ModuleFileExtensions,
        /*AllowASTWithErrors=*/true));
    return std::make_unique<clang::MultiplexConsumer>(std::move(Consumers));
  }
  void EndSourceFileAction() override {
    for (const auto &Entry : getCompilerInstance().getPreprocessor().getIdentifierTable())
      Names.push_back(hashOfName(Entry.getKey()));
    llvm::sort(Names);
  }

private:
  std::optional<NvccDialect> Dialect;
};

void precompile(llvm::ArrayRef<std::string> Flags, const PrecompiledPrelude &Target,
                const ParseOptions *ForOneFile = nullptr) {
  DiskLog Read;
  ErrorCounter Counter;
  auto Compiler =
      llvm::expectedToOptional(createCompiler(Flags, EmptySource, createFileSystem(Read), Counter));
  if (!Compiler)
    return;
  (*Compiler)->getLangOpts().PCHInstantiateTemplates = true;
  Precompiler Action;
  Action.ForOneFile = ForOneFile;
  const bool IsBuilt = (*Compiler)->ExecuteAction(Action) && Action.Output->IsComplete;
  const llvm::StringRef Bytes(Action.Output->Data.data(), Action.Output->Data.size());
  // A manifest with no checksum says that it cannot be built, which a full disk does not show.
  if (IsBuilt && writeAtomically(Target.path(), Bytes, Durability::Disposable))
    return;
  const auto *Names = reinterpret_cast<const std::uint8_t *>(Action.Names.data());
  writeCacheEntry(Target.Manifest,
                  {{"read", Read},
                   {"checksum", IsBuilt ? llvm::xxh3_64bits(Bytes) : 0},
                   {"includes", Action.Includes},
                   {"names", nlohmann::json::binary(
                                 {Names, Names + Action.Names.size() * sizeof(std::uint32_t)})}});
}

bool holdsAny(const llvm::StringSet<> &Includes, const std::string &Root, llvm::StringRef Below) {
  std::error_code Error;
  for (fs::directory_iterator Entry(Root + "/" + Below, Error), End; !Error && Entry != End;
       Entry.increment(Error)) {
    const std::string Name = (Below + path::filename(Entry->path())).str();
    if ((Includes.contains(Name) && !fs::is_directory(Entry->path())) ||
        (Includes.contains(Name + "/") && holdsAny(Includes, Root, Name + "/")))
      return true;
  }
  return false;
}

} // namespace

bool PreludeCache::Manifest::mentions(llvm::StringRef Macro) const {
  return std::ranges::binary_search(Names, hashOfName(Macro));
}

bool PreludeCache::Manifest::isShadowedBy(const BuildFlags &Flags) {
  return llvm::any_of(llvm::concat<const std::string>(Flags.IncludeDirs, Flags.SystemDirs),
                      [&](const std::string &Folder) {
                        const auto [Entry, IsNew] = Shadowing.try_emplace(Folder);
                        return IsNew ? Entry->second = holdsAny(Includes, Folder, "")
                                     : Entry->second;
                      });
}

PreludeCache::Manifest *PreludeCache::load(const std::string &Path) {
  if (const auto Known = Loaded.find(Path); Known != Loaded.end())
    return &Known->second;
  const auto Entry = readCacheEntry(Path);
  if (!Entry)
    return nullptr;
  Manifest Read;
  for (const auto &[File, Seen] : Entry->at("read").get<DiskLog>()) {
    if (!Seen.stillHolds(File))
      return nullptr;
    Read.Digest = 31 * Read.Digest + (llvm::xxh3_64bits(File) ^ Seen.Answer);
  }
  Read.Checksum = Entry->at("checksum");
  const auto &Names = Entry->at("names").get_binary();
  Read.Names.resize(Names.size() / sizeof(std::uint32_t));
  llvm::copy(Names, reinterpret_cast<std::uint8_t *>(Read.Names.data()));
  for (const std::string &Name : Entry->at("includes").get<std::vector<std::string>>()) {
    Read.Includes.insert(Name);
    for (std::size_t End = Name.find('/'); End != std::string::npos; End = Name.find('/', End + 1))
      Read.Includes.insert(Name.substr(0, End + 1));
  }
  return &(Loaded[Path] = std::move(Read));
}

PreludeCache::Manifest *PreludeCache::obtain(const std::string &Path,
                                             llvm::function_ref<void()> Build) {
  const PrecompiledPrelude Target{Path, 0};
  const auto LoadWhole = [&]() -> Manifest * {
    Manifest *Found = load(Path);
    if (Found && !Found->IsChecked && Found->Checksum != 0 &&
        Found->Checksum != checksumOf(Target.path())) {
      Loaded.erase(Path);
      return nullptr;
    }
    if (Found)
      Found->IsChecked = true;
    return Found;
  };
  if (Manifest *Found = LoadWhole(); Found || !Build)
    return Found;
  // Others who need it wait for the one who builds it.
  std::ignore = fs::create_directories(path::parent_path(Path));
  const int Lock = open((Path + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (Lock < 0)
    return nullptr;
  const llvm::scope_exit Unlock([&] { close(Lock); });
  flock(Lock, LOCK_EX);
  if (Manifest *Found = LoadWhole())
    return Found;
  pruneCacheFolder();
  // Or each file of the run would build it, and fail to keep it.
  if (const auto Space = fs::disk_space(path::parent_path(Path));
      Space && Space->available < MinFreeBytes)
    return nullptr;
  Build();
  return LoadWhole();
}

std::optional<PrecompiledPrelude> PreludeCache::find(const ParseOptions &Options, Prelude Kind,
                                                     bool MayBuild) {
  const auto NameOf = [](llvm::StringRef Flag) {
    return Flag.drop_front(2).take_until([](char C) { return C == '=' || C == '('; });
  };
  // Starts with the macros that are sure to matter, and adds those that turn out to.
  llvm::StringSet<> Relevant = {"NDEBUG"};
  for (bool HasGrown = Options.UseCache; std::exchange(HasGrown, false);) {
    std::vector<std::string> Flags = languageFlags(Options, Kind);
    llvm::copy_if(Options.Flags.Macros, std::back_inserter(Flags),
                  [&](llvm::StringRef Flag) { return Relevant.contains(NameOf(Flag)); });
    const auto Path = cachePath(llvm::join(Flags, llvm::StringRef("\0", 1)));
    if (!Path)
      break;
    const auto Build = [&] { precompile(Flags, {*Path, 0}); };
    Manifest *Found = MayBuild ? obtain(*Path, Build) : obtain(*Path, nullptr);
    if (!Found || Found->Checksum == 0 || Found->isShadowedBy(Options.Flags))
      break;
    for (const std::string &Flag : Options.Flags.Macros)
      HasGrown |= Found->mentions(NameOf(Flag)) && Relevant.insert(NameOf(Flag)).second;
    if (!HasGrown)
      return PrecompiledPrelude{*Path, Found->Digest};
  }
  return std::nullopt;
}

std::optional<PrecompiledPrelude> PreludeCache::find(const ParseOptions &Options, Prelude Kind,
                                                     const Preamble &Libraries, bool MayBuild) {
  std::vector<std::string> Flags = languageFlags(Options, Kind);
  llvm::append_range(Flags, Options.Flags.preprocessorFlags());
  for (const std::string &Folder : Libraries.FoundDirs)
    Flags.insert(Flags.end(), {"-I", Folder});
  // Files with the same libraries share it.
  std::vector<std::string> Key = keyOf(Options);
  llvm::append_range(Key, Flags);
  Key.push_back(Libraries.Text);
  const auto Path = cachePath(llvm::join(Key, llvm::StringRef("\0", 1)));
  if (!Path)
    return std::nullopt;
  const auto Build = [&] {
    if (writeAtomically(*Path + ".h", Libraries.Text, Durability::Disposable))
      return;
    Flags.insert(Flags.end(), {"-include", *Path + ".h"});
    precompile(Flags, {*Path, 0}, &Options);
  };
  const Manifest *Found = MayBuild ? obtain(*Path, Build) : obtain(*Path, nullptr);
  return Found && Found->Checksum != 0 ? std::optional(PrecompiledPrelude{*Path, Found->Digest})
                                       : std::nullopt;
}

bool PreludeCache::stillStands(const PrecompiledPrelude &Used, const BuildFlags &Flags) {
  Manifest *Found = load(Used.Manifest);
  return Found && Found->Digest == Used.Digest && !Found->isShadowedBy(Flags);
}

} // namespace cudalint
