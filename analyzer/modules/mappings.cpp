#include "modules/mappings.h"

#include <algorithm>
#include <array>

namespace stallcheck::modules {
namespace {

constexpr auto kNodeConditions = std::to_array<std::string_view>({"default", "node", "node-addons", "module-sync"});
constexpr auto kForeignConditions = std::to_array<std::string_view>(
    {"types", "typings", "browser", "react-native", "deno", "bun", "worker", "workerd", "edge-light", "electron"});

template <typename Entry>
struct Match {
  const Entry* entry = nullptr;
  std::string_view text;  // what `*` stands for
};

// The longest prefix wins. Among equals Node takes the longest key, and TypeScript the first.
template <typename Entry>
Match<Entry> bestMatch(std::span<const Entry> entries, std::string_view specifier, bool prefersLongerKey) {
  Match<Entry> best;
  std::pair<size_t, size_t> bestRank;
  for (const Entry& entry : entries) {
    const std::string_view key = entry.key;
    if (key == specifier) return {&entry, "*"};
    const size_t star = key.find('*');
    const bool fits = star != std::string_view::npos && specifier.size() + 1 >= key.size() &&
                      specifier.starts_with(key.substr(0, star)) && specifier.ends_with(key.substr(star + 1));
    const std::pair rank(star, prefersLongerKey ? key.size() : 0);
    if (!fits || (best.entry != nullptr && rank <= bestRank)) continue;
    best = {&entry, specifier.substr(star, specifier.size() + 1 - key.size())};
    bestRank = rank;
  }
  return best;
}

std::string filled(std::string target, std::string_view match) {
  for (size_t star = target.find('*'); star != std::string::npos; star = target.find('*', star + match.size())) {
    target.replace(star, 1, match);
  }
  return target;
}

bool holds(std::string_view condition, const Conditions& conditions) {
  return condition == (conditions.kind == ImportKind::Require ? "require" : "import") ||
         (condition == "deno" && conditions.isDeno) || std::ranges::count(kNodeConditions, condition) > 0 ||
         std::ranges::count(conditions.custom, condition) > 0;
}

// Node's PACKAGE_TARGET_RESOLVE. False when no condition holds; `null` holds and gives nothing.
bool choose(const Json& value, const Conditions& conditions, std::string_view match, std::vector<std::string>& chosen) {
  if (value.kind == Json::Kind::String) chosen.push_back(filled(value.text, match));
  bool isDecided = value.kind == Json::Kind::String || !value;
  for (const Json& child : value.children) {
    if (value.kind == Json::Kind::Array) {
      isDecided = choose(child, conditions, match, chosen) || isDecided;
    } else if (holds(child.key, conditions) && choose(child, conditions, match, chosen)) {
      return true;
    }
  }
  return isDecided;
}

void collect(const Json& value, bool isSource, std::string_view match, PackageTargets& targets) {
  if (value.kind == Json::Kind::String)
    (isSource ? targets.sources : targets.others).push_back(filled(value.text, match));
  for (const Json& child : value.children) {
    const std::string_view condition = std::string_view(child.key).substr(0, child.key.find('@', 1));
    if (std::ranges::count(kForeignConditions, condition) == 0)
      collect(child, isSource || condition.ends_with("source"), match, targets);
  }
}

}  // namespace

std::vector<std::string> targetsFor(std::span<const Mapping> mappings, std::string_view specifier) {
  const auto [entry, match] = bestMatch(mappings, specifier, false);
  if (entry == nullptr) return {};
  std::vector<std::string> targets = entry->targets;
  for (std::string& target : targets) {
    if (const size_t star = target.rfind('*'); star != std::string::npos) target.replace(star, 1, match);
  }
  return targets;
}

PackageTargets targetsFor(const Json& exports, std::string_view subpath, const Conditions& conditions) {
  const bool listsSubpaths = !exports.children.empty() && exports.children[0].key.find_first_of(".#") == 0;
  const auto [entry, match] = listsSubpaths ? bestMatch(std::span(exports.children), subpath, true)
                                            : Match<Json>{subpath == "." ? &exports : nullptr, "*"};
  PackageTargets targets;
  if (entry == nullptr || (choose(*entry, conditions, match, targets.chosen) && targets.chosen.empty())) return {};
  collect(*entry, false, match, targets);
  return targets;
}

}  // namespace stallcheck::modules
