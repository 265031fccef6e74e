#include "analyzer/finding/Fix.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {

std::string Fix::reason() const { return llvm::join(Doubts, "; "); }

double Fix::speedup() const {
  return Speedups.empty() ? 1 : *llvm::max_element(llvm::make_second_range(Speedups));
}

void Fix::doubt(std::string Reason) {
  if (!llvm::is_contained(Doubts, Reason))
    Doubts.push_back(std::move(Reason));
}

void Fix::merge(const Fix &Same) {
  for (const std::string &Reason : Same.Doubts)
    doubt(Reason);
  Kernels.insert(Same.Kernels.begin(), Same.Kernels.end());
}

bool FixGroup::add(const Fix &Change) {
  const auto Meets = [&](const Edit &New) {
    const auto Next = Edits.lower_bound(New);
    return (Next != Edits.end() && (overlap(*Next, New) || Next->Where == New.Where)) ||
           (Next != Edits.begin() && overlap(*std::prev(Next), New));
  };
  if (llvm::any_of(Change.Kernels, [&](const Location &Kernel) { return bearsOn(Kernel); }) ||
      llvm::any_of(Change.Edits, Meets))
    return false;
  Kernels.insert(Change.Kernels.begin(), Change.Kernels.end());
  Edits.insert(Change.Edits.begin(), Change.Edits.end());
  return true;
}

OffsetMap::OffsetMap(const std::vector<Edit> &Edits) {
  for (const Edit &Change : Edits) {
    std::map<unsigned, int> &Here = Shifts[Change.Where.File];
    const int Before = Here.empty() ? 0 : Here.rbegin()->second;
    Here[Change.Where.EndOffset] =
        Before + Change.Text.size() - (Change.Where.EndOffset - Change.Where.Offset);
  }
}

unsigned OffsetMap::offsetAfter(const std::string &File, unsigned Offset) const {
  const auto Here = Shifts.find(File);
  if (Here == Shifts.end())
    return Offset;
  const auto Next = Here->second.upper_bound(Offset);
  return Next == Here->second.begin() ? Offset : Offset + std::prev(Next)->second;
}

std::string applyEdits(const std::string &Text, const std::string &File,
                       const std::vector<Edit> &Edits) {
  std::string Edited;
  std::size_t Done = 0;
  for (const Edit &Change : Edits)
    if (Change.Where.File == File) {
      Edited.append(Text, Done, Change.Where.Offset - Done).append(Change.Text);
      Done = std::min<std::size_t>(Change.Where.EndOffset, Text.size());
    }
  return Edited.append(Text, Done);
}

bool overlap(const Edit &A, const Edit &B) {
  return A.Where.File == B.Where.File && A.Where.Offset < B.Where.EndOffset &&
         B.Where.Offset < A.Where.EndOffset;
}

} // namespace cudalint
