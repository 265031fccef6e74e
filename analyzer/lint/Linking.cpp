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

} // namespace

Linking::Linking(lower::Lowering &Home, lower::Inventory &Found, const ParseOptions &Options,
                 Workspace &Shared)
    : Home(Home), HomeFunctions(Found.Functions), Options(Options), Shared(Shared) {
  listWanted(Found);
  addCallees(Home, Found);
  addLaunchers(Found);
  addHostPass(Found);
}

Linking::Guest *Linking::parse(const std::string &File, const ParseOptions &Chosen) {
  const std::pair Key(File, Chosen.IsHostPass);
  if (const auto Known = Guests.find(Key); Known != Guests.end())
    return Known->second.Unit ? &Known->second : nullptr;
  if (Guests.size() >= MaxGuests && !Chosen.IsHostPass)
    return nullptr;
  Guest &New = Guests[Key];
  if (llvm::errorToBool(TranslationUnit::parse(File, Chosen, Shared).moveInto(New.Unit)))
    return nullptr;
  New.Has = lower::findDeclarations(New.Tree.emplace(*New.Unit));
  Home.link(Symbols, HomeFunctions);
  // A host pass lacks what `__CUDA_ARCH__` guards, so its device functions serve nobody.
  New.Module.emplace(*New.Tree, Home)
      .link(Symbols, llvm::ArrayRef(New.Has.Functions)
                         .take_front(Chosen.IsHostPass ? 0 : New.Has.Functions.size()));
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
  for (const std::string &File : Files)
    if (Guest *Launcher = partner(File, /*IsHostPass=*/true))
      Found.Launchers.push_back(lower::describeHostCode(*Launcher->Module, Launcher->Has));
}

void Linking::addCallees(lower::Lowering &Caller, const lower::Declarations &Has) {
  for (const FunctionDecl *Callee : Has.Named) {
    if (Callee->hasBody() || Callee->hasAttr<CUDAGlobalAttr>() ||
        !lower::isExportedToDevice(Callee) || Caller.Tree.Unit.isVendored(Callee->getLocation()))
      continue;
    // An operator or a constructor is defined where the other members of its class are.
    const auto *Class = dyn_cast<CXXRecordDecl>(Callee->getParent());
    const StringRef Name = plainName(Callee).empty() ? plainName(Class) : plainName(Callee);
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
