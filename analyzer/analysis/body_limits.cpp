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
    return bytesOf(code, Binary(program, node).right, depth + 1);
  if (!program.is(node, Kind::If)) return std::nullopt;
  const std::optional<double> otherwise = bytesOf(code, If(program, node).otherwise, depth + 1);
  return otherwise ? otherwise : bytesOf(code, If(program, node).then, depth + 1);
}

bool isSetAside(const Code& code, const models::Limit& model, NodeId setting) {
  const Program& program = code.program;
  return std::ranges::any_of(model.unless, [&](const auto& other) {
    const NodeId value =
        code.values.resolve(code.values.property(program[program[setting].parent].parent, other.first));
    if (!program.is(value, Kind::Boolean)) return code.values.text(value) == other.second;
    return other.second == (program[value].value == 0 ? "false" : "true");
  });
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
    addCall(use);
    for (const models::Operand& operand : use.api->limit->bytes) {
      if (operand.steps.size() > 1 && operand.steps[0].kind == models::Access::Kind::Element) addListed(use, operand);
    }
  }
  for (const models::Setting& setting : code.values.library.settings()) addSetting(setting);
  for (BodyLimit& limit : limits_) follow(limit);
  if (limits_.empty()) return;
  for (const link::ApiUse& use : code.graph.uses()) {
    if (code.program.isCall(use.node) && !use.api->calls.empty() && !use.api->calls[0].entry.empty()) attach(use);
  }
}

void BodyLimits::addCall(const link::ApiUse& use) {
  const models::Limit& model = *use.api->limit;
  const Call call(code_.program, use.node);
  const NodeId setting = code_.values.expression(call, model.bytes);
  std::optional<double> bytes = setting == kNone ? model.fallback : bytesOf(code_, setting);
  if (setting == kNone && !bytes && !model.follows.empty()) bytes = kUnbounded;
  if (setting == kNone ? !bytes : isSetAside(code_, model, setting)) return;
  BodyLimit& limit = limits_.emplace_back(BodyLimit{use.node, &model, bytes.value_or(kUnbounded), bytes.has_value()});
  limit.forOneRoute = !use.api->calls.empty() && !use.api->calls[0].entry.empty() && !use.api->mounts &&
                      call.receiver != kNone && !code_.program.is(use.node, Kind::New) && model.follows.empty();
  if (limit.forOneRoute) routes_.push_back({use.node, static_cast<uint32_t>(limits_.size() - 1)});
  for (const NodeId holder : {use.node, call.receiver}) {
    for (const ObjectId object : code_.values.objects(holder)) {
      if (code_.values.heap[object].site != kNone) limit.servers.push_back(object);
    }
  }
}

// Each route of a list may have a limit of its own.
void BodyLimits::addListed(const link::ApiUse& use, const models::Operand& operand) {
  const models::Operand elements{operand.base, operand.index, {operand.steps[0]}};
  for (const ObjectId object : code_.values.objects(Call(code_.program, use.node), elements)) {
    const NodeId literal = code_.values.heap[object].site;
    NodeId setting = literal;
    for (const models::Access& step : std::span(operand.steps).subspan(1))
      setting = code_.values.property(setting, step.field);
    if (setting == kNone || isSetAside(code_, *use.api->limit, setting)) continue;
    const std::optional<double> bytes = bytesOf(code_, setting);
    routes_.push_back({use.node, static_cast<uint32_t>(limits_.size()), literal});
    limits_.push_back({setting, &*use.api->limit, bytes.value_or(kUnbounded), bytes.has_value(), true});
  }
}

// An adapter with no limit of its own gets the bodies that its host has let through.
void BodyLimits::follow(BodyLimit& limit) const {
  if (limit.model->follows.empty() ||
      code_.values.expression(Call(code_.program, limit.site), limit.model->bytes) != kNone)
    return;
  const BodyLimit* host = find(limit.model->follows, kNone);
  if (host != nullptr && host->isKnown) limit.bytes = host->bytes;
}

bool BodyLimits::covers(const Route& route, const Entry& entry) const {
  if (route.registration != entry.site) return false;
  return route.literal == kNone || code_.program.anyOwn(route.literal, [&](NodeId node) {
    return std::ranges::binary_search(code_.values.functions(node), entry.function);
  });
}

void BodyLimits::addSetting(const models::Setting& setting) {
  const Program& program = code_.program;
  std::string path;
  for (FileId file{0}; file < program.units().size(); ++file) {
    if (!models::matchesAny(setting.files, path.assign("/").append(program.units()[file].path))) continue;
    const NodeId root = program.function(program.topLevel(file)).node;
    for (NodeId node = root; node < program[root].after; ++node) {
      if (!program.is(node, Kind::Property) || program.textOf(node) != setting.keys[0]) continue;
      NodeId value = Property(program, node).value;
      for (const std::string& key : std::span(setting.keys).subspan(1)) value = code_.values.property(value, key);
      if (value == kNone) continue;
      const std::optional<double> bytes = bytesOf(code_, value);
      limits_.push_back({value, &setting.limit, bytes.value_or(kUnbounded), bytes.has_value()});
      for (const Entry& entry : code_.graph.entries()) {
        if (program.fileOf(entry.site) != file) continue;
        limits_.back().forOneRoute = true;
        routes_.push_back({entry.site, static_cast<uint32_t>(limits_.size() - 1)});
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
        routes_.push_back({use.node, static_cast<uint32_t>(limit - limits_.begin())});
      }
    }
  }
}

const BodyLimit* BodyLimits::find(std::string_view name, EntryId entry) const {
  const Program& program = code_.program;
  const NodeId site = entry == kNone ? kNone : code_.graph.entries()[entry].site;
  const NodeId server = program.isCall(site) ? Call(program, site).receiver : kNone;
  std::vector<bool> isOwn(limits_.size());
  for (const Route& route : routes_) {
    if (site != kNone && limits_[route.limit].model->name == name && covers(route, code_.graph.entries()[entry]))
      isOwn[route.limit] = true;
  }
  const BodyLimit* best = nullptr;
  std::tuple<int, bool, double> bestRank{0, false, 0};
  for (uint32_t index = 0; index < limits_.size(); ++index) {
    const BodyLimit& limit = limits_[index];
    if (limit.model->name != name) continue;
    int closeness = 0;
    if (isOwn[index]) {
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

EntryId BodyLimits::anyEntryUnder(const BodyLimit& limit) const {
  EntryId best = kNone;
  std::pair<int, bool> bestRank{-1, false};
  for (const EntryId index : contexts_.entries()) {
    const Entry& entry = code_.graph.entries()[index];
    if (entry.kind == "timer") continue;
    const std::pair rank(contexts_.exposures().beforeChecks(index).rank(),
                         entry.name.starts_with("POST") || entry.name.starts_with("PUT"));
    if (rank > bestRank && find(limit.model->name, index) == &limit) std::tie(best, bestRank) = std::pair(index, rank);
  }
  return best;
}

}  // namespace stallcheck::analysis
