// Makes the values that stand in for unknowns and data, and keeps arithmetic on them plausible.

#include "analyzer/warp/Interpreter.h"

namespace cudalint::warp {

using namespace clang;

namespace {

/// In instructions, by a divisor that is not a constant.
constexpr double DivisionCost = 16;

/// An unknown size or stride, as against an index.
bool isParameter(const Value &V) {
  return !V.From.unknowns().empty() && !V.From.has(Origin::Position | Origin::Scattered);
}

/// The variable or member that a pointer was read from.
llvm::StringRef nameIn(const Expr *E) {
  while (E) {
    E = E->IgnoreParenCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return plainName(Member->getMemberDecl());
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return plainName(Name->getDecl());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      E = Element->getBase();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      E = Unary->getSubExpr();
    else
      break;
  }
  return "";
}

} // namespace

Value Interpreter::unknown(std::uint64_t Key, Scalar Type, const llvm::Twine &Name) {
  if (Type.Kind != Scalar::Pointer)
    return Code.Unknown.standIn(Code.Unknown.identify(Key), Type, Case);
  const auto [At, IsNew] = Code.objectFor(isHost() ? Space::Static : Space::Global, Key);
  if (IsNew)
    Code.objectAt(At)->Name = Name.str();
  return isHost() ? Value::constant(At.bits()) : Value::runtime(At.bits(), Key);
}

Value Interpreter::scattered(const Lanes &Seeds, Scalar Type, std::uint64_t Hash,
                             const Expr *Site) {
  Value Result = Value::runtime(scatter(Seeds, Type, Case), Hash, Origin::Data | Origin::Scattered);
  Result.Unsure = AllLanes;
  if (Type.Kind == Scalar::Pointer) {
    const Address Base(unknown(keyOf(Site), Type, nameIn(Site)).Bits[0]);
    Result.Bits = Result.Bits.map([&](std::uint64_t N) { return (Base + N * 256).bits(); });
  }
  return Result;
}

Value Interpreter::data(const Value &Pointer, Scalar Type, const Expr *Site) {
  const std::uint64_t Hash = mix(Pointer.Shape.hash(), Epoch);
  if (!isHost() && (Pointer.From.has(Origin::Scattered) || !Pointer.Bits.isUniformIn(Now.Active)))
    return scattered(Pointer.Bits, Type, Hash, Site);

  // The elements of an array are one unknown, and the fields of a struct one each.
  const Address At(Pointer.Bits[leader()]);
  const bool IsElement = Pointer.From.has(Origin::Indexed | Origin::Counter);
  Value Result =
      unknown(IsElement ? mix(At.base().bits(), keyOf(Site)) : At.bits(), Type, nameIn(Site));
  if (isHost())
    return Result;
  if (Type.isInteger() && Type.Bytes >= 4 && IsElement) {
    // Rising with the address, as the offsets of a sparse matrix do.
    const std::uint64_t Rank = static_cast<std::uint64_t>(At.offset()) / Type.Bytes % 61;
    Result.Bits = Result.Bits[0] == 1 ? 1 : Result.Bits[0] + Rank * 256;
  }
  Code.Unknown.name(Result, nameIn(Site));
  Result.Shape = Form::opaque(Hash);
  Result.From.add(Origin::Data);
  return Result;
}

Value Interpreter::derived(llvm::ArrayRef<Value> Inputs, Scalar Type, const Expr *Site,
                           unsigned Part) {
  Lanes Seeds = Part;
  std::uint64_t Hash = mix(keyOf(Site), Clock + Part);
  bool Varies = false;
  for (const Value &Input : Inputs) {
    Varies |= Input.From.has(Origin::Scattered) || !Input.Bits.isUniformIn(Now.Active);
    Seeds = Seeds.zip(Input.Bits, mix);
  }
  if (Varies && !isHost())
    return scattered(Seeds, Type, Hash, Site);
  Value Result = unknown(mix(mix(keyOf(Site), isHost() ? Copy : 0), Part), Type);
  if (Type.Kind != Scalar::Pointer)
    Result.Shape = Form::opaque(Hash);
  return Result;
}

Value Interpreter::unsupported(const Expr *E, Scalar Type) {
  HasMissedCode = true;
  if (!Frames.empty() && !frame().Charged)
    reportGap(E->getExprLoc(), E->containsErrors()
                                   ? llvm::Twine("an expression has errors")
                                   : llvm::Twine("cannot evaluate a ") + E->getStmtClassName());
  return derived({}, Type, E);
}

/// In `i * n + j`, n is the length of a row.
void Interpreter::learnFromSum(const Value &A, const Value &B, Value &Sum) {
  if (A.From.has(Origin::Scaled) == B.From.has(Origin::Scaled))
    return;
  const auto &[Product, Other] = A.From.has(Origin::Scaled) ? std::tie(A, B) : std::tie(B, A);
  if (Other.From.has(Origin::Thread | Origin::Counter)) {
    Code.Unknown.mark(Product.From, Role::Extent);
    Sum.From.remove(Origin::Scaled);
  }
}

/// In `i < n`, n is a size, and in `i * chunk < n` it is a size of many chunks.
void Interpreter::learnFromBound(const Value &A, const Value &B) {
  for (const auto &[Index, Bound] : {std::tie(A, B), std::tie(B, A)}) {
    if (!Index.From.has(Origin::Position) || !isParameter(Bound))
      continue;
    const bool IsTotal = !isHost() && Index.From.has(Origin::Scaled) &&
                         Index.From.has(Origin::Thread) && Bound.From.unknowns().size() == 1 &&
                         !Index.From.sharesUnknownWith(Bound.From) && !Bound.From.has(Origin::Data);
    Code.Unknown.mark(Bound.From, IsTotal ? Role::Total : Role::Extent);
  }
}

void Interpreter::settleComparison(Op Operation, const Value &A, const Value &B, Value &Result) {
  if (!isEquality(Operation))
    learnFromBound(A, B);
  if (A.Bits.isUniformIn(Now.Active) && B.Bits.isUniformIn(Now.Active))
    return;
  if (Result.From.has(Origin::Scattered)) {
    // The stand-ins for data know nothing of its range, so a threshold in the code would always
    // lie outside it. A bound from the host is taken for a guard, and a match for rare.
    const auto IsBound = [](const Value &V) {
      return !V.isConstant() && !V.From.has(Origin::Scattered);
    };
    if (Result.Bits.isUniformIn(Now.Active) && !isEquality(Operation) && !IsBound(A) &&
        !IsBound(B) && Result.Unsure == AllLanes)
      Result.Bits = scatter(A.Bits.zip(B.Bits, mix), BoolType, Case);
    return;
  }
  // `i == n` picks a lane or none, and `lane < n % 32` a part of the warp. Running all lanes down
  // both arms would invent a full warp where there never is one.
  if (isEquality(Operation) || !Result.Bits.isUniformIn(Now.Active))
    Result.Unsure = 0;
}

Value Interpreter::operate(Op Operation, const Value &A, const Value &B, Scalar Type,
                           const Expr *Site) {
  if (!A.isConstant() || !B.isConstant())
    spend(Operation == Op::Div || Operation == Op::Rem ? (B.isConstant() ? 2 : DivisionCost) : 1);
  Value Result = apply(Operation, A, B, Type);
  if (isHost() && Operation == Op::Sub && Muted == 0)
    Host.subtract(A.From, B.From);
  if (isRecording() && !Result.isConstant()) {
    trackOverflow(Operation, A, B, Type, Result);
    if (Type == DoubleType && !isa<CallExpr>(Site))
      countDouble(Site);
  }
  if (Result.From.isKnown())
    return Result;
  if (isComparison(Operation))
    settleComparison(Operation, A, B, Result);

  const bool Unrelated = isParameter(A) && isParameter(B) && !A.From.sharesUnknownWith(B.From);
  const auto Fresh = [&] {
    Value Replacement = unknown(mix(keyOf(Site), isHost() ? Copy : 0), Type);
    Replacement.Shape = Result.Shape;
    Replacement.From.add(Result.From.flags());
    return Replacement;
  };
  // Equal stand-ins would cancel.
  if (Operation == Op::Sub && Unrelated && Type != PointerType)
    return Fresh();
  if (!Type.isInteger())
    return Result;
  switch (Operation) {
  case Op::Add:
    learnFromSum(A, B, Result);
    break;

  case Op::Mul:
    if (isParameter(A) && isParameter(B)) {
      const std::uint64_t Product = A.Bits[leader()] * B.Bits[leader()];
      if (static_cast<std::int64_t>(Product) > LargestSize)
        Result.Bits = normalize(LargestSize + Product % (LargestSize / 16), Type);
    } else if (Result.From.has(Origin::Position) && (isParameter(A) || isParameter(B))) {
      Result.From.add(Origin::Scaled);
    }
    break;
  case Op::Div:
  case Op::Rem:
    if (A.From.has(Origin::Position) && isParameter(B))
      Code.Unknown.mark(B.From, Role::Extent);
    if (Operation == Op::Div && Unrelated &&
        Code.Unknown.roleOf(B.From.unknowns().front()) < Role::BlockThreads)
      return Fresh();
    // What a known size is divided by is smaller than it.
    if (Operation == Op::Div && isParameter(B) && A.From.isKnown() &&
        !A.From.has(Origin::Position) && Result.Bits.nonZero() == 0)
      Result.Bits = apply(Op::Div, A, Value::constant(Case == Scenario::Odd ? 3 : 4), Type).Bits;
    break;
  case Op::Min:
    if (Result.From.has(Origin::Scaled))
      learnFromBound(A, B);
    break;
  case Op::Shl:
  case Op::Shr:
    // An unknown exponent is the logarithm of a size, not a size.
    if (B.Unsure != 0 && B.Bits[leader()] >= 8ULL * Type.Bytes) {
      Value Exponent = B;
      Exponent.Bits = B.Bits.map([](std::uint64_t N) { return 10 - N % 2; });
      Result = apply(Operation, A, Exponent, Type);
    }
    break;
  default:
    break;
  }
  return Result;
}

Value Interpreter::offsetPointer(const Value &Pointer, const Value &Index, std::int64_t Size) {
  Value Result = advance(Pointer, Index, Size);
  if (!Index.isConstant())
    spend(1);
  if (Result.From.has(Origin::Scaled))
    learnFromSum(Pointer, Index, Result);
  return Result;
}

/// A pointer that came from outside has a made-up address, and may be null in truth.
Value Interpreter::testPointer(const Value &Pointer) {
  Value Result = convert(Pointer, PointerType, BoolType);
  const Address At(Pointer.Bits[leader()]);
  const Object *Target = Code.objectAt(At);
  if (Target && !Target->Declaration) {
    Result.Shape = Form::opaque(Pointer.Shape.hash());
    Result.From.add(Origin::Assumed);
    Result.From.remove(Origin::Position);
    Result.Unsure = AllLanes;
  }
  return Result;
}

} // namespace cudalint::warp
