// Draws launches under the roofline of their card.
#pragma once

#include "analyzer/finding/Estimate.h"

namespace cudalint {

/// An `<svg>`, styled by report.css. Each launch with flops is a dot with its number in \p All,
/// from 1 on. Empty if there is none.
std::string drawRoofline(const std::vector<Estimate> &All);

} // namespace cudalint
