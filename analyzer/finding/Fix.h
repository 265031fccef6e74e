// A change to the source that mends a finding, as plain data.
#pragma once

#include "analyzer/finding/Location.h"
#include "analyzer/finding/Picture.h"

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

namespace cudalint {

struct Edit {
  Location Where; ///< Empty for an insertion.
  std::string Text;
  std::uint64_t FileHash = 0; ///< Of the text that the offsets refer to.

  auto operator<=>(const Edit &) const = default;
};

/// The order in which edits are applied. Insertions at one place keep the order that they have.
struct TextOrder {
  bool operator()(const Edit &A, const Edit &B) const {
    return std::tie(A.Where.File, A.Where.Offset, A.Where.EndOffset) <
           std::tie(B.Where.File, B.Where.Offset, B.Where.EndOffset);
  }
};

/// What a rewrite says of itself, and the check of its fix holds it to.
struct Claim {
  /// Which blocks of the new grid do the work of an old one.
  enum class Blocks : std::uint8_t { InOrder, AxesExchanged, Scattered };

  Blocks Mapping = Blocks::InOrder;
  bool Rounds = false;     ///< Floating-point results may be rounded otherwise.
  bool MendsFault = false; ///< It need gain no time.
  /// It writes new accesses and control flow, which hold for any sizes. The kernel is then judged
  /// as a whole, and has to gain enough to be worth the patch.
  bool Restructures = false;
};

struct Fix {
  std::string Title;
  /// All that could not be proved. A fix is safe if there is nothing.
  std::vector<std::string> Doubts;
  std::vector<Edit> Edits; ///< In order, and not overlapping.
  /// The names of the kernels whose work it can change, or none if that may be any.
  std::set<Location> Kernels;
  Picture Drawing; ///< Of the finding's site, once it is applied.
  Claim Claims;
  /// Each kernel's estimated time before over that after, once the fix has been checked.
  std::map<std::string, double> Speedups;

  /// The largest of Speedups, or 1.
  double speedup() const;
  bool isSafe() const { return Doubts.empty(); }
  std::string reason() const;
  std::string describe() const { return Title + (isSafe() ? "" : " (unsafe: " + reason() + ")"); }
  void doubt(std::string Reason);
  /// Takes in what another finding, instance or file knows of the same edits.
  void merge(const Fix &Same);
};

/// Fixes that can be applied together, since they meet neither in the text nor in a kernel.
class FixGroup {
public:
  /// Fails if \p Change meets one of the others.
  bool add(const Fix &Change);
  bool bearsOn(const Location &Kernel) const { return Kernels.contains(Kernel); }
  std::vector<Edit> edits() const { return {Edits.begin(), Edits.end()}; }

private:
  std::multiset<Edit, TextOrder> Edits;
  std::set<Location> Kernels;
};

/// Tells where a byte is after some edits, which must be in order.
class OffsetMap {
public:
  explicit OffsetMap(const std::vector<Edit> &Edits);
  unsigned offsetAfter(const std::string &File, unsigned Offset) const;

private:
  std::map<std::string, std::map<unsigned, int>> Shifts; ///< From each edit's end on.
};

/// Texts that stand in for files, by canonical path.
using Overlay = std::map<std::string, std::string>;

/// Applies those of \p Edits that are in \p File. They must be in order.
std::string applyEdits(const std::string &Text, const std::string &File,
                       const std::vector<Edit> &Edits);

bool overlap(const Edit &A, const Edit &B);

} // namespace cudalint
