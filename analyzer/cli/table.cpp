#include "cli/table.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <set>

#include "cli/commands.h"
#include "engine/engine.h"
#include "support/error.h"

namespace stallcheck::cli {
namespace {

using Options = std::vector<Option>;
using Text = const std::string&;

double positiveNumber(std::string_view option, Text text) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(number) || number <= 0) {
    throw UserError(fmt::format("{} takes a number above 0, not `{}`", option, text));
  }
  return number;
}

unsigned jobCount(Text text) {
  constexpr double kMostJobs = 1024;
  const double number = positiveNumber("--jobs", text);
  if (number != std::floor(number) || number > kMostJobs) {
    throw UserError(fmt::format("--jobs takes a whole number up to {}, not `{}`", kMostJobs, text));
  }
  return static_cast<unsigned>(number);
}

Value ruleId(std::string_view name) {
  Value value{name};
  for (const RuleInfo& rule : ruleCatalogue()) value.choices.emplace_back(rule.id);
  return value;
}

Options join(std::initializer_list<Options> groups) {
  Options options;
  for (const Options& group : groups) options.insert(options.end(), group.begin(), group.end());
  options.push_back({"--help", {}, "show this help", [](Arguments& to, Text) { to.help = true; }, "-h"});
  return options;
}

Options outputOptions(std::vector<std::string> formats) {
  return {
      {"--format",
       {"FORMAT", std::move(formats)},
       "the form of the results (default: text)",
       [](Arguments& to, Text value) { to.format = value; }},
      {"--output",
       {"FILE"},
       "write the results to FILE, whole or not at all",
       [](Arguments& to, Text value) { to.output = value == "-" ? "" : value; }},
  };
}

Option colorOption() {
  return {"--color",
          {"WHEN", {"auto", "always", "never"}},
          "colour the text (default: auto, on a terminal without NO_COLOR)",
          [](Arguments& to, Text value) { to.color = value; }};
}

Option budgetOption() {
  return {"--budget",
          {"MS"},
          "the longest stall that is acceptable, in milliseconds (default: 100)",
          [](Arguments& to, Text value) { to.workspace.budgetMs = positiveNumber("--budget", value); }};
}

Option ruleOption() {
  return {"--rule", ruleId("ID"), "run only this rule; may be repeated",
          [](Arguments& to, Text value) { to.workspace.rules.push_back(value); }};
}

Options ruleOptions() {
  return {ruleOption(),
          {"--skip-rule", ruleId("ID"), "do not run this rule; may be repeated",
           [](Arguments& to, Text value) { to.workspace.skippedRules.push_back(value); }}};
}

Option baselineOption() {
  return {"--baseline",
          {"FILE"},
          "the baseline (default: stallcheck-baseline.json at the root)",
          [](Arguments& to, Text value) { to.workspace.baselineFile = value; }};
}

Options projectOptions() {
  return {
      budgetOption(),
      {"--root",
       {"DIR"},
       "the project's root; all files under it are analysed (default: found from PATH)",
       [](Arguments& to, Text value) { to.workspace.root = value; }},
      {"--config",
       {"FILE"},
       "the settings (default: stallcheck.toml at the root)",
       [](Arguments& to, Text value) { to.workspace.configFile = value; }},
      {"--entry",
       {"GLOB"},
       "the exported functions of these files are request handlers; may be repeated",
       [](Arguments& to, Text value) { to.workspace.entryGlobs.push_back(value); }},
      {"--exclude",
       {"GLOB"},
       "leave these files and folders out; may be repeated",
       [](Arguments& to, Text value) { to.workspace.excludeGlobs.push_back(value); }},
      {"--force-exclude",
       {},
       "leave out excluded and ignored files even when they are named as PATH",
       [](Arguments& to, Text) { to.workspace.forceExclude = true; }},
      {"--build-dir",
       {"DIR"},
       "the folder that holds compile_commands.json, for C and C++",
       [](Arguments& to, Text value) { to.workspace.buildFolder = value; },
       "-p"},
      {"--jobs",
       {"N"},
       "the number of threads (default: one for each core)",
       [](Arguments& to, Text value) { to.workspace.jobs = jobCount(value); },
       "-j"},
      {"--no-cache",
       {},
       "neither read nor write the cache",
       [](Arguments& to, Text) { to.workspace.useCache = false; }},
      {"--cache-dir",
       {"DIR"},
       "where the cache is kept (default: ~/.cache/stallcheck)",
       [](Arguments& to, Text value) { to.workspace.cacheDirectory = value; }},
  };
}

Options terminalOptions() {
  return {colorOption(),
          {"--timings", {}, "print the time that each stage took", [](Arguments& to, Text) { to.timings = true; }}};
}

Option unreachedOption() {
  return {"--unreached",
          {},
          "list instead the server code that nothing is seen to reach, by folder",
          [](Arguments& to, Text) { to.unreached = true; }};
}

Option stdinOption() {
  return {"--stdin-filename",
          {"FILE"},
          "analyse standard input as the text of FILE, within its project",
          [](Arguments& to, Text value) { to.stdinFilename = value; }};
}

Options checkOptions() {
  return {
      {"--level",
       {"LEVEL", {"error", "warning", "note"}},
       "the lowest severity shown (default: warning in text and concise, else note)",
       [](Arguments& to, Text value) { to.level = config::severityNamed(value); }},
      {"--fail-on",
       {"LEVEL", {"error", "warning", "never"}},
       "the lowest severity that gives status 1 (default: warning)",
       [](Arguments& to, Text value) { to.failOn.emplace(config::severityNamed(value)); }},
      {"--strict",
       {},
       "a problem, such as a syntax error, gives status 1 too",
       [](Arguments& to, Text) { to.strict = true; }},
      {"--unfold",
       {},
       "show every finding and every step of a path in full",
       [](Arguments& to, Text) { to.unfold = true; }},
      baselineOption(),
      {"--no-baseline",
       {},
       "report the baseline's findings too",
       [](Arguments& to, Text) { to.workspace.useBaseline = false; }},
      {"--since",
       {"GIT_REF"},
       "report only the findings that this commit did not have",
       [](Arguments& to, Text value) { to.workspace.since = value; }},
      {"--fix", {}, "apply the safe fixes, and report what remains", [](Arguments& to, Text) { to.fix = true; }},
      {"--unsafe-fixes",
       {},
       "with --fix or --diff, also the fixes that may change behaviour",
       [](Arguments& to, Text) { to.unsafeFixes = true; }},
      {"--diff",
       {},
       "print the fixes as a patch and write nothing; status 1 if there are any",
       [](Arguments& to, Text) { to.diff = true; }},
      stdinOption(),
  };
}

Options costsOptions() {
  return {{"--unfold",
           {},
           "show the sizes and all the steps of every entry point",
           [](Arguments& to, Text) { to.unfold = true; }},
          {"--trace",
           {"FILE"},
           "show the stalls of this JSON from `stallcheck trace` beside the estimates",
           [](Arguments& to, Text value) { to.traceFile = value; }},
          {"--since",
           {"GIT_REF"},
           "list only the entry points that cost more than at this commit",
           [](Arguments& to, Text value) { to.workspace.since = value; }}};
}

// The others would make a baseline that a plain `check` does not match.
Options initOptions() {
  Options options = projectOptions();
  const std::set<std::string_view> kept{"--root", "--build-dir", "--jobs", "--no-cache", "--cache-dir"};
  std::erase_if(options, [&](const Option& option) { return !kept.contains(option.name); });
  return options;
}

Options measureOptions() {
  return {
      ruleOption(),
      budgetOption(),
      {"--language",
       {"LANGUAGE", {"js", "cxx"}},
       "run only the fixtures of this language",
       [](Arguments& to, Text value) { to.measure.language = value; }},
      {"--calibrate",
       {},
       "measure the cost constants instead, and write them as a costs file",
       [](Arguments& to, Text) { to.measure.calibrate = true; }},
      {"--libraries",
       {},
       "with --calibrate, price library calls by the benchmarks in DIR; it installs their packages",
       [](Arguments& to, Text) { to.measure.libraries = true; }},
      {"--package",
       {"NAME"},
       "with --libraries, run only this package's benchmarks; may be repeated",
       [](Arguments& to, Text value) { to.measure.packages.push_back(value); }},
      {"--from",
       {"FILE"},
       "report an earlier run's JSON instead of measuring",
       [](Arguments& to, Text value) { to.measure.from = value; }},
  };
}

Options traceOptions() {
  return {{"--from",
           {"FILE"},
           "read this .cpuprofile, and any named after it, instead of running a command",
           [](Arguments& to, Text value) { to.profiles.push_back(value); }},
          {"--strict", {}, "a command that fails gives status 1 too", [](Arguments& to, Text) { to.strict = true; }}};
}

// Editors pass these to every language server.
Options editorOptions() {
  return {{"--stdio", {}, "accepted and ignored", [](Arguments&, Text) {}},
          {"--clientProcessId", {"PID"}, "accepted and ignored", [](Arguments&, Text) {}}};
}

}  // namespace

const std::vector<Command>& commands() {
  const auto textOrJson = [] { return outputOptions({"text", "json"}); };
  const auto pruneOption = [] {
    return Option{"--prune", {}, "only drop the entries that match nothing; add none", [](Arguments& to, Text) {
                    to.prune = true;
                  }};
  };
  static const std::vector<Command> kCommands{
      {"check",
       {"[PATH...]"},
       "report code that can stall the event loop",
       join({outputOptions({"text", "json", "sarif", "github", "gitlab", "concise"}), checkOptions(), ruleOptions(),
             projectOptions(), terminalOptions()}),
       runCheck},
      {"entries",
       {"[PATH...]"},
       "list the entry points that were recognised",
       join({textOrJson(), {unreachedOption()}, projectOptions(), terminalOptions()}),
       runEntries},
      {"costs",
       {"[PATH...]"},
       "list each entry point's longest stall, worst first",
       join({outputOptions({"text", "json", "html"}), costsOptions(), projectOptions(), terminalOptions()}),
       runCosts,
       true},
      {"why",
       {"FILE:LINE"},
       "say when a line runs and how large its data can be",
       join({textOrJson(), {stdinOption()}, projectOptions(), terminalOptions()}),
       runWhy},
      {"rules", {}, "list the rules", join({textOrJson(), {colorOption()}}), runRules},
      {"explain", ruleId("RULE"), "print a rule's page, with its measured cost", join({{colorOption()}}), runExplain},
      {"baseline",
       {"[PATH...]"},
       "record today's findings, so that check reports only new ones",
       join({{pruneOption(), baselineOption()}, ruleOptions(), projectOptions(), terminalOptions()}),
       runBaseline},
      {"init",
       {},
       "write stallcheck.toml and a baseline, and print the lines for a hook and CI",
       join({initOptions()}),
       runInit,
       true},
      {"measure",
       {"[DIR...]"},
       "run fixtures and measure their stalls",
       join({outputOptions({"text", "json", "html"}), measureOptions()}),
       runMeasure},
      {"trace",
       {"[-- COMMAND...]"},
       "run a program, record its real stalls and match them to findings",
       join({textOrJson(), traceOptions(), projectOptions()}),
       runTrace},
      {"lsp",
       {},
       "serve an editor on standard input and output",
       join({ruleOptions(), projectOptions(), editorOptions()}),
       runLsp},
      {"generate",
       {"WHAT", {"man", "bash", "zsh", "fish"}},
       "print the man page, or the completions for a shell",
       join({}),
       runGenerate},
  };
  return kCommands;
}

}  // namespace stallcheck::cli
