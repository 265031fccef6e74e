#include "analyzer/frontend/CodeGeneration.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using llvm::StringRef;

struct Flag {
  StringRef Name, OtherName;
  bool HasValue = true;
};

constexpr auto NvccFlags = std::to_array<Flag>({
    {"-maxrregcount", "--maxrregcount"},
    {"-rdc", "--relocatable-device-code"},
    {"-rdc=true", "-dc", false},
    {"-rdc=true", "--device-c", false},
    {"-rdc=true", "-fgpu-rdc", false},
    {"-use_fast_math", "--use_fast_math", false},
    {"-ftz", "--ftz"},
    {"-fmad", "--fmad"},
    {"-prec-div", "--prec-div"},
    {"-prec-sqrt", "--prec-sqrt"},
    {"-restrict", "--restrict", false},
    {"-extra-device-vectorization", "--extra-device-vectorization", false},
});

constexpr auto PtxasFlags = std::to_array<Flag>({
    {"-O", "--opt-level"},
    {"-maxrregcount", "--maxrregcount"},
    {"-func-maxrregcount", "--device-function-maxrregcount"},
    {"-regUsageLevel", "--register-usage-level"},
    {"-minnctapersm", "--minnctapersm"},
    {"-allow-expensive-optimizations", "--allow-expensive-optimizations"},
    {"-fmad", "--fmad"},
    {"-dlcm", "--def-load-cache"},
    {"-dscm", "--def-store-cache"},
    {"-flcm", "--force-load-cache"},
    {"-fscm", "--force-store-cache"},
    {"-override-directive-values", "--override-directive-values", false},
    {"-disable-optimizer-consts", "--disable-optimizer-constants", false},
    {"-no-bb-merge", "--dont-merge-basicblocks", false},
});

std::vector<std::string> allowed(llvm::ArrayRef<std::string> Words, llvm::ArrayRef<Flag> Known) {
  std::vector<std::string> Kept;
  while (!Words.empty()) {
    const StringRef Word = Words.consume_front();
    auto [Name, Value] = Word.split('=');
    if (Word.starts_with("-O") && !Word.contains('='))
      std::tie(Name, Value) = std::pair(Word.take_front(2), Word.drop_front(2));
    const auto *Found = llvm::find_if(
        Known, [&](const Flag &Next) { return Name == Next.Name || Name == Next.OtherName; });
    if (Found == Known.end())
      continue;
    if (Found->HasValue && Value.empty() && !Words.empty())
      Value = Words.consume_front();
    if (!Found->HasValue)
      Kept.push_back(Found->Name.str());
    else if (!Value.empty() && llvm::all_of(Value, llvm::isAlnum))
      Kept.push_back((Found->Name + "=" + Value).str());
  }
  return Kept;
}

} // namespace

std::vector<std::string> allowedNvccFlags(llvm::ArrayRef<std::string> Words) {
  return allowed(Words, NvccFlags);
}

std::vector<std::string> allowedPtxasFlags(llvm::ArrayRef<std::string> Words) {
  std::vector<std::string> Kept = allowed(Words, PtxasFlags);
  for (std::string &Word : Kept)
    Word.insert(0, "-Xptxas=");
  return Kept;
}

} // namespace cudalint
