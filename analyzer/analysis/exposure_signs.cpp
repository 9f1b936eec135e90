#include "analysis/exposure_signs.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <map>
#include <ranges>
#include <set>

#include "models/table.h"
#include "support/embedded.h"

namespace stallcheck {
std::span<const EmbeddedFile> exposureWords();
}  // namespace stallcheck

namespace stallcheck::analysis {
namespace {

constexpr int kMaxDepth = 6;

using Patterns = std::vector<std::string>;

// The lists of rules/exposure.toml.
struct Words {
  Patterns modes, productionModes, modeNames, globalModeNames, flags, productionFlags;
  Patterns paths, topFolders, routeFolders, toolPackages, hooks;
  Patterns roles, weakRoles, checks, roleTakers, wider, gates;
  Patterns rareSchedules;
  double expectedBytes, expectedItems, mostRunsADay;
};

Words loadWords() {
  const auto [path, text] = exposureWords()[0];
  const toml::table document = models::parseToml(path, text);
  const models::Table development(
      path, document.at("development"),
      {"modes", "production-modes", "mode-names", "global-mode-names", "flags", "production-flags", "paths",
       "top-folders", "route-folders", "tool-packages", "hooks"});
  const models::Table operators(
      path, document.at("operator"),
      {"roles", "weak-roles", "checks", "role-takers", "wider", "gates", "expected-bytes", "expected-items"});
  const models::Table jobs(path, document.at("jobs"), {"most-runs-a-day", "rare-schedules"});
  return {.modes = development.texts("modes"),
          .productionModes = development.texts("production-modes"),
          .modeNames = development.texts("mode-names"),
          .globalModeNames = development.texts("global-mode-names"),
          .flags = development.texts("flags"),
          .productionFlags = development.texts("production-flags"),
          .paths = development.texts("paths"),
          .topFolders = development.texts("top-folders"),
          .routeFolders = development.texts("route-folders"),
          .toolPackages = development.texts("tool-packages"),
          .hooks = development.texts("hooks"),
          .roles = operators.texts("roles"),
          .weakRoles = operators.texts("weak-roles"),
          .checks = operators.texts("checks"),
          .roleTakers = operators.texts("role-takers"),
          .wider = operators.texts("wider"),
          .gates = operators.texts("gates"),
          .rareSchedules = jobs.texts("rare-schedules"),
          .expectedBytes = operators.number("expected-bytes").value_or(0),
          .expectedItems = operators.number("expected-items").value_or(0),
          .mostRunsADay = jobs.number("most-runs-a-day").value_or(0)};
}

const Words& words() {
  static const Words kWords = loadWords();
  return kWords;
}

// `isDevMode` gives "is-dev-mode".
std::string dashed(std::string_view name) {
  constexpr size_t kLongestName = 200;
  std::string result;
  unsigned char last = 0;
  for (const unsigned char letter : name.substr(0, kLongestName)) {
    const bool startsWord = std::isalnum(last) == 0 || (std::isupper(letter) != 0 && std::islower(last) != 0);
    last = letter;
    if (std::isalnum(letter) == 0) continue;
    if (startsWord && !result.empty()) result += '-';
    result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

bool fits(const std::string& dashedName, const std::string& pattern) {
  // Every condition and file name comes here, and fnmatch() is slow to say no.
  const char* const piece = pattern.c_str() + (pattern.starts_with('*') ? 1 : 0);
  return dashedName.find(piece, 0, std::strcspn(piece, "*[")) != std::string::npos &&
         fnmatch(pattern.c_str(), dashedName.c_str(), 0) == 0;
}

bool isOneOf(std::string_view name, const Patterns& patterns) {
  if (name.empty()) return false;
  const std::string text = dashed(name);
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return fits(text, pattern); });
}

bool hasWord(const std::string& dashedName, const std::string& word) {
  return dashedName.find(word) != std::string::npos &&
         ('-' + dashedName + '-').find('-' + word + '-') != std::string::npos;
}

std::vector<std::string_view> partsOf(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

// The last name of a variable, a member or what a call calls.
std::string_view lastName(const Program& program, NodeId node) {
  if (program.isCall(node)) ++node;
  if (program.is(node, Kind::Variable)) return program.text(program.variable(program[node].value).name);
  return program.is(node, Kind::Member) || program.is(node, Kind::Global) ? program.textOf(node) : "";
}

bool isLibraryInstance(const Code& code, ObjectId object) {
  return code.values.heap[object].kind == link::Object::Kind::Library && code.values.heap[object].site != kNone;
}

// Decides whether a test's outcome rules out production.
class ModeTests {
 public:
  explicit ModeTests(const Code& code) : program_(code.program), values_(code.values) {}

  bool meansDevelopment(NodeId test, bool holds) {
    steps_ = 200;
    return judge(test, holds, kMaxDepth);
  }

 private:
  bool judge(NodeId written, bool holds, int depth) {
    if (depth == 0 || --steps_ < 0) return false;
    written = program_.unwrap(written);
    const NodeId test = definitionOf(written);
    const Node& node = program_[test];
    if (node.kind == Kind::Unary && node.op == Op::Not) return judge(test + 1, !holds, depth - 1);
    if (node.kind == Kind::Binary && (node.op == Op::And || node.op == Op::Or)) {
      const bool bothAreKnown = holds == (node.op == Op::And);
      const bool left = judge(test + 1, holds, depth - 1);
      return left == bothAreKnown ? left : judge(program_.second(test), holds, depth - 1);
    }
    if (node.kind == Kind::Binary && (node.op == Op::Equal || node.op == Op::NotEqual)) {
      const Patterns& modes = holds == (node.op == Op::Equal) ? words().modes : words().productionModes;
      const NodeId right = program_.second(test);
      for (const auto& [mode, value] : {std::pair(test + 1, right), std::pair(right, test + 1)}) {
        if (isMode(mode, kMaxDepth)) return namesOneOf(value, modes);
      }
    }
    if (node.kind == Kind::Call && lastName(program_, test) == "includes") return isInList(Call(program_, test), holds);
    return isOneOf(lastName(program_, written), holds ? words().flags : words().productionFlags) &&
           isProcessWide(written);
  }

  [[nodiscard]] bool isInList(const Call& call, bool holds) const {
    const NodeId list = values_.resolve(call.receiver);
    if (!program_.is(list, Kind::Array) || !isMode(call.arguments.at(0), kMaxDepth)) return false;
    for (const NodeId item : program_.children(list)) {
      if (!holds && namesOneOf(item, words().productionModes)) return true;
      if (holds && !namesOneOf(item, words().modes)) return false;
    }
    return holds;
  }

  [[nodiscard]] bool namesOneOf(NodeId value, const Patterns& modes) const {
    return isOneOf(values_.text(value).value_or(""), modes);
  }

  // Through variables, fields, and functions of no arguments that only return something.
  [[nodiscard]] NodeId definitionOf(NodeId node) const {
    node = values_.resolve(node);
    const NodeId field = program_.is(node, Kind::Member) ? values_.property(node + 1, program_.textOf(node)) : kNone;
    if (field != kNone) node = values_.resolve(field);
    if (!program_.is(node, Kind::Call) || program_.child(node, 1) != kNone) return node;
    const std::vector<FunctionId> callees = values_.functions(node + 1);
    if (callees.size() != 1 || program_.returns(callees[0]).size() != 1) return node;
    return values_.resolve(program_.returns(callees[0])[0]);
  }

  // A record's `environment` or `isDevelopment` is data, and says nothing of this process.
  [[nodiscard]] bool isProcessWide(NodeId node) const {
    const NodeId root = program_.rootOf(program_.isCall(node) ? node + 1 : node);
    if (!program_.is(root, Kind::Variable)) return program_.is(root, Kind::Global) || program_.is(root, Kind::Import);
    const FunctionId owner = program_.variable(program_[root].value).function;
    return owner == kNone || program_.function(owner).parent == kNone;
  }

  [[nodiscard]] bool isMode(NodeId written, int depth) const {
    if (written == kNone || depth == 0) return false;
    written = program_.unwrap(written);
    const NodeId node = definitionOf(written);
    if (program_.is(node, Kind::Binary) && (program_[node].op == Op::Or || program_[node].op == Op::Nullish))
      return isMode(node + 1, depth - 1);
    const auto isNamedSo = [&](NodeId place) {
      // `app.get("env")`, `process.env["NODE_ENV"]`
      const NodeId key =
          program_.is(place, Kind::Call) || program_.is(place, Kind::Index) ? program_.child(place, 1) : kNone;
      const std::string_view name = program_.is(key, Kind::String) ? program_.textOf(key) : lastName(program_, place);
      if (name.empty()) return false;
      return isOneOf(name, words().modeNames) || (isProcessWide(place) && isOneOf(name, words().globalModeNames));
    };
    return isNamedSo(node) || (node != written && isOneOf(lastName(program_, written), words().modeNames));
  }

  const Program& program_;
  const link::Values& values_;
  int steps_ = 0;
};

bool isDevelopmentPath(const ir::Unit& unit, bool isLoadedByServer) {
  const std::string_view path = unit.path;
  const size_t packageDepth = partsOf(unit.packageFolder, '/').size();
  const std::vector<std::string_view> parts = partsOf(path.substr(0, path.rfind('.')), '/');
  for (size_t depth = 0; depth < parts.size(); ++depth) {
    const bool isTopFolder = !isLoadedByServer && (depth == 0 || depth == packageDepth) && depth + 1 < parts.size();
    if (isOneOf(parts[depth], words().paths) || (isTopFolder && isOneOf(parts[depth], words().topFolders))) return true;
    if (depth >= packageDepth && isOneOf(parts[depth], words().routeFolders)) break;
  }
  return false;
}

class OperatorChecks {
 public:
  explicit OperatorChecks(const Code& code) : code_(code), program_(code.program) {
    for (const link::ApiUse& use : code.graph.uses()) {
      if (program_.is(use.node, Kind::Call) && !use.api->calls.empty() &&
          isOneOf(lastName(program_, use.node), words().gates) && firstCheck(use.node, Role::Weak) != kNone)
        gates_.push_back(use.node);
    }
    for (const NodeId node : program_.all(Kind::Decorate)) {
      const Role role = roleIn(node + 1);
      if (role != Role::None && program_.child(node, 2) == kNone) decorators_.emplace_back(node, role);
    }
  }

  OperatorCheck of(const Entry& entry) {
    using Place = OperatorCheck::Place;
    if (entry.function == kNone) return {};
    const std::string name = dashed(entry.name);
    const bool isNamedSo = std::ranges::any_of(words().weakRoles, std::bind_front(hasWord, std::cref(name)));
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
    const std::string text = dashed(name);
    const auto checks = [&](const std::string& role) {
      return hasWord(text, role) && std::ranges::any_of(words().checks, [&](std::string pattern) {
               return fits(text, pattern.replace(pattern.find('%'), 1, role));
             });
    };
    if (std::ranges::any_of(words().wider, std::bind_front(hasWord, std::cref(text)))) return Role::None;
    if (std::ranges::any_of(words().weakRoles, checks)) known->second = Role::Weak;
    if (std::ranges::any_of(words().roles, checks)) known->second = Role::Strong;
    return known->second;
  }

  // `requireRole("superadmin")` or `UseGuards(Login, SuperAdminGuard)`. Every guard must pass, but any role will do.
  Role roleInArguments(NodeId call) {
    Role role = Role::None;
    for (const NodeId argument : Call(program_, call).arguments) {
      const std::string_view name = nameOrText(argument);
      if (roleNamed(name) > role && (program_.child(call, 2) == kNone || !isBareRole(name))) role = roleNamed(name);
    }
    return role != Role::None && isOneOf(lastName(program_, call), words().roleTakers) ? role : Role::None;
  }

  [[nodiscard]] std::string_view nameOrText(NodeId node) const {
    return program_.is(node, Kind::String) ? program_.textOf(node) : lastName(program_, node);
  }

  static bool isBareRole(std::string_view name) {
    return isOneOf(name, words().weakRoles) || isOneOf(name, words().roles);
  }

  // The role that a middleware, a list of them or a route's options check for.
  Role roleIn(NodeId node) {
    node = program_.unwrap(node);
    if (program_.is(node, Kind::Property)) return roleIn(node + 1);
    if (program_.isCall(node)) return std::max(roleNamed(lastName(program_, node)), roleInArguments(node));
    if (!program_.is(node, Kind::Array) && !program_.is(node, Kind::Object)) return roleNamed(lastName(program_, node));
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
      if (isLibraryInstance(code_, object)) return true;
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
    const std::string_view name = lastName(program_, start);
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
      return role >= needed && program_.samePlace(program_.second(node), program_.second(route)) &&
             (program_[node].value == kNone || program_[node].value == program_[route].value);
    });
  }

  // The end of a statement at the top of a handler after which only operators go on.
  NodeId endOfCheckIn(NodeId block, Role needed, int depth) {
    if (!program_.is(block, Kind::Block)) return kNone;
    for (const NodeId statement : program_.children(block)) {
      if (program_.is(statement, Kind::Try) || program_.is(statement, Kind::Block)) {
        const NodeId inner = program_.is(statement, Kind::Try) ? statement + 1 : statement;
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
          program_.unwrap(program_.is(statement, Kind::Assign) ? program_.second(statement) : statement);
      // A predicate only answers.
      const std::string_view name = program_.is(call, Kind::Call) ? lastName(program_, call) : "";
      return roleNamed(name) >= needed && !dashed(name).starts_with("is-");
    }
    if (exitOf(code_, program_.second(statement)) == kNone) return false;
    std::vector<Fact> facts;
    splitFact(program_, {statement + 1, false, kNone, kNone}, facts);
    return std::ranges::any_of(facts, [&](const Fact& fact) {
      const Node& test = program_[fact.test];
      if (test.kind != Kind::Binary) return fact.holds && roleIn(fact.test) >= needed;
      const NodeId value = program_.second(fact.test);
      return test.op == (fact.holds ? Op::Equal : Op::NotEqual) && roleNamed(nameOrText(value)) >= needed;
    });
  }

  const Code& code_;
  const Program& program_;
  std::vector<NodeId> gates_;
  std::vector<std::pair<NodeId, Role>> decorators_;
  std::map<std::string_view, Role> roles_;
};

// How many of `all` values a field of a cron schedule picks, or more when it is not understood.
double valuesPicked(std::string_view field, int all) {
  double count = 0;
  for (const std::string_view part : partsOf(field, ',')) {
    const size_t slash = part.find('/');
    const int step = slash == std::string_view::npos ? 1 : std::atoi(std::string(part.substr(slash + 1)).c_str());
    int first = 0;
    int last = all - 1;
    const int numbers = std::sscanf(std::string(part).c_str(), "%2d-%2d", &first, &last);
    if (numbers == 1 && slash == std::string_view::npos) last = first;
    count += step > 0 && first <= last ? (last - first) / step + 1 : all;
  }
  return count;
}

bool isRareSchedule(std::string_view schedule) {
  const std::vector<std::string_view> fields = partsOf(schedule, ' ');
  if (fields.size() != 5 && fields.size() != 6)
    return schedule.starts_with('@') && isOneOf(schedule, words().rareSchedules);
  const size_t minute = fields.size() - 5;  // seconds may come first
  const double inAMinute = minute == 0 ? 1 : valuesPicked(fields[0], 60);
  return inAMinute * valuesPicked(fields[minute], 60) * valuesPicked(fields[minute + 1], 24) <= words().mostRunsADay;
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
    if (isOneOf(program.text(around.name), words().hooks)) ranges.emplace_back(around.node, program[around.node].after);
  }
  // A router that is mounted only there. Its routes may be registered anywhere.
  const Regions conditional(ranges);
  std::map<ObjectId, bool> isMountedOnlyThere;
  for (const link::ApiUse& use : code.graph.uses()) {
    if (!use.api->mounts || !program.isCall(use.node)) continue;
    for (const models::Operand& operand : use.api->mounts->from) {
      for (const ObjectId router : code.values.objects(Call(program, use.node), operand)) {
        if (isLibraryInstance(code, router))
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
  link::Index::Pairs unconditional;
  const auto addUse = [&](NodeId site, FunctionId used) {
    if (used == kNone || roles[program.fileOf(site)] == Role::Test) return;
    if (regions.contains(site)) {
      pending.push_back(used);
    } else {
      unconditional.emplace_back(program[site].function, used);
    }
  };
  for (EdgeId edge = 0; edge < code.graph.size(); ++edge) addUse(code.graph[edge].origin, code.graph[edge].callee);
  for (const Entry& entry : code.graph.entries()) addUse(entry.site, entry.function);
  for (const auto& [node, file] : code.values.imported) {
    if ((program[node].flags & ir::kTypeOnly) == 0) addUse(node, program.topLevel(file));
  }
  const link::Index uses(marked.size(), unconditional);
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
        isOneOf(package.substr(package.rfind('/') + 1), words().toolPackages) && !servingHttp.contains(package);
    reasons.emplace_back(isDevelopmentPath(unit, !code.linked.files.apart()[reasons.size()])
                             ? "in a part that is named as one for development"
                         : isTool ? "in a command-line tool"
                                  : "");
  }
  return reasons;
}

std::vector<OperatorCheck> findOperatorChecks(const Code& code) {
  OperatorChecks checks(code);
  std::vector<OperatorCheck> found;
  for (const Entry& entry : code.graph.entries()) found.push_back(checks.of(entry));
  return found;
}

bool isRareJob(const Code& code, const Entry& entry) {
  constexpr double kDayMs = 24 * 60 * 60 * 1000;
  const Program& program = code.program;
  // The libraries of C and C++ count in several units.
  if (entry.kind != "timer" || !program.isCall(entry.site) ||
      program.languageOf(entry.site) != ir::Language::JavaScript)
    return false;
  const auto isRare = [&](NodeId node) {
    if (const std::optional<double> ms = code.values.number(node)) return *ms * words().mostRunsADay >= kDayMs;
    if (const std::optional<std::string> schedule = code.values.text(node)) return isRareSchedule(*schedule);
    return program.is(node, Kind::Member) && code.values.functions(node).empty() &&
           isOneOf(program.textOf(node), words().rareSchedules);
  };
  for (const NodeId argument : Call(program, entry.site).arguments) {
    if (isRare(argument)) return true;
    const NodeId options = code.values.resolve(argument);
    if (!program.is(options, Kind::Object)) continue;
    for (const NodeId option : program.children(options)) {
      if (program.is(option, Kind::Property) && !code.values.number(option + 1) && isRare(option + 1)) return true;
    }
  }
  return false;
}

double operatorsExpectedSize(std::string_view unit) {
  return unit == "bytes" ? words().expectedBytes : words().expectedItems;
}

}  // namespace stallcheck::analysis
