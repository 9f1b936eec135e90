#include "fix/rounds.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "fix/draft.h"
#include "fix/fixes.h"
#include "fix/script.h"
#include "source/files.h"
#include "support/error.h"
#include "support/parallel.h"

namespace stallcheck::fix {
namespace {

// Each round applies a fix in every file that has one, so only a fix that keeps its finding could go on.
constexpr int kMostRounds = 50;

struct Round {
  std::string_view text;
  std::vector<Edit> edits;
  std::vector<Applied> fixes;

  void add(const report::Fix& fix) {
    std::vector<Edit> more;
    for (const report::Edit& edit : fix.edits) more.push_back({edit.place.span, edit.text});
    const bool isShared = std::ranges::all_of(more, [&](const Edit& edit) { return std::ranges::count(edits, edit); });
    if (!isShared && collide(edits, more)) return;
    if (!isShared) edits.insert(edits.end(), more.begin(), more.end());
    fixes.push_back({fix.safe, fix.message});
  }
};

size_t problemsIn(const report::Report& report, const std::string& name) {
  return std::ranges::count(report.problems, name, &Problem::file);
}

// Clang has read C++ as part of the analysis.
bool stillParses(const Change& change, const report::Report& before, const report::Report& after) {
  if (isCxx(change.name)) return problemsIn(after, change.name) <= problemsIn(before, change.name);
  bool parses = false;
  onLargeStack([&] { parses = Script::parse(change.name, change.after) != nullptr; });
  return parses;
}

// Why `change` was not written; empty if it was.
std::string write(const std::filesystem::path& path, const Change& change) {
  const source::Contents now = source::readFile(path);
  if (!now.failure.empty()) return now.failure;
  if (now.bytes != change.before) return "it changed while it was being checked";
  if (access(path.c_str(), W_OK) != 0) return "it is read-only";
  try {
    source::writeWhole(path, change.after);
  } catch (const UserError& error) {
    return error.what();
  }
  return "";
}

}  // namespace

Outcome fixInMemory(workspace::Workspace& workspace, Selection selection) {
  std::map<std::string, Change> changes;
  std::set<std::string> broken;
  report::Report report = workspace.check();
  for (int count = 0; count < kMostRounds; ++count) {
    attachFixes(report.findings, selection.lowest, &workspace);
    std::map<std::string, Round> rounds;
    for (const report::Finding& finding : report.findings) {
      const std::string& name = finding.place.file;
      if (!finding.fix || !(finding.fix->safe || selection.unsafe)) continue;
      if (broken.contains(name) || !workspace.isUnderPath(name)) continue;
      rounds.try_emplace(name, Round{finding.place.text->bytes()}).first->second.add(*finding.fix);
    }
    if (rounds.empty()) break;

    for (auto& [name, round] : rounds) {
      Change& change = changes.try_emplace(name, Change{name, std::string(round.text)}).first->second;
      change.after = applied(round.text, change.rounds.emplace_back(std::move(round.edits)));
      change.fixes.insert(change.fixes.end(), round.fixes.begin(), round.fixes.end());
      workspace.setOverlay(name, change.after);
    }
    report::Report next = workspace.check();
    const size_t brokenBefore = broken.size();
    for (const auto& [name, round] : rounds) {
      if (stillParses(changes.at(name), report, next)) continue;
      workspace.setOverlay(name, changes.at(name).before);
      changes.erase(name);
      broken.insert(name);
    }
    report = broken.size() == brokenBefore ? std::move(next) : workspace.check();
  }

  Outcome outcome{.report = std::move(report)};
  for (auto& [name, change] : changes) outcome.changes.push_back(std::move(change));
  for (const std::string& name : broken) {
    outcome.report.problems.push_back({name, 1, "not fixed: the result would not parse"});
  }
  return outcome;
}

void save(workspace::Workspace& workspace, Outcome& outcome) {
  std::vector<Problem> failures;
  std::erase_if(outcome.changes, [&](const Change& change) {
    const std::string failure = write(workspace.root() / change.name, change);
    if (failure.empty()) return false;
    failures.push_back({change.name, 1, "not fixed: " + failure});
    workspace.setOverlay(change.name, change.before);
    return true;
  });
  if (failures.empty()) return;
  outcome.report.findings = workspace.check().findings;
  outcome.report.problems.insert(outcome.report.problems.end(), failures.begin(), failures.end());
}

}  // namespace stallcheck::fix
