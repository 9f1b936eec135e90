// Shared by the formats that are JSON. Heavy: include it only where JSON is written.
#pragma once

#include <nlohmann/json.hpp>

#include "report/report.h"

namespace stallcheck::report {

using Json = nlohmann::ordered_json;

// One line of ASCII, so that no file name or source text can act on a terminal. Bytes that are not UTF-8 give U+FFFD.
std::string compact(const Json& value);

Json toJson(const std::optional<Cost>& cost);
Json toJson(const std::optional<Witness>& witness);
Json toJson(const Evidence& evidence);
Json toJson(std::optional<double> value);
Json textOrNull(const std::string& text);

// A list with each item on a line of its own. Only one item is in memory as a tree at a time.
template <class Items, class Convert>
std::string listByLines(const Items& items, Convert convert) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() == 1 ? "\n    " : ",\n    ").append(compact(convert(item)));
  return text.append(text.size() == 1 ? "]" : "\n  ]");
}

}  // namespace stallcheck::report
