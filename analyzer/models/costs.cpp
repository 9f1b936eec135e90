#include "models/costs.h"

#include <fmt/core.h>

#include "models/table.h"
#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedCosts();
}  // namespace stallcheck

namespace stallcheck::models {

Costs::Costs() {
  for (const EmbeddedFile& file : shippedCosts()) load(file.path, file.text);
}

void Costs::load(std::string_view file, std::string_view text) {
  const toml::table document = parseToml(file, text);
  const Table top(file, document, {"js", "cxx"});
  for (const auto& [language, operations] : document) {
    if (!operations.is_table()) top.fail(operations, "expected a table of operations");
    const auto index = static_cast<size_t>(language == "js" ? ir::Language::JavaScript : ir::Language::Cxx);
    for (const auto& [operation, figures] : *operations.as_table()) {
      const std::optional<double> ns = Table(file, figures, {"ns"}).number("ns");
      if (!ns) top.fail(figures, fmt::format("`{}` needs `ns`", operation.str()));
      nanoseconds_[index][std::string(operation.str())] = *ns;
    }
  }
}

double Costs::milliseconds(ir::Language language, std::string_view operation) const {
  for (const ir::Language table : {language, ir::Language::JavaScript}) {
    const auto& figures = nanoseconds_[static_cast<size_t>(table)];
    if (const auto found = figures.find(operation); found != figures.end()) return found->second / 1e6;
  }
  return 0;
}

}  // namespace stallcheck::models
