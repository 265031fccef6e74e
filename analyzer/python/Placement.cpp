#include "analyzer/python/Placement.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::python {

Placement::Placement(const Project &Files, const Program &Code, const Text &Analyzed)
    : Files(Files), Code(Code), Analyzed(Analyzed), Shown(Files.locate({}).File) {}

Location Placement::place(const Location &Where) const {
  return Where.File == Shown ? Files.locate(Analyzed.spanOf(Where.Offset, Where.EndOffset)) : Where;
}

bool Placement::isGenerated(const Location &Where) const {
  return Where.File == Shown &&
         Analyzed.spanOf(Where.Offset, Where.EndOffset).Made == Origin::Kind::Generated;
}

void Placement::place(Finding &F) const {
  const auto PlaceWithLine = [&](Location &Where, std::string &Line) {
    if (Where.File != Shown)
      return;
    const Script &Holder = Files[Analyzed.spanOf(Where.Offset, Where.EndOffset).File];
    Where = place(Where);
    Line = Holder.Lines.line(Where.Line);
  };
  if (const Origin From = Analyzed.spanOf(F.Where.Offset, F.Where.EndOffset); F.Where.File == Shown)
    if (const std::string Cell = Files[From.File].describeCellAt(From.Begin); !Cell.empty())
      F.Evidence += " (" + Cell + ")";
  // The tokens of a launch are ours, and change with the order of the launches.
  if (isGenerated(F.Where))
    F.Anchor = "launch of " + llvm::join(F.Kernels, ",");
  PlaceWithLine(F.Where, F.SourceLine);
  PlaceWithLine(F.OwnCall.Where, F.OwnCall.SourceLine);
  for (std::vector<Location> &Sites : F.MacroSites)
    for (Location &Site : Sites)
      Site = place(Site);
  for (RelatedLocation &Related : F.Related) {
    Related.Where = place(Related.Where);
    respell(Related.Message);
  }
  for (std::string *Message : {&F.Message, &F.Evidence, &F.Advice, &F.Subject, &F.Anchor})
    respell(*Message);
  for (std::string &Message : llvm::concat<std::string>(F.Assumptions, F.Kernels))
    respell(Message);
  for (Fix &Change : F.Fixes) {
    respell(Change.Title);
    for (const Location &Kernel : std::exchange(Change.Kernels, {}))
      Change.Kernels.insert(place(Kernel));
  }
  F.Check = {};
}

void Placement::place(Report &Result) const {
  for (Finding &F : Result.Findings)
    place(F);
  for (KernelReport &Kernel : Result.Kernels) {
    Kernel.Where = place(Kernel.Where);
    respell(Kernel.Name);
    respell(Kernel.Reason);
    for (LaunchReport &Launch : Kernel.Launches) {
      respell(Launch.Instance);
      respell(Launch.Description);
      for (AccessReport &Access : Launch.Accesses)
        Access.Where = place(Access.Where);
      for (InstructionReport &Instruction : Launch.Instructions)
        Instruction.Where = place(Instruction.Where);
    }
  }
  for (Estimate &Launch : Result.Estimates) {
    respell(Launch.Kernel);
    respell(Launch.Instance);
    Launch.Where = place(Launch.Where);
    Launch.Definition = place(Launch.Definition);
    for (std::string &Message : llvm::concat<std::string>(Launch.Unknowns, Launch.Assumptions))
      respell(Message);
    for (Gain &Next : Launch.Gains)
      Next.Where = place(Next.Where);
  }
  FileReport &File = Result.Files.front();
  respell(File.Reason);
  for (Location &Range : File.Skipped)
    Range = place(Range);
  for (Unchecked &Place : File.Omissions) {
    Place.Where = place(Place.Where);
    respell(Place.Kernel);
    respell(Place.Reason);
  }
}

} // namespace cudalint::python
