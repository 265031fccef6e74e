#include "analyzer/exec/device/Arguments.h"

namespace cudalint::exec {

BoundLaunch::BoundLaunch(Program &World, const Launch &Start, Scenario Case)
    : World(World), Start(Start), Case(Case) {
  assert(gpu::isLaunchable(Start.Block.Size));
  for (const auto [Index, Parameter] :
       llvm::enumerate(World.Source.define(Start.Kernel).Parameters))
    Parameters.edit(Index) =
        bind(Parameter, Index < Start.Arguments.size() ? Start.Arguments[Index].get() : nullptr);
}

Value BoundLaunch::deviceValue(const Value &OnHost, Scalar Type, std::uint64_t Key,
                               const llvm::Twine &Name) const {
  Value Result = OnHost;
  const Address Target(OnHost.Bits[0]);
  if (Type.Kind == Scalar::Pointer && Target.space() != Space::Function) {
    if (World.Given.Arguments && OnHost.From.isCertain() && OnHost.Bits[0] == 0)
      return Value::runtime(0, Key);
    Result = World.unknown(Key, Type, Case, Space::Global, Name);
    if (Target.space() != Space::None && OnHost.From.isKnown())
      Result.Bits =
          (Address(Result.Bits[0]) + (Target.offset() & (AllocationAlignment - 1))).bits();
    return Result;
  }
  Result.Shape = Form::opaque(Key);
  Result.From.remove(~Provenance::Uncertain);
  return Result;
}

ContentsRef BoundLaunch::bind(const ir::Parameter &Parameter, const Contents *Argument) {
  const ir::Variable &Variable = World.Code.Variables[Parameter.Name];
  ContentsRef Whole;
  for (const ir::Leaf &Part : World.Code.Types[Parameter.Type].Leaves) {
    const std::uint64_t Key = mix(Parameter.Name.key(), Part.Offset);
    const std::string Path = Part.Field.empty() ? Variable.Name : Variable.Name + "." + Part.Field;
    const auto Given = Argument ? Argument->read(Part.Offset, Part.Type) : std::nullopt;
    const Value Bound = Given && Given->Bits.isUniform() && !Given->From.has(Provenance::Scattered)
                            ? deviceValue(*Given, Part.Type, Key, Path)
                            : World.unknown(Key, Part.Type, Case, Space::Global, Path);
    World.Unknown.name(Given.value_or(Bound), Part.Field.empty() ? Variable.Name : Part.Field);
    if (Object *Target = World.objectAt(Address(Bound.Bits[0]));
        Target && Part.Type == ir::PointerType) {
      Target->Parameter = Parameter.Name;
      Target->IsRestrict = Variable.IsRestrict;
      const Object *OnHost =
          Given && Given->From.isCertain() ? World.objectAt(Address(Given->Bits[0])) : nullptr;
      Target->Exists = OnHost && OnHost->Exists;
    }
    if (const auto Entry = Start.Pointees.find(Given ? Given->Bits[0] : 0);
        Entry != Start.Pointees.end() && !Given->From.has(Provenance::Inexact) &&
        (Given->From.isKnown() || Entry->second.isPageable()))
      Pointees[Address(Bound.Bits[0]).base().bits()] = &Entry->second;
    makeWritable(Whole).write(Part.Offset, Part.Type, Bound, 0);
  }
  return Whole;
}

} // namespace cudalint::exec
