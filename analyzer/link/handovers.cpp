#include "link/handovers.h"

#include <algorithm>
#include <map>

#include "habits/habits.h"
#include "ir/cxx_flags.h"

namespace stallcheck::link {
namespace {

// An argument that can be more functions than this is more likely data that the heap could not tell apart.
constexpr size_t kMaxCallbacks = 4;
constexpr int kMaxNesting = 4;

class HandoverFinder {
 public:
  HandoverFinder(const Values& values, const Linked& linked, const CallGraph& graph)
      : values_(values), program_(values.program), heap_(values.heap), graph_(graph) {
    for (const ObjectId instance : linked.librarySubclasses) {
      for (const ObjectId subclass : heap_.contents(heap_[instance].self)) subclasses_.insert(subclass);
      subclasses_.insert(instance);
    }
  }

  std::vector<Handover> run() {
    for (const Kind kind : {Kind::Call, Kind::New}) {
      for (const NodeId site : program_.all(kind)) examine(Call(program_, site));
    }
    return std::move(found_);
  }

 private:
  void examine(const Call& call) {
    site_ = call.node;
    if (program_.is(site_, Kind::New) && heap_.count(values_.slots[site_]) == 1) {
      if (const ObjectId made = *values_.objects(site_); subclasses_.contains(made)) offerMethods(made, true);
    }
    for (const ObjectId object : values_.objects(call.callee)) {
      if (heap_[object].kind == Object::Kind::Function) return;
    }
    const bool renders = templates_.contains(program_.lastName(site_));
    for (const NodeId argument : call.arguments) {
      if (renders) offerHelpers(argument);
      if (graph_.apiAt(site_) != nullptr) {
        offerInspection(argument);
      } else if (program_.languageOf(site_) != ir::Language::Cxx || (program_[argument].flags & ir::kPlainData) == 0) {
        offer(argument, kNone, 0);
      }
    }
  }

  void offerHelpers(NodeId argument) {
    std::vector<ObjectId> modules;
    for (const ObjectId object : values_.objects(argument)) {
      if (heap_[object].kind != Object::Kind::Plain) continue;
      heap_.eachField(object, [&](Name, Slot slot) {
        for (const ObjectId value : heap_.contents(heap_.count(slot) <= 2 ? slot : kNone)) {
          if (heap_[value].kind == Object::Kind::Module || (heap_[value].isTopLevel && heap_[value].behaves))
            modules.push_back(value);
        }
      });
    }
    sortUnique(modules);
    for (const ObjectId module : modules) offerMethods(module, false);
  }

  // A logger calls `[util.inspect.custom]` of what it prints.
  void offerInspection(NodeId argument) {
    if (!program_.is(argument, Kind::Object)) return;
    for (const NodeId member : program_.children(argument)) {
      if (program_.is(member, Kind::Computed) &&
          habits::list("inspection-keys").contains(program_.lastName(Property(program_, member).key)))
        offer(Property(program_, member).value, kNone, 1);
    }
  }

  void offer(NodeId source, Name option, int depth) {
    // What is nested deep in a shared constant is more often data than options.
    const bool mayDescend = depth < (program_.languageOf(site_) == ir::Language::Cxx ? 1 : kMaxNesting);
    const NodeId literal = depth == 0 ? values_.resolve(source) : program_.unwrap(source);
    if (program_.is(literal, Kind::Object) || program_.is(literal, Kind::Array)) {
      for (const NodeId member : program_.children(literal)) {
        if (!mayDescend) break;
        const bool isNamed = program_.is(member, Kind::Property);
        offer(isNamed || program_.is(member, Kind::Computed) ? program_.children(member).last() : member,
              isNamed && !isLifecycle(option) ? program_[member].name() : option, depth + 1);
      }
      return;
    }
    std::vector<FunctionId> functions;
    for (const ObjectId object : values_.objects(source)) {
      const Object& value = heap_[object];
      if (value.kind == Object::Kind::Function && !program_.is(value.site, Kind::Function)) return;
      if (value.function != kNone) functions.push_back(value.function);
      for (const ObjectId element : heap_.contents(
               value.kind == Object::Kind::List && !value.isInterface && depth > 0 ? value.elements : kNone)) {
        if (heap_.count(value.elements) <= kMaxCallbacks * 2) offerSubclass(element);
      }
      if (heap_.count(values_.slots[source]) > 1 || program_.languageOf(site_) == ir::Language::Cxx) continue;
      if (program_.is(values_.resolve(source), Kind::New)) offerSubclass(object);
    }
    if (functions.empty() || (functions.size() > kMaxCallbacks && program_.parameterRead(source) == kNone)) return;
    found_.push_back({.site = site_, .source = source, .name = option});
  }

  void offerSubclass(ObjectId instance) {
    if (!subclasses_.contains(instance)) return;
    bool isStream = false;
    heap_.eachField(instance, [&](Name name, Slot) { isStream |= streams_.contains(program_.text(name)); });
    if (!isStream) offerMethods(instance, false);
  }

  [[nodiscard]] bool isLifecycle(Name option) const { return lifecycle_.containsWordOf(program_.text(option)); }

  [[nodiscard]] bool isCalledByProject(FunctionId method) const {
    return std::ranges::any_of(graph_.into(method), [&](EdgeId edge) { return !heap_.isApart(graph_[edge].site); });
  }

  // Those of the holder and its bases that the project never calls. Many sites can hand over the same holder.
  void offerMethods(ObjectId holder, bool ofStream) {
    const auto [known, isNew] = methods_.try_emplace({holder, ofStream});
    for (const ObjectId object : isNew ? withBases(holder) : std::vector<ObjectId>())
      addOwnMethods(object, ofStream, known->second);
    for (const Handover& method : known->second) found_.emplace_back(method).site = site_;
  }

  [[nodiscard]] std::vector<ObjectId> withBases(ObjectId holder) const {
    std::vector<ObjectId> all{holder};
    tsl::robin_set<ObjectId> seen{holder};
    for (size_t depth = 0, next = 0; depth < kMaxNesting; ++depth) {
      for (const size_t end = all.size(); next < end; ++next) {
        for (const ObjectId base : heap_.bases(all[next])) {
          if (heap_[base].kind == Object::Kind::Instance && seen.insert(base).second) all.push_back(base);
        }
      }
    }
    return all;
  }

  void addOwnMethods(ObjectId holder, bool ofStream, std::vector<Handover>& methods) const {
    heap_.eachField(holder, [&](Name name, Slot slot) {
      const std::string_view text = program_.text(name);
      if (heap_.count(slot) == 0 || name == program_.names().constructor || text.starts_with('#') ||
          (ofStream && !streams_.contains(text)))
        return;
      for (const ObjectId member : heap_.contents(slot)) {
        const Object& value = heap_[member];
        if (!program_.is(value.site, Kind::Function) || value.function == kNone || isCalledByProject(value.function) ||
            (program_[program_[value.site].parent].flags & (ir::kGetter | ir::kSetter)) != 0)
          continue;
        methods.push_back({.method = value.function,
                           .name = name,
                           .isHook = !ofStream && heap_[holder].kind == Object::Kind::Instance});
      }
    });
  }

  const Values& values_;
  const Program& program_;
  const Heap& heap_;
  const CallGraph& graph_;
  const habits::Words& lifecycle_ = habits::list("lifecycle-words");
  const habits::Words& streams_ = habits::list("stream-methods");
  const habits::Words& templates_ = habits::list("template-methods");
  tsl::robin_set<ObjectId> subclasses_;
  std::map<std::pair<ObjectId, bool>, std::vector<Handover>> methods_;
  NodeId site_ = kNone;
  std::vector<Handover> found_;
};

}  // namespace

std::vector<Handover> findHandovers(const Values& values, const Linked& linked, const CallGraph& graph) {
  return HandoverFinder(values, linked, graph).run();
}

}  // namespace stallcheck::link
