#include "analyzer/output/Bundle.h"

#include "analyzer/gpu/Time.h"
#include "analyzer/io/AtomicWriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <set>

namespace cudalint {
namespace {

using Json = nlohmann::ordered_json;
namespace fs = std::filesystem;

constexpr int FormatVersion = 1;

void save(const fs::path &Path, std::string_view Text) {
  if (const std::error_code Error = writeAtomically(Path, Text))
    throw std::system_error(Error, "'" + Path.string() + "'");
}

/// The files that go into a bundle, and their names there.
class SourceTree {
public:
  SourceTree(const BundleRecipe &Recipe, const Report &Whole)
      : Files(Recipe.Units.begin(), Recipe.Units.end()) {
    for (const FileReport &File : Whole.Files) {
      Files.insert(File.Included.begin(), File.Included.end());
      llvm::append_range(Folders, File.IncludeDirs);
    }
    Folders.insert(Folders.begin(), Recipe.IncludeDirs.begin(), Recipe.IncludeDirs.end());
    llvm::erase_if(Folders, [&](const fs::path &Folder) {
      return llvm::none_of(Files, [&](const fs::path &File) { return isUnder(File, Folder); });
    });
    Root = Files.begin()->parent_path();
    for (const fs::path &Path : llvm::concat<const fs::path>(Files, Folders))
      while (!isUnder(Path, Root))
        Root = Root.parent_path();
  }

  std::string nameOf(const fs::path &Path) const {
    return fs::weakly_canonical(fs::absolute(Path))
        .lexically_relative(Root)
        .generic_string()
        .insert(0, Prefix);
  }

  Json includeDirs() const {
    Json Names = Json::array();
    for (const fs::path &Folder : Folders)
      if (!llvm::is_contained(Names, nameOf(Folder)))
        Names.push_back(nameOf(Folder));
    return Names;
  }

  void copyTo(const fs::path &Folder) const {
    for (const fs::path &File : Files) {
      fs::create_directories((Folder / nameOf(File)).parent_path());
      const auto Entry = Texts.find(File);
      const auto Original = llvm::MemoryBuffer::getFile(File.string());
      if (!Original)
        throw std::system_error(Original.getError(), "cannot read '" + File.string() + "'");
      save(Folder / nameOf(File),
           Entry != Texts.end() ? llvm::StringRef(Entry->second) : (*Original)->getBuffer());
    }
  }

  std::string Prefix; ///< A folder for all names, with its slash.
  Overlay Texts;

private:
  static bool isUnder(const fs::path &Path, const fs::path &Folder) {
    const fs::path Rest = Path.lexically_relative(Folder);
    return !Rest.empty() && *Rest.begin() != "..";
  }

  std::set<fs::path> Files;
  std::vector<fs::path> Folders;
  fs::path Root;
};

Json probeJson(const SourceTree &Tree, const Probe &Made, std::size_t Number, const Location &Where,
               const std::vector<std::string> &Kernels) {
  Json Object = {{"kind", Made.Kind},      {"file", Where.File}, {"line", Where.Line},
                 {"column", Where.Column}, {"kernels", Kernels}, {"wraps", Json::array()}};
  if (Made.Kind == "none")
    Object["obstacle"] = Made.Obstacle;
  for (Wrap Around : Made.Wraps) {
    if (const std::size_t At = Around.Before.find(ProbeNumber); At != std::string::npos)
      Around.Before.replace(At, 1, std::to_string(Number));
    Object["wraps"].push_back({{"file", Tree.nameOf(Around.File)},
                               {"begin", Around.Begin},
                               {"end", Around.End},
                               {"before", Around.Before},
                               {"after", Around.After}});
  }
  return Object;
}

/// The mean time of the launches at \p Site. Null unless that of each is known.
Json estimateJson(const Report &Whole, const Location &Site) {
  double Count = 0, Total = 0;
  std::string Gpu;
  for (const Estimate &Launch : Whole.Estimates) {
    if (Launch.Where != Site)
      continue;
    if (!Launch.IsSized)
      return {};
    Count += Launch.Count.value_or(1);
    Total += Launch.Count.value_or(1) * Launch.timing().Microseconds;
    Gpu = Launch.Gpu.Name;
  }
  return Count > 0 ? Json{{"gpu", Gpu}, {"microseconds", Total / Count}} : Json();
}

Json probesJson(const SourceTree &Tree, const Report &Whole) {
  Json Probes = Json::array();
  for (const LaunchSiteReport &Site : Whole.LaunchSites) {
    Probes.push_back(probeJson(Tree, Site.Timer, Probes.size(), Site.Where, Site.Kernels));
    if (Json Time = estimateJson(Whole, Site.Where); !Time.is_null())
      Probes.back()["estimate"] = std::move(Time);
  }
  for (const Finding &F : Whole.Findings) {
    if (F.Check.Kind == "none" && F.Check.Obstacle.empty())
      continue;
    Json Object = probeJson(Tree, F.Check, Probes.size(), F.Where, F.Kernels);
    const Cost Price = F.Price.value_or(Cost());
    Object.update(Json{
        {"rule", F.Rule},
        {"severity", nameOf(F.Level)},
        {"message", F.Message},
        {"cost", {{"metric", Price.Metric}, {"actual", Price.Actual}, {"ideal", Price.Ideal}}}});
    for (const auto [Number, Site] : llvm::enumerate(Whole.LaunchSites))
      if (!Site.Timer.Wraps.empty() &&
          llvm::is_contained(F.Related, RelatedLocation{"launched here", Site.Where}))
        Object["launches"].push_back(Number);
    Probes.push_back(Object);
  }
  return Probes;
}

Json programJson(const SourceTree &Tree, const BundleRecipe &Recipe,
                 llvm::ArrayRef<std::string> Units) {
  Json Object = {{"name", fs::path(Units.front()).stem()}, {"units", Json::array()},
                 {"include_dirs", Tree.includeDirs()},     {"defines", Recipe.Defines},
                 {"nvcc_flags", Recipe.NvccFlags},         {"arguments", Recipe.Arguments}};
  for (const std::string &Unit : Units)
    Object["units"].push_back(Tree.nameOf(Unit));
  return Object;
}

/// A sample's suspect kernel is named `…_slow`, or `…_control` if it only looks slow. One that is
/// about the host has none.
Json predictionJson(const SourceTree &Tree, const Report &Whole, const std::string &Unit) {
  const auto IsHere = [&](const Location &Where) {
    return Tree.nameOf(Where.File) == Tree.nameOf(Unit);
  };
  const auto Kernel = llvm::find_if(Whole.Kernels, [&](const KernelReport &K) {
    return IsHere(K.Where) && (K.Name.ends_with("_slow") || K.Name.ends_with("_control"));
  });
  const bool HasKernel = Kernel != Whole.Kernels.end();
  const bool IsControl = HasKernel && Kernel->Name.ends_with("_control");
  const std::vector<const Finding *> Ranked = Whole.worstFirst();
  const auto Worst = llvm::find_if(Ranked, [&](const Finding *F) { return IsHere(F->Where); });
  if (Worst == Ranked.end() && !HasKernel)
    throw std::runtime_error("the sample '" + Unit + "' has no suspect kernel and no finding");
  // A kernel's slowdown is that of its warnings.
  const bool IsWarned = Worst == Ranked.end() || (*Worst)->Level != Severity::Note;
  const double Slowdown = HasKernel && IsWarned ? Kernel->Slowdown : (*Worst)->Slowdown;
  const auto [Low, High] = gpu::slowdownRange(Slowdown);
  return {{"kernel", HasKernel ? Kernel->Name : ""},
          {"control", IsControl},
          {"rule", Worst == Ranked.end() ? "" : (*Worst)->Rule},
          {"slowdown", Slowdown},
          {"low", Low},
          {"high", High}};
}

/// The manifest comes last, so that a bundle that has one is whole.
llvm::Error writeBundle(const fs::path &Folder, const BundleRecipe &Recipe, const Report &Whole,
                        const char *Kind,
                        llvm::function_ref<Json(std::vector<SourceTree> &)> ListPrograms) {
  bool IsOurs = false;
  try {
    if (fs::exists(Folder) && !(fs::is_directory(Folder) && fs::is_empty(Folder)))
      return llvm::createStringError(
          "'" + Folder.string() + "' exists and is not an empty folder; remove it or name another");
    IsOurs = true;
    std::vector<SourceTree> Trees = {SourceTree(Recipe, Whole)};
    const Json Manifest = {{"version", FormatVersion},
                           {"kind", Kind},
                           {"arch", Recipe.Arch},
                           {"programs", ListPrograms(Trees)}};
    const std::string Text = Manifest.dump(2) + "\n";
    for (const SourceTree &Tree : Trees)
      Tree.copyTo(Folder / "sources");
    save(Folder / "bundle.json", Text);
    return llvm::Error::success();
  } catch (const std::exception &Error) {
    // Half a bundle would stand in the way of the next attempt.
    if (std::error_code Ignored; IsOurs)
      fs::remove_all(Folder / "sources", Ignored);
    return llvm::createStringError("cannot write the bundle: " + std::string(Error.what()));
  }
}

} // namespace

llvm::Error writeProgramBundle(const std::string &Folder, const BundleRecipe &Recipe,
                               const Report &Whole) {
  return writeBundle(Folder, Recipe, Whole, "program", [&](std::vector<SourceTree> &Trees) {
    const SourceTree &Tree = Trees.front();
    Json Program = programJson(Tree, Recipe, Recipe.Units);
    Program["probes"] = probesJson(Tree, Whole);
    return Json::array({Program});
  });
}

llvm::Error writeSampleBundle(const std::string &Folder, const BundleRecipe &Recipe,
                              const Report &Whole) {
  return writeBundle(Folder, Recipe, Whole, "samples", [&](std::vector<SourceTree> &Trees) {
    const SourceTree &Tree = Trees.front();
    Json Programs = Json::array();
    for (const std::string &Unit : Recipe.Units) {
      Programs.push_back(programJson(Tree, Recipe, Unit));
      Programs.back()["prediction"] = predictionJson(Tree, Whole, Unit);
    }
    return Programs;
  });
}

llvm::Error writeFixBundle(const std::string &Folder, const BundleRecipe &Recipe,
                           const Report &Before, const Report &After, const Overlay &Fixed,
                           const std::map<std::string, std::map<std::string, double>> &ByFile,
                           bool Rounds, bool AreSamples) {
  return writeBundle(Folder, Recipe, Before, "fixes", [&](std::vector<SourceTree> &Trees) {
    Trees.push_back(Trees.front());
    Trees[0].Prefix = "before/";
    Trees[1].Prefix = "after/";
    Trees[1].Texts = Fixed;
    Json Programs = Json::array();
    const auto AddPair = [&](llvm::ArrayRef<std::string> Units) {
      std::map<std::string, double> Speedups;
      for (const auto &[File, Kernels] : ByFile)
        if (!AreSamples || Trees[0].nameOf(File) == Trees[0].nameOf(Units.front()))
          for (const auto &[Kernel, Factor] : Kernels)
            Speedups.try_emplace(Kernel, 1).first->second *= Factor;
      for (const SourceTree &Tree : Trees) {
        Report Launches;
        for (const LaunchSiteReport &Site : (&Tree == Trees.data() ? Before : After).LaunchSites)
          if (!AreSamples || Tree.nameOf(Site.Where.File) == Tree.nameOf(Units.front()))
            Launches.LaunchSites.push_back(Site);
        Programs.push_back(programJson(Tree, Recipe, Units));
        Programs.back().update(
            Json{{"probes", probesJson(Tree, Launches)}, {"checks_itself", AreSamples}});
        for (const auto [Probe, Site] : llvm::zip(Programs.back()["probes"], Launches.LaunchSites))
          Probe["compares_buffers"] = llvm::any_of(
              Site.Kernels, [&](const std::string &Kernel) { return Speedups.contains(Kernel); });
      }
      Programs.back()["speedups"] = Speedups;
      Programs.back()["changes_rounding"] = Rounds;
    };
    for (const std::string &Unit : Recipe.Units)
      if (AreSamples && Fixed.contains(Unit))
        AddPair(Unit);
    if (!AreSamples)
      AddPair(Recipe.Units);
    return Programs;
  });
}

} // namespace cudalint
