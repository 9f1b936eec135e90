#include "cli/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "cli/fixing.h"
#include "cli/manual.h"
#include "cli/session.h"
#include "engine/engine.h"
#include "fix/fixes.h"
#include "lsp/server.h"
#include "page/page.h"
#include "report/costs.h"
#include "report/formats.h"
#include "report/text.h"
#include "report/why.h"
#include "report/wording.h"
#include "source/git.h"
#include "support/error.h"
#include "trace/command.h"
#include "trace/observed.h"

namespace stallcheck::cli {
namespace {

std::string prefixInRepository(const std::filesystem::path& root) {
  const std::optional<std::filesystem::path> top = source::gitTopLevel(root);
  return top && *top != root ? root.lexically_relative(*top).generic_string() + '/' : "";
}

std::string renderForPrograms(const report::Report& report, std::string_view format, const std::filesystem::path& root,
                              bool allNotes) {
  if (format == "sarif") return report::renderSarif(report, prefixInRepository(root), ruleCatalogue());
  if (format == "github") return report::renderGithub(report, prefixInRepository(root), allNotes);
  if (format == "gitlab") return report::renderGitlab(report, prefixInRepository(root));
  return report::renderJson(report);
}

// Removes a final ":123".
std::optional<uint32_t> takeNumber(std::string& place) {
  const size_t colon = place.rfind(':');
  if (colon == std::string::npos) return std::nullopt;
  uint32_t number = 0;
  const char* const end = place.data() + place.size();
  const auto [stop, error] = std::from_chars(place.data() + colon + 1, end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  place.resize(colon);
  return number;
}

}  // namespace

int runCheck(const Arguments& arguments, Session& session) {
  const bool listsFixes = arguments.format == "json" || arguments.format == "sarif";
  workspace::Workspace& workspace =
      session.open(arguments.operands, listsFixes || arguments.fix || arguments.diff ? Needs::Fixes : Needs::Nothing);
  const config::Config& config = workspace.config();
  const std::optional<Severity> level = arguments.level ? arguments.level : config.lowestShown;
  Fixing fixing(arguments, session, workspace, level);
  if (arguments.diff) return fixing.printPatch();
  report::Report& report = session.finish(arguments.fix ? fixing.apply() : workspace.check());

  const config::Level failOn = arguments.failOn.value_or(config.failOn);
  const auto fails = [&](const report::Finding& finding) { return failOn && finding.severity >= *failOn; };
  const bool failed =
      std::ranges::any_of(report.findings, fails) ||
      ((arguments.strict || config.strict) && std::ranges::any_of(report.problems, &Problem::failsStrict));

  const report::TextOptions options{.terminal = session.terminal(), .lowestShown = level, .unfold = arguments.unfold};
  if (arguments.format == "text") {
    fixing.deliver(report::renderText(report, options) + fixing.summary(report));
  } else if (arguments.format == "concise") {
    fixing.deliver(report::renderConcise(report, options));
    tell(report::renderConciseSummary(report, options) + fixing.summary(report));
  } else {
    std::erase_if(report.findings, [&](const report::Finding& finding) { return finding.severity < level; });
    if (listsFixes) fix::attachFixes(report.findings, Severity::Note, &workspace);
    fixing.deliver(renderForPrograms(report, arguments.format, workspace.root(), level || arguments.unfold));
  }
  return failed ? 1 : 0;
}

int runEntries(const Arguments& arguments, Session& session) {
  if (arguments.unreached) {
    const report::Report& report = session.finish(session.open(arguments.operands).unreached());
    session.deliver(arguments.format == "json" ? report::renderUnreachedJson(report)
                                               : report::renderUnreached(report, session.terminal()));
    return 0;
  }
  const report::Report& report = session.finish(session.open(arguments.operands).entries());
  session.deliver(arguments.format == "json" ? report::renderEntriesJson(report)
                                             : report::renderEntries(report, session.terminal()));
  return 0;
}

int runCosts(const Arguments& arguments, Session& session) {
  workspace::Workspace& workspace = session.open(arguments.operands, Needs::Costs);
  report::Report& report = session.finish(workspace.costs());
  if (const size_t strays = arguments.traceFile.empty() ? 0 : trace::addObserved(report.routes, arguments.traceFile)) {
    tell(fmt::format("stallcheck: left out {} of {} that no listed entry point is named for\n",
                     report::counted(strays, "stall"), report::printable(arguments.traceFile)));
  }
  if (arguments.format == "html") {
    session.deliver(page::renderCosts(report, workspace.root().filename().string()));
  } else if (arguments.format == "json") {
    session.deliver(report::renderCostsJson(report));
  } else {
    session.deliver(report::renderCosts(report, session.terminal(), arguments.unfold));
  }
  return 0;
}

int runWhy(const Arguments& arguments, Session& session) {
  std::string file = arguments.operands[0];
  std::optional<uint32_t> line = takeNumber(file);
  if (!line) throw UserError(fmt::format("`{}` names no line; write FILE:LINE, as in src/app.js:14", file));
  // A place copied from a report ends with a column.
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) line = takeNumber(file).value_or(*line);

  workspace::Workspace& workspace = session.open({file});
  const std::optional<report::Why> why = workspace.why(workspace.nameOf(file).value_or(""), *line);
  if (!why) {
    session.finish(workspace.entries());  // its problems may say why
    throw UserError(fmt::format("line {} of {} holds no code that was analysed", *line, file));
  }
  session.deliver(arguments.format == "json" ? report::renderWhyJson(*why)
                                             : report::renderWhy(*why, session.terminal()));
  return 0;
}

int runRules(const Arguments& arguments, Session& session) {
  session.deliver(arguments.format == "json" ? report::renderRulesJson(ruleCatalogue())
                                             : report::renderRules(ruleCatalogue(), session.terminal()));
  return 0;
}

int runExplain(const Arguments& arguments, Session& session) {
  const RuleInfo& rule = *std::ranges::find(ruleCatalogue(), arguments.operands[0], &RuleInfo::id);
  const std::string page =
      fmt::format("{}\n\n{}", source::trimmed(rule.page), source::trimmed(harness::measuredCostOf(rule.id)));
  session.deliver(report::renderPage(page, session.terminal()));
  return 0;
}

int runBaseline(const Arguments& arguments, Session& session) {
  workspace::Workspace& workspace = session.open(arguments.operands);
  workspace::BaselineUpdate update = workspace.writeBaseline(arguments.prune);
  const report::Report& report = session.finish(std::move(update.report));
  const std::optional<std::string> name = workspace.nameOf(update.file);
  std::string text = fmt::format("Wrote {} to {}", report::counted(update.written, "finding"),
                                 name ? session.terminal().file(*name) : report::printable(update.file.string()));
  if (update.dropped > 0) text += fmt::format("; dropped {}", report::counted(update.dropped, "stale one"));
  if (!report.findings.empty())
    text += fmt::format("; left out {}", report::counted(report.findings.size(), "new one"));
  session.deliver(text + ".\n");
  return 0;
}

int runMeasure(const Arguments& arguments, Session& /*session*/) {
  harness::MeasureOptions options = arguments.measure;
  options.folders = arguments.operands;
  options.format = arguments.format;
  options.output = arguments.output;
  options.rules = arguments.workspace.rules;
  options.budgetMs = arguments.workspace.budgetMs.value_or(options.budgetMs);
  return harness::runMeasure(options);
}

int runTrace(const Arguments& arguments, Session& /*session*/) {
  // The command may run anything in the project, and a baselined finding still predicts its stall.
  workspace::Options options = arguments.workspace;
  options.root = workspace::Workspace(options).root();
  options.useBaseline = false;
  workspace::Workspace workspace(options);
  return trace::runTrace({.operands = arguments.operands,
                          .profiles = arguments.profiles,
                          .strict = arguments.strict,
                          .format = arguments.format,
                          .output = arguments.output,
                          .budgetMs = workspace.config().budgetMs,
                          .root = workspace.root(),
                          .check = [&] { return workspace.check(); },
                          .why = [&](const std::string& file, uint32_t line) { return workspace.why(file, line); }});
}

int runLsp(const Arguments& arguments, Session& /*session*/) { return lsp::serve(arguments.workspace); }

int runGenerate(const Arguments& arguments, Session& session) {
  const std::string& what = arguments.operands[0];
  session.deliver(what == "man" ? renderManPage() : renderCompletions(what));
  return 0;
}

}  // namespace stallcheck::cli
