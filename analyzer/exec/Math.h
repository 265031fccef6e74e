// What some intrinsics give for bare numbers.
#pragma once

#include "analyzer/ir/Module.h"

#include <optional>

namespace cudalint::exec {

double evaluate(ir::RealFunction Which, double Number);
/// \p Kind is from PopCount to BitReverse.
std::uint64_t countBits(ir::Effect Kind, std::uint64_t Number, ir::Scalar Type);
/// The lane that \p Lane reads in a shuffle of this \p Kind.
unsigned sourceLane(ir::Effect Kind, unsigned Lane, std::uint64_t Operand, std::uint64_t Width);
/// The rows that a matrix fragment has in memory, and their length. An accumulator has a \p Layout.
std::array<unsigned, 2> storedShape(const ir::Call &Move, std::optional<std::uint64_t> Layout);

} // namespace cudalint::exec
