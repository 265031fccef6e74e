#include "analyzer/driver/ResultCache.h"

#include "analyzer/frontend/CacheFolder.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

// NOLINTNEXTLINE(misc-use-internal-linkage): found by argument-dependent lookup.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Inputs, Files, Preludes, Lookups)

namespace {

std::optional<std::string> entryFor(const std::string &File, const RunOptions &Options) {
  // What nvcc reads is not logged, and a text in memory is seldom seen twice.
  if (!Options.Parsing.UseCache || !Options.Nvcc.empty() || !Options.Parsing.Texts.empty())
    return std::nullopt;
  std::vector<std::string> Key = languageFlags(Options.Parsing, Prelude::Cuda);
  llvm::append_range(Key, Options.Parsing.Flags.preprocessorFlags());
  // Paths are shown from the working directory.
  Key.insert(Key.end(),
             {File, canonicalPath("."), Options.Parsing.Arch.Name,
              std::to_string(Options.Parsing.Flags.OldestArch), Options.Parsing.Flags.Loss});
  for (const bool Switch :
       {Options.OffersFixes, Options.ListsAccesses, Options.ListsLaunches, Options.ListsIr})
    Key.emplace_back(Switch ? "on" : "off");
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
  for (const auto &[Name, Header] : Read.Lookups)
    if (Shared.Headers.find(Name, File).value_or("") != Header)
      return std::nullopt;
  const auto &Bytes = Entry->at("result").get_binary();
  return std::string(Bytes.begin(), Bytes.end());
}

void ResultCache::store(const std::string &File, const RunOptions &Options,
                        const std::string &Result) const {
  if (const auto Path = entryFor(File, Options))
    writeCacheEntry(*Path, {{"read", Shared.Read},
                            {"result", nlohmann::json::binary({Result.begin(), Result.end()})}});
}

} // namespace cudalint
