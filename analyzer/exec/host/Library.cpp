#include "analyzer/exec/host/Library.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"

#include <cstdlib>

namespace cudalint::exec {

using ir::Effect;

void passArguments(Thread &T, llvm::ArrayRef<std::string> Arguments) {
  if (T.frame().Code.Parameters.size() < 2)
    return;
  const Address List = T.World.libraryObject("<argv>").first;
  Address Next = List;
  const auto Add = [&](const Value &Pointer) {
    writeCell(T, Next, ir::PointerType, Pointer);
    Next = Next + ir::PointerType.Bytes;
  };
  Add(pointerTo(T, "./program"));
  for (const std::string &Word : Arguments)
    Add(pointerTo(T, Word));
  Add(Value());
  T.World.objectAt(List)->Exists = T.World.objectAt(List)->IsReadOnly = true;
  writeCell(T, T.addressOf(0), ir::IntType, Value::constant(Arguments.size() + 1));
  writeCell(T, T.addressOf(1), ir::PointerType, Value::constant(List.bits()));
  resetOptions(T);
}

std::optional<Value> callLibrary(Host &H, const Call &C) {
  if (!H.T.Now.isLive())
    return std::nullopt;
  switch (C.intrinsic().Does) {
  case Effect::ReadText:
    return C.Arguments.empty() ? std::nullopt : callTextFunction(H.T, C);
  case Effect::UseString:
    return useString(H.T, C);
  case Effect::UseStream:
    return useStream(H, C);
  case Effect::UseVector:
  case Effect::VectorElement:
    return useVector(H, C);
  default:
    return std::nullopt;
  }
}

void supposeAllocated(Thread &T, const Value &Pointer) {
  if (Object *Made = T.World.objectAt(Address(Pointer.Bits[0])); Made && T.World.Given.Arguments)
    Made->Exists = true;
}

std::optional<std::uint64_t> numberOf(const Value &V) {
  return V.From.isKnown() && V.Unsure == 0 ? std::optional(V.Bits[0]) : std::nullopt;
}

std::optional<std::string> textAt(Thread &T, const Value &Pointer) {
  const Address At(Pointer.Bits[0]);
  const Contents *Held =
      numberOf(Pointer) && Pointer.From.isCertain() ? contentsAt(T, At) : nullptr;
  for (std::string Text; Held;) {
    const auto Next = Held->read(At.offset() + Text.size(), ir::CharType);
    if (!Next || !numberOf(*Next))
      break;
    if (Next->Bits[0] == 0)
      return Text;
    Text += static_cast<char>(Next->Bits[0]);
  }
  return std::nullopt;
}

std::optional<std::string> textArgument(Thread &T, const Call &C, unsigned Index) {
  if (Index >= C.Arguments.size())
    return std::nullopt;
  if (C.described(Index).Class == ir::LibraryClass::String)
    return textAt(T, read(T, C.Arguments[Index], ir::PointerType, C.Op.Site));
  const Value Given = scalarArgument(T, C, Index);
  if (const ir::Type &Type = typeOf(T, C, Index); Type.IsScalar && Type.Bytes == 1)
    return numberOf(Given) ? std::optional(std::string(1, static_cast<char>(Given.Bits[0])))
                           : std::nullopt;
  return textAt(T, Given);
}

Value pointerTo(Thread &T, llvm::StringRef Text) {
  return Value::constant(T.World.textObject(Text).bits());
}

std::optional<Value> consumeNumber(llvm::StringRef &Text, Scalar Type, int Base) {
  const std::string Whole = Text.str();
  char *End = nullptr;
  const std::uint64_t Number = Type.Kind == Scalar::Float
                                   ? fromDouble(std::strtod(Whole.c_str(), &End), Type)
                                   : normalize(std::strtoull(Whole.c_str(), &End, Base), Type);
  if (!End || End == Whole.c_str())
    return std::nullopt;
  Text = Text.drop_front(End - Whole.c_str());
  return Value::constant(Number);
}

} // namespace cudalint::exec
