#include "engine/parts.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace stallcheck {
namespace {

// Sets of files, each known by one of its members.
class Groups {
 public:
  explicit Groups(size_t files) : parents_(files) { std::iota(parents_.begin(), parents_.end(), 0); }

  uint32_t find(uint32_t file) {
    while (parents_[file] != file) file = parents_[file] = parents_[parents_[file]];
    return file;
  }
  void join(uint32_t left, uint32_t right) { parents_[find(left)] = find(right); }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace

uint32_t Part::indexOf(uint32_t file) const {
  const auto found = std::ranges::lower_bound(files, file);
  return found != files.end() && *found == file ? static_cast<uint32_t>(found - files.begin()) : ir::kNone;
}

std::vector<Part> splitIntoParts(std::span<const ir::Unit> units, const ir::ImportResolver& resolve) {
  Groups groups(units.size());
  std::map<std::string_view, uint32_t> packages;  // a file of each, by folder
  std::map<std::string_view, uint32_t> loadersByName;
  std::vector<std::unordered_map<std::string_view, uint32_t>> imports(units.size());
  uint32_t firstCxx = ir::kNone;
  for (uint32_t file = 0; file < units.size(); ++file) {
    const ir::Module& module = *units[file].module;
    if (module.language == ir::Language::Cxx) {
      groups.join(file, firstCxx = std::min(firstCxx, file));
      continue;
    }
    groups.join(file, packages.try_emplace(units[file].packageFolder, file).first->second);
    for (const ir::Node& node : module.nodes) {
      if (node.kind != ir::Kind::Import) continue;
      if (node.value == ir::kNone) {
        loadersByName.try_emplace(units[file].packageFolder, file);
      } else if (const auto [entry, added] = imports[file].try_emplace(module.text(node.value)); added) {
        entry->second = resolve(file, entry->first);
        if (entry->second != ir::kNone) groups.join(file, entry->second);
      }
    }
  }
  // A package that loads modules by a computed name may load the packages inside it, such as its plug-ins.
  for (const auto& [folder, loader] : loadersByName) {
    for (auto inner = packages.upper_bound(folder); inner != packages.end() && inner->first.starts_with(folder);
         ++inner) {
      if (folder.empty() || inner->first[folder.size()] == '/') groups.join(inner->second, loader);
    }
  }

  std::vector<Part> parts;
  std::map<uint32_t, size_t> partOfGroup;
  for (uint32_t file = 0; file < units.size(); ++file) {
    const auto [entry, added] = partOfGroup.try_emplace(groups.find(file), parts.size());
    Part& part = added ? parts.emplace_back() : parts[entry->second];
    part.files.push_back(file);
    part.units.push_back(units[file]);
    part.imports.push_back(std::move(imports[file]));
    part.nodes += units[file].module->nodes.size();
  }
  for (Part& part : parts) {
    for (auto& ofUnit : part.imports) {
      for (auto& [specifier, file] : ofUnit) file = part.indexOf(file);
    }
  }
  if (parts.empty()) parts.emplace_back();
  std::ranges::stable_sort(parts, std::greater{}, &Part::nodes);
  return parts;
}

}  // namespace stallcheck
