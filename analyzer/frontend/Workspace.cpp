#include "analyzer/frontend/Workspace.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

std::vector<std::string> Workspace::findPartners(Relation Wanted, llvm::StringRef Name,
                                                 const std::string &Source) {
  if (!OptionsFor)
    return {};
  Read.Searches[{Wanted, Name.str()}] = describePartners(Wanted, Name, Source);
  return Names.find(Headers, Wanted, Name, Source);
}

std::string Workspace::describePartners(Relation Wanted, llvm::StringRef Name,
                                        const std::string &Source) {
  std::vector<std::string> Words;
  for (const std::string &File : Names.find(Headers, Wanted, Name, Source)) {
    Words.push_back(File);
    llvm::append_range(Words, keyOf(OptionsFor(File)));
  }
  return llvm::join(Words, "\n");
}

} // namespace cudalint
