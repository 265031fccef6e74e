#include "analyzer/frontend/Workspace.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

std::vector<std::string> Workspace::findPartners(Relation Wanted, llvm::StringRef Name,
                                                 const std::string &Source) {
  if (!OptionsFor)
    return {};
  std::vector<std::string> Files = Names.find(Headers, Wanted, Name, Source);
  Read.Searches[{Wanted, Name.str()}] = describePartners(Files);
  return Files;
}

std::string Workspace::describePartners(llvm::ArrayRef<std::string> Files) const {
  std::vector<std::string> Words;
  for (const std::string &File : Files) {
    Words.push_back(File);
    llvm::append_range(Words, keyOf(OptionsFor(File)));
  }
  return llvm::join(Words, "\n");
}

} // namespace cudalint
