#include <algorithm>
#include <array>
#include <map>

#include "link/linker.h"

namespace stallcheck::link {
namespace {

using Do = Watch::Kind;

// Streams and sockets emit these too, so the name alone ties no listener to a project's `emit`.
bool isCommonEvent(std::string_view name) {
  constexpr std::array<std::string_view, 16> kNames{"abort", "change", "close",   "connect", "connection", "data",
                                                    "drain", "end",    "error",   "exit",    "finish",     "message",
                                                    "open",  "ready",  "request", "timeout"};
  return std::ranges::find(kNames, name) != kNames.end();
}

}  // namespace

void Linker::when(Slot slot, const Task& task) {
  if (slot == kNone) return;
  tasks_.push_back(task);
  heap_.watch(slot, {Do::Custom, kNone, static_cast<uint32_t>(tasks_.size() - 1)});
}

Slot Linker::visitCall(NodeId node) {
  for (const NodeId child : program_.children(node)) visit(child);
  const Slot result = values_.slots[node] = heap_.newSlot();
  const Call call(program_, node);
  when(values_.slots[call.callee], {Task::Kind::Invoke, node});
  if (!program_.is(call.callee, Kind::Member)) return result;
  const Name name = program_[call.callee].value;
  if (linked_.anyMembers[name] != models::kNoPath) invokeLibrary(call, linked_.anyMembers[name], true);
  if (name == program_.names().bind && !call.arguments.empty()) {
    when(values_.slots[call.receiver], {Task::Kind::BindThis, node, values_.slots[call.arguments.at(0)]});
  }
  return result;
}

void Linker::perform(uint32_t index, ObjectId object) {
  const Task task = tasks_[index];
  const FunctionId function = heap_[object].function;
  switch (task.kind) {
    case Task::Kind::Invoke:
    case Task::Kind::InvokeBase:
      return invoke(task.node, object, task.kind == Task::Kind::InvokeBase);
    case Task::Kind::Callback:
      if (function != kNone) {
        const Call call(program_, task.node);
        bindCallback(&call, *task.callback, function);
      }
      return;
    case Task::Kind::Returns:
      if (function != kNone) heap_.copy(values_.returnSlots[function], task.target);
      return;
    case Task::Kind::BindThis:
      if (function != kNone && !hasHome_[function]) heap_.copy(task.target, thisSlots_[function]);
      if (function != kNone) bindArguments(Call(program_, task.node).arguments.from(1), false, function);
      return;
    case Task::Kind::Extend:
      return extend(task.target, object);
    case Task::Kind::Decorate:
      return decorate(task.node, object);
  }
}

void Linker::extend(ObjectId instance, ObjectId base) {
  if (heap_[base].kind == Object::Kind::Function) {
    heap_.inherit(instance, heap_.instanceOf(base));
  } else if (heap_[base].kind == Object::Kind::Library) {
    for (const models::Api* api : library_.apis(heap_[base].path)) {
      if (!api->decorates.empty()) subclasses_.emplace_back(instance, api);
    }
    // Its own copy: the library's shared value would pass fields between unrelated subclasses.
    const models::PathId path = library_.result(heap_[base].path);
    if (path == models::kNoPath) return;
    heap_.inherit(
        instance,
        heap_.newObject({.kind = Object::Kind::Library, .behaves = true, .site = heap_[instance].site, .path = path}));
  }
}

void Linker::invoke(NodeId node, ObjectId callee, bool asBase) {
  const Call call(program_, node);
  const Object target = heap_[callee];
  if (target.kind != Object::Kind::Function) {
    if (asBase) return;
    if (target.kind == Object::Kind::Library) invokeLibrary(call, target.path, false);
    if (target.kind == Object::Kind::Foreign) invokeForeign(call);
    return;
  }
  const Slot result = values_.slots[node];
  const bool constructs = program_.is(node, Kind::New);
  if (constructs && !asBase) heap_.add(result, heap_.instanceOf(callee));
  if (target.function == kNone) {
    // Without a constructor of its own, a class runs its base's. Only a class can lead here again, so cycles are cut.
    const bool seen = !loads_.try_emplace(pairKey(kNone - 1 - callee, node), kNone).second;
    if (!target.isInterface && !seen) when(values_.slots[target.site + 1], {Task::Kind::InvokeBase, node});
    return;
  }
  if (asBase) linked_.inheritedConstructors.emplace_back(node, target.function);
  bindArguments(call.arguments, call.spreads, target.function);
  heap_.copy(values_.returnSlots[target.function], result);
  for (const NodeId value : program_.returns(target.function)) {
    const NodeId parameter = returnedParameter(value);
    const NodeId argument = parameter == kNone ? kNone : call.arguments.at(program_.positionOf(parameter));
    if (argument != kNone) heap_.copy(values_.slots[argument], result);
  }
  if (const Slot self = thisSlots_[target.function]; self != kNone && !hasHome_[target.function]) {
    if (constructs) heap_.copy(heap_.self(heap_.instanceOf(callee)), self);
    if (!constructs && call.receiver != kNone) heap_.copy(values_.slots[call.receiver], self);
  }
  uint32_t wrapped = wrappedParameters(target.function);
  for (const NodeId argument : call.arguments) {
    if ((wrapped & 1U) != 0) heap_.watch(values_.slots[argument], {Do::CopyFunctions, result});
    if ((wrapped >>= 1U) == 0) break;
  }
}

void Linker::bindArguments(Siblings arguments, bool spreads, FunctionId function) {
  NodeId parameter = program_.function(function).node + 1;
  for (const NodeId argument : arguments) {
    const bool many = spreads || program_.is(argument, Kind::Spread);
    const Slot value = spreads ? heap_.derive(values_.slots[argument], Do::LoadElements) : values_.slots[argument];
    for (NodeId into = parameter; program_.is(into, Kind::Parameter); into = program_[into].after) {
      if ((program_[into].flags & ir::kRest) != 0) {
        if (value != kNone) heap_.watch(values_.slots[into], {Do::StoreElement, value});
        break;
      }
      heap_.copy(value, values_.slots[into]);
      if (!many) {
        parameter = program_[into].after;
        break;
      }
    }
  }
}

// The Parameter that a named helper returns as it came, or kNone. Each call then gets its own argument back.
NodeId Linker::returnedParameter(NodeId value) const {
  value = program_.unwrap(value);
  const NodeId parameter = program_.parameterRead(value);
  const bool isPlain =
      parameter != kNone && program_[parameter].function == program_[value].function &&
      program_.definitions(program_[value].value).size() == 1 && (program_[parameter].flags & ir::kRest) == 0 &&
      (program_.children(parameter).empty() || program_.is(program_.children(parameter).last(), Kind::Type));
  return isPlain && !program_.isCall(program_[program_.functionAt(value).node].parent) ? parameter : kNone;
}

// A bit for each parameter that the function's returned closure calls, as in `fn => (req, res) => fn(req, res)`.
// The result of such a wrapper stands for its argument, so that each route keeps its own handler.
uint32_t Linker::wrappedParameters(FunctionId function) {
  uint32_t& bits = wrapped_[function];
  if (bits != kNone) return bits;
  bits = 0;
  for (const NodeId returned : program_.returns(function)) {
    NodeId closure = program_.unwrap(returned);
    if (const NodeId value = program_.soleValue(closure); value != kNone) closure = program_.unwrap(value);
    if (!program_.is(closure, Kind::Function) || program_[closure].function != function) continue;
    for (NodeId node = closure; node < program_[closure].after; ++node) {
      if (!program_.is(node, Kind::Call)) continue;
      const NodeId parameter = program_.parameterRead(Call(program_, node).callee);
      if (parameter == kNone || program_[parameter].function != function || program_.positionOf(parameter) > 30)
        continue;
      bits |= 1U << program_.positionOf(parameter);
      linked_.wrappedCalls.push_back(node);
    }
  }
  return bits;
}

void Linker::matchEvents() {
  std::map<std::string, std::vector<NodeId>> listeners;
  for (std::vector<NodeId>* sites : {&listeners_, &emits_}) {
    std::ranges::sort(*sites);
    sites->erase(std::unique(sites->begin(), sites->end()), sites->end());
  }
  for (const NodeId site : listeners_) {
    if (const auto name = values_.text(Call(program_, site).arguments.at(0))) listeners[*name].push_back(site);
  }
  const auto isTraced = [&](NodeId emitter) {
    for (const ObjectId object : values_.objects(emitter)) {
      if (object != Heap::kForeign && !heap_[object].isInterface) return true;
    }
    return false;
  };
  for (const NodeId site : std::vector(emits_)) {
    const Call emit(program_, site);
    const auto found = listeners.find(values_.text(emit.arguments.at(0)).value_or(""));
    if (found == listeners.end()) continue;
    for (const NodeId registration : found->second) {
      const Call listen(program_, registration);
      if (!values_.shareObject(emit.receiver, listen.receiver) &&
          (isCommonEvent(found->first) || (isTraced(emit.receiver) && isTraced(listen.receiver)))) {
        continue;
      }
      for (const FunctionId function : values_.functions(listen.arguments.at(1))) {
        linked_.indirectCalls.push_back({site, function, IndirectCall::Reason::Event, registration});
        bindArguments(emit.arguments.from(1), false, function);
      }
    }
  }
}

}  // namespace stallcheck::link
