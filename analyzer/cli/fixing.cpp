#include "cli/fixing.h"

#include <fmt/core.h>

#include <algorithm>

#include "fix/fixes.h"
#include "fix/patch.h"
#include "report/wording.h"
#include "support/error.h"

namespace stallcheck::cli {
namespace {

std::string describe(const std::vector<fix::Change>& changes) {
  size_t findings = 0;
  for (const fix::Change& change : changes) findings += change.fixes.size();
  return fmt::format("{} in {}", report::counted(findings, "finding"), report::counted(changes.size(), "file"));
}

// Whoever reads the change must know what to look for.
std::string listUnsafe(const std::vector<fix::Change>& changes, const report::Terminal& terminal) {
  std::string text;
  for (const fix::Change& change : changes) {
    for (const fix::Applied& applied : change.fixes) {
      if (applied.safe) continue;
      text += fmt::format("{} {}: {}\n", terminal.paint(report::Ink::Warning, "unsafe fix:"),
                          terminal.file(change.name), report::printable(applied.message));
    }
  }
  return text;
}

}  // namespace

Fixing::Fixing(const Arguments& arguments, Session& session, workspace::Workspace& workspace,
               std::optional<Severity> level)
    : arguments_(arguments),
      session_(session),
      workspace_(workspace),
      selection_{.lowest = level.value_or(Severity::Warning), .unsafe = arguments.unsafeFixes} {
  if (arguments.diff && arguments.format != "text") throw UserError("--diff prints a patch, so it takes no --format");
  if (filtersInput() && std::ranges::any_of(arguments.operands, [](auto& path) { return path != "-"; })) {
    throw UserError("--fix with --stdin-filename fixes only standard input, so it takes no PATH");
  }
}

int Fixing::printPatch() {
  fix::Outcome outcome = fix::fixInMemory(workspace_, selection_);
  session_.finish(std::move(outcome.report));
  report::Terminal terminal = session_.terminal();
  terminal.color = false;
  std::string patch;
  for (const fix::Change& change : outcome.changes) {
    // `patch` and `git apply` refuse a name that leaves the current folder.
    const size_t folder = change.name.starts_with(terminal.folderInRoot) ? terminal.folderInRoot.size() : 0;
    const bool isRootBelow = !terminal.wayToRoot.starts_with("../") && !terminal.wayToRoot.starts_with('/');
    patch += fix::unifiedDiff((isRootBelow ? terminal.wayToRoot : "") + change.name.substr(folder), change);
  }
  session_.deliver(patch);
  tell(listUnsafe(outcome.changes, terminal) +
       (patch.empty() ? "Nothing to fix.\n" : fmt::format("Would fix {}.\n", describe(outcome.changes))));
  return patch.empty() ? 0 : 1;
}

report::Report Fixing::apply() {
  fix::Outcome outcome = fix::fixInMemory(workspace_, selection_);
  if (!filtersInput()) fix::save(workspace_, outcome);
  applied_ = std::move(outcome.changes);
  return std::move(outcome.report);
}

std::string Fixing::summary(report::Report& report) const {
  std::string text = listUnsafe(applied_, session_.terminal());
  if (!applied_.empty()) text += fmt::format("Fixed {}.\n", describe(applied_));
  fix::attachFixes(report.findings, selection_.lowest, &workspace_);
  size_t safe = 0;
  size_t unsafe = 0;
  for (const report::Finding& finding : report.findings) {
    if (finding.fix && workspace_.isUnderPath(finding.place.file)) ++(finding.fix->safe ? safe : unsafe);
  }
  if (safe > 0 && !arguments_.fix) text += fmt::format("`--fix` fixes {}.\n", report::counted(safe, "finding"));
  if (unsafe > 0 && !(arguments_.fix && selection_.unsafe)) {
    text += fmt::format("`--fix --unsafe-fixes` fixes {}; `--diff --unsafe-fixes` shows what may differ.\n",
                        report::counted(unsafe, safe > 0 ? "more finding" : "finding"));
  }
  return text;
}

void Fixing::deliver(std::string_view results) {
  if (filtersInput()) print(applied_.empty() ? session_.input() : applied_[0].after);
  if (filtersInput() && arguments_.output.empty()) {
    tell(results);
  } else {
    session_.deliver(results);
  }
}

}  // namespace stallcheck::cli
