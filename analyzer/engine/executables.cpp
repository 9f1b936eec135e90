#include "engine/executables.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace stallcheck {
namespace {

// The Block of a module's top level is its second node, and each of its statements assigns to a name.
constexpr uint32_t kFirstStatement = 2;

bool hasMain(const ir::Module& module) {
  return std::ranges::any_of(module.functions,
                             [](const ir::Function& each) { return (each.flags & ir::kProgramStart) != 0; });
}

struct Definition {
  uint32_t file;
  bool isOnlyOne;  // a virtual method's slot has many
  bool isFunction;
};

}  // namespace

std::vector<std::vector<uint32_t>> findExecutables(std::span<const ir::Unit> units) {
  std::vector<uint32_t> all;
  std::vector<uint32_t> mains;
  std::unordered_map<std::string_view, std::vector<Definition>> definitions;
  for (uint32_t file = 0; file < units.size(); ++file) {
    const ir::Module& module = *units[file].module;
    if (module.language != ir::Language::Cxx) continue;
    all.push_back(file);
    if (hasMain(module)) mains.push_back(file);
    for (uint32_t at = kFirstStatement; at < module.nodes.size(); at = module.nodes[at].after) {
      const ir::Node& target = module.nodes[at + 1];
      const bool isOnlyOne = (module.nodes[at].flags & ir::kDeclaration) != 0;
      if (target.kind == ir::Kind::Symbol && (isOnlyOne || module.nodes[target.after].kind == ir::Kind::Symbol))
        definitions[module.text(target.value)].push_back(
            {file, isOnlyOne, module.nodes[target.after].kind == ir::Kind::Function});
    }
  }
  if (mains.size() < 2)
    return all.empty() ? std::vector<std::vector<uint32_t>>() : std::vector<std::vector<uint32_t>>{all};

  std::vector<std::set<uint32_t>> executables;
  for (const uint32_t main : mains) {
    std::set<uint32_t>& files = executables.emplace_back(std::set{main});
    const auto rank = [&](const Definition& each) {
      const std::string& path = units[each.file].path;
      return std::pair(files.contains(each.file), std::ranges::mismatch(path, units[main].path).in1 - path.begin());
    };
    const auto isOtherMain = [&](const Definition& each) {
      return each.file != main && std::ranges::binary_search(mains, each.file);
    };
    // A file that needs what only another program's `main` file defines would not link.
    const auto isForeign = [&](const Definition& each) {
      const ir::Module& module = *units[each.file].module;
      for (uint32_t text = 0; text < module.stringEnds.size() && each.file != main; ++text) {
        const auto found = definitions.find(module.text(text));
        if (found != definitions.end() && found->second[0].isFunction &&
            std::ranges::all_of(found->second, isOtherMain))
          return true;
      }
      return isOtherMain(each);
    };
    std::unordered_map<uint32_t, bool> foreignFiles;
    for (std::vector<uint32_t> pending{main}; !pending.empty();) {
      const ir::Module& module = *units[pending.back()].module;
      pending.pop_back();
      for (uint32_t text = 0; text < module.stringEnds.size(); ++text) {
        const auto found = definitions.find(module.text(text));
        if (found == definitions.end()) continue;
        std::vector<Definition> choices = found->second;
        std::erase_if(choices, [&](const Definition& each) {
          const auto [known, isNew] = foreignFiles.try_emplace(each.file);
          if (isNew) known->second = isForeign(each);
          return known->second;
        });
        if (!choices.empty() && choices[0].isOnlyOne) choices = {*std::ranges::max_element(choices, {}, rank)};
        for (const Definition& each : choices) {
          if (files.insert(each.file).second) pending.push_back(each.file);
        }
      }
    }
  }
  std::erase_if(all, [&](uint32_t file) {
    return std::ranges::any_of(executables, [&](const auto& files) { return files.contains(file); });
  });
  std::ranges::max_element(executables, {}, &std::set<uint32_t>::size)->insert(all.begin(), all.end());
  std::vector<std::vector<uint32_t>> lists;
  lists.reserve(executables.size());
  for (const std::set<uint32_t>& files : executables) lists.emplace_back(files.begin(), files.end());
  return lists;
}

}  // namespace stallcheck
