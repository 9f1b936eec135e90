#include "report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "report/excerpt.h"
#include "report/wording.h"

namespace stallcheck::report {
namespace {

// So few cheap findings bury nothing, and a hook that finds a new one should show its path.
constexpr size_t kMostUnfolded = 3;
constexpr size_t kGroupsInFull = 10;
constexpr size_t kMostOfOneCause = 5;

constexpr std::string_view kNoEntryAdvice =
    "No entry point was recognised, so nothing is known to run while serving.\n"
    "Name the files whose exported functions handle requests with `--entry GLOB`, or `entry` in stallcheck.toml.\n";

using Findings = std::span<const Finding* const>;
using Group = std::vector<const Finding*>;

std::string labelOf(const Finding& finding) { return fmt::format("{}[{}]", nameOf(finding.severity), finding.rule); }

std::string lineOf(const Finding& finding, const Terminal& terminal) {
  // GitHub's runner would take a line that starts with `::` for a command.
  const std::string_view start = source::trimmed(finding.place.file).starts_with("::") ? "./" : "";
  return fmt::format("{}{}: {} {}", start, terminal.place(finding.place),
                     terminal.paint(inkOf(finding.severity), labelOf(finding)), printable(finding.message));
}

std::string headline(const Terminal& terminal, const Finding& finding, std::string_view message) {
  return terminal.paint(inkOf(finding.severity), labelOf(finding)) +
         terminal.paint(Ink::Bold, ": " + printable(message)) + '\n';
}

std::string renderFinding(const Group& group, double budgetMs, const TextOptions& options) {
  const Finding& finding = *group.front();
  Excerpt excerpt(options.terminal, inkOf(finding.severity), finding.place, finding.labels);
  excerpt.path(finding.entry, finding.trace, options.unfold);
  excerpt.remark("cost", describe(finding.cost, budgetMs));
  if (finding.witness) excerpt.remark("slow input", describe(*finding.witness));
  excerpt.remark("lowered", finding.lowered);
  excerpt.remark("help", finding.help);
  std::vector<Step> others;
  for (const Finding* other : std::span(group).subspan(1, std::min(group.size() - 1, kMostOfOneCause)))
    others.push_back({other->place, labelOf(*other)});
  if (const size_t rest = group.size() - 1 - others.size(); rest > 0)
    others.push_back({.message = fmt::format("and {} more, which `--unfold` shows", rest)});
  excerpt.steps("same cause", others);
  return headline(options.terminal, finding, finding.message) + excerpt.text() + '\n';
}

std::string renderFolded(Findings findings, const Terminal& terminal) {
  std::map<std::string, std::map<std::string, std::vector<uint32_t>>> linesByFileAndApi;
  for (const Finding* finding : findings) {
    linesByFileAndApi[finding->place.file][finding->api].push_back(finding->place.begin.line);
  }
  std::string text =
      headline(terminal, *findings[0],
               fmt::format("{} in {}, each quick unless the disk is slow or remote",
                           counted(findings.size(), "cheap blocking call"), counted(linesByFileAndApi.size(), "file")));
  for (auto& [file, linesByApi] : linesByFileAndApi) {
    std::vector<std::string> calls;
    for (auto& [api, lines] : linesByApi) {
      std::ranges::sort(lines);
      calls.push_back(
          fmt::format("{} on line{} {}", printable(api), lines.size() > 1 ? "s" : "", fmt::join(lines, ", ")));
    }
    text += fmt::format("  {} {}: {}\n", terminal.paint(Ink::Frame, "-"), terminal.file(file), fmt::join(calls, "; "));
  }
  return text + fmt::format("  {} {} `--unfold` shows each with its path; [apis] in stallcheck.toml can lower them\n\n",
                            terminal.paint(Ink::Frame, "="), terminal.paint(Ink::Bold, "help:"));
}

// Ranked findings, gathered by cause. Each group stands where its gravest finding did, and starts with it.
std::vector<Group> groupsOf(Findings findings) {
  std::vector<Group> groups;
  std::map<std::string_view, size_t> byId;
  for (const Finding* finding : findings) {
    const bool isAlone = finding->group.empty() || finding->cheap;
    const size_t index = isAlone ? groups.size() : byId.try_emplace(finding->group, groups.size()).first->second;
    if (index == groups.size()) groups.emplace_back();
    groups[index].push_back(finding);
  }
  return groups;
}

std::string renderFindings(Findings findings, double budgetMs, const TextOptions& options) {
  std::string text;
  if (options.unfold) {
    for (const Finding* finding : findings) text += renderFinding({finding}, budgetMs, options);
    return text;
  }
  const std::vector<Group> groups = groupsOf(findings);
  std::string lines;
  size_t inFull = 0;
  for (auto group = groups.begin(); group != groups.end();) {
    const Finding& first = *group->front();
    Group cheap;
    for (auto next = group; next != groups.end(); ++next) {
      const Finding* other = next->front();
      if (!other->cheap || other->severity != first.severity || other->rule != first.rule) break;
      cheap.push_back(other);
    }
    if (cheap.size() > kMostUnfolded) {
      text += renderFolded(cheap, options.terminal);
      group += std::ssize(cheap);
      continue;
    }
    if (++inFull <= kGroupsInFull) {
      text += renderFinding(*group, budgetMs, options);
    } else {
      lines += lineOf(first, options.terminal);
      lines += group->size() > 1 ? fmt::format(" (and {} more with this cause)\n", group->size() - 1) : "\n";
    }
    ++group;
  }
  if (lines.empty()) return text;
  return text + options.terminal.paint(Ink::Bold, "The rest, which `--unfold` shows in full:") + '\n' + lines + '\n';
}

// "2 errors, 1 note"
std::string describeCounts(Findings findings) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const size_t count = std::ranges::count(findings, severity, &Finding::severity);
    if (count > 0) parts.push_back(counted(count, nameOf(severity)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string renderCountsByRule(Findings findings) {
  std::map<std::string_view, std::vector<const Finding*>> byRule;
  std::vector<std::string_view> gravestFirst;
  size_t width = 0;
  for (const Finding* finding : findings) {
    if (!byRule.contains(finding->rule)) gravestFirst.push_back(finding->rule);
    byRule[finding->rule].push_back(finding);
    width = std::max(width, finding->rule.size());
  }
  std::string text;
  for (const std::string_view rule : gravestFirst) {
    text += fmt::format("  {}  {}\n", padded(rule, width), describeCounts(byRule[rule]));
  }
  return text;
}

std::string renderLeftOut(const Report& report, Findings hidden) {
  std::vector<std::string> parts;
  if (!hidden.empty()) {
    parts.push_back(fmt::format("{} (see `--level {}`)", describeCounts(hidden), nameOf(hidden.back()->severity)));
  }
  if (report.silenced > 0) parts.push_back(fmt::format("{} silenced by comments", report.silenced));
  if (report.baselined > 0) parts.push_back(fmt::format("{} baselined", report.baselined));
  std::string text = parts.empty() ? "" : fmt::format("Not shown: {}.\n", fmt::join(parts, ", "));
  if (report.staleBaseline > 0) {
    text += fmt::format("The baseline lists {} that no longer exist{}; drop with `stallcheck baseline --prune`.\n",
                        counted(report.staleBaseline, "finding"), report.staleBaseline == 1 ? "s" : "");
  }
  return text;
}

std::string describeEntries(const Report& report) {
  std::vector<std::string> frameworks;
  for (const auto& [framework, count] : countByFramework(report.entries)) {
    frameworks.push_back(fmt::format("{} {}", printable(framework), count));
  }
  return counted(report.entries.size(), "entry point") +
         (frameworks.empty() ? "" : fmt::format(" ({})", fmt::join(frameworks, ", ")));
}

// The findings, gravest first, on either side of the lowest severity that is shown.
struct Selection {
  Selection(const Report& report, const TextOptions& options) : shown(ranked(report.findings)) {
    const Severity lowest = options.lowestShown.value_or(report.entries.empty() ? Severity::Note : Severity::Warning);
    const auto end = std::ranges::find_if(shown, [&](const Finding* finding) { return finding->severity < lowest; });
    hidden.assign(end, shown.end());
    shown.erase(end, shown.end());
  }

  std::vector<const Finding*> shown;
  std::vector<const Finding*> hidden;
};

}  // namespace

std::string renderCoverage(const Report& report) {
  std::string text = fmt::format("Analysed {}: {}, {}.", counted(report.files, "file"), describeEntries(report),
                                 counted(report.problems.size(), "problem"));
  if (report.minifiedFiles > 0) text += fmt::format(" Skipped {}.", counted(report.minifiedFiles, "minified file"));
  if (report.componentFiles > 0)
    text += fmt::format(" Skipped {}.", counted(report.componentFiles, "Vue or Svelte component"));
  text += '\n';
  if (report.serverFunctions > 0) {
    text += fmt::format(
        "Reached {}% of {}{}\n", 100 * report.reachedFunctions / report.serverFunctions,
        counted(report.serverFunctions, "server function"),
        report.reachedFunctions < report.serverFunctions ? "; `stallcheck entries --unreached` lists the rest." : ".");
  }
  if (report.files == 0) return text + "No JavaScript, TypeScript, C or C++ file was found to analyse.\n";
  return text.append(report.entries.empty() ? kNoEntryAdvice : "");
}

std::string renderText(const Report& report, const TextOptions& options) {
  const auto [shown, hidden] = Selection(report, options);
  std::string text = renderFindings(shown, report.budgetMs, options);
  if (shown.empty()) {
    text += options.terminal.paint(Ink::Bold, hidden.empty() ? "No findings." : "No findings at this level.") + '\n';
  } else {
    text += options.terminal.paint(inkOf(shown[0]->severity), describeCounts(shown)) + '\n' + renderCountsByRule(shown);
    text += fmt::format("For a rule's causes and remedies, run `stallcheck explain {}`.\n", shown[0]->rule);
  }
  return text + renderLeftOut(report, hidden) + renderCoverage(report);
}

std::string renderConcise(const Report& report, const TextOptions& options) {
  const Selection selection(report, options);
  std::string text;
  for (const Finding* finding : selection.shown) text += lineOf(*finding, options.terminal) + '\n';
  return text;
}

std::string renderConciseSummary(const Report& report, const TextOptions& options) {
  return renderLeftOut(report, Selection(report, options).hidden) + renderCoverage(report);
}

std::string renderEntries(const Report& report, const Terminal& terminal) {
  constexpr size_t kWidestColumn = 60;
  std::vector<std::array<std::string, 3>> rows;
  std::array<size_t, 3> widths{};
  for (const Entry& entry : report.entries) {
    rows.push_back({printable(entry.kind), printable(entry.framework), printable(entry.name)});
    for (size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::min(std::max(widths[column], widthOf(rows.back()[column])), kWidestColumn);
    }
  }
  std::string text;
  for (size_t row = 0; row < rows.size(); ++row) {
    for (size_t column = 0; column < widths.size(); ++column) text += padded(rows[row][column], widths[column]) + "  ";
    const Entry& entry = report.entries[row];
    text += terminal.paint(Ink::Faint, terminal.place(entry.place));
    text += entry.exposure == Exposure::Public ? "\n" : fmt::format("  ({})\n", nameOf(entry.exposure));
  }
  return text + (text.empty() ? "" : "\n") + renderCoverage(report);
}

std::string renderUnreached(const Report& report, const Terminal& terminal) {
  constexpr size_t kMostShown = 5;
  std::string text;
  for (const UnreachedFolder& folder : report.unreached) {
    text += fmt::format("{}: nothing is seen to call {} of {}\n", terminal.paint(Ink::Bold, printable(folder.folder)),
                        folder.unreached, counted(folder.functions, "function"));
    for (const Step& function : std::span(folder.outermost).first(std::min(kMostShown, folder.outermost.size()))) {
      text += fmt::format("  {}  {}\n", terminal.paint(Ink::Faint, terminal.place(function.place)),
                          function.message.empty() ? "a callback" : printable(function.message));
    }
    if (folder.outermost.size() > kMostShown)
      text += fmt::format("  and {} more\n", folder.outermost.size() - kMostShown);
    text += fmt::format("  if its exports are handlers, add `{}` to `entry` in stallcheck.toml\n\n",
                        printable(folder.glob));
  }
  return text + renderCoverage(report);
}

std::string renderRules(std::span<const RuleInfo> rules, const Terminal& terminal) {
  size_t width = 0;
  for (const RuleInfo& rule : rules) width = std::max(width, rule.id.size());
  std::string text;
  for (const RuleInfo& rule : rules) {
    text += fmt::format("{}  {}\n", terminal.paint(Ink::Bold, padded(rule.id, width)), rule.summary);
  }
  return text;
}

std::string renderProblems(const Report& report, const Terminal& terminal) {
  std::string text;
  for (const Problem& problem : report.problems) {
    const std::string place =
        problem.file.empty() ? "" : fmt::format("{}:{}: ", terminal.file(problem.file), problem.line);
    text += fmt::format("{} {}{}\n", terminal.paint(Ink::Warning, "problem:"), place, printable(problem.message));
  }
  return text;
}

std::string renderPage(std::string_view markdown, const Terminal& terminal) {
  const source::Text page{std::string(source::trimmed(markdown))};
  std::string text;
  bool inCode = false;
  for (uint32_t number = 1; number <= page.lineCount(); ++number) {
    const std::string_view line = page.lineText(number);
    if (line.starts_with("```")) {
      inCode = !inCode;
    } else if (inCode) {
      text.append(line.empty() ? "" : "    ").append(line) += '\n';
    } else {
      text += (line.starts_with('#') ? terminal.paint(Ink::Bold, line) : std::string(line)) + '\n';
    }
  }
  return text;
}

}  // namespace stallcheck::report
