// How many iterations of a loop are run, and how many each of them stands for.
#pragma once

#include "analyzer/exec/Policy.h"

namespace cudalint::study {

/// What is supposed of a loop's bound that is not known: that it is large, or no more than data's.
enum class Sizes : std::uint8_t { Large, Modest };

exec::Policy hostPolicy();
/// For a run whose arguments are given.
exec::Policy programPolicy();
exec::Policy timingPolicy(Sizes Unknown);
exec::Policy devicePolicy();
exec::Policy deepPolicy();

} // namespace cudalint::study
