#include "link/entries.h"

#include <algorithm>
#include <tuple>

#include "link/entry_names.h"

namespace stallcheck::link {
namespace {

constexpr int kRearmDepth = 4;
constexpr int kPollDepth = 3;

class Finder {
 public:
  Finder(const Values& values, const CallGraph& graph)
      : values_(values), program_(values.program), graph_(graph), names_(values, graph) {}

  std::vector<Entry> run(const Linked& linked) {
    for (const ApiUse& use : graph_.uses()) {
      if (!program_.isCall(use.node)) continue;
      for (const models::Callback& callback : use.api->calls) {
        if (!callback.entry.empty()) addRegistered(use, callback);
      }
      if (use.api->trait == models::Trait::Polls) addPollingLoop(use.node, use, kPollDepth);
    }
    for (const Unregistered& entry : linked.unregistered) {
      if (entry.handler->entry.empty()) continue;
      const NodeId site = entry.decoration != kNone ? entry.decoration + 1 : program_.function(entry.function).node;
      entries_.push_back({entry.handler->entry, names_.unregistered(entry), entry.library, site, entry.function, kNone,
                          entry.handler, entry.byShape ? Entry::Proof::Shape : Entry::Proof::Registered});
    }
    addOverrides();
    addRearmingTimers();
    addWaitingLoops();
    const auto key = [](const Entry& entry) { return std::tuple(entry.site, entry.function); };
    std::ranges::stable_sort(entries_, {}, key);
    entries_.erase(std::ranges::unique(entries_, {}, key).begin(), entries_.end());
    return std::move(entries_);
  }

 private:
  void addRegistered(const ApiUse& use, const models::Callback& callback) {
    const Call call(program_, use.node);
    const auto add = [&](ObjectId object) {
      const Object& value = values_.heap[object];
      if (value.function == kNone || !program_.is(value.site, Kind::Function)) return;
      entries_.push_back({callback.entry, names_.registered(call, callback, value.function), use.api->library, use.node,
                          value.function, kNone, &callback});
    };
    for (const models::Operand& operand : callback.function) {
      for (const ObjectId object : values_.objects(call, operand)) {
        add(object);
        if (values_.heap[object].kind != Object::Kind::List) continue;
        for (const ObjectId element : values_.heap.contents(values_.heap[object].elements)) add(element);
      }
    }
  }

  // A library's virtual method that the loop calls; its model is that of a call whose `this` is the handler.
  void addOverrides() {
    for (const NodeId node : program_.all(Kind::Assign)) {
      if ((program_[node].flags & ir::kOverrides) == 0) continue;
      for (const ObjectId method : values_.objects(node + 1)) {
        if (values_.heap[method].kind != Object::Kind::Library) continue;
        for (const models::Api* api : values_.library.apis(values_.heap[method].path)) {
          if (api->decorates.empty() || api->decorates[0].handler.entry.empty()) continue;
          const models::Callback& handler = api->decorates[0].handler;
          for (const FunctionId function : values_.functions(program_.second(node))) {
            entries_.push_back({handler.entry, names_.unregistered({function, &handler}), api->library,
                                program_.function(function).node, function, kNone, &handler});
          }
        }
      }
    }
  }

  [[nodiscard]] bool doesMoreThanWait(NodeId loop, NodeId wait) const {
    return program_.anyOwn(loop, [&](NodeId node) {
      if (!program_.isCall(node) || program_.contains(wait, node)) return false;
      return !program_.is(node + 1, Kind::Global) ||
             program_.textOf(node + 1).find("err") == std::string_view::npos;  // `errno`
    });
  }

  // The outermost loop around the wait is the event loop. Inner ones only retry the wait.
  void addPollingLoop(NodeId wait, const ApiUse& use, int depth) {
    NodeId loop = kNone;
    for (NodeId node = wait; !program_.is(node, Kind::Function); node = program_[node].parent) {
      if (program_.is(node, Kind::Loop) && (depth < kPollDepth || doesMoreThanWait(node, wait))) loop = node;
    }
    if (loop != kNone) {
      const std::string name = values_.library[use.path].name + " loop";
      entries_.push_back({.kind = "callback", .name = name, .library = use.api->library, .site = loop, .loop = loop});
    } else if (depth > 0) {
      for (const EdgeId edge : graph_.into(program_[wait].function)) {
        if (graph_[edge].when == When::Now) addPollingLoop(graph_[edge].site, use, depth - 1);
      }
    }
  }

  [[nodiscard]] bool leadsTo(FunctionId from, FunctionId goal, int depth, int& steps) const {
    if (from == goal) return true;
    if (depth == 0) return false;
    return std::ranges::any_of(graph_.outOf(from), [&](EdgeId id) {
      const Edge& edge = graph_[id];
      return --steps > 0 && edge.when <= When::Later && !edge.guessed && leadsTo(edge.callee, goal, depth - 1, steps);
    });
  }

  [[nodiscard]] bool handlesFailure(NodeId node) const {
    for (; !program_.is(node, Kind::Function); node = program_[node].parent) {
      const NodeId parent = program_[node].parent;
      if (program_.is(parent, Kind::Try) && node == program_.second(parent)) return true;
    }
    const NodeId user = program_[node].parent;
    return program_.is(user, Kind::Call) && program_.is(user + 1, Kind::Member) && program_.textOf(user + 1) == "catch";
  }

  // A timer that is set again only after a failure is a retry, which ends.
  void addRearmingTimers() {
    for (EdgeId id = 0; id < graph_.size(); ++id) {
      const Edge& edge = graph_[id];
      if (edge.when != When::Timer || handlesFailure(edge.site)) continue;
      int steps = 2000;
      if (!leadsTo(edge.callee, program_[edge.site].function, kRearmDepth, steps)) continue;
      const Name own = program_.function(edge.callee).name;
      const std::string_view name = program_.text(own != kNone ? own : program_.functionAt(edge.site).name);
      entries_.push_back({"timer", name.empty() ? "repeating timer" : "repeating timer " + std::string(name),
                          graph_.apiAt(edge.site)->library, edge.site, edge.callee, kNone, edge.model,
                          Entry::Proof::Repeats});
    }
  }

  // `while (running) { await receive(); … }` is how consumers and pollers are written by hand.
  void addWaitingLoops() {
    for (const NodeId loop : program_.all(Kind::Loop)) {
      NodeId condition = loop + 1;
      if (program_.is(condition, Kind::Binary) && program_[condition].op == Op::And &&
          program_[condition + 1].op == Op::Not)
        ++condition;
      if (program_[condition].op == Op::Not) ++condition;
      const Kind kind = program_[condition].kind;
      const bool isFlag = kind == Kind::Variable || kind == Kind::Member;
      if (!isFlag && kind != Kind::Null && kind != Kind::Boolean && kind != Kind::Number) continue;
      bool waits = false;
      const bool ends = program_.anyOwn(loop, [&](NodeId node) {
        waits |= program_.is(node, Kind::Await);
        if (program_.is(node, Kind::Assign)) return isFlag && program_.samePlace(node + 1, condition);
        return program_.is(node, Kind::Return) || program_.is(node, Kind::Break) || program_.is(node, Kind::Yield);
      });
      if (!waits || ends) continue;
      const std::string_view name = program_.text(program_.functionAt(loop).name);
      entries_.push_back({"timer", name.empty() ? "endless loop" : "endless loop in " + std::string(name), "loop", loop,
                          kNone, loop, nullptr, Entry::Proof::Repeats});
    }
  }

  const Values& values_;
  const Program& program_;
  const CallGraph& graph_;
  EntryNames names_;
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> findEntries(const Values& values, const Linked& linked, const CallGraph& graph) {
  return Finder(values, graph).run(linked);
}

}  // namespace stallcheck::link
