// Draws where the 32 lanes of a warp land.
#pragma once

#include "analyzer/finding/Picture.h"

#include <string>

namespace cudalint {

inline constexpr const char *SvgViewBox = "0 0 520 132";

/// The inside of an `<svg>`, coloured by the variables of report.css.
std::string drawSvg(const Picture &Drawing);

/// The same in a few words.
std::string captionOf(const Picture &Drawing);

} // namespace cudalint
