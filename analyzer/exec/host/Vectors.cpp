// std::vector, which holds the sizes of a sweep. As in the libraries, it begins with pointers to
// its first element and past its last, and an iterator is one pointer.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/StandIns.h"
#include "analyzer/exec/host/Library.h"

namespace cudalint::exec {

using ir::Method;
using ir::PointerType;

namespace {

class Vector {
public:
  Vector(Host &H, const Call &C)
      : H(H), T(H.T), C(C), Self(*C.This), End(advance(Self, PointerType.Bytes)),
        Size(static_cast<std::int64_t>(T.Code.Types[C.Shape.Element].Bytes)) {}

  std::optional<Value> construct();
  std::optional<Value> use(Method Which);

private:
  /// Nothing if the object has been forgotten.
  std::optional<Value> pointerAt(const Value &Place) const {
    const Address At(Place.Bits[0]);
    const Contents *Held = numberOf(Place) ? contentsAt(T, At) : nullptr;
    return Held ? Held->read(At.offset(), PointerType) : std::nullopt;
  }
  bool holdsStrings() const { return C.Shape.Arguments.front().Class == ir::LibraryClass::String; }
  /// Gives the pointer to the first element.
  Value fill(const Value &Source, const Value &Count);
  std::optional<Value> copyTexts(const Value &First, const Value &Last);

  Host &H;
  Thread &T;
  const Call &C;
  const Value Self, End;
  const std::int64_t Size;
};

/// Without a \p Source, the elements are not known.
Value Vector::fill(const Value &Source, const Value &Count) {
  Value First = T.unknown(mix(T.keyAt(C.Op.Site), Self.Bits[0]), PointerType);
  supposeAllocated(T, First);
  H.Heap.add(Address(First.Bits[0]), {MemoryKind::Heap, "std::vector", C.Op.Site},
             mix(Self.Bits[0], 0), T.UnsureDepth);
  forget(T, First, ToTheEnd);
  if (Source.Bits[0] != 0 && numberOf(Count))
    copyContents(T, First, Source, Count.Bits[0] * Size);
  write(T, Self, PointerType, First);
  write(T, End, PointerType, advance(First, Count, Size));
  return First;
}

/// Makes strings of a range of `char *`, such as `argv`.
std::optional<Value> Vector::copyTexts(const Value &First, const Value &Last) {
  if (!numberOf(First) || !numberOf(Last))
    return std::nullopt;
  std::vector<std::string> Texts;
  for (Value Next = First; Next.Bits[0] != Last.Bits[0]; Next = advance(Next, PointerType.Bytes)) {
    const auto Pointer = pointerAt(Next);
    auto Text = Pointer ? textAt(T, *Pointer) : std::nullopt;
    if (!Text)
      return std::nullopt;
    Texts.push_back(std::move(*Text));
  }
  Value Element = fill({}, Value::constant(Texts.size()));
  for (const std::string &Text : Texts)
    write(T, std::exchange(Element, advance(Element, Size)), PointerType, pointerTo(T, Text));
  return Self;
}

std::optional<Value> Vector::construct() {
  if (C.Arguments.empty()) {
    fill({}, {});
  } else if (C.described(0).Class == ir::LibraryClass::List) {
    fill(read(T, C.Arguments[0], PointerType, C.Op.Site),
         read(T, advance(C.Arguments[0], PointerType.Bytes), ir::SizeType, C.Op.Site));
  } else if (typeOf(T, C, 0).IsScalar && typeOf(T, C, 0).scalar().isInteger()) {
    fill({}, C.Arguments[0]);
  } else if (holdsStrings() && C.Arguments.size() > 1 && typeOf(T, C, 0).scalar() == PointerType) {
    return copyTexts(C.Arguments[0], C.Arguments[1]);
  } else {
    // A copy, or a range of pointers.
    const bool IsCopy = C.described(0).Type == C.Shape.Arguments.front().Type;
    const bool IsRange = C.Arguments.size() > 1 && typeOf(T, C, 0).scalar() == PointerType;
    const auto First = IsCopy ? pointerAt(C.Arguments[0]) : C.Arguments[0];
    const auto Last = IsCopy    ? pointerAt(advance(C.Arguments[0], PointerType.Bytes))
                      : IsRange ? std::optional(C.Arguments[1])
                                : std::nullopt;
    if (!First || !Last || Address(First->Bits[0]).base() != Address(Last->Bits[0]).base() ||
        (IsRange && !T.Code.Types[C.Shape.Element].IsScalar))
      return std::nullopt;
    fill(*First, apply(Operator::Div, apply(Operator::Sub, *Last, *First, ir::LongType),
                       Value::constant(Size), ir::LongType));
  }
  return Self;
}

std::optional<Value> Vector::use(Method Which) {
  auto First = pointerAt(Self);
  if (Size == 0 || (Which != Method::Construct && !First))
    return std::nullopt;
  if (!First || Which == Method::Construct)
    return construct();
  switch (Which) {
  case Method::Data:
  case Method::Dereference:
    return First;
  case Method::At:
    return advance(*First, C.Arguments[0], Size);
  case Method::Begin:
  case Method::Advance:
    if (C.Destination)
      write(T, *C.Destination, PointerType, *First);
    if (Which == Method::Advance)
      write(T, Self, PointerType, advance(*First, Size));
    return Self;
  case Method::Resize:
    forget(T, *First, ToTheEnd);
    write(T, End, PointerType, advance(*First, C.Arguments[0], Size));
    return Value();
  default:
    break;
  }
  auto Last = pointerAt(End);
  if (!Last)
    return std::nullopt;
  // A loop that was cut short may have added elements.
  if (Last->From.has(Provenance::Inexact) && Last->From.isKnown())
    Last->weaken(Last->Shape.hash());
  const Value Bytes = apply(Operator::Sub, *Last, *First, ir::LongType);
  switch (Which) {
  case Method::Size:
    return apply(Operator::Div, Bytes, Value::constant(Size), ir::SizeType);
  case Method::Empty:
    return apply(Operator::Equal, Bytes, Value(), ir::LongType);
  case Method::Back:
    return advance(*Last, -Size);
  case Method::End:
    if (C.Destination)
      write(T, *C.Destination, PointerType, *Last);
    return Value();
  default:
    if (C.Arguments.size() == 1 && C.described(0).Type == C.Shape.Element)
      copyContents(T, *Last, C.Arguments[0], Size);
    write(T, End, PointerType, advance(*Last, Size));
    // Iterations that are left out add elements too.
    if (T.Weight != 1 || !T.IsWeightKnown)
      forget(T, End, PointerType.Bytes);
    return Last;
  }
}

} // namespace

std::optional<Value> useVector(Host &H, const Call &C) {
  Thread &T = H.T;
  const auto Which = C.intrinsic().detail<Method>();
  if (C.This)
    return Vector(H, C).use(Which);
  if (C.Arguments.size() != 2)
    return std::nullopt;
  const Value Left = read(T, C.Arguments[0], PointerType, C.Op.Site);
  const Value Right = read(T, C.Arguments[1], PointerType, C.Op.Site);
  if (Address(Left.Bits[0]).base() != Address(Right.Bits[0]).base())
    return std::nullopt;
  return apply(Which == Method::Equal ? Operator::Equal : Operator::NotEqual, Left, Right,
               PointerType);
}

} // namespace cudalint::exec
