#include "trace/naming.h"

#include <fmt/core.h>

#include <algorithm>

#include "trace/route_table.h"

namespace stallcheck::trace {
namespace {

// The shares of one route or timer.
struct Claim {
  double ms = 0;
  const Share* longest = nullptr;
};

}  // namespace

Naming::Naming(std::vector<std::string> declaredRoutes, const std::vector<report::Entry>& entries, Why why)
    : declaredRoutes_(std::move(declaredRoutes)), why_(std::move(why)) {
  for (const report::Entry& entry : entries) {
    if (entry.kind == "http") analysedRoutes_.push_back(entry.name);
  }
}

Stall Naming::named(const RecordedStall& recorded) {
  Stall stall = recorded.stall;
  if (stall.kind == Kind::Startup) return stall;

  std::map<std::string, Claim> claims;
  for (const Share& share : recorded.shares) {
    if (!share.request && !share.timer) continue;
    const auto nameOfTimer = [&] { return share.timer->empty() ? "setInterval" : "setInterval " + *share.timer; };
    Claim& claim = claims[share.request ? routeOf(*share.request) : nameOfTimer()];
    claim.ms += share.ms;
    if (claim.longest == nullptr || share.ms > claim.longest->ms) claim.longest = &share;
  }
  for (const auto& [route, claim] : claims) {
    if (claim.ms <= stall.durationMs / 2) continue;
    stall.route = route;
    if (const std::optional<Request>& request = claim.longest->request) {
      stall.request = request->method + " " + request->path;
      return stall;
    }
  }

  // A handler says more than a timer does, which may be a scheduler's own.
  for (const std::vector<Frame>* frames : {&recorded.stall.stack, &recorded.awaiters}) {
    for (const Frame& frame : *frames) {
      if (frame.isInPackage()) continue;
      const Reach reach = reachOf(frame);
      if (reach.isHandler) {
        stall.route = reach.entry;
        stall.reachedFrom.clear();
        return stall;
      }
      if (stall.route.empty() && !reach.entry.empty()) stall.reachedFrom = reach.entry;
    }
  }
  return stall;
}

const std::string& Naming::routeOf(const Request& request) {
  const auto [known, isNew] =
      routes_.try_emplace(fmt::format("{} {} {}", request.method, request.path, request.pattern));
  if (isNew) known->second = findRoute(request);
  return known->second;
}

std::string Naming::findRoute(const Request& request) const {
  const auto& [method, path, mount, pattern] = request;
  if (!pattern.empty() && mount.empty() && accepts(pattern, path)) {
    return routeAmong(analysedRoutes_, method, path, " " + pattern).value_or(method + " " + pattern);
  }
  if (!pattern.empty() && !mount.empty()) {
    // Express keeps the values of a mount's parameters, and only the source has their names.
    const std::string ending = pattern == "/" ? "" : pattern;
    const std::optional<std::string> analysed = routeAmong(analysedRoutes_, method, path, ending);
    if (analysed && analysed->find('*') >= analysed->size() - ending.size()) return *analysed;
    if (accepts(mount + pattern, path)) return method + " " + withoutIds(mount) + ending;
  }
  if (auto declared = routeAmong(declaredRoutes_, method, path)) return *declared;
  return routeAmong(analysedRoutes_, method, path).value_or(method + " " + withoutIds(path));
}

Naming::Reach Naming::reachOf(const Frame& frame) const {
  const std::optional<report::Why> why = why_(frame.file, frame.line);
  if (!why || !why->entry) return {};
  const auto namesHandler = [](const report::Step& step) { return step.message.starts_with("is handled by"); };
  return {why->entry->name, why->trace.size() <= 1 && std::ranges::all_of(why->trace, namesHandler)};
}

}  // namespace stallcheck::trace
