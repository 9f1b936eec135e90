#pragma once

#include <toml++/toml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::models {

toml::table parseToml(std::string_view file, std::string_view text);

// A TOML table that is read strictly: a wrong type or a key outside `keys` throws UserError with its line.
class Table {
 public:
  Table(std::string_view file, const toml::node& node, std::initializer_list<std::string_view> keys);

  [[nodiscard]] const toml::node* find(std::string_view key) const { return table_->get(key); }
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const { return texts(find(key)); }
  [[nodiscard]] std::vector<std::string> texts(const toml::node* node) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  // The key's value, or the elements of its list.
  [[nodiscard]] std::vector<const toml::node*> each(std::string_view key) const;
  [[nodiscard]] std::optional<Table> table(std::string_view key, std::initializer_list<std::string_view> keys) const;

  // `names` lists the enumerators in order. An absent key gives the first.
  template <typename Enum>
  [[nodiscard]] Enum choice(std::string_view key, std::initializer_list<std::string_view> names) const {
    return static_cast<Enum>(indexOf(key, names));
  }

  [[noreturn]] void fail(const toml::node& at, std::string_view message) const;
  [[noreturn]] void fail(std::string_view message) const { fail(*table_, message); }

 private:
  [[nodiscard]] size_t indexOf(std::string_view key, std::initializer_list<std::string_view> names) const;

  std::string_view file_;
  const toml::table* table_;
};

}  // namespace stallcheck::models
