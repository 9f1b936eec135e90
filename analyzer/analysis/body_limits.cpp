#include "analysis/body_limits.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <tuple>

namespace stallcheck::analysis {
namespace {

std::optional<double> bytesOf(const Code& code, NodeId node, int depth = 0) {
  const Program& program = code.program;
  node = code.values.resolve(node);
  if (node == kNone || depth > 6) return std::nullopt;
  if (const std::optional<double> number = code.values.number(node)) return *number > 0 ? *number : kUnbounded;
  if (const std::optional<std::string> text = code.values.text(node)) return parseBytes(*text);
  if (program.is(node, Kind::Boolean) && program[node].value == 0) return kUnbounded;
  // A setting with a default counts as that default.
  if (program[node].op == Op::Or || program[node].op == Op::Nullish)
    return bytesOf(code, program.second(node), depth + 1);
  if (!program.is(node, Kind::If)) return std::nullopt;
  const std::optional<double> otherwise = bytesOf(code, program.child(node, 2), depth + 1);
  return otherwise ? otherwise : bytesOf(code, program.second(node), depth + 1);
}

}  // namespace

std::optional<double> parseBytes(const std::string& text) {
  char* unit = nullptr;
  const double number = std::strtod(text.c_str(), &unit);
  if (unit == text.c_str()) return std::nullopt;
  while (*unit == ' ') ++unit;
  const size_t power =
      *unit == '\0' ? std::string_view::npos : std::string_view("kmgt").find(static_cast<char>(std::tolower(*unit)));
  return power == std::string_view::npos ? number : number * std::pow(1024, power + 1);
}

BodyLimits::BodyLimits(const Code& code, const Contexts& contexts) : code_(code), contexts_(contexts) {
  for (const link::ApiUse& use : code.graph.uses()) {
    if (!use.api->limit || !code.program.isCall(use.node) || contexts.roleOf(use.node) == Role::Test) continue;
    const Call call(code.program, use.node);
    const NodeId setting = code.values.expression(call, use.api->limit->bytes);
    const std::optional<double> bytes = setting == kNone ? use.api->limit->fallback : bytesOf(code, setting);
    if (setting == kNone && !bytes) continue;
    BodyLimit& limit =
        limits_.emplace_back(BodyLimit{use.node, &*use.api->limit, bytes.value_or(kUnbounded), bytes.has_value()});
    limit.forOneRoute = !use.api->calls.empty() && !use.api->calls[0].entry.empty() && !use.api->mounts &&
                        call.receiver != kNone && !code.program.is(use.node, Kind::New);
    if (limit.forOneRoute) routeLimits_.emplace_back(use.node, limits_.size() - 1);
    for (const NodeId holder : {use.node, call.receiver}) {
      for (const ObjectId object : code.values.objects(holder)) {
        if (code.values.heap[object].site != kNone) limit.servers.push_back(object);
      }
    }
  }
  for (const models::Setting& setting : code.values.library.settings()) addSetting(setting);
  if (limits_.empty()) return;
  for (const link::ApiUse& use : code.graph.uses()) {
    if (code.program.isCall(use.node) && !use.api->calls.empty() && !use.api->calls[0].entry.empty()) attach(use);
  }
}

void BodyLimits::addSetting(const models::Setting& setting) {
  const Program& program = code_.program;
  for (FileId file = 0; file < program.units().size(); ++file) {
    if (!models::matchesAny(setting.files, "/" + program.units()[file].path)) continue;
    const NodeId root = program.function(program.topLevel(file)).node;
    for (NodeId node = root; node < program[root].after; ++node) {
      if (!program.is(node, Kind::Property) || program.textOf(node) != setting.keys[0]) continue;
      NodeId value = node + 1;
      for (const std::string& key : std::span(setting.keys).subspan(1)) value = code_.values.property(value, key);
      if (value == kNone) continue;
      const std::optional<double> bytes = bytesOf(code_, value);
      limits_.push_back({value, &setting.limit, bytes.value_or(kUnbounded), bytes.has_value()});
      for (const Entry& entry : code_.graph.entries()) {
        if (program.fileOf(entry.site) != file) continue;
        limits_.back().forOneRoute = true;
        routeLimits_.emplace_back(entry.site, limits_.size() - 1);
      }
    }
  }
}

// A parser that is passed to `use` covers the router; one that is passed to a route covers that route.
void BodyLimits::attach(const link::ApiUse& use) {
  const Call call(code_.program, use.node);
  for (const NodeId argument : call.arguments) {
    for (const ObjectId object : code_.values.objects(argument)) {
      const auto limit = std::ranges::find(limits_, code_.values.heap[object].site, &BodyLimit::site);
      if (limit == limits_.end()) continue;
      if (use.api->mounts) {
        for (const ObjectId server : code_.values.objects(call.receiver)) {
          if (server != link::Heap::kForeign) limit->servers.push_back(server);
        }
      } else {
        limit->forOneRoute = limit->servers.size() <= 1;
        routeLimits_.emplace_back(use.node, limit - limits_.begin());
      }
    }
  }
}

const BodyLimit* BodyLimits::find(std::string_view name, uint32_t entry) const {
  const Program& program = code_.program;
  const NodeId site = entry == kNone ? kNone : code_.graph.entries()[entry].site;
  const NodeId server = program.isCall(site) ? Call(program, site).receiver : kNone;
  const BodyLimit* best = nullptr;
  std::tuple<int, bool, double> bestRank{0, false, 0};
  for (uint32_t index = 0; index < limits_.size(); ++index) {
    const BodyLimit& limit = limits_[index];
    if (limit.model->name != name) continue;
    int closeness = 0;
    if (std::ranges::find(routeLimits_, std::pair(site, index)) != routeLimits_.end()) {
      closeness = 4;
    } else if (limit.forOneRoute) {
      continue;
    } else if (site != kNone) {
      closeness = program.units()[program.fileOf(site)].packageFolder ==
                          program.units()[program.fileOf(limit.site)].packageFolder
                      ? 1
                      : 0;
      for (const ObjectId object : code_.values.objects(server)) {
        if (std::ranges::find(limit.servers, object) != limit.servers.end()) closeness = 3;
      }
    } else {
      closeness = 1;
    }
    const std::tuple rank(closeness, limit.model->parses, limit.bytes);
    if (closeness > 0 && rank > bestRank) std::tie(best, bestRank) = std::pair(&limit, rank);
  }
  return best;
}

uint32_t BodyLimits::anyEntryUnder(const BodyLimit& limit) const {
  uint32_t best = kNone;
  std::pair<int, bool> bestRank{-1, false};
  for (const uint32_t index : contexts_.entries()) {
    const Entry& entry = code_.graph.entries()[index];
    if (entry.kind == "timer" || find(limit.model->name, index) != &limit) continue;
    const std::pair rank(contexts_.exposures().beforeChecks(index).rank(),
                         entry.name.starts_with("POST") || entry.name.starts_with("PUT"));
    if (rank > bestRank) std::tie(best, bestRank) = std::pair(index, rank);
  }
  return best;
}

}  // namespace stallcheck::analysis
