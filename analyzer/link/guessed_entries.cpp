// Entry points of libraries and decorators that no model describes, known by their names.
#include <algorithm>

#include "habits/habits.h"
#include "link/conventions.h"
#include "link/entries.h"
#include "link/entry_names.h"

namespace stallcheck::link {
namespace {

class GuessedEntryFinder {
 public:
  GuessedEntryFinder(const Values& values, const CallGraph& graph)
      : values_(values), program_(values.program), graph_(graph) {}

  std::vector<Entry> run(const Linked& linked, std::span<const Handover> handovers) {
    for (const Handover& handover : handovers) {
      if (program_.languageOf(handover.site) == ir::Language::JavaScript) addHandover(handover);
    }
    addListeners(linked);
    addDecorated();
    addConsumingLoops();
    return std::move(entries_);
  }

 private:
  void add(NodeId site, FunctionId function, const std::string& name) {
    entries_.push_back({.kind = "callback",
                        .name = name,
                        .library = "guessed",
                        .site = site,
                        .function = function,
                        .proof = Entry::Proof::Handover});
  }

  // `for await (const message of client.subscribe("orders"))`
  void addConsumingLoops() {
    for (const NodeId loop : program_.all(Kind::ForEach)) {
      const NodeId source =
          (program_[loop].flags & ir::kAwaits) == 0 ? kNone : values_.resolve(ForEach(program_, loop).collection);
      if (!program_.isCall(source) || !graph_.at(source).empty()) continue;
      const std::string_view name = program_.lastName(source);
      if (!subscribing_.containsWordOf(name) && !habits::list("listener-prefixes").contains(name)) continue;
      const std::string topic = values_.text(CallSite(program_, source).argument(0)).value_or("");
      entries_.push_back({.kind = "queue",
                          .name = tidy(std::string(name) + " " + topic),
                          .library = "loop",
                          .site = loop,
                          .loop = loop,
                          .proof = Entry::Proof::Repeats});
    }
  }

  void addAll(const Handover& handover, const std::string& name, std::string_view kind) {
    for (const FunctionId function : values_.functions(handover.source)) {
      add(handover.site, function, name);
      entries_.back().kind = kind;
    }
  }

  // An HTTP client has such methods too, so only the name of a router makes it certain.
  void addRoute(const Handover& handover, const std::string& name) {
    const size_t first = entries_.size();
    addAll(handover, name, "http");
    if (!habits::list("router-words").containsWordOf(program_.lastName(CallSite(program_, handover.site).object)))
      return;
    for (Entry& entry : std::span(entries_).subspan(first)) entry.proof = Entry::Proof::Registered;
  }

  // `new Runner(mailQueue, { run })`
  [[nodiscard]] bool namesQueue(NodeId site) const {
    const habits::Words& words = habits::list("queue-words");
    return words.containsWordOf(program_.lastName(site)) ||
           words.containsWordOf(program_.lastName(CallSite(program_, site).argument(0)));
  }

  void addHandover(const Handover& handover) {
    const std::string_view callee = program_.lastName(handover.site);
    const std::string_view name = program_.text(handover.name);
    if (lifecycle_.containsWordOf(name) || habits::list("lifecycle-methods").contains(name)) return;
    if (handover.isHook) return add(handover.site, handover.method, methodName(program_, handover.method));
    const std::string topic = values_.text(CallSite(program_, handover.site).argument(0)).value_or("");
    if (handover.source != kNone && name.empty() && topic.starts_with('/') &&
        program_.is(CallSite(program_, handover.site).callee, Kind::Member) &&
        habits::list("http-verbs").contains(callee))
      return addRoute(handover, tidy(upper(callee) + " " + topic));
    if (handover.source != kNone && habits::list("job-options").contains(name) && namesQueue(handover.site))
      return addAll(handover, std::string(callee) + " " + std::string(name), "queue");
    const std::vector<std::string> words = habits::wordsOf(name.empty() ? callee : name);
    const bool subscribes = subscribing_.containsWordOf(name.empty() ? callee : name) ||
                            (words.size() > 1 && habits::list("listener-prefixes").contains(words[0]));
    if (handover.source == kNone || !subscribes ||
        (name.empty() && (lifecycle_.containsWordOf(callee) || lifecycle_.containsWordOf(topic))) ||
        habits::list("command-definers").contains(callee))
      return;
    const std::string_view detail = name.empty() ? topic : name;
    addAll(handover, std::string(callee) + (detail.empty() ? "" : " ") + std::string(detail), "callback");
  }

  // A server forks such a file in order to block there.
  [[nodiscard]] bool isChildForOneJob(const Linked& linked, FileId file) const {
    return linked.files.isRoot(file) && !listens_.empty() &&
           std::ranges::none_of(listens_, [&](NodeId listen) { return program_.fileOf(listen) == file; });
  }

  void addMessageListeners(const Call& call) {
    for (const FunctionId function : values_.functions(call.arguments.at(1))) {
      add(call.node, function, "process message");
      entries_.back().kind = "queue";
    }
  }

  // An event that the project never emits comes from the library whose object it listens to.
  void addListeners(const Linked& linked) {
    tsl::robin_set<NodeId> heard;
    for (const IndirectCall& call : linked.indirectCalls) heard.insert(call.registration);
    for (const ApiUse& use : graph_.uses()) {
      if (!program_.isCall(use.node) || use.api->calls.empty() || use.api->calls[0].when != models::When::Event ||
          heard.contains(use.node) || program_.lastName(use.node) == "once")
        continue;
      const Call call(program_, use.node);
      const std::string event = values_.text(call.arguments.at(0)).value_or("");
      bool isLibrarys = false;
      for (const ObjectId emitter : values_.objects(call.receiver)) isLibrarys |= emitter == Heap::kForeign;
      if (event == "message" && program_.lastName(call.receiver) == "process") {
        if (!isChildForOneJob(linked, program_.fileOf(use.node))) addMessageListeners(call);
        continue;
      }
      if (!isLibrarys || event.empty() || lifecycle_.containsWordOf(event) ||
          (habits::list("common-events").contains(event) && !habits::list("serving-events").contains(event)))
        continue;
      for (const FunctionId function : values_.functions(call.arguments.at(1))) add(use.node, function, "on " + event);
    }
  }

  [[nodiscard]] std::string firstText(NodeId decoration) const {
    if (!program_.is(Decorate(program_, decoration).decorator, Kind::Call)) return "";
    const NodeId argument = CallSite(program_, Decorate(program_, decoration).decorator).argument(0);
    for (const NodeId node : {argument, values_.property(argument, "path"), values_.property(argument, "name")}) {
      if (const std::optional<std::string> text = values_.text(node)) return *text;
    }
    return "";
  }

  void addDecorated() {
    tsl::robin_map<uint32_t, std::string> prefixes;  // by the class's variable
    for (const NodeId node : program_.all(Kind::Decorate)) {
      if (program_[node].name() == kNone &&
          habits::list("controller-words").containsWordOf(program_.lastName(Decorate(program_, node).decorator)))
        prefixes[program_[Decorate(program_, node).target].variable()] = firstText(node);
    }
    for (const NodeId node : program_.all(Kind::Decorate)) {
      if (program_[node].name() == kNone || Decorate(program_, node).position != kNone ||
          values_.decorator(node) != nullptr)
        continue;
      const std::string_view decorator = program_.lastName(Decorate(program_, node).decorator);
      const std::vector<std::string> words = habits::wordsOf(decorator);
      const bool isRoute = !words.empty() && (words.size() == 1 || words[0] == "http") &&
                           program_.is(Decorate(program_, node).decorator, Kind::Call) &&
                           habits::list("http-verbs").contains(words.back());
      const std::string text = firstText(node);
      if (!isRoute && (!habits::list("job-decorator-words").containsWordOf(decorator) ||
                       lifecycle_.containsWordOf(text) || words[0] == "emit"))
        continue;
      const std::string name = isRoute
                                   ? tidy(upper(words.back()) + " /" +
                                          prefixes[program_[Decorate(program_, node).target].variable()] + "/" + text)
                                   : "";
      for (const FunctionId method : methodsNamed(values_, Decorate(program_, node).target, program_[node].name())) {
        add(Decorate(program_, node).decorator, method, isRoute ? name : methodName(program_, method));
        entries_.back().kind = isRoute ? "http" : "queue";
        entries_.back().proof = Entry::Proof::Decorator;
      }
    }
  }

  const Values& values_;
  const Program& program_;
  const CallGraph& graph_;
  const habits::Words& lifecycle_ = habits::list("lifecycle-words");
  const habits::Words& subscribing_ = habits::list("subscribing-words");
  const std::vector<NodeId>& listens_ = graph_.listenCalls();
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> guessEntries(const Values& values, const Linked& linked, const CallGraph& graph,
                                std::span<const Handover> handovers) {
  return GuessedEntryFinder(values, graph).run(linked, handovers);
}

}  // namespace stallcheck::link
