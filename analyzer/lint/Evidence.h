// How sure a fact is, and the words that rules share to show it.
#pragma once

#include "analyzer/lint/RuleContext.h"

namespace cudalint {

/// "transpose<float, 32>".
std::string instanceName(const clang::FunctionDecl *Kernel);

/// What a finding rests on, given the origin of its addresses or its condition.
std::vector<std::string> assumptionsOf(const RuleContext &Context, const warp::Trial &Run,
                                       const warp::Origin &From);

/// "block 32×8, launched at transpose.cu:48".
std::string describeLaunch(const TranslationUnit &Unit, const warp::Launch &Start,
                           bool NamesInstance = true);

/// "0, 1, 2 … 31": the first three numbers and the last.
std::string abridge(llvm::ArrayRef<std::int64_t> Numbers);
std::string abridgeLanes(gpu::LaneMask Lanes);

/// "lanes 0, 1, 2 … 31 read bytes 0, 128, 256 … 3968", counted from \p Base.
std::string describeLanes(const gpu::Access &Access, gpu::LaneMask Lanes, std::uint64_t Base);

/// "reading 'tile'".
std::string describeAccess(const warp::AccessFact &Fact);

/// The parts of a finding that both rules about accesses share.
Finding accessFinding(const RuleContext &Context, const warp::LaunchStudy &Launched,
                      const warp::AccessFact &Fact);

Cost priceOf(const warp::AccessFact &Fact);

Picture pictureOf(const warp::AccessFact &Fact);
Picture pictureOf(const warp::BranchFact &Fact);
/// Of lanes that all go one way.
Picture pictureOf(gpu::LaneMask Lanes);

} // namespace cudalint
