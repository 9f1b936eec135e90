#include "modules/outputs.h"

#include <algorithm>
#include <array>

#include "ir/module.h"

namespace stallcheck::modules {
namespace {

using ir::kNone;

constexpr auto kOutputFolders =
    std::to_array<std::string_view>({"dist", "distribution", "build", "built", "lib", "out", "output", "compiled"});
// Bundlers add these to a folder or a name: `dist/commonjs/a.js`, `lib-esm/a.js`, `a.esm.js`.
constexpr auto kFormats =
    std::to_array<std::string_view>({"cjs", "commonjs", "esm", "mjs", "es", "es5", "es6", "es2015", "esnext", "umd",
                                     "node", "module", "main", "types"});

// A bundler picks the extension by the format, whatever the source has.
std::string_view stemOf(std::string_view name) {
  for (const std::string_view ending : {".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"}) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

bool isFormat(std::string_view word) { return std::ranges::count(kFormats, word) > 0; }

bool isOutputFolder(std::string_view name) {
  const std::string_view first = name.substr(0, name.find_first_of("-_."));
  return std::ranges::count(kOutputFolders, first) > 0 || isFormat(name);
}

}  // namespace

Outputs::Outputs(const FileIndex& files, const Packages& packages, const TsConfigs& configs)
    : files_(files), packages_(packages) {
  ByPath<std::vector<const TsConfig*>> writers;
  for (const auto& [path, config] : configs.all()) {
    for (const std::string& output : config.outputFolders) writers[output].push_back(&config);
  }
  for (const auto& [output, all] : writers) {
    // An `outDir` that the packages of a workspace inherit says nothing about any of them.
    const auto packageOf = [&](const TsConfig* config) { return packages.nearest(config->folder); };
    const bool isShared = std::ranges::count(all, packageOf(all[0]), packageOf) != std::ssize(all);
    std::vector<std::string>& sources = sourcesByOutput_[output];
    for (const TsConfig* config : all) {
      if (!isShared || packageOf(config) == packages.nearest(output))
        sources.insert(sources.end(), config->sourceFolders.begin(), config->sourceFolders.end());
    }
    for (size_t index = sources.size(); index-- > 0;) sources.push_back(sources[index] + "/src");
  }
}

uint32_t Outputs::sourceOf(std::string_view path, Prefer prefer) const {
  for (std::string_view folder = path; !folder.empty(); folder = parentOf(folder)) {
    const auto found = sourcesByOutput_.find(folder);
    const uint32_t file =
        found == sourcesByOutput_.end() ? kNone : inSources(found->second, below(path, folder), prefer);
    if (file != kNone) return file;
  }
  return byConvention(path, prefer);
}

uint32_t Outputs::byConvention(std::string_view path, Prefer prefer) const {
  // The output may have a package.json of its own, which only sets its format.
  const Package* package = packages_.nearest(path);
  if (package != nullptr && package->name.empty() && isOutputFolder(lastPartOf(package->folder)))
    package = packages_.nearest(parentOf(package->folder));
  if (package == nullptr) return kNone;
  const std::array sources{package->folder + "/src", package->folder + "/source", package->folder + "/lib",
                           package->folder};
  std::string_view name = below(path, package->folder);
  if (isFormat(name)) return kNone;  // `"main": "main"` names a file
  while (isOutputFolder(name.substr(0, name.find('/')))) {
    name = below(name, name.substr(0, name.find('/')));
    if (const uint32_t file = inSources(sources, name, prefer); file != kNone) return file;
  }
  return kNone;
}

uint32_t Outputs::inSources(std::span<const std::string> folders, std::string_view name, Prefer prefer) const {
  const std::string_view stem = stemOf(name);
  const size_t dot = stem.rfind('.');
  const std::string_view plain =
      dot != std::string_view::npos && isFormat(stem.substr(dot + 1)) ? stem.substr(0, dot) : stem;
  for (const std::string_view candidate : {name, stem, plain}) {
    for (const std::string& folder : folders) {
      const std::string path = join(folder, candidate);
      const uint32_t file = name.empty() ? files_.find(path + "/index", prefer) : files_.findOrIndex(path, prefer);
      if (file != kNone) return file;
    }
  }
  return kNone;
}

}  // namespace stallcheck::modules
