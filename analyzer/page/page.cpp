#include "page/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "report/formats.h"
#include "report/json_values.h"
#include "report/terminal.h"
#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> pageAssets();
}

namespace stallcheck::page {
namespace {

using report::Json;

constexpr uint32_t kContextLines = 2;
constexpr size_t kLongestLine = 160;
constexpr size_t kUnreachedExamples = 3;

std::string_view asset(std::string_view name) {
  return std::ranges::find(pageAssets(), name, &EmbeddedFile::path)->text;
}

// Routes share most of their steps and sizes, so each is written once and named by its index.
class Table {
 public:
  size_t indexOf(Json item) {
    item.erase("column");
    const auto [known, isNew] = indexes_.try_emplace(report::compact(item), items_.size());
    if (isNew) items_.push_back(std::move(item));
    return known->second;
  }
  void replaceEach(Json& list) {
    for (Json& item : list) item = indexOf(std::move(item));
  }
  Json take() { return std::move(items_); }

 private:
  std::unordered_map<std::string, size_t> indexes_;
  Json items_ = Json::array();
};

// Only the lines that the page shows.
Json sourcesOf(const std::vector<report::Route>& routes) {
  std::map<std::string, std::map<std::string, std::string>> files;
  const auto add = [&](const report::Place& place, uint32_t context) {
    const uint32_t last = std::min(place.begin.line + context, place.text->lineCount());
    for (uint32_t line = std::max(place.begin.line, context + 1) - context; line <= last; ++line)
      files[place.file][std::to_string(line)] = report::shortened(place.text->lineText(line), kLongestLine);
  };
  for (const report::Route& route : routes) {
    if (!route.terms.empty()) add(route.entry.place, 0);
    for (const report::Route::Term& term : route.terms) {
      add(term.place, kContextLines);
      for (const report::Step& step : term.trace) add(step.place, 0);
    }
  }
  return files;
}

Json unreachedOf(const report::Report& report) {
  Json folders = std::move(Json::parse(report::renderUnreachedJson(report)).at("unreached"));
  for (Json& folder : folders) {
    auto& functions = folder.at("outermost").get_ref<Json::array_t&>();
    functions.resize(std::min(functions.size(), kUnreachedExamples));
  }
  return folders;
}

// assets/data.js describes it.
Json dataOf(const report::Report& report, std::string_view project) {
  Json routes = std::move(Json::parse(report::renderCostsJson(report)).at("routes"));
  Table shared;
  for (Json& route : routes) {
    route.erase("formula");
    shared.replaceEach(route.at("sizes"));
    for (Json& term : route.at("terms")) {
      Json trace = std::move(term.at("trace"));
      term.erase("trace");
      shared.replaceEach(trace);
      term = Json::array({shared.indexOf(std::move(term)), std::move(trace)});
    }
  }
  Json data = {{"project", project}, {"budgetMs", report.budgetMs}, {"since", report.since}};
  data["routes"] = std::move(routes);
  data["shared"] = shared.take();
  data["sources"] = sourcesOf(report.routes);
  data["unreached"] = unreachedOf(report);
  return data;
}

// In JSON a `<` can only be in a string. Without any, no text can end the script's element or open a comment.
std::string withoutTags(std::string_view json) {
  std::string text;
  for (const char letter : json) letter == '<' ? text.append("\\u003c") : text.append(1, letter);
  return text;
}

}  // namespace

std::string renderCosts(const report::Report& report, std::string_view project) {
  std::string script = "\"use strict\";\n";
  for (const char* name : {"data.js", "elements.js", "plot.js", "detail.js", "list.js", "main.js"})
    script += asset(name);
  return fmt::format(fmt::runtime(asset("page.html")), fmt::arg("style", asset("page.css")), fmt::arg("script", script),
                     fmt::arg("data", withoutTags(report::compact(dataOf(report, project)))));
}

}  // namespace stallcheck::page
