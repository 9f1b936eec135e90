#include "modules/frameworks.h"

#include "models/table.h"
#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedAliases();
}  // namespace stallcheck

namespace stallcheck::modules {
namespace {

std::vector<Mapping> entriesOf(const models::Table& owner, std::string_view key) {
  const toml::node* node = owner.find(key);
  if (node == nullptr) return {};
  if (!node->is_table()) owner.fail(*node, "expected a table");
  std::vector<Mapping> entries;
  for (const auto& [name, value] : *node->as_table()) entries.push_back({std::string(name.str()), owner.texts(&value)});
  return entries;
}

Frameworks load(const EmbeddedFile& file) {
  const toml::table document = models::parseToml(file.path, file.text);
  const models::Table top(file.path, document, {"framework", "names"});
  Frameworks loaded;
  for (const toml::node* node : top.each("framework")) {
    const models::Table table(file.path, *node,
                              {"name", "requires", "config", "alias-settings", "aliases", "auto-imports", "rendering"});
    Framework& framework = loaded.all.emplace_back(Framework{.name = table.text("name"),
                                                             .dependencies = table.texts("requires"),
                                                             .config = table.text("config"),
                                                             .aliasSettings = table.texts("alias-settings"),
                                                             .aliases = entriesOf(table, "aliases")});
    if (const std::optional<models::Table> automatic = table.table("auto-imports", {"into", "from"})) {
      framework.autoImporters = automatic->texts("into");
      framework.autoImported = automatic->texts("from");
    }
    if (const std::optional<models::Table> rendering = table.table("rendering", {"export", "setting", "on-demand"}))
      framework.rendering = {rendering->text("export"), rendering->text("setting"), rendering->text("on-demand")};
  }
  for (const Mapping& entry : entriesOf(top, "names")) loaded.modelNames[entry.key] = entry.targets.at(0);
  return loaded;
}

}  // namespace

const Frameworks& frameworks() {
  static const Frameworks kLoaded = load(shippedAliases()[0]);
  return kLoaded;
}

}  // namespace stallcheck::modules
