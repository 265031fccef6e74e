// Writes the probes of runtime-checks/device/ around accesses, branches and launches.
#pragma once

#include "analyzer/finding/Probe.h"
#include "analyzer/frontend/TranslationUnit.h"
#include "analyzer/warp/Facts.h"

namespace cudalint {

Probe probeAccess(const TranslationUnit &Unit, const warp::AccessFact &Fact);
Probe probeBranch(const TranslationUnit &Unit, const warp::BranchFact &Fact);
Probe probeLaunch(const TranslationUnit &Unit, const warp::Launch &Start);

} // namespace cudalint
