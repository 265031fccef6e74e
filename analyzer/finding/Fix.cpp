#include "analyzer/finding/Fix.h"

#include <ranges>

namespace cudalint {

std::string applyEdits(std::string Text, const std::string &File, const std::vector<Edit> &Edits) {
  for (const Edit &Change : std::views::reverse(Edits))
    if (Change.Where.File == File)
      Text.replace(Change.Where.Offset, Change.Where.EndOffset - Change.Where.Offset, Change.Text);
  return Text;
}

unsigned offsetAfter(const std::vector<Edit> &Edits, const std::string &File, unsigned Offset) {
  unsigned Moved = Offset;
  for (const Edit &Change : Edits)
    if (Change.Where.File == File && Change.Where.EndOffset <= Offset)
      Moved += Change.Text.size() - (Change.Where.EndOffset - Change.Where.Offset);
  return Moved;
}

bool overlap(const Edit &A, const Edit &B) {
  return A.Where.File == B.Where.File && A.Where.Offset < B.Where.EndOffset &&
         B.Where.Offset < A.Where.EndOffset;
}

} // namespace cudalint
