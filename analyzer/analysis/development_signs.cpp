// The code and the files that production does not run.
#include <algorithm>
#include <map>
#include <set>

#include "analysis/exposure_signs.h"
#include "habits/habits.h"

namespace stallcheck::analysis {
namespace {

constexpr int kMaxConditionDepth = 6;

// Decides whether a test's outcome rules out production.
class ModeTests {
 public:
  explicit ModeTests(const Code& code) : program_(code.program), values_(code.values) {}

  bool meansDevelopment(NodeId test, bool holds) {
    steps_ = 200;
    return judge(test, holds, kMaxConditionDepth);
  }

 private:
  bool judge(NodeId written, bool holds, int depth) {
    if (depth == 0 || --steps_ < 0) return false;
    written = program_.unwrap(written);
    const NodeId test = definitionOf(written);
    const Node& node = program_[test];
    if (node.kind == Kind::Unary && node.op == Op::Not) return judge(Unary(program_, test).operand, !holds, depth - 1);
    if (node.kind == Kind::Binary && (node.op == Op::And || node.op == Op::Or)) {
      const bool bothAreKnown = holds == (node.op == Op::And);
      const bool left = judge(Binary(program_, test).left, holds, depth - 1);
      return left == bothAreKnown ? left : judge(Binary(program_, test).right, holds, depth - 1);
    }
    if (node.kind == Kind::Binary && (node.op == Op::Equal || node.op == Op::NotEqual)) {
      const habits::Words& modes = holds == (node.op == Op::Equal) ? habits::list("development.modes")
                                                                   : habits::list("development.production-modes");
      const NodeId right = Binary(program_, test).right;
      for (const auto& [mode, value] :
           {std::pair(Binary(program_, test).left, right), std::pair(right, Binary(program_, test).left)}) {
        if (isMode(mode, kMaxConditionDepth)) return namesOneOf(value, modes);
      }
    }
    if (node.kind == Kind::Call && program_.lastName(test) == "includes") return isInList(Call(program_, test), holds);
    return habits::list(holds ? "development.flags" : "development.production-flags")
               .containsDashed(program_.lastName(written)) &&
           isProcessWide(written);
  }

  [[nodiscard]] bool isInList(const Call& call, bool holds) const {
    const NodeId list = values_.resolve(call.receiver);
    if (!program_.is(list, Kind::Array) || !isMode(call.arguments.at(0), kMaxConditionDepth)) return false;
    for (const NodeId item : program_.children(list)) {
      if (!holds && namesOneOf(item, habits::list("development.production-modes"))) return true;
      if (holds && !namesOneOf(item, habits::list("development.modes"))) return false;
    }
    return holds;
  }

  [[nodiscard]] bool namesOneOf(NodeId value, const habits::Words& modes) const {
    return modes.containsDashed(values_.text(value).value_or(""));
  }

  // Through variables, fields, and functions of no arguments that only return something.
  [[nodiscard]] NodeId definitionOf(NodeId node) const {
    // A test is judged for each of its outcomes, and a field's stores take long to find.
    const auto [known, isNew] = definitions_.try_emplace(node);
    if (isNew) known.value() = findDefinition(node);
    return known->second;
  }

  [[nodiscard]] NodeId findDefinition(NodeId node) const {
    node = values_.resolve(node);
    const NodeId field = program_.is(node, Kind::Member)
                             ? values_.property(Member(program_, node).object, program_.textOf(node))
                             : kNone;
    if (field != kNone) node = values_.resolve(field);
    if (!program_.is(node, Kind::Call) || CallSite(program_, node).argument(0) != kNone) return node;
    const std::vector<FunctionId> callees = values_.functions(CallSite(program_, node).callee);
    if (callees.size() != 1 || program_.returns(callees[0]).size() != 1) return node;
    return values_.resolve(program_.returns(callees[0])[0]);
  }

  // A record's `environment` or `isDevelopment` is data, and says nothing of this process.
  [[nodiscard]] bool isProcessWide(NodeId node) const {
    const NodeId root = program_.rootOf(program_.isCall(node) ? CallSite(program_, node).callee : node);
    if (!program_.is(root, Kind::Variable)) return program_.is(root, Kind::Global) || program_.is(root, Kind::Import);
    const FunctionId owner = program_.variable(program_[root].variable()).function;
    return owner == kNone || program_.function(owner).parent == kNone;
  }

  [[nodiscard]] bool isMode(NodeId written, int depth) const {
    if (written == kNone || depth == 0) return false;
    written = program_.unwrap(written);
    const NodeId node = definitionOf(written);
    if (program_.is(node, Kind::Binary) && (program_[node].op == Op::Or || program_[node].op == Op::Nullish))
      return isMode(Binary(program_, node).left, depth - 1);
    const auto isNamedSo = [&](NodeId place) {
      // `app.get("env")`, `process.env["NODE_ENV"]`
      const NodeId key =
          program_.is(place, Kind::Call) || program_.is(place, Kind::Index) ? program_.child(place, 1) : kNone;
      const std::string_view name = program_.is(key, Kind::String) ? program_.textOf(key) : program_.lastName(place);
      if (name.empty()) return false;
      return habits::list("development.mode-names").containsDashed(name) ||
             (isProcessWide(place) && habits::list("development.global-mode-names").containsDashed(name));
    };
    return isNamedSo(node) ||
           (node != written && habits::list("development.mode-names").containsDashed(program_.lastName(written)));
  }

  const Program& program_;
  const link::Values& values_;
  int steps_ = 0;
  mutable tsl::robin_map<NodeId, NodeId> definitions_;
};

bool isDevelopmentPath(const ir::Unit& unit, bool isLoadedByServer) {
  static const habits::Words& kPaths = habits::list("development.paths");
  static const habits::Words& kTopFolders = habits::list("development.top-folders");
  static const habits::Words& kRouteFolders = habits::list("development.route-folders");
  const std::string_view path = unit.path;
  const size_t packageDepth = habits::split(unit.packageFolder, '/').size();
  const std::vector<std::string_view> parts = habits::split(path.substr(0, path.rfind('.')), '/');
  for (size_t depth = 0; depth < parts.size(); ++depth) {
    const bool isTopFolder = !isLoadedByServer && (depth == 0 || depth == packageDepth) && depth + 1 < parts.size();
    const std::string name = habits::joinWords(parts[depth], "-");
    if (kPaths.contains(name) || (isTopFolder && kTopFolders.contains(name))) return true;
    if (depth >= packageDepth && kRouteFolders.contains(name)) break;
  }
  return false;
}

}  // namespace

Regions findDevelopmentRegions(const Code& code, std::span<const Fact> facts) {
  std::vector<Regions::Range> ranges;
  ModeTests tests(code);
  for (const Fact& fact : facts) {
    if (tests.meansDevelopment(fact.test, fact.holds)) ranges.emplace_back(fact.from, fact.to);
  }
  const Program& program = code.program;
  for (const Entry& entry : code.graph.entries()) {
    const link::Function& around = program.functionAt(entry.site);
    if (habits::list("development.hooks").containsDashed(program.text(around.name)))
      ranges.emplace_back(around.node, program[around.node].after);
  }
  // A router that is mounted only there. Its routes may be registered anywhere.
  const Regions conditional(ranges);
  std::map<ObjectId, bool> isMountedOnlyThere;
  for (const link::ApiUse& use : code.graph.uses()) {
    if (!use.api->mounts || !program.isCall(use.node)) continue;
    for (const models::Operand& operand : use.api->mounts->from) {
      for (const ObjectId router : code.values.objects(Call(program, use.node), operand)) {
        if (code.values.heap[router].isLibraryInstance())
          isMountedOnlyThere.try_emplace(router, true).first->second &= conditional.contains(use.node);
      }
    }
  }
  for (const Entry& entry : code.graph.entries()) {
    if (!program.is(entry.site, Kind::Call)) continue;
    std::set<bool> answers;
    for (const ObjectId router : code.values.objects(Call(program, entry.site).receiver))
      answers.insert(isMountedOnlyThere.contains(router) && isMountedOnlyThere.at(router));
    if (answers == std::set{true}) ranges.emplace_back(entry.site, program[entry.site].after);
  }
  return Regions(std::move(ranges));
}

std::vector<bool> findDevelopmentFunctions(const Code& code, const Regions& regions, std::span<const Role> roles) {
  const Program& program = code.program;
  std::vector<bool> marked(program.functions().size());
  std::vector<FunctionId> pending;
  link::Index<FunctionId>::Pairs unconditional;
  const auto addUse = [&](NodeId site, FunctionId used) {
    if (used == kNone || roles[program.fileOf(site)] == Role::Test) return;
    if (regions.contains(site)) {
      pending.push_back(used);
    } else {
      unconditional.emplace_back(program[site].function, used);
    }
  };
  for (EdgeId edge{0}; edge < code.graph.size(); ++edge) addUse(code.graph[edge].origin, code.graph[edge].callee);
  for (const Entry& entry : code.graph.entries()) addUse(entry.site, entry.function);
  for (const auto& [node, file] : code.values.imported) {
    if ((program[node].flags & ir::kTypeOnly) == 0) addUse(node, program.topLevel(file));
  }
  const link::Index<FunctionId> uses(marked.size(), unconditional);
  const auto flood = [&](bool mark) {
    while (!pending.empty()) {
      const FunctionId function = pending.back();
      pending.pop_back();
      if (marked[function] == mark) continue;
      marked[function] = mark;
      // A file for development often imports the server's main file, which nothing else does.
      for (const FunctionId used : uses[function]) {
        if (!mark || program.function(used).parent != kNone) pending.push_back(used);
      }
    }
  };
  // All that development uses, less all that anything else uses too.
  flood(true);
  for (const auto& [user, used] : unconditional) {
    if (!marked[user]) pending.push_back(used);
  }
  flood(false);
  return marked;
}

std::vector<std::string_view> findDevelopmentFiles(const Code& code) {
  const std::span<const ir::Unit> units = code.program.units();
  std::set<std::string_view> servingHttp;
  for (const Entry& entry : code.graph.entries()) {
    if (entry.kind == "http") servingHttp.insert(units[code.program.fileOf(entry.site)].packageFolder);
  }
  std::vector<std::string_view> reasons;
  for (const ir::Unit& unit : units) {
    const std::string_view package = unit.packageFolder;
    const bool isTool =
        habits::list("development.tool-packages").containsDashed(package.substr(package.rfind('/') + 1)) &&
        !servingHttp.contains(package);
    reasons.emplace_back(isDevelopmentPath(unit, !code.linked.files.apart()[reasons.size()])
                             ? "in a part that is named as one for development"
                         : isTool ? "in a command-line tool"
                                  : "");
  }
  return reasons;
}

}  // namespace stallcheck::analysis
