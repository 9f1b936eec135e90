#include "trace/observation.h"

#include <algorithm>
#include <map>

namespace stallcheck::trace {

bool Frame::isInPackage() const {
  return file.starts_with("node_modules/") || file.find("/node_modules/") != std::string::npos;
}

Loop Observation::worstLoop() const {
  const bool anyListened = std::ranges::any_of(processes, &Process::listened);
  Loop worst;
  for (const Process& process : processes) {
    if (anyListened && !process.listened) continue;
    worst = {std::max(worst.p99Ms, process.loop.p99Ms), std::max(worst.maxMs, process.loop.maxMs),
             std::max(worst.utilisation, process.loop.utilisation)};
  }
  return worst;
}

std::vector<RouteSum> Observation::byRoute() const {
  std::map<std::string, RouteSum> byName;
  for (const Stall& stall : stalls) {
    if (stall.kind != Kind::Serving) continue;
    RouteSum& sum = byName[stall.route];
    sum = {stall.route, sum.stalls + 1, sum.totalMs + stall.durationMs, std::max(sum.maxMs, stall.durationMs)};
  }
  std::vector<RouteSum> sums;
  sums.reserve(byName.size());
  for (auto& [_, sum] : byName) sums.push_back(std::move(sum));
  std::ranges::stable_sort(sums, std::greater(), &RouteSum::totalMs);
  return sums;
}

}  // namespace stallcheck::trace
