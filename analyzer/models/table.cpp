#include "models/table.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"

namespace stallcheck::models {

toml::table parseToml(std::string_view file, std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw UserError(fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
}

Table::Table(std::string_view file, const toml::node& node, std::initializer_list<std::string_view> keys)
    : file_(file), table_(node.as_table()) {
  if (table_ == nullptr) fail(node, "expected a table");
  for (const auto& [key, value] : *table_) {
    if (std::ranges::find(keys, key.str()) == keys.end()) {
      fail(value, fmt::format("unknown key `{}`; expected one of {}", key.str(), fmt::join(keys, ", ")));
    }
  }
}

void Table::fail(const toml::node& at, std::string_view message) const {
  throw UserError(fmt::format("{}:{}: {}", file_, at.source().begin.line, message));
}

std::string Table::text(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return "";
  if (!node->is_string()) fail(*node, fmt::format("`{}` must be a string", key));
  return node->as_string()->get();
}

std::vector<std::string> Table::texts(const toml::node* node) const {
  if (node == nullptr) return {};
  if (node->is_string()) return {node->as_string()->get()};
  if (!node->is_array()) fail(*node, "expected a string or a list of strings");
  std::vector<std::string> result;
  for (const toml::node& element : *node->as_array()) {
    if (!element.is_string()) fail(element, "expected a string");
    result.push_back(element.as_string()->get());
  }
  return result;
}

bool Table::flag(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return false;
  if (!node->is_boolean()) fail(*node, fmt::format("`{}` must be true or false", key));
  return node->as_boolean()->get();
}

std::optional<double> Table::number(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  if (!(node->value_or(0.0) > 0)) fail(*node, fmt::format("`{}` must be a number above 0", key));
  return node->value<double>();
}

std::vector<const toml::node*> Table::each(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> result;
  for (const toml::node& element : *node->as_array()) result.push_back(&element);
  return result;
}

std::optional<Table> Table::table(std::string_view key, std::initializer_list<std::string_view> keys) const {
  const toml::node* node = find(key);
  if (node == nullptr) return std::nullopt;
  return Table(file_, *node, keys);
}

size_t Table::indexOf(std::string_view key, std::initializer_list<std::string_view> names) const {
  const toml::node* node = find(key);
  if (node == nullptr) return 0;
  const auto* const found = std::ranges::find(names, text(key));
  if (found == names.end()) {
    const auto* const first = names.begin() + (names.begin()->empty() ? 1 : 0);
    fail(*node, fmt::format("`{}` must be one of {}", key, fmt::join(first, names.end(), ", ")));
  }
  return static_cast<size_t>(found - names.begin());
}

}  // namespace stallcheck::models
