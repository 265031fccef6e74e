#include "analyzer/ir/Serialization.h"

#include <nlohmann/json.hpp>

namespace cudalint::ir {

// NOLINTBEGIN(misc-use-internal-linkage, readability-identifier-naming): the library looks them up.
template <char Letter> void to_json(nlohmann::json &Json, Id<Letter> Key) { Json = Key.Index; }
template <char Letter> void from_json(const nlohmann::json &Json, Id<Letter> &Key) {
  Json.get_to(Key.Index);
}
// A region and an operation hold each other.
void to_json(nlohmann::json &Json, const Region &Ops);
void from_json(const nlohmann::json &Json, Region &Ops);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scalar, Kind, Bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Leaf, Offset, Type, Field)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Capture, Offset, Bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, Bytes, Alignment, IsScalar, IsRecord, IsArray, IsClosure,
                                   Leaves, Captures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Intrinsic, Does, Orders, Cost, Detail, Axis, TakesMask, Count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Op, Code, Type, Operands, Site, Index, Number, How, From, Flags,
                                   Result, Regions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, Text, Name, Line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, Name, Home, Bytes, ElementBytes, IsInProject, IsConst,
                                   IsRestrict, IsGridConstant, IsArray, IsParameter, HoldsArray,
                                   IsExported, Initializer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Summary, Size, ThreadAxes, HasLoop, HasLaunch, HasBarrier,
                                   HasAccess, UsesRuntime, MayWait, MayExit, MaySetGlobal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Loop, Body, Pragma, HasCondition, HasStep, RunsBodyFirst,
                                   IsCounted, Leaves, Breaks, WritesThis, FollowsThis, Written,
                                   WrittenThrough, Followed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, Low, High, Label, Guarded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Switch, Cases, Default)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, Site, Type, IsObject, IsRead, IsWritable, Lent,
                                   Pointee, Origin, Class)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, Callee, Signature, Result, HasDestination,
                                   ReturnsReference, HasReceiver, Arguments, Fields, TileShape,
                                   Stored, Element, IsStoredAlongK)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, Name, Type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GivenStream, How, Parameter, Offset, Spelling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, Name, Builtin, Signature, Site, HasBody, IsKernel,
                                   IsMain, IsInProject, IsVendored, IsGenerated, IsNoReturn,
                                   IsNoInline, IsConstexpr, TakesOnlyNumbers, ReturnsStatus,
                                   IsEmpty, IsWorthFollowing, ReturnsAtOnce, Parameters, Stream,
                                   IsLowered, Holds, Slots, Registers, Body, Loops, Switches, Calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Module, Sites.Entries, Types.Entries, Variables.Entries,
                                   Functions.Entries, Reasons, Texts)

void to_json(nlohmann::json &Json, const Region &Ops) {
  Json = nlohmann::json::array({Ops.Ops, Ops.Result, Ops.Guarded});
}
void from_json(const nlohmann::json &Json, Region &Ops) {
  Json.at(0).get_to(Ops.Ops);
  Json.at(1).get_to(Ops.Result);
  Json.at(2).get_to(Ops.Guarded);
}
// NOLINTEND(misc-use-internal-linkage, readability-identifier-naming)

std::string serialize(const Module &Code) {
  std::string Bytes;
  nlohmann::json::to_cbor(Code, Bytes);
  return Bytes;
}

std::optional<Module> deserialize(const std::string &Bytes) {
  try {
    return nlohmann::json::from_cbor(Bytes).get<Module>();
  } catch (const nlohmann::json::exception &) {
    return std::nullopt;
  }
}

} // namespace cudalint::ir
