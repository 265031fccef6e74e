#include "analyzer/replay/Library.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Math.h"

#include <cmath>

namespace cudalint::replay {

using exec::convert;
using exec::fromDouble;
using exec::toDouble;
using ir::Effect;
using ir::Operator;

namespace {

Word compute(Thread &T, const Call &C) {
  const Scalar Type = T.Gpu.Code.Types[C.Shape->Result].scalar();
  const Scalar FirstType = T.typeOf(C, 0).scalar();
  const auto As = [&](unsigned Index, Scalar Wanted) {
    const Scalar Own = T.typeOf(C, Index).scalar();
    const Word Given = C.Arguments[Index];
    return convert(C.Shape->Arguments[Index].IsObject ? T.load(Given, Own) : Given, Own, Wanted);
  };
  const auto Real = [&](unsigned Index) {
    return toDouble(As(Index, ir::DoubleType), ir::DoubleType);
  };
  const auto Binary = [&](Operator How) { return apply(How, As(0, Type), As(1, Type), Type); };
  switch (const Effect Does = C.Target->Builtin.Does) {
  case Effect::Identity:
    return C.Shape->Arguments[0].IsObject ? C.Arguments[0] : As(0, Type);
  case Effect::Min:
    return Binary(Operator::Min);
  case Effect::Max:
    return Binary(Operator::Max);
  case Effect::Multiply:
    return Binary(Operator::Mul);
  case Effect::Divide:
    return Binary(Operator::Div);
  case Effect::MultiplyAdd:
    return apply(Operator::Add, Binary(Operator::Mul), As(2, Type), Type);
  case Effect::Abs:
    return apply(Operator::Max, As(0, Type), apply(Operator::Sub, 0, As(0, Type), Type), Type);
  case Effect::MultiplyHigh:
    return exec::normalize(As(0, Type) * As(1, Type) >> 32, Type);
  case Effect::Reinterpret:
    return exec::normalize(C.Arguments[0], Type);
  case Effect::Real:
    return fromDouble(exec::evaluate(C.Target->Builtin.detail<ir::RealFunction>(), Real(0)), Type);
  case Effect::Power:
    return fromDouble(std::pow(Real(0), Real(1)), Type);
  default:
    return exec::normalize(exec::countBits(Does, C.Arguments[0], FirstType), Type);
  }
}

/// Some function of several numbers. It is smooth in the floats, so that it keeps a difference in
/// rounding small.
class Digest {
public:
  void add(Word Number, Scalar Type) {
    if (Type.Kind == Scalar::Float)
      Sum = Sum * 0.75 + toDouble(Number, Type);
    else
      Hash = ir::mix(Hash, Number);
  }
  void add(Thread &T, Word Object, const ir::Type &Type) {
    for (const ir::Leaf &Part : Type.Leaves)
      add(T.load(Object + Part.Offset, Part.Type), Part.Type);
  }
  Word as(Scalar Type, Word Salt = 0) const {
    const double Smooth =
        1.25 + std::asinh(Sum) + static_cast<double>(ir::mix(Hash, Salt) % 64) / 64;
    if (Type.Kind == Scalar::Float)
      return fromDouble(Smooth, Type);
    const Word Coarse = fromDouble(Smooth * 64, ir::LongType);
    // A half is an integer of two bytes.
    return Coarse % (Type.Kind == Scalar::Bool ? 2 : Type.Bytes == 2 ? 1024 : 64);
  }
  void fill(Thread &T, Word Object, const ir::Type &Type) const {
    for (const ir::Leaf &Part : Type.Leaves)
      T.store(Object + Part.Offset, Part.Type, as(Part.Type, Part.Offset));
  }

private:
  double Sum = 0;
  Word Hash = 0;
};

Word callUnknown(Thread &T, const Call &C) {
  const ir::Module &Code = T.Gpu.Code;
  Digest All;
  for (const auto [Number, Argument] : llvm::zip(C.Arguments, C.Shape->Arguments)) {
    const ir::Type &Type = Code.Types[Argument.Type];
    if (Argument.IsObject && Argument.IsRead)
      All.add(T, Number, Type);
    else if (Argument.Pointee)
      All.add(T, Number, Code.Types[Argument.Pointee]);
    else if (!Argument.IsObject && Type.scalar() != ir::PointerType)
      All.add(Number, Type.scalar());
  }
  for (const auto [Number, Argument] : llvm::zip(C.Arguments, C.Shape->Arguments))
    if (Argument.IsObject && Argument.IsWritable)
      All.fill(T, Number, Code.Types[Argument.Type]);
    else if (Argument.Lent != 0 && Argument.Pointee)
      All.fill(T, Number, Code.Types[Argument.Pointee]);
    else if (Argument.Lent == sizeof(float) || Argument.Lent == sizeof(double))
      T.store(Number, {Scalar::Float, static_cast<std::uint8_t>(Argument.Lent)},
              All.as({Scalar::Float, static_cast<std::uint8_t>(Argument.Lent)}));
    else if (Argument.Lent != 0)
      T.Gpu.fail("it is not known what '" + C.Target->Name + "' writes");
  const ir::Type &Result = Code.Types[C.Shape->Result];
  if (C.Shape->HasDestination)
    All.fill(T, C.Destination, Result);
  return C.Shape->ReturnsReference && !C.Arguments.empty() ? C.Arguments.front()
                                                           : All.as(Result.scalar());
}

Word atomic(Thread &T, const Call &C) {
  const llvm::StringRef Name = C.Target->Name;
  const ir::Type &Pointee = T.Gpu.Code.Types[C.Shape->Arguments[0].Pointee];
  if (!Pointee.IsScalar || !Name.starts_with("atomic")) {
    T.Gpu.fail("it calls '" + Name.str() + "' in a form that is not known");
    return 0;
  }
  const Scalar Type = Pointee.scalar();
  const Word Old = T.load(C.Arguments[0], Type), Given = C.Arguments[1];
  Word New = Given;
  if (const auto How = operatorIn(Name))
    New = apply(*How, Old, Given, Type);
  else if (Name.starts_with("atomicCAS"))
    New = Old == Given ? C.Arguments.back() : Old;
  else if (Name.starts_with("atomicInc"))
    New = Old >= Given ? 0 : Old + 1;
  else if (Name.starts_with("atomicDec"))
    New = Old == 0 || Old > Given ? Given : Old - 1;
  T.store(C.Arguments[0], Type, New, /*IsAtomic=*/true);
  return Old;
}

/// Each lane moves every 32nd element. Which of them it holds in truth makes no difference.
void moveFragment(Thread &T, const Call &C, bool IsStore) {
  const unsigned Tile = IsStore ? 0 : 1;
  const ir::Type &Element = T.Gpu.Code.Types[C.Shape->Arguments[Tile].Pointee];
  const auto [Rows, Length] = exec::storedShape(
      *C.Shape, C.Arguments.size() > 3 ? std::optional(C.Arguments[3]) : std::nullopt);
  if (Rows == 0 || Element.Bytes == 0)
    return T.Gpu.fail("it moves a matrix fragment of a kind that is not known");
  Digest Held;
  if (IsStore)
    Held.add(T, C.Arguments[1], T.typeOf(C, 1));
  for (unsigned Index = T.lane(); Index < Rows * Length; Index += gpu::WarpSize) {
    const Word At =
        C.Arguments[Tile] + (Index / Length * C.Arguments[2] + Index % Length) * Element.Bytes;
    IsStore ? Held.fill(T, At, Element) : Held.add(T, At, Element);
  }
  if (!IsStore)
    Held.fill(T, C.Arguments[0], T.typeOf(C, 0));
}

Word moveMemory(Thread &T, const Call &C) {
  const llvm::ArrayRef<Word> Given = C.Arguments;
  const ir::Type &Pointee = T.Gpu.Code.Types[C.Shape->Arguments[0].Pointee];
  switch (const Effect Does = C.Target->Builtin.Does) {
  case Effect::Load:
    if (!C.Shape->HasDestination)
      return T.load(Given[0], Pointee.scalar());
    T.copy(C.Destination, Given[0], Pointee.Bytes, Pointee.Leaves);
    return 0;
  case Effect::Store:
    Pointee.IsScalar ? T.store(Given[0], Pointee.scalar(), Given[1])
                     : T.copy(Given[0], Given[1], Pointee.Bytes, Pointee.Leaves);
    return 0;
  case Effect::Atomic:
    return atomic(T, C);
  case Effect::CopyAsync:
    if (C.Target->Builtin.detail<ir::CopyForm>() != ir::CopyForm::Primitive)
      break;
    [[fallthrough]];
  case Effect::CopyBytes:
    T.copy(Given[0], Given[1], Given[2], T.Gpu.Code.Types[C.Shape->Arguments[1].Origin].Leaves);
    return Given[0];
  case Effect::SetBytes:
    for (Word Index = 0; Index < Given[2] && T.Gpu.step(); ++Index)
      T.store(Given[0] + Index, ir::CharType, Given[1]);
    return Given[0];
  case Effect::LoadFragment:
  case Effect::StoreFragment:
    moveFragment(T, C, Does == Effect::StoreFragment);
    return 0;
  case Effect::ToShared:
    return exec::toWindow(exec::Value::constant(Given[0])).Bits[0];
  case Effect::FromShared:
    return exec::fromWindow(exec::Value::constant(Given[0])).Bits[0];
  case Effect::AssumeAligned:
    return Given[0];
  case Effect::Random:
    return callUnknown(T, C);
  default:
    break;
  }
  T.Gpu.fail("it calls '" + C.Target->Name + "'");
  return 0;
}

} // namespace

Word apply(Operator How, Word A, Word B, Scalar Type) {
  return exec::applyToLanes(How, A, B, Type)[0];
}

std::optional<Operator> operatorIn(llvm::StringRef Name) {
  static constexpr auto Words =
      std::to_array<std::pair<llvm::StringRef, Operator>>({{"add", Operator::Add},
                                                           {"sub", Operator::Sub},
                                                           {"min", Operator::Min},
                                                           {"max", Operator::Max},
                                                           {"and", Operator::And},
                                                           {"xor", Operator::Xor},
                                                           {"or", Operator::Or}});
  for (const auto &[Spelling, How] : Words)
    if (Name.contains_insensitive(Spelling))
      return How;
  return std::nullopt;
}

Word callLibrary(Thread &T, const Call &C) {
  const ir::Intrinsic &Is = C.Target->Builtin;
  if (Is.Does == Effect::Print)
    return 0;
  if (Is.isComputed() && !C.Arguments.empty())
    return compute(T, C);
  if (Is.isMemory() && !C.Arguments.empty())
    return moveMemory(T, C);
  if (Is.Does >= Effect::Launch || (C.Target->IsInProject && !C.Target->IsGenerated))
    T.Gpu.fail("it calls '" + C.Target->Name + "'");
  return callUnknown(T, C);
}

} // namespace cudalint::replay
