// Usage: modules_probe ROOT
// Prints a line for each import under ROOT: its file, its offset, its specifier, and the file that it loads, if any.
#include <fmt/core.h>

#include <algorithm>

#include "js/lower.h"
#include "modules/binding.h"
#include "source/files.h"
#include "source/search.h"
#include "support/parallel.h"

using namespace stallcheck;

int main(int count, char** words) {
  if (count != 2) {
    fmt::print(stderr, "usage: modules_probe ROOT\n");
    return 2;
  }
  const std::filesystem::path root = std::filesystem::canonical(words[1]);
  source::Search::Result found =
      source::Search{.root = root, .isSource = source::hasScriptExtension, .isManifest = modules::isManifest}.run();
  std::ranges::sort(found.files);
  std::vector<ir::Unit> units(found.files.size());
  parallelFor(units.size(), 2, [&](size_t file) {
    const std::string& path = found.files[file];
    units[file] = {path, std::make_shared<ir::Module>(js::lower(path, source::readFile(root / path).bytes))};
  });

  const modules::Resolver resolver(
      {root, {found.manifests.begin(), found.manifests.end()}, {found.links.begin(), found.links.end()}}, found.files);
  modules::bindImports(resolver, units, 1);
  std::vector<std::string> lines(units.size());
  parallelFor(units.size(), 2, [&](size_t from) {
    const ir::Module& module = *units[from].module;
    for (const ir::Node& node : module.nodes) {
      if (node.kind != ir::Kind::Import || node.value == ir::kNone) continue;
      const uint32_t file = resolver.resolve(static_cast<uint32_t>(from), module.text(node.value));
      lines[from] += fmt::format("{}\t{}\t{}\t{}\n", units[from].path, node.span.begin, module.text(node.value),
                                 file == ir::kNone ? "" : units[file].path);
    }
  });
  for (const std::string& text : lines) fmt::print("{}", text);
}
