#include "analyzer/replay/Meetings.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Math.h"
#include "analyzer/replay/Library.h"

namespace cudalint::replay {

using gpu::LaneMask;
using ir::Effect;
using ir::Operator;
using ir::Ordering;

namespace {

using Threads = llvm::MutableArrayRef<Thread>;

bool waitsForBlock(const Thread &T) { return T.Waits && T.Waits->Does.Orders == Ordering::Block; }

/// The lanes that \p T names, if it names any.
std::optional<LaneMask> maskOf(const Thread &T) {
  const Thread::Meeting &At = *T.Waits;
  if (!At.Does.TakesMask || At.Made.Arguments.empty())
    return std::nullopt;
  return At.Made.Arguments.front();
}

Word shuffle(Threads Warp, Thread &T, LaneMask Present) {
  const Call &C = T.Waits->Made;
  const unsigned First = T.Waits->Does.TakesMask ? 1 : 0;
  const unsigned Source =
      exec::sourceLane(T.Waits->Does.Does, T.lane(), C.Arguments[First + 1],
                       C.Arguments.size() > First + 2 ? C.Arguments[First + 2] : gpu::WarpSize);
  const Scalar Type =
      C.Shape->HasDestination
          ? Scalar{Scalar::Unsigned, static_cast<std::uint8_t>(T.typeOf(C, First).Bytes)}
          : T.typeOf(C, First).scalar();
  // What a lane that is not there gives is not defined, and must not pass for a 0.
  Word Sent = exec::fromDouble(12345, Type);
  if (gpu::hasLane(Present, Source)) {
    Sent = Warp[Source].Waits->Made.Arguments[First];
    Sent = C.Shape->HasDestination ? Warp[Source].load(Sent, Type) : Sent;
  }
  if (C.Shape->HasDestination)
    T.store(C.Destination, Type, Sent);
  return Sent;
}

Word reduce(Threads Warp, Thread &T, LaneMask Present) {
  const Call &C = T.Waits->Made;
  const ir::Intrinsic &Does = T.Waits->Does;
  const auto How = Does.Count != 0 ? Does.detail<Operator>() : operatorIn(C.Target->Name);
  if (!How || !T.typeOf(C, 1).IsScalar)
    return callLibrary(T, C);
  if (Does.Count != 0)
    Present &= gpu::firstLanes(Does.Count) << (T.lane() / Does.Count * Does.Count);
  const Scalar Type = T.typeOf(C, 1).scalar();
  const auto ValueOf = [&](unsigned Lane) {
    const Word Given = Warp[Lane].Waits->Made.Arguments[1];
    return C.Shape->Arguments[1].IsObject ? Warp[Lane].load(Given, Type) : Given;
  };
  Word Sum = ValueOf(gpu::firstLane(Present));
  for (const unsigned Lane : gpu::lanesOf(Present & (Present - 1)))
    Sum = apply(*How, Sum, ValueOf(Lane), Type);
  return Sum;
}

Word resultOf(Threads Warp, Thread &T, LaneMask Present) {
  const Effect Does = T.Waits->Does.Does;
  if (Does == Effect::Barrier || Does == Effect::ActiveMask)
    return Present;
  if (Does == Effect::Reduce)
    return reduce(Warp, T, Present);
  if (Does <= Effect::ShuffleXor)
    return shuffle(Warp, T, Present);
  const Word Own = T.Waits->Made.Arguments[T.Waits->Does.TakesMask ? 1 : 0];
  const LaneMask Ayes = exec::lanesWhere(Present, [&](unsigned Lane) {
    const Word Other = Warp[Lane].Waits->Made.Arguments[T.Waits->Does.TakesMask ? 1 : 0];
    return Does == Effect::Match ? Other == Own : Other != 0;
  });
  return Does == Effect::Any ? Word{Ayes != 0} : Does == Effect::All ? Word{Ayes == Present} : Ayes;
}

/// With \p Insists, lanes go on though some that they name wait elsewhere.
bool endInWarp(Threads Warp, bool Insists) {
  const LaneMask Alive = exec::lanesWhere(gpu::firstLanes(Warp.size()),
                                          [&](unsigned Lane) { return !Warp[Lane].hasEnded(); });
  LaneMask Left =
      exec::lanesWhere(Alive, [&](unsigned Lane) { return !waitsForBlock(Warp[Lane]); });
  bool HasEnded = false;
  while (Left != 0) {
    Thread &First = Warp[gpu::firstLane(Left)];
    const auto Named = maskOf(First);
    const LaneMask Present = exec::lanesWhere(Left, [&](unsigned Lane) {
      return Warp[Lane].Waits->Op == First.Waits->Op && maskOf(Warp[Lane]) == Named;
    });
    Left &= ~Present;
    if (Named && (*Named & Alive & ~Present) != 0 && !Insists)
      continue;
    if (const Ordering Whom = First.Waits->Does.Orders;
        Whom == Ordering::Blocks || Whom == Ordering::Group)
      First.Gpu.fail("it waits for a group of threads, or for other blocks");
    std::array<Word, gpu::WarpSize> Results{};
    for (const unsigned Lane : gpu::lanesOf(Present))
      Results[Lane] = resultOf(Warp, Warp[Lane], Present);
    for (const unsigned Lane : gpu::lanesOf(Present))
      Warp[Lane].resume(Results[Lane]);
    HasEnded = true;
  }
  return HasEnded;
}

bool endInBlock(Threads Block) {
  const auto Waiting = llvm::make_filter_range(Block, waitsForBlock);
  const auto Votes = [](const Thread &T) { return T.Waits->Does.Does == Effect::Reduce; };
  const auto Count = static_cast<Word>(llvm::count_if(Block, waitsForBlock));
  const auto Ayes = static_cast<Word>(llvm::count_if(
      Waiting, [&](const Thread &T) { return Votes(T) && T.Waits->Made.Arguments.back() != 0; }));
  for (Thread &T : Waiting) {
    const auto How = Votes(T) ? operatorIn(T.Waits->Made.Target->Name) : std::nullopt;
    T.resume(How == Operator::And ? Word{Ayes == Count} : How ? Word{Ayes != 0} : Ayes);
  }
  return Count != 0;
}

} // namespace

bool endMeetings(Threads Block) {
  for (const bool Insists : {false, true}) {
    bool HasEnded = false;
    for (std::size_t First = 0; First < Block.size(); First += gpu::WarpSize)
      HasEnded |= endInWarp(Block.drop_front(First).take_front(gpu::WarpSize), Insists);
    if (HasEnded)
      return true;
  }
  return endInBlock(Block);
}

} // namespace cudalint::replay
