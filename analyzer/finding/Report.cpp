#include "analyzer/finding/Report.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace cudalint {
namespace {

template <typename T> void moveInto(std::vector<T> &To, std::vector<T> &From) {
  To.insert(To.end(), std::make_move_iterator(From.begin()), std::make_move_iterator(From.end()));
}

/// Sorts \p Items by \p Key and folds each run of equal keys into its first item.
template <typename T, typename KeyFn, typename FoldFn>
void foldEqual(std::vector<T> &Items, KeyFn Key, FoldFn Fold) {
  std::ranges::stable_sort(Items, {}, Key);
  std::vector<T> Folded;
  for (T &Item : Items) {
    if (!Folded.empty() && Key(Folded.back()) == Key(Item))
      Fold(Folded.back(), Item);
    else
      Folded.push_back(std::move(Item));
  }
  Items = std::move(Folded);
}

void foldFinding(Finding &Kept, Finding &Other) {
  if (isWorse(Other, Kept))
    std::swap(Kept, Other);
  moveInto(Kept.Kernels, Other.Kernels);
  moveInto(Kept.InnerFingerprints, Other.InnerFingerprints);
  if (Kept.Fingerprint.empty())
    Kept.Fingerprint = Other.Fingerprint;
  for (std::vector<Location> &Sites : Other.MacroSites)
    if (!llvm::is_contained(Kept.MacroSites, Sites))
      Kept.MacroSites.push_back(std::move(Sites));
  if (Kept.Fixes.empty())
    Kept.Fixes = std::move(Other.Fixes);
  for (RelatedLocation &Related : Other.Related)
    if (!llvm::is_contained(Kept.Related, Related))
      Kept.Related.push_back(std::move(Related));
}

void foldKernel(KernelReport &Kept, KernelReport &Other) {
  if (Other.State > Kept.State) {
    Kept.State = Other.State;
    Kept.Reason = Other.Reason;
  }
  Kept.Slowdown = std::max(Kept.Slowdown, Other.Slowdown);
  const auto Use = [](const Resources &R) { return std::tie(R.StackBytes, R.Registers); };
  if (Other.Compiled && (!Kept.Compiled || Use(*Other.Compiled) > Use(*Kept.Compiled)))
    Kept.Compiled = Other.Compiled;
  moveInto(Kept.Launches, Other.Launches);
}

} // namespace

const char *nameOf(Status State) {
  return std::array{"analyzed", "partial", "failed"}[static_cast<unsigned>(State)];
}

std::string Unchecked::describe() const {
  return "not checked" + (Kernel.empty() ? "" : " in '" + Kernel + "'") +
         (Rules.empty() ? "" : " by " + llvm::join(Rules, ", ")) + ": " + Reason;
}

FileReport FileReport::standingFor(std::string Inner) const {
  FileReport Part = *this;
  Part.Path = std::move(Inner);
  llvm::erase_if(Part.Omissions,
                 [&](const Unchecked &Place) { return Place.Where.File != Part.Path; });
  return Part;
}

void Report::append(Report Other) {
  moveInto(Findings, Other.Findings);
  moveInto(Kernels, Other.Kernels);
  moveInto(Files, Other.Files);
  moveInto(LaunchSites, Other.LaunchSites);
  moveInto(Estimates, Other.Estimates);
}

void Report::normalize() {
  foldEqual(
      Findings, [](const Finding &F) { return std::tie(F.Where, F.Rule, F.OwnCall.Where); },
      foldFinding);
  for (Finding &F : Findings) {
    llvm::sort(F.Kernels);
    F.Kernels.erase(llvm::unique(F.Kernels), F.Kernels.end());
  }
  foldEqual(Kernels, [](const KernelReport &K) { return std::tie(K.Where, K.Name); }, foldKernel);
  foldEqual(
      LaunchSites, [](const LaunchSiteReport &L) { return L.Where; },
      [](LaunchSiteReport &Kept, LaunchSiteReport &Other) {
        for (std::string &Kernel : Other.Kernels)
          if (!llvm::is_contained(Kept.Kernels, Kernel))
            Kept.Kernels.push_back(std::move(Kernel));
        // The body of a macro may have several launches.
        const std::vector<Wrap> &More = Other.Timer.Wraps;
        if (!Kept.Timer.Wraps.empty() && !More.empty() &&
            llvm::none_of(Kept.Timer.Wraps, [&](const Wrap &Own) {
              return Own.File == More.front().File && Own.Begin == More.front().Begin;
            }))
          llvm::append_range(Kept.Timer.Wraps, More);
      });
  cudalint::normalize(Estimates);
  std::ranges::stable_sort(Files, {}, &FileReport::Path);
}

std::vector<const Finding *> Report::worstFirst() const {
  const auto All = llvm::make_pointer_range(Findings);
  std::vector<const Finding *> Sorted(All.begin(), All.end());
  std::ranges::stable_sort(Sorted, std::greater(), [](const Finding *F) {
    return std::tie(F->Level, F->Weight, F->Slowdown);
  });
  return Sorted;
}

std::map<Location, const Finding *> Report::worstFindings() const {
  std::map<Location, const Finding *> Worst;
  for (const Finding &F : Findings)
    for (const RelatedLocation &Related : F.Related) {
      const Finding *&Held = Worst[Related.Where];
      if (!Held || std::tie(F.Level, F.Slowdown) > std::tie(Held->Level, Held->Slowdown))
        Held = &F;
    }
  return Worst;
}

std::vector<const Unchecked *> Report::unchecked() const {
  std::vector<const Unchecked *> All;
  for (const FileReport &File : Files)
    llvm::append_range(All, llvm::make_pointer_range(File.Omissions));
  foldEqual(
      All, [](const Unchecked *U) { return std::tie(U->Where, U->Kernel, U->Reason); },
      [](auto &, auto &) {});
  return All;
}

unsigned Report::count(Severity Level) const {
  return std::ranges::count(Findings, Level, &Finding::Level);
}

unsigned Report::countFiles(Status State) const {
  return std::ranges::count(Files, State, &FileReport::State);
}

unsigned Report::countKernels(Status State) const {
  return std::ranges::count(Kernels, State, &KernelReport::State);
}

} // namespace cudalint
