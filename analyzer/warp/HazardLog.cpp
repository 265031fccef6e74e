#include "analyzer/warp/HazardLog.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::warp {
namespace {

/// Bounds the memory of a trial. A race in a loop shows long before.
constexpr unsigned MaxWords = 100'000;

} // namespace

void HazardLog::beginWarp(gpu::Dim3 Block, unsigned Warp, bool Exists) {
  Warps.push_back({Block, Warp});
  BlockExists = Exists;
  NeedsConfirming = false;
  orderBlock(0);
}

void HazardLog::add(Hazard Seen) {
  if (Seen.Sureness == Hazard::Certain && !BlockExists) {
    NeedsConfirming = true;
    return;
  }
  const auto [Entry, IsNew] = Positions.try_emplace({Seen.Site, Seen.What}, Found.size());
  if (IsNew)
    Found.push_back(std::move(Seen));
  else if (Seen.Sureness > Found[Entry->second].Sureness)
    Found[Entry->second] = std::move(Seen);
}

void HazardLog::arrive(const Hazard &At, const Origin &Parted) {
  Arrivals &Barrier = Warps.back().Barriers[At.Site];
  if (Barrier.Count++ == 0)
    Barrier.First = At;
  Barrier.Parted |= Parted;
}

void HazardLog::awaitLanes(Hazard Call, const clang::FunctionDecl *Intrinsic, LaneMask Present) {
  const std::uint64_t Key = mix(keyOf(Call.Site), Present) >> 1;
  Awaiting.insert({Key, {std::move(Call), Intrinsic, Present}});
}

void HazardLog::endWarp() {
  for (const Awaited &Here : llvm::make_second_range(Awaiting)) {
    Hazard Call = Here.Call;
    for (const Awaited &There : llvm::make_second_range(Awaiting))
      if (There.Intrinsic == Here.Intrinsic && There.Call.Number == Call.Number &&
          (There.Present & Here.Present) == 0)
        Call.Lanes &= ~There.Present;
    if (Call.Lanes != 0)
      add(std::move(Call));
  }
  Awaiting.clear();
}

void HazardLog::compareBarriers(const WarpRecord &Here, const WarpRecord &There) {
  const auto CountIn = [](const WarpRecord &Warp, const clang::Expr *Site) {
    const auto *Entry = Warp.Barriers.find(Site);
    return Entry == Warp.Barriers.end() ? 0 : Entry->second.Count;
  };
  const auto IsAhead = [&](const WarpRecord &A, const WarpRecord &B, const clang::Expr *Site) {
    return CountIn(A, Site) > CountIn(B, Site) &&
           (CountIn(B, Site) == 0 || (A.IsCounted && B.IsCounted));
  };
  for (const auto &[Site, Barrier] : Here.Barriers) {
    if (!Barrier.Parted.has(Origin::Thread) || !IsAhead(Here, There, Site))
      continue;
    Hazard Seen = Barrier.First;
    Seen.Lanes = 0;
    Seen.OtherParty = There.Index;
    Seen.Sureness = Barrier.Parted.isCertain() ? Hazard::IfReached : Hazard::Possible;
    for (const clang::Expr *Other : llvm::make_first_range(There.Barriers))
      Seen.Other = IsAhead(There, Here, Other) ? Other : Seen.Other;
    Seen.What = Seen.Other        ? Hazard::SplitBarrier
                : There.LeftEarly ? Hazard::BarrierAfterExit
                                  : Hazard::PartialBarrier;
    add(std::move(Seen));
  }
}

void HazardLog::finish() {
  for (const WarpRecord &Here : Warps)
    for (const WarpRecord &There : Warps)
      if (Here.Block == There.Block && Here.Index != There.Index)
        compareBarriers(Here, There);
}

void HazardLog::orderBlock(std::uint64_t Point) {
  const gpu::Dim3 Block = Warps.back().Block;
  Interval = mix(mix(mix(Block.X, Block.Y), Block.Z), Point);
  orderWarp();
}

void HazardLog::touchWord(const Hazard &Access, Address At, Party Next) {
  Word &Held = Words[mix(Interval, At.bits() / gpu::BankBytes) >> 1];
  const auto Race = [&](Hazard::Kind What, const Party &Reader, const Party &Writer) {
    if (Positions.contains({Reader.Site, What}))
      return;
    Hazard Seen = Access;
    Seen.What = What;
    Seen.Site = Reader.Site;
    Seen.Warp = Reader.Warp;
    Seen.Lanes = gpu::laneBit(Reader.Lane);
    Seen.Offset = At.offset();
    Seen.Other = Writer.Site;
    Seen.OtherParty = What == Hazard::RaceInWarp ? Writer.Lane : Writer.Warp;
    add(std::move(Seen));
  };
  // A flag that warps signal with is volatile, and racing on it is its purpose.
  const auto Clashes = [&](const Party &Other) {
    return (Other.Bytes & Next.Bytes) != 0 && Other.Warp != Next.Warp &&
           !(Other.IsVolatile && Next.IsVolatile);
  };
  if (Access.Op == gpu::Operation::Store) {
    if (Clashes(Held.Reader))
      Race(Hazard::RaceBetweenWarps, Held.Reader, Next);
    // Lanes that all store to one word each read back their own.
    if (Held.WarpPhase == WarpPhase && Held.Writer.Site == Next.Site &&
        Held.Writer.Lane != Next.Lane)
      Next.Lane = WarpSize;
    Held.Writer = Next;
    Held.WritingWarps |= gpu::laneBit(Next.Warp);
    Held.WarpPhase = WarpPhase;
  } else if (!gpu::hasLane(Held.WritingWarps, Next.Warp)) {
    if (Clashes(Held.Writer))
      Race(Hazard::RaceBetweenWarps, Next, Held.Writer);
    Held.Reader = Held.Reader.Site ? Held.Reader : Next;
  } else if (Held.WarpPhase == WarpPhase && (Held.Writer.Bytes & Next.Bytes) != 0 &&
             Held.Writer.Lane != Next.Lane && Held.Writer.Lane != WarpSize) {
    Race(Hazard::RaceInWarp, Next, Held.Writer);
  }
}

void HazardLog::touchShared(const Hazard &Access, const Lanes &Pointer, bool IsVolatile) {
  if (Words.size() > MaxWords)
    return;
  for (const unsigned Lane : lanesOf(Access.Lanes))
    for (unsigned Done = 0; Done < Access.Bytes; Done += gpu::BankBytes) {
      const Address At = Address(Pointer[Lane]) + Done;
      const unsigned Bytes = gpu::firstLanes(std::min(Access.Bytes, gpu::BankBytes))
                             << At.bits() % gpu::BankBytes;
      touchWord(Access, At,
                {Access.Site, static_cast<std::uint8_t>(Access.Warp),
                 static_cast<std::uint8_t>(Lane), static_cast<std::uint8_t>(Bytes), IsVolatile});
    }
}

} // namespace cudalint::warp
