// The checks that let in only those who run the installation.
#include <algorithm>
#include <functional>
#include <map>

#include "analysis/exposure_signs.h"
#include "habits/habits.h"
#include "ir/cxx_flags.h"
#include "support/wildcard.h"

namespace stallcheck::analysis {
namespace {

bool hasWord(const std::string& dashedName, const std::string& word) {
  return dashedName.find(word) != std::string::npos &&
         ('-' + dashedName + '-').find('-' + word + '-') != std::string::npos;
}

class OperatorChecks {
 public:
  explicit OperatorChecks(const Code& code) : code_(code), program_(code.program) {
    for (const link::ApiUse& use : code.graph.uses()) {
      if (program_.is(use.node, Kind::Call) && !use.api->calls.empty() &&
          habits::list("operator.gates").containsDashed(program_.lastName(use.node)) &&
          firstCheck(use.node, Role::Weak) != kNone)
        gates_.push_back(use.node);
    }
    for (const NodeId node : program_.all(Kind::Decorate)) {
      const Role role = roleIn(Decorate(program_, node).decorator);
      if (role != Role::None && Decorate(program_, node).position == kNone) decorators_.emplace_back(node, role);
    }
  }

  OperatorCheck of(const Entry& entry) {
    using Place = OperatorCheck::Place;
    if (entry.function == kNone) return {};
    const std::string name = habits::joinWords(entry.name, "-");
    const bool isNamedSo =
        std::ranges::any_of(habits::list("operator.weak-roles").all(), std::bind_front(hasWord, std::cref(name)));
    const Role needed = isNamedSo ? Role::Weak : Role::Strong;
    if (program_.is(program_[entry.site].parent, Kind::Decorate)) {
      if (isDecorated(program_[entry.site].parent, needed)) return {Place::BeforeFunction};
    } else if (program_.is(entry.site, Kind::Call)) {
      if (isBuiltOnCheck(entry.site, needed) || isBehindGate(entry, needed)) return {Place::BeforeFunction};
      const NodeId check = firstCheck(entry.site, needed);
      if (check != kNone && check != program_.children(entry.site).last())
        return {isPassedUpTo(entry, check) ? Place::AfterFunction : Place::BeforeFunction};
    }
    const NodeId from = endOfCheckIn(program_.function(entry.function).body, needed, 1);
    return {from == kNone ? Place::None : Place::InFunction, from};
  }

 private:
  enum class Role : uint8_t { None, Weak, Strong };

  Role roleNamed(std::string_view name) {
    const auto [known, isNew] = roles_.try_emplace(name, Role::None);
    if (!isNew) return known->second;
    const std::string text = habits::joinWords(name, "-");
    const auto checks = [&](const std::string& role) {
      return hasWord(text, role) &&
             std::ranges::any_of(habits::list("operator.checks").all(), [&](std::string pattern) {
               return matchesWildcard(pattern.replace(pattern.find('%'), 1, role), text);
             });
    };
    if (std::ranges::any_of(habits::list("operator.wider").all(), std::bind_front(hasWord, std::cref(text))))
      return Role::None;
    if (std::ranges::any_of(habits::list("operator.weak-roles").all(), checks)) known->second = Role::Weak;
    if (std::ranges::any_of(habits::list("operator.roles").all(), checks)) known->second = Role::Strong;
    return known->second;
  }

  // `requireRole("superadmin")` or `UseGuards(Login, SuperAdminGuard)`. Every guard must pass, but any role will do.
  Role roleInArguments(NodeId call) {
    Role role = Role::None;
    for (const NodeId argument : Call(program_, call).arguments) {
      const std::string_view name = nameOrText(argument);
      if (roleNamed(name) > role && (CallSite(program_, call).argument(1) == kNone || !isBareRole(name)))
        role = roleNamed(name);
    }
    return role != Role::None && habits::list("operator.role-takers").containsDashed(program_.lastName(call))
               ? role
               : Role::None;
  }

  [[nodiscard]] std::string_view nameOrText(NodeId node) const {
    return program_.is(node, Kind::String) ? program_.textOf(node) : program_.lastName(node);
  }

  static bool isBareRole(std::string_view name) {
    return habits::list("operator.weak-roles").containsDashed(name) ||
           habits::list("operator.roles").containsDashed(name);
  }

  // The role that a middleware, a list of them or a route's options check for.
  Role roleIn(NodeId node) {
    node = program_.unwrap(node);
    if (program_.is(node, Kind::Property)) return roleIn(Property(program_, node).value);
    if (program_.isCall(node)) return std::max(roleNamed(program_.lastName(node)), roleInArguments(node));
    if (!program_.is(node, Kind::Array) && !program_.is(node, Kind::Object)) return roleNamed(program_.lastName(node));
    Role role = Role::None;
    for (const NodeId part : program_.children(node)) role = std::max(role, roleIn(part));
    return role;
  }

  NodeId firstCheck(NodeId call, Role needed) {
    for (const NodeId argument : Call(program_, call).arguments) {
      // A router may be called `admin` too.
      if (roleIn(argument) >= needed && (program_.isCall(argument) || !holdsRouter(argument))) return argument;
    }
    return kNone;
  }

  [[nodiscard]] bool holdsRouter(NodeId node) const {
    for (const ObjectId object : code_.values.objects(node)) {
      if (code_.values.heap[object].isLibraryInstance()) return true;
    }
    return false;
  }

  [[nodiscard]] bool isPassedUpTo(const Entry& entry, NodeId check) const {
    for (const NodeId argument : Call(program_, entry.site).arguments) {
      if (argument <= check && std::ranges::binary_search(code_.values.functions(argument), entry.function))
        return true;
    }
    return false;
  }

  // `superAdminProcedure.input(schema).mutation(handler)`
  bool isBuiltOnCheck(NodeId call, Role needed) {
    NodeId start = call;
    while (program_.is(start, Kind::Call)) start = Call(program_, start).receiver;
    const std::string_view name = program_.lastName(start);
    return roleNamed(name) >= needed && !isBareRole(name);  // that would be a router
  }

  bool isBehindGate(const Entry& entry, Role needed) {
    const NodeId router = Call(program_, entry.site).receiver;
    return std::ranges::any_of(gates_, [&](NodeId gate) {
      const NodeId check = firstCheck(gate, needed);
      if (check == kNone || gate == entry.site || router == kNone) return false;
      const Call call(program_, gate);
      for (const NodeId argument : call.arguments) {
        if (argument > check && code_.values.shareObject(argument, router)) return true;
      }
      if (check != call.arguments.last()) return false;
      const bool comesFirst = program_.fileOf(gate) == program_.fileOf(entry.site) && gate < entry.site;
      if (check == call.arguments.at(0)) return comesFirst && code_.values.shareObject(call.receiver, router);
      const std::optional<std::string> prefix = code_.values.text(call.arguments.at(0));
      return prefix && (entry.name + '/').find(' ' + *prefix + '/') != std::string::npos;
    });
  }

  [[nodiscard]] bool isDecorated(NodeId route, Role needed) const {
    return std::ranges::any_of(decorators_, [&](const auto& decorator) {
      const auto [node, role] = decorator;
      return role >= needed && program_.samePlace(Decorate(program_, node).target, Decorate(program_, route).target) &&
             (program_[node].name() == kNone || program_[node].name() == program_[route].name());
    });
  }

  // The end of a statement at the top of a handler after which only operators go on.
  NodeId endOfCheckIn(NodeId block, Role needed, int depth) {
    if (!program_.is(block, Kind::Block)) return kNone;
    for (const NodeId statement : program_.children(block)) {
      if (program_.is(statement, Kind::Try) || program_.is(statement, Kind::Block)) {
        const NodeId inner = program_.is(statement, Kind::Try) ? Try(program_, statement).body : statement;
        if (const NodeId end = depth > 0 ? endOfCheckIn(inner, needed, depth - 1) : kNone; end != kNone) return end;
      } else if (refusesOthers(statement, needed)) {
        return program_[statement].after;
      }
    }
    return kNone;
  }

  bool refusesOthers(NodeId statement, Role needed) {
    if (!program_.is(statement, Kind::If)) {
      const NodeId call =
          program_.unwrap(program_.is(statement, Kind::Assign) ? Assign(program_, statement).value : statement);
      // A predicate only answers.
      const std::string_view name = program_.is(call, Kind::Call) ? program_.lastName(call) : "";
      return roleNamed(name) >= needed && !habits::joinWords(name, "-").starts_with("is-");
    }
    if (exitOf(code_, If(program_, statement).then) == kNone) return false;
    std::vector<Fact> facts;
    splitFact(program_, {If(program_, statement).condition, false, kNone, kNone}, facts);
    return std::ranges::any_of(facts, [&](const Fact& fact) {
      const Node& test = program_[fact.test];
      if (test.kind != Kind::Binary) return fact.holds && roleIn(fact.test) >= needed;
      const NodeId value = Binary(program_, fact.test).right;
      return test.op == (fact.holds ? Op::Equal : Op::NotEqual) && roleNamed(nameOrText(value)) >= needed;
    });
  }

  const Code& code_;
  const Program& program_;
  std::vector<NodeId> gates_;
  std::vector<std::pair<NodeId, Role>> decorators_;
  std::map<std::string_view, Role> roles_;
};

}  // namespace

Regions findSignalRegions(const Code& code, std::span<const Fact> facts) {
  std::vector<Regions::Range> ranges;
  for (const Fact& fact : facts) {
    // A flag that is tested around a whole loop says that the server is still running.
    const auto isLoop = [&](const Entry& entry) { return fact.covers(entry.loop); };
    if (fact.holds && fact.exit == kNone && code.program.is(fact.test, Kind::Variable) &&
        (code.program[fact.test].flags & ir::kSignalFlag) != 0 &&
        code.program.is(code.program[fact.test].parent, Kind::If) && std::ranges::none_of(code.graph.entries(), isLoop))
      ranges.emplace_back(fact.from, fact.to);
  }
  return Regions(std::move(ranges));
}

std::vector<OperatorCheck> findOperatorChecks(const Code& code) {
  OperatorChecks checks(code);
  std::vector<OperatorCheck> found;
  for (const Entry& entry : code.graph.entries()) found.push_back(checks.of(entry));
  return found;
}

}  // namespace stallcheck::analysis
