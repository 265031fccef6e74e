// The instructions that nvcc makes of one operator, conversion or function.
#pragma once

#include "analyzer/gpu/Time.h"
#include "analyzer/ir/Module.h"

namespace cudalint::nvcc {

/// \p Divisor is the right operand, if that is a compile-time constant.
gpu::Work costOfOperator(ir::Operator How, ir::Scalar Type, std::optional<std::uint64_t> Divisor);
gpu::Work costOfConversion(ir::Scalar From, ir::Scalar To);
/// Of an intrinsic with a result of \p Type, apart from its requests and its operators.
gpu::Work costOfCall(const ir::Function &Callee, const ir::Call &Shape, ir::Scalar Type);

/// Whether a math function tests its operands to call a longer routine, as a division of reals
/// does.
bool hasSlowPath(const ir::Function &Callee, ir::Scalar Type);

/// The cycles from the operands of \p Code to its result.
double latencyOf(const gpu::Card &Gpu, const gpu::Work &Code);

} // namespace cudalint::nvcc
