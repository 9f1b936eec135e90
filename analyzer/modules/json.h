#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::modules {

// As much of a JSON value as configuration needs, with members in the file's order.
struct Json {
  enum class Kind : uint8_t { Other, String, Array, Object };  // Other: null, a boolean, a number, or absent
  Kind kind = Kind::Other;
  std::string key;  // in its object
  std::string text;
  std::vector<Json> children;

  const Json& operator[](std::string_view name) const;
  // The member that a path such as `kit.files.lib` names.
  [[nodiscard]] const Json& at(std::string_view path) const;
  // The value if it is a string, else the strings among its children, with `/` for Windows's `\`.
  [[nodiscard]] std::vector<std::string> texts() const;
  explicit operator bool() const { return kind != Kind::Other; }
};

struct ParsedJson {
  Json value;              // absent after an error
  std::string_view error;  // empty when there is none
  size_t errorOffset = 0;
};

// Accepts comments, trailing commas and a byte order mark, as tsc does.
ParsedJson parseJson(std::string_view text);

}  // namespace stallcheck::modules
