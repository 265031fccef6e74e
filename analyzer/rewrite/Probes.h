// Writes the probes of runtime-checks/device/ around accesses, branches and launches.
#pragma once

#include "analyzer/finding/Probe.h"
#include "analyzer/frontend/TranslationUnit.h"
#include "analyzer/lower/SourceMap.h"
#include "analyzer/observe/Facts.h"

namespace cudalint {

Probe probeAccess(const TranslationUnit &Unit, const lower::SourceMap &Map,
                  const observe::AccessFact &Fact);
Probe probeBranch(const TranslationUnit &Unit, const lower::SourceMap &Map,
                  const observe::BranchFact &Fact);
Probe probeLaunch(const TranslationUnit &Unit, const lower::SourceMap &Map,
                  const exec::Launch &Start);

} // namespace cudalint
