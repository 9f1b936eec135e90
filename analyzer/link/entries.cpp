#include "link/entries.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "habits/habits.h"
#include "link/entry_names.h"

namespace stallcheck::link {
namespace {

constexpr int kRearmDepth = 4;
constexpr int kPollDepth = 3;
constexpr int kLaunchDepth = 6;
constexpr size_t kMaxWrappers = 4;
// Start-up is taken to be over by then.
constexpr double kListensAfterMs = 1000;

class EntryFinder {
 public:
  EntryFinder(const Values& values, const CallGraph& graph)
      : values_(values), program_(values.program), graph_(graph), names_(values, graph) {}

  std::vector<Entry> run(const Linked& linked, std::span<const Handover> handovers) {
    for (const ApiUse& use : graph_.uses()) {
      if (!program_.isCall(use.node)) continue;
      for (const models::Callback& callback : use.api->calls) {
        if (!callback.entry.empty()) addRegistered(use, callback);
      }
      if (use.api->trait == models::Trait::Polls) addPollingLoop(use.node, use, kPollDepth);
    }
    for (const Unregistered& entry : linked.unregistered) {
      if (entry.handler->entry.empty()) continue;
      const NodeId site = entry.decoration != kNone ? Decorate(program_, entry.decoration).decorator
                                                    : program_.function(entry.function).node;
      entries_.push_back({entry.handler->entry, names_.unregistered(entry), entry.library, site, entry.function, kNone,
                          entry.handler, entry.byShape ? Entry::Proof::Shape : Entry::Proof::Registered});
    }
    std::ranges::move(findDispatchedEntries(values_, graph_, entries_), std::back_inserter(entries_));
    addOverrides();
    addRearmingTimers();
    addWaitingLoops();
    addDelayedTimers(linked);
    std::ranges::move(guessEntries(values_, linked, graph_, handovers), std::back_inserter(entries_));
    dropLaunchers();
    const auto key = [](const Entry& entry) { return std::tuple(entry.site, entry.caller, entry.function); };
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
      CallStack stack(values_, graph_, value.function);
      addNamed(use, callback, value.function, stack);
    };
    for (const models::Operand& operand : callback.function) {
      for (const ObjectId object : values_.objects(call, operand)) {
        add(object);
        if (values_.heap[object].kind != Object::Kind::List) continue;
        for (const ObjectId element : values_.heap.contents(values_.heap[object].elements)) add(element);
      }
    }
  }

  // By function: the calls of `wrapper` whose arguments hold it.
  const std::multimap<FunctionId, EdgeId>& suppliersOf(FunctionId wrapper) {
    const auto [entry, isNew] = suppliers_.try_emplace(wrapper);
    for (const EdgeId edge : isNew ? graph_.into(wrapper) : std::span<const EdgeId>()) {
      if (!graph_[edge].passesArguments || values_.heap.isApart(graph_[edge].site)) continue;
      std::vector<FunctionId> functions;
      for (const NodeId argument : Call(program_, graph_[edge].site).arguments)
        addFunctionsIn(values_, argument, functions);
      sortUnique(functions);
      for (const FunctionId function : functions) entry->second.emplace(function, edge);
    }
    return entry->second;
  }

  // The functions that a wrapper's own handler calls, as in `app.get(path, (req, res) => handler(req))`.
  [[nodiscard]] std::vector<FunctionId> handlersInside(FunctionId closure, FunctionId wrapper) const {
    std::vector<FunctionId> handlers;
    const NodeId root = program_.function(closure).node;
    for (NodeId node = root; node < program_[root].after && program_.contains(program_.function(wrapper).node, root);
         ++node) {
      if (!program_.is(node, Kind::Call)) continue;
      const NodeId callee = Call(program_, node).callee;
      NodeId holder = program_.rootOf(callee);
      for (int steps = 0; steps < 3 && program_.soleValue(holder) != kNone; ++steps)
        holder = program_.rootOf(program_.soleValue(holder));
      const NodeId parameter = program_.parameterRead(holder);
      if (parameter != kNone && program_[parameter].function == wrapper)
        std::ranges::copy(values_.functions(callee), std::back_inserter(handlers));
    }
    sortUnique(handlers);
    return handlers;
  }

  // Where a wrapper registers the handler, each call that passes it there is an entry point with its own name.
  void addNamed(const ApiUse& use, const models::Callback& callback, FunctionId function, CallStack& stack,
                bool isInner = false) {
    stack.wanted = kNone;
    std::string name = names_.registered(Call(program_, use.node), callback, function, stack);
    const FunctionId wrapper = stack.calls.size() < kMaxWrappers && callback.entry != "timer" ? stack.wanted : kNone;
    bool isSupplied = false;
    if (wrapper != kNone) {
      for (auto [next, last] = suppliersOf(wrapper).equal_range(function); next != last; ++next) {
        isSupplied = true;
        stack.calls.push_back(next->second);
        addNamed(use, callback, function, stack, isInner);
        stack.calls.pop_back();
      }
    }
    if (isSupplied || (isInner && stack.calls.empty())) return;
    const bool lacksPath =
        callback.entry == "http" && (name.find(" /") == std::string::npos || name.find("…") != std::string::npos);
    entries_.push_back({callback.entry, std::move(name), use.api->library, use.node, function, kNone, &callback,
                        Entry::Proof::Registered, stack.site(kNone)});
    if (wrapper == kNone || !stack.calls.empty() || !lacksPath) return;
    for (const FunctionId handler : handlersInside(function, wrapper)) {
      CallStack own(values_, graph_, handler);
      addNamed(use, callback, handler, own, true);
    }
  }

  // A library's virtual method that the loop calls; its model is that of a call whose `this` is the handler.
  void addOverrides() {
    for (const NodeId node : program_.all(Kind::Assign)) {
      if ((program_[node].flags & ir::kOverrides) == 0) continue;
      for (const ObjectId method : values_.objects(Assign(program_, node).target)) {
        if (values_.heap[method].kind != Object::Kind::Library) continue;
        for (const models::Api* api : values_.library.apis(values_.heap[method].path)) {
          if (api->decorates.empty() || api->decorates[0].handler.entry.empty()) continue;
          const models::Callback& handler = api->decorates[0].handler;
          for (const FunctionId function : values_.functions(Assign(program_, node).value)) {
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
      return !program_.is(CallSite(program_, node).callee, Kind::Global) ||
             program_.textOf(CallSite(program_, node).callee).find("err") == std::string_view::npos;  // `errno`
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
      if (program_.is(parent, Kind::Try) && node == Try(program_, parent).handler) return true;
    }
    const NodeId user = program_[node].parent;
    return CallSite(program_, user).method() == "catch";
  }

  // A timer that is set again only after a failure is a retry, which ends.
  void addRearmingTimers() {
    for (EdgeId id{0}; id < graph_.size(); ++id) {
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

  // A timer whose handle is kept is a time-out, which is cleared before it fires.
  void addDelayedTimers(const Linked& linked) {
    const std::vector<NodeId>& listens = graph_.listenCalls();
    for (EdgeId id{0}; id < graph_.size(); ++id) {
      const Edge& edge = graph_[id];
      if (edge.when != When::Timer || program_.is(program_.consumer(edge.site), Kind::Assign) ||
          program_.languageOf(edge.site) != ir::Language::JavaScript || handlesFailure(edge.site))
        continue;
      const bool isLong = values_.number(CallSite(program_, edge.site).argument(1)).value_or(0) >= kListensAfterMs;
      const auto comesFirst = [&](NodeId listen) {
        return program_.contains(listen, edge.site) ||
               (program_[listen].function == program_[edge.site].function && listen < edge.site) ||
               (isLong && linked.files.shareProcess(program_.fileOf(listen), program_.fileOf(edge.site)));
      };
      if (std::ranges::none_of(listens, comesFirst)) continue;
      const std::string_view name = program_.text(program_.function(edge.callee).name);
      entries_.push_back({"timer", tidy("setTimeout " + std::string(name)), graph_.apiAt(edge.site)->library, edge.site,
                          edge.callee, kNone, edge.model, Entry::Proof::Delayed});
    }
  }

  // A timer or a message whose callback starts the server is a part of start-up.
  void dropLaunchers() {
    tsl::robin_set<FunctionId> launchers;
    std::vector<NodeId> sites = graph_.listenCalls();
    for (int depth = 0; depth < kLaunchDepth; ++depth) {
      for (const NodeId site : std::exchange(sites, {})) {
        if (!launchers.insert(program_[site].function).second) continue;
        for (const EdgeId edge : graph_.into(program_[site].function)) {
          if (graph_.at(graph_[edge].site).size() == 1) sites.push_back(graph_[edge].site);
        }
      }
    }
    std::erase_if(entries_, [&](const Entry& entry) {
      return (entry.proof == Entry::Proof::Delayed || entry.proof == Entry::Proof::Handover) &&
             launchers.contains(entry.function);
    });
  }

  // A `break` of an inner loop or switch does not, nor does `if (this.stopped) return`.
  [[nodiscard]] bool endsEarly(NodeId exit, NodeId loop) const {
    const bool isNear = program_.is(exit, Kind::Break) && (program_[exit].flags & ir::kFar) == 0;
    for (NodeId node = program_[exit].parent; node != loop; node = program_[node].parent) {
      const Kind kind = program_[node].kind;
      if (isNear && (kind == Kind::Loop || kind == Kind::ForEach || kind == Kind::Switch)) return false;
      if (kind != Kind::If) continue;
      const NodeId test = withoutNot(program_, If(program_, node).condition);
      if (habits::list("stop-words").containsWordOf(program_.lastName(test))) return false;
    }
    return true;
  }

  // `while (running) { await receive(); … }` is how consumers and pollers are written by hand.
  void addWaitingLoops() {
    for (const NodeId loop : program_.all(Kind::Loop)) {
      NodeId condition = Loop(program_, loop).condition;
      if (program_.is(condition, Kind::Binary) && program_[condition].op == Op::And &&
          program_[Binary(program_, condition).left].op == Op::Not)
        condition = Binary(program_, condition).left;
      condition = withoutNot(program_, condition);
      const Kind kind = program_[condition].kind;
      const bool isFlag = kind == Kind::Variable || kind == Kind::Member;
      if (!isFlag && kind != Kind::Null && kind != Kind::Boolean && kind != Kind::Number) continue;
      bool waits = false;
      const bool ends = program_.anyOwn(loop, [&](NodeId node) {
        waits |= program_.is(node, Kind::Await);
        if (program_.is(node, Kind::Assign))
          return isFlag && program_.samePlace(Assign(program_, node).target, condition);
        const bool leaves = program_.is(node, Kind::Return) || program_.is(node, Kind::Break);
        return program_.is(node, Kind::Yield) || (leaves && endsEarly(node, loop));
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
  std::map<FunctionId, std::multimap<FunctionId, EdgeId>> suppliers_;
};

}  // namespace

std::vector<Entry> findEntries(const Values& values, const Linked& linked, const CallGraph& graph,
                               std::span<const Handover> handovers) {
  return EntryFinder(values, graph).run(linked, handovers);
}

}  // namespace stallcheck::link
