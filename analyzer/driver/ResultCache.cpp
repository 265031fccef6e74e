#include "analyzer/driver/ResultCache.h"

#include "analyzer/frontend/CacheFolder.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

// NOLINTNEXTLINE(misc-use-internal-linkage): found by argument-dependent lookup.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inputs, Files, Preludes, Lookups, Searches, Excluded)

namespace {

std::optional<std::string> entryFor(const std::string &File, const RunOptions &Options) {
  // What nvcc reads is not logged, and a text in memory is seldom seen twice.
  if (!Options.Parsing.UseCache || !Options.Nvcc.empty() || !Options.Parsing.Texts.empty())
    return std::nullopt;
  std::vector<std::string> Key = keyOf(Options.Parsing);
  for (const auto &[Kernel, Line] : Options.Assumed)
    Key.insert(Key.end(), {Kernel, Line});
  for (const auto &[Header, Name] : Options.Templates)
    Key.insert(Key.end(), {Header, Name});
  // Paths are shown from the working directory.
  Key.insert(Key.end(), {File, canonicalPath("."), std::to_string(Options.Parsing.Flags.OldestArch),
                         Options.Parsing.Flags.Loss});
  if (Options.Arguments) {
    Key.push_back(std::to_string(Options.Arguments->size()));
    llvm::append_range(Key, *Options.Arguments);
  }
  // A script may name an architecture of its own, over which only the user's wins.
  Key.emplace_back(Options.Wanted.Flags.Arch ? "chosen" : "");
  Key.push_back(Options.Gpu ? gpu::textOf(*Options.Gpu) : "");
  for (const bool Switch : {Options.Estimates, Options.ListsTimes, Options.OffersFixes,
                            Options.ListsAccesses, Options.ListsLaunches, Options.ListsIr})
    Key.emplace_back(Switch ? "on" : "off");
  Key.insert(Key.end(),
             {std::to_string(Options.Focus.first), std::to_string(Options.Focus.second)});
  for (const Rule &Next : Options.Rules)
    Key.push_back(std::string(Next.Name) + (Options.OffersFixes && Next.ShowsNotes ? "+" : ""));
  return cachePath(llvm::join(Key, llvm::StringRef("\0", 1)));
}

} // namespace

std::optional<std::string> ResultCache::find(const std::string &File, const RunOptions &Options) {
  const auto Path = entryFor(File, Options);
  const auto Entry = Path ? readCacheEntry(*Path) : std::nullopt;
  if (!Entry)
    return std::nullopt;
  const auto Read = Entry->at("read").get<Inputs>();
  for (const auto &[Name, Seen] : Read.Files)
    if (!Seen.stillHolds(Name))
      return std::nullopt;
  for (const auto &[Manifest, Digest] : Read.Preludes)
    if (!Shared.Preludes.stillStands({Manifest, Digest}, Options.Parsing.Flags))
      return std::nullopt;
  for (const auto &[Lookup, Header] : Read.Lookups)
    if (Shared.Headers.find(Lookup.first, Lookup.second).value_or("") != Header)
      return std::nullopt;
  for (const auto &[Search, Found] : Read.Searches)
    if (Shared.describePartners(
            Shared.Names.find(Shared.Headers, Search.first, Search.second, File)) != Found)
      return std::nullopt;
  for (const auto &[Header, IsExcluded] : Read.Excluded)
    if (Shared.Excludes(Header) != IsExcluded)
      return std::nullopt;
  const auto &Bytes = Entry->at("result").get_binary();
  return std::string(Bytes.begin(), Bytes.end());
}

void ResultCache::store(const std::string &File, const RunOptions &Options,
                        const std::string &Result) const {
  if (const auto Path = entryFor(File, Options); Path && Shared.Read.IsWhole)
    writeCacheEntry(*Path, {{"read", Shared.Read},
                            {"result", nlohmann::json::binary({Result.begin(), Result.end()})}});
}

} // namespace cudalint
