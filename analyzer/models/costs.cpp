#include "models/costs.h"

#include <fmt/core.h>

#include "models/table.h"
#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedCosts();
}  // namespace stallcheck

namespace stallcheck::models {
namespace {

Price priceOf(std::string_view file, std::string_view operation, const toml::node& figures) {
  const Table table(
      file, figures,
      {"ns", "fixed-ns", "exponent", "worst-ns", "worst-exponent", "unit", "package", "version", "yields"});
  Price price{.fixedNs = table.number("fixed-ns").value_or(0),
              .ns = table.number("ns").value_or(0),
              .exponent = table.number("exponent").value_or(1),
              .perItem = table.choice<bool>("unit", {"bytes", "items"})};
  if (price.ns == 0 && price.fixedNs == 0) table.fail(fmt::format("`{}` needs `ns` or `fixed-ns`", operation));
  price.worstNs = table.number("worst-ns").value_or(price.ns);
  price.worstExponent = table.number("worst-exponent").value_or(price.exponent);
  return price;
}

}  // namespace

Costs::Costs() {
  for (const EmbeddedFile& file : shippedCosts()) load(file.path, file.text);
}

void Costs::load(std::string_view file, std::string_view text) {
  const toml::table document = parseToml(file, text);
  const Table top(file, document, {"js", "cxx", "libraries"});
  const auto tableAt = [&](const toml::node& node) -> const toml::table& {
    if (!node.is_table()) top.fail(node, "expected a table of operations");
    return *node.as_table();
  };
  const auto read = [&](ir::Language language, const toml::node& operations) {
    for (const auto& [operation, figures] : tableAt(operations))
      prices_[static_cast<size_t>(language)][std::string(operation.str())] = priceOf(file, operation.str(), figures);
  };
  // Each group has a table of its own, so that the output of several calibrations can stand in one file.
  if (const toml::node* groups = top.find("libraries")) {
    for (const auto& [group, operations] : tableAt(*groups)) read(ir::Language::JavaScript, operations);
  }
  if (const toml::node* operations = top.find("js")) read(ir::Language::JavaScript, *operations);
  if (const toml::node* operations = top.find("cxx")) read(ir::Language::Cxx, *operations);
}

Price Costs::price(ir::Language language, std::string_view operation) const {
  for (const ir::Language table : {language, ir::Language::JavaScript}) {
    const auto& prices = prices_[static_cast<size_t>(table)];
    if (const auto found = prices.find(operation); found != prices.end()) return found->second;
  }
  return {};
}

double Costs::milliseconds(ir::Language language, std::string_view operation) const {
  const Price found = price(language, operation);
  return (found.ns > 0 ? found.ns : found.fixedNs) / 1e6;
}

}  // namespace stallcheck::models
