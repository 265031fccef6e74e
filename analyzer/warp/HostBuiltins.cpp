// The runtime functions whose results reach a kernel.

#include "analyzer/warp/Interpreter.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr std::uint64_t PitchAlignment = 512;

struct Property {
  std::uint64_t Number = 0;
  bool IsUniversal = false; ///< The same on every GPU. Otherwise it is a typical figure.
};

Property propertyNamed(llvm::StringRef Name) {
  return llvm::StringSwitch<Property>(Name)
      .Case("warpSize", {WarpSize, true})
      .Case("maxThreadsPerBlock", {gpu::MaxBlockThreads, true})
      .Case("maxThreadsDim", {gpu::MaxBlockThreads, true})
      .Case("sharedMemPerBlock", {48 << 10, true})
      .Case("maxGridSize", {(1U << 31) - 1, true})
      .Case("maxThreadsPerMultiProcessor", {2048})
      .Case("multiProcessorCount", {132})
      .Default({});
}

} // namespace

void Interpreter::describeDevice(const Call &C) {
  const RecordDecl *Record = C.Written[0]->getType()->getPointeeCXXRecordDecl();
  if (!Record)
    return;
  for (const FieldDecl *Field : Record->fields())
    if (const Property Figure = propertyNamed(plainName(Field)); Figure.Number != 0) {
      Value Number =
          Value::runtime(Figure.Number, keyOf(Field), Figure.IsUniversal ? 0 : Origin::Assumed);
      Number.Unsure = Figure.IsUniversal ? 0 : AllLanes;
      write(placeOfField(C.Arguments[0], Field).Pointer,
            typeOf(Code.Context.getBaseElementType(Field->getType())), Number);
    }
}

Value Interpreter::callHost(const Callee &Kind, const Call &C) {
  constexpr Scalar SizeType{Scalar::Unsigned, 8};
  if (Kind.Kind == Builtin::LaunchApi) {
    launchByApi(C);
    return resultOf(C, {});
  }
  Value Status = callOpaque(C);
  if (Kind.Kind == Builtin::DeviceProperties && !C.Arguments.empty()) {
    describeDevice(C);
  } else if (Kind.Kind == Builtin::MallocPitch) {
    const Value Padded =
        apply(Op::Add, C.Arguments[2], Value::constant(PitchAlignment - 1), SizeType);
    write(C.Arguments[1], SizeType,
          apply(Op::And, Padded, Value::constant(~(PitchAlignment - 1)), SizeType));
  } else if (Kind.Kind == Builtin::CopyToSymbol) {
    const Value Offset = C.Arguments.size() > 3 ? C.Arguments[3] : Value();
    if (C.Arguments[2].From.isKnown() && Offset.From.isKnown())
      copyContents(advance(C.Arguments[0], static_cast<std::int64_t>(Offset.Bits[0])),
                   C.Arguments[1], C.Arguments[2].Bits[0]);
    else
      forget(C.Arguments[0], ~0U);
  }
  return Status;
}

} // namespace cudalint::warp
