#include "analyzer/frontend/CacheFolder.h"

#include "analyzer/io/AtomicWriter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/xxhash.h>

#include <link.h>

namespace cudalint {
namespace {

constexpr std::uint64_t MaxCacheBytes = std::uint64_t{1} << 30;

/// The program's ELF notes, among which the linker has put a hash of all the rest.
std::string buildIdentity() {
  std::string Notes;
  dl_iterate_phdr(
      [](dl_phdr_info *Program, std::size_t, void *Out) {
        for (const auto &Segment : llvm::ArrayRef(Program->dlpi_phdr, Program->dlpi_phnum))
          if (Segment.p_type == PT_NOTE)
            static_cast<std::string *>(Out)->append(
                // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives only numbers.
                reinterpret_cast<const char *>(Program->dlpi_addr + Segment.p_vaddr),
                Segment.p_memsz);
        return 1;
      },
      &Notes);
  return Notes;
}

std::optional<std::string> cacheFolder() {
  // The XDG specification says to ignore a value that is empty or relative.
  llvm::SmallString<256> Folder(llvm::sys::Process::GetEnv("XDG_CACHE_HOME").value_or(""));
  if (!llvm::sys::path::is_absolute(Folder) && llvm::sys::path::home_directory(Folder) &&
      !Folder.empty())
    Folder += "/.cache";
  if (!llvm::sys::path::is_absolute(Folder))
    return std::nullopt;
  return (Folder + "/cuda-lint").str();
}

} // namespace

std::optional<std::string> cachePath(llvm::StringRef Key) {
  const auto Folder = cacheFolder();
  if (!Folder)
    return std::nullopt;
  std::string Whole = buildIdentity() + Key.str();
  // Clang's driver reads these.
  for (const char *Variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    Whole += '\0' + llvm::sys::Process::GetEnv(Variable).value_or("");
  const llvm::XXH128_hash_t Hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(Whole));
  // pruneCache() looks only at files with this prefix.
  return *Folder + "/llvmcache-" + llvm::utohexstr(Hash.high64) + llvm::utohexstr(Hash.low64);
}

std::optional<nlohmann::json> readCacheEntry(const std::string &Path) {
  const auto Buffer = llvm::MemoryBuffer::getFile(Path);
  const llvm::StringRef Bytes = Buffer ? (*Buffer)->getBuffer() : "";
  const llvm::StringRef Body = Bytes.substr(sizeof(std::uint64_t));
  if (Body.empty() || llvm::support::endian::read64le(Bytes.data()) != llvm::xxh3_64bits(Body))
    return std::nullopt;
  auto Entry = nlohmann::json::from_cbor(Body.begin(), Body.end(), /*strict=*/true,
                                         /*allow_exceptions=*/false);
  return Entry.is_discarded() ? std::nullopt : std::optional(std::move(Entry));
}

void writeCacheEntry(const std::string &Path, const nlohmann::json &Entry) {
  std::string Body;
  nlohmann::json::to_cbor(Entry, Body);
  std::string Bytes(sizeof(std::uint64_t), '\0');
  llvm::support::endian::write64le(Bytes.data(), llvm::xxh3_64bits(Body));
  std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path));
  std::ignore = writeAtomically(Path, Bytes + Body, Durability::Disposable);
}

void pruneCacheFolder(std::chrono::seconds Interval) {
  llvm::CachePruningPolicy Policy;
  Policy.Interval = Interval;
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = MaxCacheBytes;
  if (const auto Folder = cacheFolder(); Folder && llvm::sys::fs::can_write(*Folder) &&
                                         // pruneCache() ends the process if it cannot learn this.
                                         llvm::sys::fs::disk_space(*Folder))
    llvm::pruneCache(*Folder, Policy);
}

} // namespace cudalint
