// The names by which the analysis of one file refers to that of another.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace cudalint {

/// What a file does with a name, as far as its text shows.
enum class Relation : std::uint8_t {
  Launches, ///< The kernel, which it neither defines nor includes.
  Includes, ///< The file that asks, and it names the kernel.
  Calls,
  Defines,
};

/// The path of a kernel template's header as it is shown, and the template's name.
using TemplateName = std::pair<std::string, std::string>;

} // namespace cudalint
