#include "analyzer/nvcc/AccessMerger.h"

#include "analyzer/exec/Arithmetic.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace cudalint::nvcc {
namespace {

/// Registers run out, so the compiler does not look arbitrarily far either.
constexpr unsigned MaxGroups = 48;
constexpr unsigned MaxMembers = 256;

std::int64_t offsetOf(const Request &R) {
  return static_cast<std::int64_t>(R.Pointer.Shape.Offset);
}

bool hasSameRoot(const Request &A, const Request &B) {
  return A.Pointer.Shape.Root == B.Pointer.Shape.Root;
}

std::int64_t distance(const Request &From, const Request &To) {
  return static_cast<std::int64_t>(To.Pointer.Shape.Offset - From.Pointer.Shape.Offset);
}

bool overlaps(const Request &A, const Request &B) {
  const std::int64_t Distance = distance(B, A);
  return Distance < std::int64_t{B.Bytes} && Distance > -std::int64_t{A.Bytes};
}

} // namespace

void AccessMerger::Group::add(Request Next) {
  Members.push_back(std::move(Next));
  const std::int64_t Offset = distance(Members.front(), Members.back());
  Least = std::min(Least, Offset);
  Greatest = std::max(Greatest, Offset);
  Widest = std::max(Widest, Members.back().Bytes);
}

llvm::ArrayRef<Request> AccessMerger::Group::near(const Request &Next) const {
  const std::int64_t Offset = distance(Members.front(), Next);
  if (Offset > Greatest && Offset - Greatest >= Widest)
    return {};
  if (Offset < Least && Offset + Next.Bytes <= Least)
    return {};
  return Members;
}

bool AccessMerger::Group::mayAlias(const Request &Next) const {
  const Request &Head = Members.front();
  if (hasSameRoot(Head, Next))
    return llvm::any_of(near(Next), [&](const Request &R) { return overlaps(R, Next); });
  if (Head.first().base() == Next.first().base())
    return true;
  return Head.first().space() == Space::Global && Next.first().space() == Space::Global &&
         !Head.IsRestrict && !Next.IsRestrict;
}

template <typename Predicate> void AccessMerger::issueIf(Predicate IsDue) {
  Pending.remove_if([&](Group &G) {
    if (!IsDue(G))
      return false;
    issue(G);
    return true;
  });
}

void AccessMerger::submit(Request Next) {
  const bool IsLoad = Next.Op == gpu::Operation::Load || Next.Op == gpu::Operation::MatrixLoad;
  const bool IsPlain = !Next.IsAsync && !Next.IsVolatile &&
                       (Next.Op == gpu::Operation::Load || Next.Op == gpu::Operation::Store);
  if (IsPlain && IsLoad)
    for (const Group &G : Pending)
      if (hasSameRoot(G.Members.front(), Next) && llvm::any_of(G.near(Next), [&](const Request &R) {
            return offsetOf(R) == offsetOf(Next) && R.Bytes >= Next.Bytes &&
                   (Next.Active & ~R.Active) == 0;
          }))
        return;

  issueIf([&](const Group &G) {
    return (!IsLoad || G.Members.front().Op == gpu::Operation::Store) && G.mayAlias(Next);
  });
  if (!IsPlain) {
    Issue(Next, 1);
    return;
  }
  for (Group &G : Pending) {
    const Request &Head = G.Members.front();
    if (G.Depth == Depth && hasSameRoot(Head, Next) && Head.Op == Next.Op &&
        Head.Active == Next.Active && G.Members.size() < MaxMembers) {
      G.add(std::move(Next));
      return;
    }
  }
  if (Pending.size() == MaxGroups) {
    issue(Pending.front());
    Pending.pop_front();
  }
  Pending.emplace_back(Depth).add(std::move(Next));
}

void AccessMerger::flush() {
  issueIf([](const Group &) { return true; });
}

void AccessMerger::leaveRegion() {
  assert(Depth > 0 && "regions nest");
  issueIf([&](const Group &G) { return G.Depth == Depth; });
  --Depth;
}

void AccessMerger::issue(Group &Ready) {
  llvm::stable_sort(Ready.Members,
                    [](const Request &A, const Request &B) { return offsetOf(A) < offsetOf(B); });
  unsigned Zeros = 0;
  for (const Request &R : Ready.Members)
    Zeros = std::max<unsigned>(Zeros, R.Pointer.Shape.Zeros);
  const unsigned Width = 1U << std::min<unsigned>(Zeros, std::countr_zero(gpu::WidestAccess));
  for (llvm::ArrayRef<Request> Left = Ready.Members; !Left.empty();) {
    const std::uint64_t Start = Left.front().Pointer.Shape.Offset & ~std::uint64_t{Width - 1};
    const auto Window =
        Left.take_while([&](const Request &R) { return R.Pointer.Shape.Offset - Start < Width; });
    issueWindow(Window, Start, Width);
    Left = Left.drop_front(Window.size());
  }
}

void AccessMerger::issueWindow(llvm::ArrayRef<Request> Members, std::uint64_t Start,
                               unsigned Width) {
  if (Members.size() <= 1 || Width == 1) {
    for (const Request &R : Members)
      Issue(R, 1);
    return;
  }
  std::uint64_t Bytes = 0;
  for (const Request &R : Members)
    Bytes |= ((std::uint64_t{1} << R.Bytes) - 1) << (R.Pointer.Shape.Offset - Start);
  // A load may fetch a little that nobody wants. A store has to be exact.
  const unsigned Needed = Members.front().Op == gpu::Operation::Load ? (Width * 3 + 3) / 4 : Width;
  if (std::cmp_less(std::popcount(Bytes), Needed)) {
    const auto Low = Members.take_while(
        [&](const Request &R) { return R.Pointer.Shape.Offset - Start < Width / 2; });
    issueWindow(Low, Start, Width / 2);
    issueWindow(Members.drop_front(Low.size()), Start + Width / 2, Width / 2);
    return;
  }
  llvm::SmallVector<const Request *, 4> OfEachSite;
  for (const Request &R : Members)
    if (llvm::none_of(OfEachSite, [&](const Request *Seen) { return Seen->Site == R.Site; }))
      OfEachSite.push_back(&R);
  for (const Request *R : OfEachSite) {
    Request Wide = *R;
    Wide.Bytes = std::max(Width, R->Bytes);
    Wide.Pointer = advance(R->Pointer, static_cast<std::int64_t>(Start - R->Pointer.Shape.Offset));
    Issue(Wide, 1.0 / static_cast<double>(OfEachSite.size()));
  }
}

} // namespace cudalint::nvcc
