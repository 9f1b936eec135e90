// The reports here are made by hand, so that a rule's new wording changes no snapshot.
// After a deliberate change, run with UPDATE_SNAPSHOTS=1 and read the difference.
#include <gtest/gtest.h>

#include <cstdlib>

#include "report/costs.h"
#include "report/formats.h"
#include "report/text.h"
#include "report/why.h"
#include "source/files.h"

namespace stallcheck::report {
namespace {

void expectSnapshot(const std::string& name, const std::string& text) {
  const std::string path = SNAPSHOTS "/" + name;
  if (std::getenv("UPDATE_SNAPSHOTS") != nullptr) source::writeWhole(path, text);
  EXPECT_EQ(source::readFile(path).bytes, text);
}

struct File {
  File(std::string name, std::string bytes)
      : name(std::move(name)), text(std::make_shared<source::Text>(std::move(bytes))) {}

  [[nodiscard]] Place at(std::string_view code) const {
    const auto begin = static_cast<uint32_t>(text->bytes().find(code));
    const auto end = static_cast<uint32_t>(begin + code.size());
    return {name, text->positionOf(begin), text->positionOf(end), {begin, end}, text};
  }

  std::string name;
  std::shared_ptr<const source::Text> text;
};

Report serverReport() {
  const File app("src/app.js", std::string(12, '\n') +
                                   "const visits = [];\n"
                                   "app.get('/report', (req, res) => {\n"
                                   "  res.json(countReturns(visits));\n"
                                   "  /^(a+)+$/.test(req.query.q);\n"
                                   "  fs.existsSync(a);\n  fs.existsSync(b);\n  fs.statSync(c);\n});\n");
  const File report("src/report.js",
                    "export function countReturns(visits) {\n"
                    "  for (const visit of visits) {\n"
                    "    const owner = visit.ownerId;\n"
                    "    visits.filter((other) =>\n      other.ownerId === owner);\n"
                    "  }\n  fs.existsSync(d);\n  JSON.parse(text);\n}\n");
  const Entry entry{"http", "GET /report", "express", app.at("get")};
  Report result{.problems = {{"", 1, "about the whole run"}, {"src/old.js", 3, "syntax error"}},
                .entries = {entry, {"timer", "every 5 s", "timers", app.at("const")}},
                .files = 1200,
                .minifiedFiles = 1,
                .budgetMs = 100,
                .silenced = 2,
                .baselined = 3,
                .staleBaseline = 1};
  for (const Place& place :
       {app.at("existsSync(a)"), app.at("existsSync(b)"), app.at("statSync(c)"), report.at("existsSync(d)")}) {
    const std::string call(place.text->bytes().substr(place.span.begin, place.span.end - place.span.begin - 3));
    result.findings.push_back({"sync-call", Severity::Warning, place, "it waits", "wait less"});
    result.findings.back().api = "fs." + call;
    result.findings.back().cheap = true;
  }
  result.findings.push_back({.rule = "nested-loop",
                             .severity = Severity::Warning,
                             .place = report.at("filter((other) =>\n      other.ownerId === owner)"),
                             .message = "`visits` is scanned once for each of its own items",
                             .help = "group `visits` by `ownerId` in a Map",
                             .labels = {{app.at("visits = []"), "it only grows"},
                                        {report.at("for (const visit of visits)"), "the outer loop"}},
                             .entry = entry,
                             .trace = {{app.at("countReturns"), "calls `countReturns`"}},
                             .cost = Cost{"n^2", 8000, "items"},
                             .weightMs = 100});
  result.findings.push_back({.rule = "catastrophic-regex",
                             .severity = Severity::Error,
                             .place = app.at("/^(a+)+$/"),
                             .message = "this pattern backtracks exponentially",
                             .labels = {{app.at("(a+)+"), "ambiguous"}},
                             .entry = entry,
                             .trace = std::vector<Step>(14, {app.at("res.json"), "calls itself"}),
                             .cost = Cost{"2^n", 25, "characters"},
                             .witness = Witness{{{"\"", "a"}}, "\n"}});
  result.findings.push_back(
      {"large-json", Severity::Note, report.at("parse(text)"), "the size is unknown", "limit it"});
  return result;
}

Report awkwardReport() {
  const File odd("a,b:100%\n\x1b[2J{0}.js", "\xEF\xBB\xBF\t'😀漢\xE9\x1b[31m\u202e'; slow();\r\n" +
                                                std::string(300, 'x') + " slower(" + std::string(300, 'y') + ");\r\n");
  const Entry entry{"http", "GET /::set-output\r\n%0A", "express", odd.at("slow")};
  Report result{.entries = {entry}, .files = 1, .budgetMs = 100};
  result.findings.push_back({.rule = "sync-call",
                             .severity = Severity::Error,
                             .place = odd.at("slow()"),
                             .message = "`{0}` [a](1) 100% \x1b]0;title\a",
                             .entry = entry});
  result.findings.push_back({"sync-call", Severity::Warning, odd.at("slower"), "on a long line"});
  return result;
}

TEST(Text, RanksFoldsAndCounts) { expectSnapshot("server.txt", renderText(serverReport(), {})); }

TEST(Text, KeepsAwkwardTextAsText) { expectSnapshot("awkward.txt", renderText(awkwardReport(), {})); }

TEST(Text, UnfoldsOnRequest) {
  const std::string text = renderText(serverReport(), {.unfold = true});
  EXPECT_NE(text.find("--> src/report.js:7:6"), std::string::npos);
  EXPECT_EQ(text.find("more steps"), std::string::npos);
}

TEST(Text, ListsFindingsWithOneCauseUnderTheGravest) {
  Report report = serverReport();
  Finding loop = report.findings.at(4);
  loop.group = "5f0c";
  Finding json = report.findings.back();
  json.group = loop.group;
  json.severity = Severity::Warning;
  report.findings.assign(7, json);
  report.findings.push_back(loop);
  expectSnapshot("group.txt", renderText(report, {}));
}

TEST(Costs, ShowsFormulasAndTheDetailsOfCostlyRoutes) {
  Report report = serverReport();
  const Place& scan = report.findings.at(4).place;
  Route costly{report.entries[0], 609, "n^2", "1.5 ns × visits^2 + 460 ns × visits", 8000, "rows"};
  costly.sizes = {{"visits", "rows", "rows", 20000, std::nullopt, 20000, report.entries[1].place}};
  for (const double ms : {600.0, 8.0, 0.9, 0.01}) costly.terms.push_back({.place = scan, .ms = ms});
  report.entries[1].exposure = Exposure::Internal;
  Route quick{report.entries[1], 0.4, "n", "4 ns × body", 25e6, "bytes"};
  quick.sizes = {{"body", "client", "bytes", std::nullopt, 1e5, 1e5, scan}};
  report.routes = {costly, quick};
  expectSnapshot("costs.txt", renderCosts(report, {}, false) + renderCosts(report, {}, true));
}

TEST(Text, ColourAddsOnlyEscapes) {
  std::string text = renderText(serverReport(), {.terminal = {.color = true}});
  ASSERT_TRUE(text.starts_with("\x1b[1;31merror"));
  for (size_t start = 0; (start = text.find('\x1b', start)) != std::string::npos;)
    text.erase(start, text.find('m', start) + 1 - start);
  EXPECT_EQ(text, renderText(serverReport(), {}));
}

TEST(Text, ShowsNotesAndAdviceWithoutEntryPoints) {
  Report report = serverReport();
  report.entries.clear();
  report.findings = {report.findings.back()};
  expectSnapshot("no-entry.txt", renderText(report, {}));
}

TEST(Text, ListsEntriesProblemsAndWhy) {
  const Report report = serverReport();
  const Finding& loop = report.findings.at(4);
  const Why why{loop.place, "runs while serving", loop.entry, loop.trace, loop.labels};
  expectSnapshot("others.txt", renderEntries(report, {}) + renderProblems(report, {}) + renderWhy(why));
}

TEST(Terminal, NamesFilesFromTheCurrentFolder) {
  const Terminal inside{.folderInRoot = "src/api/"};
  EXPECT_EQ(inside.file("src/api/a.js"), "a.js");
  EXPECT_EQ(inside.file("src/apis/a.js"), "../apis/a.js");
  EXPECT_EQ(inside.file("api/a.js"), "../../api/a.js");
  EXPECT_EQ((Terminal{.wayToRoot = "server/"}).file("a.js"), "server/a.js");
}

TEST(Github, EscapesWhatTheRunnerDecodes) {
  expectSnapshot("github.txt", renderGithub(awkwardReport(), "server/") + renderGithub(serverReport(), ""));
}

TEST(Sarif, EscapesPlaceholdersAndLinks) {
  const std::string sarif = renderSarif(awkwardReport(), "", {});
  EXPECT_NE(sarif.find(R"(`{{0}}` \\[a\\](1) 100%)"), std::string::npos) << sarif;
  EXPECT_NE(sarif.find("a%2Cb%3A100%25%0A%1B%5B2J%7B0%7D.js"), std::string::npos);
}

TEST(Sarif, KeepsTheGravestWithinGithubsLimits) {
  Report report = awkwardReport();
  Finding error = report.findings.front();
  error.trace.resize(2000, {error.place, "calls"});
  report.findings.assign(5010, report.findings.back());
  report.findings.push_back(error);
  const std::string sarif = renderSarif(report, "", {});
  const auto count = [&](std::string_view word) {
    size_t found = 0;
    for (size_t next = sarif.find(word); next != std::string::npos; next = sarif.find(word, next + 1)) ++found;
    return found;
  };
  EXPECT_EQ(count(R"("ruleId")"), 5000U);
  EXPECT_EQ(count(R"("level":"error")"), 1U);
  EXPECT_EQ(count(R"({"location":)"), 100U);
  EXPECT_EQ(count("11 results of least weight were left out"), 1U);
}

}  // namespace
}  // namespace stallcheck::report
