// How sure a fact is, and the words that rules share to show it.
#pragma once

#include "analyzer/lint/RuleContext.h"

namespace cudalint {

/// False if the arguments of the kernel's template were guessed, and in one way only.
bool hasOtherGuesses(const study::LaunchStudy &Launched);

/// Whether it has no launch in sight though another instance has. Then the host mostly picks among
/// them by the very sizes that are unknown here.
bool isPassedOver(const RuleContext &Context, const exec::Launch &Start);

/// "transpose<float, 32>".
std::string instanceName(const clang::FunctionDecl *Kernel);

/// What a finding rests on, given the origin of its addresses or its condition.
std::vector<std::string> assumptionsOf(const RuleContext &Context, const observe::Trial &Run,
                                       const exec::Provenance &From);

/// "block 32×8, launched at transpose.cu:48".
std::string describeLaunch(const RuleContext &Context, const exec::Launch &Start,
                           bool NamesInstance = true);

/// "0, 1, 2 … 31": the first three numbers and the last.
std::string abridge(llvm::ArrayRef<std::int64_t> Numbers);
std::string abridgeLanes(gpu::LaneMask Lanes);

/// "lanes 0, 1, 2 … 31 read bytes 0, 128, 256 … 3968", counted from \p Base.
std::string describeLanes(const gpu::Access &Access, gpu::LaneMask Lanes, std::uint64_t Base);

/// The distance between the first two lanes that differ.
std::int64_t strideOf(const gpu::Access &Access);

/// "reading 'tile'".
std::string describeAccess(const observe::AccessFact &Fact);

/// The parts of a finding that both rules about accesses share.
Finding accessFinding(const RuleContext &Context, const study::LaunchStudy &Launched,
                      const observe::AccessFact &Fact);

Cost priceOf(const observe::AccessFact &Fact);

Picture pictureOf(const observe::AccessFact &Fact);
Picture pictureOf(const observe::BranchFact &Fact);
/// Of lanes that all go one way.
Picture pictureOf(gpu::LaneMask Lanes);

} // namespace cudalint
