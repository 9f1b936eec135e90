#include "cli/manual.h"

#include <fmt/format.h>

#include "engine/engine.h"

namespace stallcheck::cli {
namespace {

constexpr std::string_view kPurpose = "find code that blocks an event loop, in JavaScript, TypeScript, C and C++";
constexpr std::string_view kScope =
    "PATH filters the report, not the analysis. The whole project is analysed, and a finding is reported\n"
    "when its line, or a step of a serving path to it, is under PATH. PATH defaults to the current folder.\n";
constexpr std::string_view kStatuses =
    "0 nothing at or above --fail-on; 1 findings; 2 wrong usage, bad settings, or no analysis.\n";

std::string usageOf(const Command& command) {
  return fmt::format("stallcheck {} [OPTION...]{}{}", command.name, command.operands.name.empty() ? "" : " ",
                     command.operands.name);
}

std::string spellingOf(const Option& option) {
  constexpr size_t kMostListedChoices = 5;
  std::string text = option.shortName.empty() ? "" : fmt::format("{}, ", option.shortName);
  text += option.name;
  const Value& value = option.value;
  if (value.name.empty()) return text;
  const bool listed = !value.choices.empty() && value.choices.size() <= kMostListedChoices && value.name != "ID";
  return listed ? fmt::format("{} {}", text, fmt::join(value.choices, "|")) : fmt::format("{} {}", text, value.name);
}

std::string row(std::string_view term, std::string_view meaning) {
  constexpr size_t kTermWidth = 22;
  if (term.size() > kTermWidth) return fmt::format("  {}\n  {:{}}  {}\n", term, "", kTermWidth, meaning);
  return fmt::format("  {:{}}  {}\n", term, kTermWidth, meaning);
}

std::string rowsOfOptions(const Command& command) {
  std::string text;
  for (const Option& option : command.options) text += row(spellingOf(option), option.help);
  return text;
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char byte : text) {
    if (byte == '-' || byte == '\\') escaped += '\\';
    escaped += byte == '\\' ? 'e' : byte;
  }
  return escaped;
}

std::string roffItem(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
}

}  // namespace

std::string renderVersion() { return "stallcheck " STALLCHECK_VERSION "\n"; }

std::string renderOverview() {
  std::string text =
      fmt::format("stallcheck: {}\n\nUsage: stallcheck [COMMAND] [OPTION...] [PATH...]\n\nCommands:\n", kPurpose);
  for (const Command& command : commands())
    text += row(fmt::format("{} {}", command.name, command.operands.name), command.help);
  return text + fmt::format("\nOptions of {}, which runs when no command is named:\n{}{}\n{}\nExit status: {}",
                            commands()[0].name, rowsOfOptions(commands()[0]), row("--version", "show the version"),
                            kScope, kStatuses);
}

std::string renderHelp(const Command& command) {
  return fmt::format("stallcheck {}: {}\n\nUsage: {}\n\nOptions:\n{}", command.name, command.help, usageOf(command),
                     rowsOfOptions(command));
}

std::string renderManPage() {
  std::string page =
      fmt::format(".TH STALLCHECK 1 \"\" \"stallcheck " STALLCHECK_VERSION
                  "\" \"User Commands\"\n.nh\n.ad l\n"
                  ".SH NAME\nstallcheck \\- {}\n.SH SYNOPSIS\n\\fBstallcheck\\fR [COMMAND] [OPTION...] [PATH...]\n"
                  ".SH DESCRIPTION\nWith no command, stallcheck runs \\fBcheck\\fR.\n{}.SH COMMANDS\n",
                  kPurpose, roff(kScope));
  for (const Command& command : commands()) {
    page += fmt::format(".SS \"{}\"\n{}\n", roff(usageOf(command)), roff(command.help));
    for (const Option& option : command.options) page += roffItem(spellingOf(option), option.help);
  }
  page += ".SH RULES\n";
  for (const RuleInfo& rule : ruleCatalogue()) page += roffItem(rule.id, rule.summary);
  return page + ".SH FILES\n" + roffItem("stallcheck.toml", "settings, at the root") +
         roffItem("stallcheck-baseline.json", "findings that are not reported, at the root") +
         roffItem("$XDG_CACHE_HOME/stallcheck, ~/.cache/stallcheck", "the cache, which may be deleted at any time") +
         ".SH EXIT STATUS\n" + roff(kStatuses);
}

}  // namespace stallcheck::cli
