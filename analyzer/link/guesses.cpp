#include "link/guesses.h"

#include <algorithm>
#include <map>

#include "habits/habits.h"
#include "link/conventions.h"

namespace stallcheck::link {
namespace {

using Methods = std::vector<std::pair<Name, NodeId>>;

// `order-service` and `OrderService` are both `orderservice`.
std::string plain(std::string_view name) { return habits::joinWords(name, ""); }

// What a registry would call this object: by its function's, class's or file's name.
std::string nameOf(const Values& values, ObjectId object) {
  const Program& program = values.program;
  const Object& value = values.heap[object];
  if (value.site == kNone || value.kind == Object::Kind::Library) return "";
  if (program.is(value.site, Kind::Class)) return plain(program.textOf(value.site));
  if (value.function != kNone && program.function(value.function).name != kNone)
    return plain(program.text(program.function(value.function).name));
  std::string_view path = program.units()[program.fileOf(value.site)].path;
  if (stemOf(path) == "index") path = path.substr(0, path.rfind('/'));
  return value.behaves ? plain(stemOf(path)) : "";
}

void addMembers(const Program& program, NodeId holder, Methods& methods) {
  if (!program.is(holder, Kind::Class) && !program.is(holder, Kind::Object)) return;
  for (const NodeId member : program.children(holder)) {
    if (program.is(member, Kind::Property) && program.is(Property(program, member).value, Kind::Function))
      methods.emplace_back(program[member].name(), Property(program, member).value);
  }
}

bool isForeign(const Values& values, NodeId node) {
  for (const ObjectId object : values.objects(node)) {
    if (object != Heap::kForeign) return false;
  }
  return true;
}

// The methods that a project gives to the records of an ORM. They are called on what the library returns.
Methods recordMethods(const Values& values) {
  const Program& program = values.program;
  const habits::Words& tables = habits::list("method-tables");
  const habits::Words& bases = habits::list("record-bases");
  const habits::Words& definers = habits::list("method-definers");
  const auto isTable = [&](NodeId node) { return tables.contains(program.lastName(node)); };
  Methods methods;
  for (const NodeId node : program.all(Kind::Assign)) {
    const NodeId value = Assign(program, node).value;
    if ((program.is(value, Kind::Class) && bases.contains(program.lastName(Class(program, value).base))) ||
        (program.is(Assign(program, node).target, Kind::Member) && isTable(Assign(program, node).target)))
      addMembers(program, value, methods);
    if (!program.is(Assign(program, node).target, Kind::Member) ||
        !program.is(Assign(program, node).object, Kind::Member))
      continue;
    const bool isLibraryClass = program[Assign(program, node).object].name() == program.names().prototype &&
                                values.functions(Member(program, Assign(program, node).object).object).empty();
    if (isTable(Assign(program, node).object) || isLibraryClass)
      methods.emplace_back(program[Assign(program, node).target].name(), value);
  }
  for (const NodeId node : program.all(Kind::Decorate)) {
    if (habits::list("record-decorators").contains(program.lastName(Decorate(program, node).decorator)))
      addMembers(program, values.resolve(Decorate(program, node).target), methods);
  }
  for (const NodeId node : program.all(Kind::Call)) {
    if (program.is(CallSite(program, node).argument(0), Kind::String) && definers.contains(program.lastName(node)))
      methods.emplace_back(program[CallSite(program, node).argument(0)].name(), CallSite(program, node).argument(1));
  }
  std::erase_if(methods, [&](const auto& method) { return method.first == program.names().constructor; });
  return methods;
}

// By name: the functions that some object of the server holds under it.
std::map<Name, std::vector<ObjectId>> methodsByName(const Heap& heap, const std::vector<bool>& isWanted) {
  std::map<Name, std::vector<ObjectId>> methods;
  for (ObjectId holder{0}; holder < heap.objectCount(); ++holder) {
    if (heap[holder].fields == kNone || heap.isApart(heap[holder].site)) continue;
    heap.eachField(holder, [&](Name name, Slot slot) {
      for (const ObjectId value : heap.contents(isWanted[name] ? slot : kNone)) {
        if (heap[value].function != kNone && !heap.isApart(heap[value].site)) methods[name].push_back(value);
      }
    });
  }
  return methods;
}

// Whether the project itself made an object that the expression can hold.
bool isTraced(const Values& values, NodeId emitter) {
  for (const ObjectId object : values.objects(emitter)) {
    if (object != Heap::kForeign && !values.heap[object].isInterface) return true;
  }
  return false;
}

// Stricter than Values::shareObject: a declared type, which all emitters have, does not count.
bool shareAllocation(const Values& values, NodeId left, NodeId right) {
  for (const ObjectId object : values.objects(left)) {
    if (values.heap[object].site == kNone || values.heap[object].isInterface) continue;
    for (const ObjectId other : values.objects(right)) {
      if (other == object) return true;
    }
  }
  return false;
}

}  // namespace

Guesses::Guesses(Constraints& constraints)
    : constraints_(constraints),
      values_(constraints.values()),
      program_(values_.program),
      heap_(constraints.values().heap),
      linked_(constraints.linked()) {}

bool Guesses::shareProcess(NodeId left, NodeId right) const {
  return linked_.files.shareProcess(program_.fileOf(left), program_.fileOf(right));
}

void Guesses::hear(const Call& emit, const Call& listen, Guess guess, bool passesArguments) {
  if (!shareProcess(emit.node, listen.node)) return;
  heap_.enterFile(program_.fileOf(emit.node));
  for (const FunctionId function : values_.functions(listen.arguments.at(1))) {
    linked_.indirectCalls.push_back({emit.node, function, guess, 1, passesArguments, listen.node});
    if (passesArguments && (!heap_.isApart(emit.node) || heap_.isApart(listen.node)))
      constraints_.bindArguments(emit.arguments.from(1), false, function);
  }
}

void Guesses::matchEvents() {
  const habits::Words& common = habits::list("common-events");
  const habits::Words& lifecycle = habits::list("lifecycle-words");
  sortUnique(constraints_.listeners);
  sortUnique(constraints_.emits);
  std::erase_if(linked_.indirectCalls, [](const IndirectCall& call) { return call.registration != kNone; });
  const auto eventOf = [&](NodeId site) { return values_.text(Call(program_, site).arguments.at(0)).value_or(""); };
  std::map<std::string, std::vector<NodeId>> listeners;  // "" for those whose event is not a constant
  for (const NodeId site : constraints_.listeners) listeners[eventOf(site)].push_back(site);
  for (const NodeId site : std::vector(constraints_.emits)) {
    const Call emit(program_, site);
    const std::string event = eventOf(site);
    // Where either name is computed, only the emitter ties the two.
    const auto hearAny = [&](const std::string& known, const std::vector<NodeId>& registrations) {
      for (const NodeId registration : registrations) {
        const Call listen(program_, registration);
        if (shareAllocation(values_, emit.receiver, listen.receiver) && !lifecycle.containsWordOf(known))
          hear(emit, listen, Guess::EventName, false);
      }
    };
    if (event.empty()) {
      for (const auto& [name, registrations] : listeners) hearAny(name, registrations);
      continue;
    }
    hearAny(event, listeners[""]);
    for (const NodeId registration : listeners[event]) {
      const Call listen(program_, registration);
      if (values_.shareObject(emit.receiver, listen.receiver)) {
        hear(emit, listen, Guess::None, true);
      } else if (!common.contains(event) && !(isTraced(values_, emit.receiver) && isTraced(values_, listen.receiver))) {
        hear(emit, listen, Guess::EventName, true);
      }
    }
  }
}

void Guesses::lookUpByName() {
  lookUpInTables();
  lookUpInContainers();
  lookUpBindings();
}

void Guesses::lookUpInTables() {
  std::map<ObjectId, std::multimap<std::string, ObjectId>> tables;
  for (NodeId node{0}; node < program_.nodeCount(); ++node) {
    const Slot slot = values_.slots[node];
    if (program_[node].kind != Kind::Member || slot == kNone || heap_.count(slot) > 0) continue;
    for (const ObjectId holder : values_.objects(Member(program_, node).object)) {
      if (heap_[holder].kind == Object::Kind::List || heap_.count(heap_[holder].elements) == 0) continue;
      const auto [table, isNew] = tables.try_emplace(holder);
      for (const ObjectId member : heap_.contents(isNew ? heap_[holder].elements : kNone))
        table->second.emplace(nameOf(values_, member), member);
      const std::string name = plain(program_.textOf(node));
      for (auto [first, last] = table->second.equal_range(name); first != last && !name.empty(); ++first)
        heap_.add(slot, first->second);
    }
  }
}

void Guesses::lookUpInContainers() {
  const models::PathId path = values_.library.root("<Container>");
  if (path == models::kNoPath) return;
  const ObjectId container = heap_.libraryValue(path);
  const habits::Words& lookups = habits::list("lookup-methods");
  for (const NodeId site : program_.all(Kind::Call)) {
    if (!program_.is(CallSite(program_, site).callee, Kind::Member) ||
        !lookups.contains(program_.textOf(CallSite(program_, site).callee)) || !isForeign(values_, site))
      continue;
    const Name key = program_.find(values_.text(CallSite(program_, site).argument(0)).value_or(""));
    std::vector<ObjectId> registered;
    if (key != kNone) heap_.read(container, key, registered);
    for (const ObjectId object : registered) heap_.add(values_.slots[site], object);
  }
}

// `container.bind(KEY).to(Class)` answers `container.get(KEY)` and `@inject(KEY)`.
void Guesses::lookUpBindings() {
  const auto identityOf = [&](NodeId call) {
    const NodeId key = values_.resolve(CallSite(program_, call).argument(0));
    const std::optional<std::string> text =
        values_.text(program_.is(key, Kind::Call) ? CallSite(program_, key).argument(0) : key);
    return std::pair(text.value_or(""), text ? kNone : key);
  };
  std::multimap<std::pair<std::string, NodeId>, Slot> bindings;
  const habits::Words& methods = habits::list("binding-methods");
  for (const NodeId site : program_.all(Kind::Call)) {
    const CallSite call(program_, site);
    if (!methods.contains(call.method()) || call.argument(0) == kNone || heap_.isApart(site) ||
        !habits::list("binders").contains(CallSite(program_, call.object).method()))
      continue;
    const Slot given = values_.slots[call.argument(0)];
    bindings.emplace(identityOf(call.object), values_.functions(call.argument(0)).empty() &&
                                                      !program_.is(values_.resolve(call.argument(0)), Kind::Class)
                                                  ? given
                                                  : heap_.derive(given, Watch::Kind::LoadInstances));
  }
  if (bindings.empty()) return;
  const auto answer = [&](NodeId call, Slot into) {
    for (auto [next, last] = bindings.equal_range(identityOf(call)); next != last; ++next)
      heap_.copy(next->second, into);
  };
  const habits::Words& lookups = habits::list("lookup-methods");
  for (const NodeId site : program_.all(Kind::Call)) {
    if (lookups.contains(CallSite(program_, site).method()) && isForeign(values_, site))
      answer(site, values_.slots[site]);
  }
  for (const NodeId node : program_.all(Kind::Decorate)) {
    const Decorate decoration(program_, node);
    if (!program_.is(decoration.decorator, Kind::Call) ||
        !habits::list("injectors").contains(program_.lastName(decoration.decorator)))
      continue;
    for (const ObjectId type : values_.objects(decoration.target)) {
      if (decoration.position == kNone) {
        answer(decoration.decorator, heap_.field(heap_.instanceOf(type), program_[node].name()));
      } else if (const NodeId parameter = program_.parameter(heap_[type].function,
                                                             static_cast<size_t>(program_.number(decoration.position)));
                 parameter != kNone && program_[node].name() == kNone) {
        answer(decoration.decorator, values_.slots[parameter]);
      }
    }
  }
}

void Guesses::matchHooks(const Imports& imports) {
  const auto files = FileId(program_.units().size());
  bool loadsPlugins = false;
  for (FileId file{0}; file < files; ++file)
    loadsPlugins |= imports.loadsByUnknownName(file) && !linked_.files.apart()[file];
  if (!loadsPlugins) return;
  const habits::Words& callers = habits::list("hook-caller-words");
  std::map<Name, std::vector<NodeId>> sites;
  for (const NodeId site : program_.all(Kind::Call)) {
    if (program_.is(CallSite(program_, site).argument(0), Kind::String) && !heap_.isApart(site) &&
        callers.containsWordOf(program_.lastName(site)) && !values_.functions(CallSite(program_, site).callee).empty())
      sites[program_[CallSite(program_, site).argument(0)].name()].push_back(site);
  }
  sites.erase(program_.names().defaultExport);
  std::vector<bool> hasFunctions(files);
  for (const Function& function : program_.functions()) hasFunctions[function.file] = function.parent != kNone;
  for (FileId file{0}; file < files && !sites.empty(); ++file) {
    if (linked_.files.roles()[file] != Role::Server || !hasFunctions[file]) continue;
    for (const auto& [name, function] : exportedFunctions(values_, file, false)) {
      const auto found = sites.find(name);
      if (found == sites.end() || program_.function(function).file != file) continue;
      for (const NodeId site : found->second) {
        if (!shareProcess(site, program_.function(function).node)) continue;
        // Many plug-in systems pass the hook its own name first.
        const Siblings arguments = Call(program_, site).arguments;
        const uint8_t first =
            arguments.at(1) != kNone && program_.parameter(function, program_.positionOf(arguments.last()) - 1) != kNone
                ? 0
                : 1;
        linked_.indirectCalls.push_back({site, function, Guess::HookName, first});
        heap_.enterFile(program_.fileOf(site));
        constraints_.bindArguments(arguments.from(first), false, function);
      }
    }
  }
}

void Guesses::matchMethods() {
  std::vector<Call> open;
  std::vector<bool> isWanted(program_.nameCount());
  for (const NodeId site : program_.all(Kind::Call)) {
    const Call call(program_, site);
    if (!program_.is(call.callee, Kind::Member) || heap_.isApart(site) || !isForeign(values_, call.callee) ||
        linked_.anyMembers[program_[call.callee].name()] != models::kNoPath)
      continue;
    open.push_back(call);
    isWanted[program_[call.callee].name()] = true;
  }
  std::map<Name, std::vector<ObjectId>> methods = methodsByName(heap_, isWanted);
  std::vector<bool> isLent(program_.nameCount());
  for (const auto& [name, definition] : recordMethods(values_)) {
    for (const ObjectId method : values_.objects(definition)) {
      if (name == kNone || heap_[method].function == kNone || heap_.isApart(definition)) continue;
      methods[name].push_back(method);
      isLent[name] = true;
    }
  }
  tsl::robin_map<std::string_view, Name> namesByText;
  for (const auto& [name, choices] : methods) namesByText[program_.text(name)] = name;
  std::vector<bool> isModelled(program_.nameCount());
  for (models::PathId path = 0; path < values_.library.size(); ++path) {
    for (const auto& member : values_.library[path].members) {
      if (const auto found = namesByText.find(member.first); found != namesByText.end())
        isModelled[found->second] = true;
    }
  }
  std::multimap<std::pair<Name, std::string>, ObjectId> byOwner;
  for (auto& [name, choices] : methods) {
    sortUnique(choices);
    for (const ObjectId method : choices) {
      const NodeId holder = program_[program_[heap_[method].site].parent].parent;
      if (program_.is(holder, Kind::Class)) byOwner.emplace(std::pair(name, plain(program_.textOf(holder))), method);
    }
  }

  std::vector<std::tuple<Call, ObjectId, Guess>> guesses;
  for (const Call& call : open) {
    const Name name = program_[call.callee].name();
    const auto found = methods.find(name);
    if (found == methods.end()) continue;
    const bool isUntraced = values_.objects(call.callee).empty();
    // `orderService.list()` spells its class. A library's `customers.list()` may do so by chance.
    const std::string_view receiver = program_.isCall(program_.unwrap(Member(program_, call.callee).object))
                                          ? ""
                                          : program_.lastName(Member(program_, call.callee).object);
    const bool maySpell = habits::wordsOf(receiver).size() > (isUntraced ? 0 : 1);
    const std::pair owner(name, plain(receiver));
    if (maySpell && byOwner.count(owner) == 1 && (found->second.size() > 1 || !isUntraced || isModelled[name])) {
      guesses.emplace_back(call, byOwner.find(owner)->second, Guess::OwnerName);
    } else if (found->second.size() == 1 && (isLent[name] || (isUntraced && !isModelled[name]))) {
      guesses.emplace_back(call, found->second[0], Guess::UniqueName);
    }
  }
  for (const auto& [call, method, guess] : guesses) {
    if (!shareProcess(call.node, heap_[method].site)) continue;
    linked_.indirectCalls.push_back({call.node, heap_[method].function, guess});
    constraints_.invoke(call, method);
  }
}

}  // namespace stallcheck::link
