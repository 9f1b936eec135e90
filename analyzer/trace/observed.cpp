#include "trace/observed.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/json_values.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck::trace {
namespace {

using report::Json;
using report::Route;
using RoutesByName = std::multimap<std::string, Route*>;

// The servers of one repository share names such as "GET /", so the stack decides between them.
Route* routeOf(const Json& stall, const RoutesByName& routes) {
  if (!stall.value("route", Json()).is_string()) return nullptr;
  std::set<std::string> files;
  for (const Json& frame : stall.at("stack")) files.insert(frame.at("file").get<std::string>());
  const auto fitOf = [&](const auto& named) {
    const auto isOnStack = [&](const auto& placed) { return files.contains(placed.place.file); };
    return std::pair(isOnStack(named.second->entry), std::ranges::any_of(named.second->terms, isOnStack));
  };
  const auto [first, last] = routes.equal_range(stall["route"].get<std::string>());
  return first == last ? nullptr : std::ranges::max_element(first, last, {}, fitOf)->second;
}

}  // namespace

size_t addObserved(std::vector<Route>& routes, const std::filesystem::path& file) {
  RoutesByName byName;
  for (Route& route : routes) byName.emplace(route.entry.name, &route);
  size_t strays = 0;
  try {
    const Json trace = Json::parse(source::readSettings(file));
    for (const Json& stall : trace.at("stalls").get_ref<const Json::array_t&>()) {
      const double ms = stall.at("durationMs");
      if (Route* route = routeOf(stall, byName)) {
        route->observed = {route->observed.stalls + 1, std::max(route->observed.maxMs, ms)};
      } else {
        ++strays;
      }
    }
  } catch (const Json::exception&) {
    throw UserError(fmt::format("{} is not what `stallcheck trace --format json` writes", file.string()));
  }
  std::ranges::stable_sort(routes, std::greater(),
                           [](const Route& route) { return std::max(route.stallMs, route.observed.maxMs); });
  return strays;
}

}  // namespace stallcheck::trace
