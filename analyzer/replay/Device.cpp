#include "analyzer/replay/Device.h"

#include "analyzer/replay/Meetings.h"
#include "analyzer/tuning/Fixes.h"

namespace cudalint::replay {

Word shrunk(Word Size) {
  const bool IsLarge =
      Size >= tuning::ShrunkSize + tuning::ShrunkSizes && Size <= tuning::LargestShrunkSize;
  return IsLarge ? tuning::ShrunkSize + Size % tuning::ShrunkSizes : Size;
}

Device::Device(ir::Source &Source, const Launch &Start, Inputs &Given, Conditions Rules)
    : Code(Source.Code), Start(Start), Given(Given), Source(Source), Rules(Rules) {
  for (const auto [Parameter, Numbers] :
       llvm::zip_equal(Source.define(Start.Kernel).Parameters, Start.Arguments)) {
    const ir::Type &Type = Code.Types[Parameter.Type];
    const bool Shrinks = Rules.ShrinksSizes && Arguments.size() < Start.SizeArguments;
    Word Passed = Given.objectNamed(Space::Static, std::to_string(Arguments.size())).bits();
    for (const auto [Part, Number] : llvm::zip_equal(Type.Leaves, Numbers))
      if (const Word Actual = Shrinks && Part.Type.isInteger() ? shrunk(Number) : Number;
          Type.IsScalar)
        Passed = Actual;
      else
        Tables.write(Passed + Part.Offset, Part.Type, Actual);
    Arguments.push_back(Passed);
  }
}

Word Device::sized(Word Number) const {
  return Rules.ShrinksSizes && Number > tuning::LargestKeptConstant ? shrunk(Number) : Number;
}

const Steps &Device::stepsOf(ir::FunctionId Function) {
  return Functions.try_emplace(Function, Source.define(Function)).first->second;
}

Word Device::addressOf(ir::VariableId Id) {
  if (const Word Known = Variables.lookup(Id))
    return Known;
  const ir::Variable &Variable = Code.Variables[Id];
  const bool IsDynamic = Variable.Home == ir::Storage::DynamicShared;
  const Space Where = IsDynamic || Variable.Home == ir::Storage::Shared ? Space::Shared
                      : Variable.IsConst                                ? Space::Static
                                                                        : Space::Global;
  // Ids differ between the versions, and two variables may have one name.
  std::string Name = IsDynamic ? "" : Variable.Name;
  while (!IsDynamic && llvm::is_contained(llvm::make_second_range(Variables),
                                          Given.objectNamed(Where, Name).bits()))
    Name += '\'';
  const Word At = Variables[Id] = Given.objectNamed(Where, Name).bits();
  // The host may have changed any other.
  if (Where == Space::Static && Variable.Initializer) {
    Thread Initializing(*this, {}, 0);
    Initializing.enter(Variable.Initializer, {}, 0, At);
    Initializing.run();
  }
  return At;
}

void Device::runBlock(gpu::Dim3 Index) {
  Shared.clear();
  std::vector<Thread> Threads;
  Threads.reserve(Start.Block.volume());
  for (unsigned Rank = 0; Rank < Start.Block.volume(); ++Rank)
    Threads.emplace_back(*this, Index, Rank).enter(Start.Kernel, Arguments);
  do
    for (std::size_t Turn = 0; Turn < Threads.size(); ++Turn)
      Threads[Rules.IsReversed ? Threads.size() - 1 - Turn : Turn].run();
  while (Failure.empty() && endMeetings(Threads));
}

} // namespace cudalint::replay
