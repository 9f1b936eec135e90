#include "fix/words.h"

#include <toml++/toml.h>

#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> fixWords();
}

namespace stallcheck::fix {
namespace {

Names namesIn(const toml::table& table, std::string_view key) {
  Names names;
  for (const toml::node& name : *table[key].as_array()) names.insert(name.as_string()->get());
  return names;
}

Words load() {
  const toml::table file = toml::parse(fixWords()[0].text);
  Words loaded{.changing = namesIn(file, "changing"),
               .iterating = namesIn(file, "iterating"),
               .reading = namesIn(file, "reading"),
               .text = namesIn(file, "text"),
               .collecting = namesIn(file, "collecting"),
               .pure = namesIn(file, "pure"),
               .harmless = namesIn(file, "harmless"),
               .dense = namesIn(file, "dense"),
               .copying = namesIn(file, "copying")};
  for (const toml::node& node : *file["awaited"].as_array()) {
    const toml::table& row = *node.as_table();
    loaded.awaited.push_back({namesIn(row, "modules"), row["form"].as_string()->get(), namesIn(row, "names")});
  }
  return loaded;
}

}  // namespace

const Words& words() {
  static const Words kWords = load();
  return kWords;
}

}  // namespace stallcheck::fix
