#include "workspace/baseline.h"

#include <algorithm>
#include <map>
#include <set>

namespace stallcheck::workspace {
namespace {

// Findings that only their order, severity and entry point tell apart.
struct Twins {
  std::vector<const Known*> known;
  std::vector<const report::Finding*> today;
};

class Matcher {
 public:
  void match(Twins& twins) {
    pair(twins,
         [](const Known& old, const Known& now) { return old.severity == now.severity && old.entry == now.entry; });
    std::ranges::stable_sort(twins.known, {}, &Known::severity);
    std::ranges::stable_sort(twins.today, std::greater{}, &report::Finding::severity);
    pair(twins, [](const Known& old, const Known& now) { return old.severity >= now.severity; });
    pair(twins, [](const Known&, const Known&) { return true; });
  }

  std::vector<Known> kept;
  std::set<const report::Finding*> covered;

 private:
  void pair(Twins& twins, bool (*fits)(const Known& old, const Known& now)) {
    std::erase_if(twins.today, [&](const report::Finding* finding) {
      Known now = knownAs(*finding);
      const auto found = std::ranges::find_if(twins.known, [&](const Known* old) { return fits(*old, now); });
      if (found == twins.known.end()) return false;
      if (now.severity <= (*found)->severity) covered.insert(finding);
      now.severity = std::min(now.severity, (*found)->severity);
      kept.push_back(std::move(now));
      twins.known.erase(found);
      return true;
    });
  }
};

}  // namespace

Known knownAs(const report::Finding& finding) {
  return {.file = finding.place.file,
          .function = finding.function,
          .rule = finding.rule,
          .code = finding.code,
          .severity = finding.severity,
          .entry = finding.entry ? finding.entry->name : ""};
}

Comparison compare(std::vector<report::Finding> findings, const std::vector<Known>& known, const Moves& moves) {
  // By file and code. Files that went and files that came share the empty name.
  std::map<std::pair<std::string_view, std::string_view>, Twins> groups;
  std::map<std::string_view, bool> gone;
  for (const Known& old : known) {
    if (!gone.contains(old.file)) gone[old.file] = moves.isGone(old.file);
    groups[{gone[old.file] ? std::string_view() : old.file, old.code}].known.push_back(&old);
  }
  for (const report::Finding& finding : findings) {
    const std::string_view file = finding.place.file;
    groups[{gone.contains(file) ? file : std::string_view(), finding.code}].today.push_back(&finding);
  }

  Matcher matcher;
  Comparison comparison;
  for (auto& [key, twins] : groups) matcher.match(twins);
  // What is left over on both sides may have moved from a file that is still there.
  std::map<std::string_view, std::vector<const report::Finding*>> leftByCode;
  for (const auto& [key, twins] : groups) std::ranges::copy(twins.today, std::back_inserter(leftByCode[key.second]));
  for (auto& [key, twins] : groups) {
    std::vector<const report::Finding*>& left = leftByCode[key.second];
    if (!key.first.empty() && !twins.known.empty() && !left.empty()) {
      const std::vector<std::string> heirs = moves.heirsOf(std::string(key.first));
      const auto moved = std::ranges::stable_partition(
          left, [&](const report::Finding* finding) { return std::ranges::count(heirs, finding->place.file) == 0; });
      twins.today.assign(moved.begin(), moved.end());
      left.erase(moved.begin(), moved.end());
      matcher.match(twins);
      left.insert(left.end(), twins.today.begin(), twins.today.end());
    }
    for (const Known* old : twins.known) comparison.unmatched.push_back(*old);
  }
  comparison.kept = std::move(matcher.kept);
  for (report::Finding& finding : findings) {
    if (!matcher.covered.contains(&finding)) comparison.fresh.push_back(std::move(finding));
  }
  return comparison;
}

}  // namespace stallcheck::workspace
