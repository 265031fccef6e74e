// What the writers of JSON formats share.
#pragma once

#include <nlohmann/json.hpp>

namespace cudalint {

using Json = nlohmann::ordered_json;

template <typename Range, typename Fn> Json listOf(const Range &Items, Fn Convert) {
  Json List = Json::array();
  for (const auto &Item : Items)
    List.push_back(Convert(Item));
  return List;
}

/// Each byte that is not UTF-8 becomes U+FFFD.
inline std::string textOf(const Json &Document, int Indent = 2) {
  return Document.dump(Indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

} // namespace cudalint
