#include <algorithm>

#include "habits/habits.h"
#include "ir/signature.h"
#include "link/constraints.h"
#include "link/folder_imports.h"

namespace stallcheck::link {

using Do = Watch::Kind;

void Constraints::when(Slot slot, const Task& task) {
  if (slot == kNone) return;
  tasks_.push_back(task);
  const Watch watch{Do::Custom, kNone, static_cast<uint32_t>(tasks_.size() - 1)};
  task.kind == Task::Kind::Extend ? heap_.watch(slot, watch) : watchLater(slot, watch);
}

Slot Constraints::visitCall(NodeId node) {
  for (const NodeId child : program_.children(node)) visit(child);
  const Slot result = values_.slots[node] = heap_.newSlot();
  const Call call(program_, node);
  when(values_.slots[call.callee], {Task::Kind::Invoke, node});
  if (call.rebindsThis) when(values_.slots[CallSite(program_, node).callee], {Task::Kind::InvokeOwn, node});
  if (const std::vector<FileId> files = folderImports(program_, node); !files.empty()) {
    // A loader gives a table, a list, or a list of pairs, so this stands for each pair too.
    const ObjectId table = heap_.newObject({.behaves = true, .site = node});
    heap_.add(result, table);
    heap_.add(heap_.elements(table), table);
    for (const FileId file : files) heap_.copy(values_.exportSlots[file], heap_.elements(table));
  }
  static const habits::Words& kLookups = habits::list("lookup-methods");
  if (!call.arguments.empty() && kLookups.contains(program_.lastName(node)) &&
      !program_.is(call.receiver, Kind::Global))
    when(values_.slots[call.arguments.at(0)], {Task::Kind::Instances, node, result});
  if (program_.is(call.callee, Kind::Global) && program_.textOf(call.callee) == "Proxy") visitProxy(call);
  if (!program_.is(call.callee, Kind::Member)) return result;
  const Name name = program_[call.callee].name();
  if (linked_.anyMembers[name] != models::kNoPath) invokeLibrary(call, linked_.anyMembers[name], true);
  if (name == program_.names().bind && !call.arguments.empty()) {
    when(values_.slots[call.receiver], {Task::Kind::BindThis, node, values_.slots[call.arguments.at(0)]});
  }
  return result;
}

// A proxy has the members of whatever its `get` looks the name up in.
void Constraints::visitProxy(const Call& call) {
  const NodeId trap = values_.property(call.arguments.at(1), "get");
  const NodeId name = program_.is(trap, Kind::Function) ? program_.parameter(program_[trap].defined(), 1) : kNone;
  if (name == kNone || trap > program_[call.node].after) return;
  const Slot result = values_.slots[call.node];
  for (NodeId node = trap; node < program_[trap].after; ++node) {
    const bool reflects = !CallSite(program_, node).method().empty() &&
                          program_.lastName(CallSite(program_, node).object) == "Reflect" &&
                          CallSite(program_, node).argument(1) != kNone;
    if (!reflects && !program_.is(node, Kind::Index)) continue;
    const NodeId holder = reflects ? CallSite(program_, node).argument(0) : Subscript(program_, node).object;
    if (program_.parameterRead(program_.unwrap(program_[holder].after)) == name)
      heap_.copy(values_.slots[holder], result);
  }
}

std::vector<NodeId> Constraints::callsOfOwnMethods() const {
  std::vector<NodeId> calls;
  for (const NodeId node : program_.all(Kind::Call)) {
    if (!Call(program_, node).rebindsThis) continue;
    bool isFunction = false;
    for (const ObjectId object : values_.objects(CallSite(program_, node).object))
      isFunction |= program_.is(heap_[object].site, Kind::Function);
    if (!isFunction && !values_.functions(CallSite(program_, node).callee).empty()) calls.push_back(node);
  }
  return calls;
}

void Constraints::visitDecorate(NodeId node) {
  for (const NodeId child : program_.children(node)) visit(child);
  when(values_.slots[program_.is(Decorate(program_, node).decorator, Kind::Type) ? Decorate(program_, node).target
                                                                                 : Decorate(program_, node).decorator],
       {Task::Kind::Decorate, node});
}

// `object` is the class when the decorator is a parameter's Type, and else the project's own decorator function.
void Constraints::decorate(NodeId node, ObjectId object) {
  const FunctionId function = heap_[object].function;
  const NodeId position = Decorate(program_, node).position;
  const bool onClass = program_[node].name() == kNone;
  if (heap_.isApart(node) && !heap_.isApart(heap_[object].site)) return;
  if (program_.is(Decorate(program_, node).decorator, Kind::Type)) {
    const NodeId parameter = onClass && position != kNone
                                 ? program_.parameter(function, static_cast<size_t>(program_.number(position)))
                                 : kNone;
    if (parameter != kNone) heap_.copy(values_.slots[Decorate(program_, node).decorator], values_.slots[parameter]);
  } else if (const NodeId parameter = program_.parameter(function, 0); parameter != kNone && position == kNone) {
    const Slot type = values_.slots[Decorate(program_, node).target];
    heap_.copy(onClass ? type : heap_.derive(type, Do::Load, program_.names().prototype), values_.slots[parameter]);
  }
}

void Constraints::perform(uint32_t index, ObjectId object) {
  const Task task = tasks_[index];
  const FunctionId function = heap_[object].function;
  heap_.enterFile(task.node == kNone ? kNone : program_.fileOf(task.node));
  switch (task.kind) {
    case Task::Kind::Invoke:
    case Task::Kind::InvokeBase:
      return invoke(Call(program_, task.node), object, task.kind == Task::Kind::InvokeBase);
    case Task::Kind::InvokeOwn:
      if (function != kNone) invoke(Call(program_, task.node, true), object);
      return;
    case Task::Kind::Callback:
      if (function != kNone) {
        const Call call(program_, task.node);
        bindCallback(&call, *task.callback, function);
      }
      return;
    case Task::Kind::Returns:
      if (function != kNone) heap_.copy(values_.returnSlots[function], Slot(task.target));
      if (heap_[object].kind == Object::Kind::Function && program_.is(heap_[object].site, Kind::Class))
        heap_.add(Slot(task.target), heap_.instanceOf(object));
      return;
    case Task::Kind::Instances:
      if (heap_[object].kind == Object::Kind::Function && program_.is(heap_[object].site, Kind::Class))
        heap_.copy(heap_.self(heap_.instanceOf(object)), Slot(task.target));
      return;
    case Task::Kind::BindThis:
      if (heap_.isApart(task.node) && !heap_.isApart(heap_[object].site)) return;
      if (function != kNone && !hasHome_[function]) heap_.copy(Slot(task.target), thisSlots_[function]);
      if (function != kNone) bindArguments(Call(program_, task.node).arguments.from(1), false, function);
      return;
    case Task::Kind::Extend:
      return extend(ObjectId(task.target), object);
    case Task::Kind::Decorate:
      return decorate(task.node, object);
  }
}

void Constraints::invoke(const Call& call, ObjectId callee, bool asBase) {
  const NodeId node = call.node;
  heap_.enterFile(program_.fileOf(node));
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
  const bool flowsIn = !heap_.isApart(node) || heap_.isApart(target.site);
  if (target.function == kNone) {
    if (const auto fields = inheritedFields_.find(callee); fields != inheritedFields_.end() && flowsIn) {
      for (const auto& [position, slot] : fields->second) {
        const NodeId argument = call.arguments.at(program_.is(call.arguments.at(0), Kind::Spread) ? 0 : position);
        if (argument != kNone) heap_.copy(values_.slots[argument], slot);
      }
    }
    // Without a constructor of its own, a class runs its base's. Only a class can lead here again, so cycles are cut.
    const bool seen = !loads_.try_emplace(pairKey(kNone - 1 - callee, node), kNone).second;
    if (!target.isInterface && !seen)
      when(values_.slots[Class(program_, target.site).base], {Task::Kind::InvokeBase, node});
    return;
  }
  if (asBase) linked_.inheritedConstructors.emplace_back(node, target.function);
  takeResult(call, target.function);
  if (!flowsIn) return;
  bindArguments(call.arguments, call.spreads, target.function);
  if (const Slot self = thisSlots_[target.function]; self != kNone && !hasHome_[target.function]) {
    if (constructs) heap_.copy(heap_.self(heap_.instanceOf(callee)), self);
    if (!constructs && call.receiver != kNone) heap_.copy(values_.slots[call.receiver], self);
  }
}

// A helper that hands back its argument, or its callback's result, gives each call its own.
void Constraints::takeResult(const Call& call, FunctionId function) {
  const Slot result = values_.slots[call.node];
  const auto argumentFor = [&](NodeId parameter) {
    const NodeId argument = parameter == kNone ? kNone : call.arguments.at(program_.positionOf(parameter));
    return argument == kNone ? kNone : values_.slots[argument];
  };
  heap_.copy(values_.returnSlots[function], result);
  for (const NodeId value : program_.returns(function)) {
    heap_.copy(argumentFor(returnedParameter(value)), result);
    when(argumentFor(calledParameter(value)), {Task::Kind::Returns, call.node, result});
  }
  for (const NodeId parameter : program_.children(program_.function(function).node)) {
    if (program_.is(parameter, Kind::Parameter) && (program_[parameter].flags & ir::kGivesResult) != 0)
      when(argumentFor(parameter), {Task::Kind::Returns, call.node, result});
  }
  uint32_t wrapped = wrappedParameters(function);
  for (const NodeId argument : call.arguments) {
    if ((wrapped & 1U) != 0) heap_.watch(values_.slots[argument], {Do::CopyFunctions, result});
    if ((wrapped >>= 1U) == 0) break;
  }
}

void Constraints::bindArguments(Siblings arguments, bool spreads, FunctionId function) {
  NodeId parameter = program_.firstChild(program_.function(function).node);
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

// The Parameter that a named helper returns as it came or in a proxy, or kNone. Each call then gets its own argument.
NodeId Constraints::returnedParameter(NodeId value) const {
  value = program_.unwrap(value);
  // A `get` trap may answer from elsewhere, which only the proxy's own slot shows.
  if (program_.is(value, Kind::New) && program_.lastName(value) == "Proxy" &&
      values_.property(CallSite(program_, value).argument(1), "get") == kNone)
    value = program_.unwrap(CallSite(program_, value).argument(0));
  const NodeId parameter = program_.parameterRead(value);
  const bool isPlain =
      parameter != kNone && program_[parameter].function == program_[value].function &&
      program_.definitions(program_[value].variable()).size() == 1 && (program_[parameter].flags & ir::kRest) == 0 &&
      (program_.children(parameter).empty() || program_.is(program_.children(parameter).last(), Kind::Type));
  return isPlain && !program_.isCall(program_[program_.functionAt(value).node].parent) ? parameter : kNone;
}

// The Parameter whose result a named helper returns, or kNone.
NodeId Constraints::calledParameter(NodeId value) const {
  value = program_.unwrap(value);
  if (const NodeId sole = program_.soleValue(value);
      sole != kNone && program_[sole].function == program_[value].function)
    value = program_.unwrap(sole);
  return program_.is(value, Kind::Call) ? returnedParameter(Call(program_, value).callee) : kNone;
}

bool Constraints::isResultOfEachCall(NodeId value) const {
  for (const NodeId parameter : program_.children(program_.functionAt(value).node)) {
    if (program_.is(parameter, Kind::Parameter) && (program_[parameter].flags & ir::kGivesResult) != 0) return true;
  }
  return returnedParameter(value) != kNone || calledParameter(value) != kNone;
}

// A bit for each parameter that the function's returned closure calls, as in `fn => (req, res) => fn(req, res)`.
// The result of such a wrapper stands for its argument, so that each route keeps its own handler.
uint32_t Constraints::wrappedParameters(FunctionId function) {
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

}  // namespace stallcheck::link
