#include "analyzer/lint/Linking.h"

#include "analyzer/frontend/HostPass.h"

#include <clang/AST/Attr.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint {

using namespace clang;
using lower::plainName;

namespace {

/// Each holds an AST in memory.
constexpr unsigned MaxGuests = 8;

bool needsHostPass(const TranslationUnit &Unit, const lower::Declarations &Has) {
  std::vector<SourceRange> DeviceCode;
  for (const FunctionDecl *Function : Has.Functions)
    if (Function->hasAttr<CUDAGlobalAttr>() ||
        (lower::hasWritten<CUDADeviceAttr>(Function) && !Function->hasAttr<CUDAHostAttr>()))
      DeviceCode.push_back(Function->getSourceRange());
  return differsOnHost(Unit, DeviceCode, !Has.LaunchCalls.empty());
}

/// Whether a header tells other files of \p Function.
bool isAnnounced(const TranslationUnit &Unit, const FunctionDecl *Function) {
  return llvm::any_of(lower::patternOf(Function)->redecls(), [&](const FunctionDecl *Declaration) {
    return !Unit.sources().isInMainFile(Declaration->getLocation());
  });
}

/// An operator or a constructor is defined where the other members of its class are.
StringRef linkedName(const FunctionDecl *Function) {
  return plainName(Function).empty() ? plainName(dyn_cast<CXXRecordDecl>(Function->getParent()))
                                     : plainName(Function);
}

} // namespace

Linking::Linking(lower::Lowering &Home, lower::Inventory &Found, const LintOptions &Options,
                 Workspace &Shared)
    : Home(Home), HomeFunctions(Found.Functions), Options(Options.Parsing),
      NamedFiles(Options.Program), Shared(Shared), Symbols(Options.Arguments.has_value()) {
  if (Options.Parsing.Embedding) {
    addHostPass(Found);
    return;
  }
  listWanted(Found);
  addCallees(Home, Found);
  const auto [Owner, Main] = Options.Arguments ? addProgram(Found) : std::pair(nullptr, nullptr);
  for (Guest &Next : llvm::make_second_range(Guests))
    if (Next.Unit && Next.Module && Options.Arguments)
      for (const Expr *Call : llvm::make_first_range(Next.Has.LaunchCalls))
        Found.ForeignLaunches.push_back(Next.Module->siteOf(Call));
  if (Program && !Guests.empty())
    static_cast<ir::HostCode &>(Found) = lower::describeHostCode(Home, Found);
  addLaunchers(Found);
  addHostPass(Found);
  if (Main)
    Found.Entries.insert(Found.Entries.begin(), Owner->Module->functionOf(Main));
}

const ProgramFiles &Linking::programFiles() {
  Shared.Read.IsWhole = false;
  return Program ? *Program : Program.emplace(Home.Tree.Unit.path(), NamedFiles);
}

std::pair<Linking::Guest *, const FunctionDecl *>
Linking::addProgram(const lower::Inventory &Found) {
  if (Found.Kernels.empty() && Found.LaunchCalls.empty())
    return {};
  std::pair<Guest *, const FunctionDecl *> Start;
  // From the functions of this file upward, through their callers.
  std::vector<const FunctionDecl *> Wanted(Found.Functions.begin(), Found.Functions.end());
  if (llvm::any_of(Wanted, std::mem_fn(&FunctionDecl::isMain)))
    Wanted.clear();
  llvm::erase_if(Wanted, [&](const FunctionDecl *Function) {
    return !Function->hasAttr<CUDAGlobalAttr>() && !lower::isLauncher(Home.Tree, Function);
  });
  for (std::size_t Next = 0; Next < Wanted.size() && !Start.first; ++Next) {
    if (plainName(Wanted[Next]).empty() || !Wanted[Next]->isExternallyVisible())
      continue;
    for (const std::string &File : programFiles().usersOf(plainName(Wanted[Next]))) {
      Guest *User = Guests.contains({File, true}) || Start.first ? nullptr : partner(File, true);
      for (const FunctionDecl *Function : User ? User->Has.Functions : decltype(Wanted)())
        if (Function->isMain())
          Start = {User, Function};
        else if (lower::isExportedToHost(Function))
          Wanted.push_back(Function);
    }
  }
  addHostCallees(Home, Found);
  for (auto &[Key, Next] : Guests)
    if (Key.second && Next.Unit && Next.Module)
      addHostCallees(*Next.Module, Next.Has);
  // What leads to a launch has changed with each file.
  Home.Tree.forgetSummaries();
  for (Guest &Next : llvm::make_second_range(Guests))
    if (Next.Tree)
      Next.Tree->forgetSummaries();
  return Start;
}

void Linking::addHostCallees(lower::Lowering &Caller, const lower::Declarations &Has) {
  for (const FunctionDecl *Callee : Has.Named) {
    const StringRef Name = linkedName(Callee);
    if (Callee->hasBody() || !lower::isExportedToHost(Callee) || Name.empty() ||
        Callee->getBuiltinID() != 0 || Symbols.resolve(Caller, Callee).Owner)
      continue;
    for (const std::string &File : programFiles().definersOf(Name))
      if (!Guests.contains({File, true}) && !Symbols.resolve(Caller, Callee).Owner)
        if (Guest *Owner = partner(File, /*IsHostPass=*/true); Owner && Owner->Module)
          addHostCallees(*Owner->Module, Owner->Has);
  }
}

Linking::Guest *Linking::parse(const std::string &File, const ParseOptions &Chosen) {
  const std::pair Key(File, Chosen.IsHostPass);
  if (const auto Known = Guests.find(Key); Known != Guests.end())
    return Known->second.Unit ? &Known->second : nullptr;
  if (Guests.size() >= (Chosen.IsHostPass ? 2 : 1) * MaxGuests && File != Home.Tree.Unit.path())
    return nullptr;
  Guest &New = Guests[Key];
  if (llvm::errorToBool(TranslationUnit::parse(File, Chosen, Shared).moveInto(New.Unit)))
    return nullptr;
  New.Has = lower::findDeclarations(New.Tree.emplace(*New.Unit));
  Home.link(Symbols, HomeFunctions);
  // A host pass lacks what `__CUDA_ARCH__` guards, so its device functions serve nobody.
  std::vector<const FunctionDecl *> Offered = New.Has.Functions;
  if (Chosen.IsHostPass)
    llvm::erase_if(Offered, std::not_fn(lower::isExportedToHost));
  New.Module.emplace(*New.Tree, Home).link(Symbols, Offered);
  return &New;
}

Linking::Guest *Linking::partner(const std::string &File, bool IsHostPass) {
  ParseOptions Chosen = Shared.OptionsFor(File);
  Chosen.Texts = Options.Texts;
  Chosen.IsHostPass = IsHostPass;
  return parse(File, Chosen);
}

void Linking::addHostPass(lower::Inventory &Found) {
  if (!needsHostPass(Home.Tree.Unit, Found))
    return;
  ParseOptions Chosen = Options;
  Chosen.IsHostPass = true;
  if (Guest *Pass = parse(Home.Tree.Unit.path(), Chosen)) {
    Pass->Module->addTwins(Found.Functions);
    static_cast<ir::HostCode &>(Found) = lower::describeHostCode(*Pass->Module, Pass->Has);
  }
}

void Linking::addLaunchers(lower::Inventory &Found) {
  const TranslationUnit &Unit = Home.Tree.Unit;
  std::set<std::string> Files;
  llvm::StringSet<> Asked;
  for (const FunctionDecl *Function : Found.Functions)
    if (Function->hasAttr<CUDAGlobalAttr>() && lower::isExportedToDevice(Function) &&
        Unit.sources().isInMainFile(lower::patternOf(Function)->getLocation()) &&
        (!Found.Named.contains(Function->getCanonicalDecl()) || isAnnounced(Unit, Function)) &&
        Asked.insert(plainName(Function)).second)
      for (std::string &File :
           Shared.findPartners(Relation::Launches, plainName(Function), Unit.path()))
        Files.insert(std::move(File));
  for (const std::string &File : Files) {
    Guest *Launcher = partner(File, /*IsHostPass=*/true);
    Launchers.push_back(Launcher ? &*Launcher->Tree : nullptr);
    if (Launcher)
      Found.Launchers.push_back(lower::describeHostCode(*Launcher->Module, Launcher->Has));
  }
}

void Linking::addCallees(lower::Lowering &Caller, const lower::Declarations &Has) {
  for (const FunctionDecl *Callee : Has.Named) {
    if (Callee->hasBody() || Callee->hasAttr<CUDAGlobalAttr>() ||
        !lower::isExportedToDevice(Callee) || Caller.Tree.Unit.isVendored(Callee->getLocation()))
      continue;
    const StringRef Name = linkedName(Callee);
    if (Name.empty() || Symbols.resolve(Caller, Callee).Owner)
      continue;
    for (const std::string &File :
         Shared.findPartners(Relation::Defines, Name, Home.Tree.Unit.path())) {
      if (Guests.contains({File, false}))
        continue;
      if (Guest *Owner = partner(File, /*IsHostPass=*/false))
        addCallees(*Owner->Module, Owner->Has);
      if (Symbols.resolve(Caller, Callee).Owner)
        break;
    }
  }
}

void Linking::listWanted(const lower::Inventory &Found) {
  std::set<std::pair<Relation, std::string>> Names;
  const TranslationUnit &Unit = Home.Tree.Unit;
  for (const FunctionDecl *Function : Found.Functions) {
    if (!Unit.sources().isInMainFile(Function->getLocation()) || plainName(Function).empty())
      continue;
    const bool IsNamed = Found.Named.contains(Function->getCanonicalDecl());
    if (Function->hasAttr<CUDAGlobalAttr>()) {
      if (Found.LaunchCalls.empty())
        Names.emplace(Relation::Includes, plainName(Function));
    } else if (lower::isExportedToDevice(Function) && (!IsNamed || isAnnounced(Unit, Function))) {
      Names.emplace(Relation::Calls, plainName(Function));
    }
  }
  for (const FunctionDecl *Function : Found.Named)
    if (Function->hasAttr<CUDAGlobalAttr>() && !Function->hasBody())
      Names.emplace(Relation::Defines, plainName(Function));
  Wanted.assign(Names.begin(), Names.end());
}

} // namespace cudalint
