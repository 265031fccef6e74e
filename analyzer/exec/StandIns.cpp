#include "analyzer/exec/StandIns.h"

namespace cudalint::exec {
namespace {

/// An unknown size or stride, as against an index.
bool isParameter(const Value &V) {
  return !V.From.unknowns().empty() && !V.From.has(Provenance::Position | Provenance::Scattered);
}

/// In `i * n + j`, n is the length of a row.
void learnFromSum(Thread &T, const Value &A, const Value &B, Value &Sum) {
  if (A.From.has(Provenance::Scaled) == B.From.has(Provenance::Scaled))
    return;
  const auto &[Product, Other] = A.From.has(Provenance::Scaled) ? std::tie(A, B) : std::tie(B, A);
  if (Other.From.has(Provenance::Thread | Provenance::Counter)) {
    T.suggest(Product.From, Role::Extent);
    Sum.From.remove(Provenance::Scaled);
  }
}

/// In `i < n`, n is a size, and in `i * chunk < n` it is a size of many chunks.
void learnFromBound(Thread &T, const Value &A, const Value &B) {
  for (const auto &[Index, Bound] : {std::tie(A, B), std::tie(B, A)}) {
    if (!Index.From.has(Provenance::Position) || !isParameter(Bound))
      continue;
    const bool IsTotal = Index.From.has(Provenance::Scaled) && Index.From.has(Provenance::Thread) &&
                         Bound.From.unknowns().size() == 1 &&
                         !Index.From.sharesUnknownWith(Bound.From) &&
                         !Bound.From.has(Provenance::Data);
    T.suggest(Bound.From, IsTotal ? Role::Total : Role::Extent);
  }
}

void settleComparison(Thread &T, Operator How, const Value &A, const Value &B, Value &Result) {
  if (!isEquality(How))
    learnFromBound(T, A, B);
  if (A.Bits.isUniformIn(T.Now.Active) && B.Bits.isUniformIn(T.Now.Active))
    return;
  if (Result.From.has(Provenance::Scattered)) {
    // The stand-ins for data know nothing of its range, so a threshold in the code would always
    // lie outside it. A bound from the host is taken for a guard, and a match for rare.
    const auto IsBound = [](const Value &V) {
      return !V.isConstant() && !V.From.has(Provenance::Scattered);
    };
    if (Result.Bits.isUniformIn(T.Now.Active) && !isEquality(How) && !IsBound(A) && !IsBound(B) &&
        Result.Unsure == AllLanes)
      Result.Bits = scatter(A.Bits.zip(B.Bits, mix), ir::BoolType, T.Case);
    return;
  }
  // `i == n` picks a lane or none, and `lane < n % 32` a part of the warp. Running all lanes down
  // both arms would invent a full warp where there never is one.
  if (isEquality(How) || !Result.Bits.isUniformIn(T.Now.Active))
    Result.Unsure = 0;
}

/// Learns from an operation on unknowns, and keeps the stand-in of its \p Result plausible.
void settle(Thread &T, Operator How, const Value &A, const Value &B, Scalar Type, ir::SiteId Site,
            Value &Result) {
  if (isComparison(How))
    settleComparison(T, How, A, B, Result);

  const bool Unrelated = isParameter(A) && isParameter(B) && !A.From.sharesUnknownWith(B.From);
  const auto Replace = [&] {
    Value Replacement = T.unknown(T.keyAt(Site), Type);
    Replacement.Shape = Result.Shape;
    Replacement.From.add(Result.From.flags());
    Result = std::move(Replacement);
  };
  // Equal stand-ins would cancel.
  if (How == Operator::Sub && Unrelated && Type != ir::PointerType)
    return Replace();
  if (!Type.isInteger())
    return;
  switch (How) {
  case Operator::Add:
    learnFromSum(T, A, B, Result);
    break;
  case Operator::Mul:
    if (isParameter(A) && isParameter(B)) {
      const std::uint64_t Product = A.Bits[T.leader()] * B.Bits[T.leader()];
      if (static_cast<std::int64_t>(Product) > tuning::LargestSize)
        Result.Bits = normalize(tuning::LargestSize + Product % (tuning::LargestSize / 16), Type);
    } else if (Result.From.has(Provenance::Position) && (isParameter(A) || isParameter(B))) {
      Result.From.add(Provenance::Scaled);
    }
    break;
  case Operator::Div:
  case Operator::Rem:
    if (A.From.has(Provenance::Position) && isParameter(B))
      T.suggest(B.From, Role::Extent);
    if (How == Operator::Div && Unrelated &&
        T.World.Unknown.roleOf(B.From.unknowns().front()) < Role::BlockThreads)
      return Replace();
    // What a known size is divided by is smaller than it.
    if (How == Operator::Div && isParameter(B) && A.From.isKnown() &&
        !A.From.has(Provenance::Position) && Result.Bits.nonZero() == 0)
      Result.Bits =
          apply(Operator::Div, A, Value::constant(T.Case == Scenario::Odd ? 3 : 4), Type).Bits;
    break;
  case Operator::Min:
    if (Result.From.has(Provenance::Scaled))
      learnFromBound(T, A, B);
    break;
  case Operator::Shl:
  case Operator::Shr:
    // An unknown exponent is the logarithm of a size, not a size.
    if (B.Unsure != 0 && B.Bits[T.leader()] >= 8ULL * Type.Bytes) {
      Value Exponent = B;
      Exponent.Bits = B.Bits.map([](std::uint64_t N) { return tuning::Exponent - N % 2; });
      Result = apply(How, A, Exponent, Type);
    }
    break;
  default:
    break;
  }
}

/// A function of which nothing is known still passes on where its inputs were read.
Value withSourcesOf(llvm::ArrayRef<Value> Inputs, Value Result) {
  for (const Value &Input : Inputs) {
    Result.From.Loads |= Input.From.Loads;
    Result.From.Ready = std::max(Result.From.Ready, Input.From.Ready);
    Result.Undefined |= Input.Undefined;
    Result.From.Origin = Input.Undefined != 0 ? Input.From.Origin : Result.From.Origin;
  }
  return Result;
}

} // namespace

Value scattered(Thread &T, const Lanes &Seeds, Scalar Type, std::uint64_t Hash, ir::SiteId Site) {
  Value Result =
      Value::runtime(scatter(Seeds, Type, T.Case), Hash, Provenance::Data | Provenance::Scattered);
  Result.Unsure = AllLanes;
  if (Type.Kind == Scalar::Pointer) {
    const Address Base(T.unknown(Site.key(), Type, T.Code.Sites[Site].Name).Bits[0]);
    Result.Bits = Result.Bits.map([&](std::uint64_t N) { return (Base + N * 256).bits(); });
  }
  return Result;
}

Value unknownAt(Thread &T, const Value &Pointer, Scalar Type, ir::SiteId Site) {
  // The elements of an array are one unknown, and the fields of a struct one each.
  const Address At = T.firstOf(Pointer);
  const bool IsElement = Pointer.From.has(Provenance::Indexed | Provenance::Counter);
  return T.unknown(IsElement ? mix(At.base().bits(), Site.key()) : At.bits(), Type,
                   T.Code.Sites[Site].Name);
}

Value derived(Thread &T, llvm::ArrayRef<Value> Inputs, Scalar Type, ir::SiteId Site,
              unsigned Part) {
  const std::uint64_t Hash = mix(Site.key(), T.Clock + Part);
  if (llvm::any_of(Inputs, [&](const Value &Input) {
        return Input.From.has(Provenance::Scattered) || !Input.Bits.isUniformIn(T.Now.Active);
      })) {
    Lanes Seeds = Part;
    for (const Value &Input : Inputs)
      Seeds = Seeds.zip(Input.Bits, mix);
    return withSourcesOf(Inputs, scattered(T, Seeds, Type, Hash, Site));
  }
  Value Result = T.unknown(mix(T.keyAt(Site), Part), Type);
  if (Type.Kind != Scalar::Pointer)
    Result.Shape = Form::opaque(Hash);
  return withSourcesOf(Inputs, std::move(Result));
}

Value operate(Thread &T, Operator How, const Value &A, const Value &B, Scalar Type,
              ir::SiteId Site) {
  const InstructionCosts &Costs = T.Rules.Compiled.Costs;
  if (!A.isConstant() || !B.isConstant())
    T.spend(How != Operator::Div && How != Operator::Rem ? 1
            : B.isConstant()                             ? Costs.DivisionByConstant
                                                         : Costs.Division);
  Value Result = apply(How, A, B, Type);
  T.Side.computed(How, A, B, Type, Result);
  if (Meter *Timer = T.meter())
    Timer->operate(How, A, B, Type, Result);
  if (!Result.From.isKnown())
    settle(T, How, A, B, Type, Site, Result);
  return Result;
}

Value offsetPointer(Thread &T, const Value &Pointer, const Value &Index, std::int64_t Size) {
  Value Result = advance(Pointer, Index, Size);
  if (!Index.isConstant())
    T.spend(1);
  if (Meter *Timer = T.meter())
    Timer->index(Result);
  if (Result.From.has(Provenance::Scaled))
    learnFromSum(T, Pointer, Index, Result);
  if (Index.From.has(Provenance::Assumed))
    Result.From.Grain = std::min<std::uint64_t>(Result.From.Grain, std::abs(Size));
  return Result;
}

Value testPointer(Thread &T, const Value &Pointer) {
  Value Result = convert(Pointer, ir::PointerType, ir::BoolType);
  const Address At(Pointer.Bits[T.leader()]);
  const Object *Target = T.World.objectAt(At);
  if (Target && !Target->Variable && !Target->Function && !Target->Exists) {
    Result.weaken(Pointer.Shape.hash());
    Result.From.remove(Provenance::Position);
  }
  return Result;
}

} // namespace cudalint::exec
