#include "engine/why.h"

#include <cmath>

#include "analysis/traces.h"
#include "link/entry_names.h"

namespace stallcheck {
namespace {

using namespace costs;

constexpr size_t kMaxValues = 8;

std::string_view phaseText(Phase phase, Role role) {
  switch (phase) {
    case Phase::Serving:
      return "runs while serving";
    case Phase::Once:
      return "runs while serving, but only once";
    case Phase::StartUp:
      return role == Role::Script ? "runs in a command-line script" : "runs at start-up";
    case Phase::Shutdown:
      return "runs at shutdown";
    case Phase::Thread:
      return "runs on another thread";
    case Phase::Unknown:
      return "has no known caller";
    case Phase::NotServer:
      break;
  }
  return role == Role::Test                               ? "runs in a test"
         : role == Role::Browser || role == Role::Bundled ? "runs in a browser"
                                                          : "runs outside the server";
}

std::string sizeText(const rules::Check& check, const Size& size, Measure measure) {
  std::string text = check.origin(size, measure);
  const auto place = [&](NodeId node) { return check.program.units()[check.program.fileOf(node)].path; };
  if (size.source != kNone && size.origin > Origin::Constant)
    text += fmt::format(", from {} in {}", check.name(size.source, "an expression"), place(size.source));
  if (const std::string assumed = check.assumption(size, measure); !assumed.empty()) text += "; assumed: " + assumed;
  if (size.bound != kNone) text += fmt::format(", limited in {}", place(size.bound));
  return text;
}

Step workStep(rules::Check& check, const Work& work) {
  const Measure measure = check.prices.measureOf(work);
  const Size size = work.size(check.sizes, check.program, measure);
  Curve curve = check.prices.ofWork(work, size);
  if (work.kind == models::Work::Kind::Sort) curve.ns *= std::log2(std::clamp(size.judged(), 2.0, 1e6));
  std::string text = fmt::format("goes through {}: {}", check.name(work.subject(check.program), "its range"),
                                 sizeText(check, size, measure));
  if (work.isLoop() && check.yields.onEachTurn(work.node, kNone)) {
    text += "; it yields to the event loop as it goes";
  } else if (!std::isinf(size.max)) {
    text += fmt::format("; one pass takes about {} at most", durationText(curve.msAt(size.max)));
  } else if (curve.ns > 0) {
    text += "; one pass " + check.reaches({"n", rounded(curve.sizeAt(check.budgetMs)),
                                           measure == Measure::Bytes ? "bytes" : std::string(unitOf(size))});
  }
  return {check.locate(work.node), std::move(text)};
}

void addValues(rules::Check& check, std::span<const NodeId> nodes, Explanation& answer) {
  const Program& program = check.program;
  std::vector<std::string> seen;
  for (NodeId node : nodes) {
    const NodeId parent = program[node].parent;
    const bool isPlace = program.is(node, Kind::Variable) || program.is(node, Kind::Member);
    const bool isWhole = !program.is(parent, Kind::Member) || isCallee(program, parent);
    const std::string name = isPlace && !isCallee(program, node) && isWhole ? check.name(node, "") : "";
    if (name.empty() || seen.size() == kMaxValues || std::ranges::find(seen, name) != seen.end() ||
        !check.values.functions(node).empty())
      continue;
    seen.push_back(name);
    if (program.is(parent, Kind::Assign) && node == Assign(program, parent).target)
      node = Assign(program, parent).value;
    Measure measure = Measure::Items;
    Size size = check.sizes.of(node, measure);
    if (size.shape == Shape::Number || (size.isClients() && size.shape != Shape::List)) {
      measure = size.shape == Shape::Number ? Measure::Value : Measure::Bytes;
      size = check.sizes.of(node, measure);
    }
    answer.sizes.push_back({check.locate(node), fmt::format("{} is {}", name, sizeText(check, size, measure))});
  }
}

void addCalls(const rules::Check& check, std::span<const NodeId> nodes, Explanation& answer) {
  std::map<FunctionId, bool> isExact;
  for (const NodeId node : nodes) {
    for (const EdgeId edge : check.graph.at(node)) isExact[check.graph[edge].callee] |= !check.graph[edge].guessed;
  }
  for (const auto& [callee, exact] : isExact) {
    const std::string name = link::methodName(check.program, callee);
    answer.calls.push_back({check.locate(check.program.function(callee).node),
                            (name.empty() ? "a callback" : "`" + name + "`") + (exact ? "" : ", by a guess")});
  }
}

}  // namespace

std::optional<Explanation> explainLine(rules::Check& check, Location line) {
  const Program& program = check.program;
  const NodeId root = program.function(program.topLevel(FileId(line.file))).node;
  std::vector<NodeId> nodes;
  for (NodeId node = root.next(); node < program[root].after; ++node) {
    const ir::Span span = locate(program, node).span;
    if (span.begin >= line.span.begin && span.begin < line.span.end && span.end > span.begin &&
        node != program.function(program[root].defined()).body)
      nodes.push_back(node);
  }
  if (nodes.empty()) return std::nullopt;

  // A line that opens a handler is mostly about the handler.
  const NodeId subject = *std::ranges::min_element(nodes, {}, [&](NodeId node) {
    const Phase phase = check.contexts.phaseOf(node);
    return std::pair(phase > Phase::Once ? Phase::StartUp : phase,
                     !program.is(program[node].parent, Kind::Function) || phase <= Phase::Once);
  });
  const Phase phase = check.contexts.phaseOf(subject);
  Explanation answer{std::string(phaseText(phase, check.contexts.roleOf(subject)))};
  if (const Route route = phase <= Phase::Once ? check.contexts.routeTo(subject) : Route(); route.entry != kNone) {
    answer.entry = entryPointOf(check.code, check.contexts, route.entry);
    answer.trace = traceOf(check.code, route);
  }
  for (const Work& work : check.works) {
    if (std::ranges::binary_search(nodes, work.node)) answer.sizes.push_back(workStep(check, work));
  }
  addValues(check, nodes, answer);
  addCalls(check, nodes, answer);
  for (const Repeat& repeat : findRepeats(check.code, check.contexts, check.yields, subject, Across::OneStretch)) {
    const Size turns = check.sizes.turns(repeat.loop);
    if (repeat.chain.empty() || turns.isProven())
      answer.sizes.push_back({check.locate(repeat.loop), "is repeated without a yield by a loop whose count is " +
                                                             sizeText(check, turns, Measure::Items)});
  }
  return answer;
}

}  // namespace stallcheck
