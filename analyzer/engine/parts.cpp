#include "engine/parts.h"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>

#include "engine/executables.h"
#include "link/file_roles.h"
#include "support/parallel.h"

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

using ImportsByUnit = std::vector<std::unordered_map<std::string_view, uint32_t>>;

// By unit. A file in a folder of tests is none when other code imports it.
std::vector<bool> findTests(std::span<const link::FileName> names, const ImportsByUnit& imports) {
  std::vector<bool> isTest;
  std::vector<uint32_t> pending;
  for (uint32_t file = 0; file < names.size(); ++file) {
    isTest.push_back(names[file] >= link::FileName::InTests);
    if (!isTest[file]) pending.push_back(file);
  }
  for (size_t next = 0; next < pending.size(); ++next) {
    for (const auto& [specifier, file] : imports[pending[next]]) {
      if (file == ir::kNone || !isTest[file] || names[file] == link::FileName::Test) continue;
      isTest[file] = false;
      pending.push_back(file);
    }
  }
  return isTest;
}

}  // namespace

uint32_t Part::indexOf(uint32_t file) const {
  const auto found = std::ranges::lower_bound(files, file);
  return found != files.end() && *found == file ? static_cast<uint32_t>(found - files.begin()) : ir::kNone;
}

std::vector<Part> splitIntoParts(std::span<const ir::Unit> units, const ir::ImportResolver& resolve, unsigned jobs) {
  ImportsByUnit imports(units.size());
  std::deque<bool> loadsByName(units.size());  // a vector would pack several threads' bits together
  std::vector<link::FileName> names(units.size());
  parallelFor(units.size(), jobs, [&](size_t file) {
    names[file] = link::judgeFileName(units[file].path);
    const ir::Module& module = *units[file].module;
    if (module.language == ir::Language::Cxx) return;
    for (const ir::Node& node : module.nodes) {
      if (node.kind != ir::Kind::Import) continue;
      if (node.value == ir::kNone) {
        loadsByName[file] = true;
      } else if (const auto [entry, added] = imports[file].try_emplace(module.text(node.value)); added) {
        entry->second = resolve(static_cast<uint32_t>(file), entry->first);
      }
    }
  });
  const std::vector<bool> isTest = findTests(names, imports);

  Groups groups(units.size());
  std::map<std::string_view, uint32_t> packages;  // a file of each, by folder
  std::map<std::string_view, uint32_t> testsOfPackages;
  std::map<std::string_view, uint32_t> loadersByName;
  for (uint32_t file = 0; file < units.size(); ++file) {
    if (units[file].module->language == ir::Language::Cxx) continue;
    const std::string_view folder = units[file].packageFolder;
    groups.join(file, (isTest[file] ? testsOfPackages : packages).try_emplace(folder, file).first->second);
    if (loadsByName[file] && !isTest[file]) loadersByName.try_emplace(folder, file);
    for (const auto& [specifier, target] : imports[file]) {
      if (target != ir::kNone && isTest[target] == isTest[file]) groups.join(file, target);
    }
  }
  // A package that loads modules by a computed name may load the packages inside it, such as its plug-ins.
  for (const auto& [folder, loader] : loadersByName) {
    for (auto inner = packages.upper_bound(folder); inner != packages.end() && inner->first.starts_with(folder);
         ++inner) {
      if (folder.empty() || inner->first[folder.size()] == '/') groups.join(inner->second, loader);
    }
  }

  std::vector<std::vector<uint32_t>> programs = findExecutables(units);
  std::map<uint32_t, size_t> programOfGroup;
  for (uint32_t file = 0; file < units.size(); ++file) {
    if (units[file].module->language == ir::Language::Cxx) continue;
    const auto [entry, added] = programOfGroup.try_emplace(groups.find(file), programs.size());
    (added ? programs.emplace_back() : programs[entry->second]).push_back(file);
  }
  std::vector<Part> parts;
  for (std::vector<uint32_t>& files : programs) {
    Part& part = parts.emplace_back(Part{.files = std::move(files)});
    for (const uint32_t file : part.files) {
      part.units.push_back(units[file]);
      part.imports.push_back(std::exchange(imports[file], {}));
      part.nodes += units[file].module->nodes.size();
    }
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
