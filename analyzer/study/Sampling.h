// How many iterations of a loop are run, and how many each of them stands for.
#pragma once

#include "analyzer/exec/Policy.h"

namespace cudalint::study {

exec::Policy hostPolicy();
/// For a run whose arguments are given.
exec::Policy programPolicy();
exec::Policy timingPolicy();
exec::Policy devicePolicy();
exec::Policy deepPolicy();

} // namespace cudalint::study
