#include <algorithm>

#include "link/constraints.h"

namespace stallcheck::link {

using Do = Watch::Kind;
using models::Access;
using models::Shape;

Slot Constraints::operandSlot(const Call* call, const models::Operand& operand) {
  Slot slot = kNone;
  if (operand.base == models::Operand::Base::Type) {
    const auto [entry, added] = sharedSlots_.try_emplace(pairKey(3, operand.index), kNone);
    if (added) entry.value() = heap_.holding(heap_.libraryValue(operand.index));
    slot = entry->second;
  } else if (call != nullptr && operand.base == models::Operand::Base::ArgumentsFrom) {
    for (const NodeId node : call->arguments.from(operand.index)) slot = either(slot, values_.slots[node]);
  } else if (call != nullptr && call->base(operand) != kNone) {
    slot = values_.slots[call->base(operand)];
  }
  for (const Access& step : operand.steps) {
    if (slot == kNone) break;
    if (step.kind == Access::Kind::Field) {
      const Name name = program_.findInSkeleton(step.field);
      slot = name == kNone ? kNone : heap_.derive(slot, Do::Load, name);
    } else if (step.kind == Access::Kind::Call) {
      const Slot result = heap_.newSlot();
      when(std::exchange(slot, result), {Task::Kind::Returns, call == nullptr ? kNone : call->node, result});
    } else {
      slot = heap_.derive(slot, step.kind == Access::Kind::AnyField ? Do::LoadAny : Do::LoadElements, 1);
    }
  }
  return slot;
}

void Constraints::flow(const Call* call, const models::Operands& from, Slot to) {
  for (const models::Operand& operand : from) heap_.copy(operandSlot(call, operand), to);
}

void Constraints::bindCallback(const Call* call, const models::Callback& callback, FunctionId function) {
  if (call != nullptr && heap_.isApart(call->node) && !heap_.isApart(program_.function(function).node)) return;
  const size_t bound = call == nullptr ? 0 : call->firstParameter(program_, callback, function);
  for (size_t index = 0; index < callback.params.size(); ++index) {
    const NodeId parameter = program_.parameter(function, index + bound);
    if (parameter == kNone) return;
    const Do how = callback.when == models::When::Microtask ? Do::Await : Do::Copy;
    for (const models::Operand& operand : callback.params[index]) {
      heap_.watch(operandSlot(call, operand), {how, values_.slots[parameter]});
      if (operand.base != models::Operand::Base::Type || !operand.steps.empty()) continue;
      // Of several registrations, the same one must count in any order.
      const auto known = linked_.receives.try_emplace(parameter, operand.index).first;
      if (&operand == callback.params[index].data()) known.value() = std::min(known->second, operand.index);
    }
  }
}

// A project's model may describe its own C or C++ functions, whose Symbols are named without their namespaces.
void Constraints::applyOwnModels() {
  for (const auto& [path, model] : library_.ownFunctions()) {
    for (VariableId symbol{0}; symbol < program_.variableCount(); ++symbol) {
      if (program_.variable(symbol).function != kNone || variableSlots_[symbol] == kNone) continue;
      const std::string name(program_.text(program_.variable(symbol).name));
      if (path == name || path.ends_with("::" + name)) heap_.add(variableSlots_[symbol], heap_.libraryValue(model));
    }
  }
}

// A function that goes into an unknown library call may come out wrapped, as from `asyncHandler(fn)`.
void Constraints::invokeForeign(const Call& call) {
  const NodeId user = program_[call.node].parent;
  if (program_.is(user, Kind::Block)) return;
  const Slot result = values_.slots[call.node];
  const bool isBuiltIn =
      program_.is(call.callee, Kind::Member) && linked_.anyMembers[program_[call.callee].name()] != models::kNoPath;
  heap_.add(result, Heap::kForeign);
  if (isBuiltIn || program_.is(user, Kind::Await) || program_.is(call.node, Kind::New)) return;
  for (const NodeId argument : call.arguments) {
    if (!program_.is(argument, Kind::Object)) heap_.watch(values_.slots[argument], {Do::CopyFunctions, result});
  }
}

void Constraints::invokeLibrary(const Call& call, models::PathId path, bool byName) {
  const models::Api* api = values_.choose(call, path);
  const Slot result = values_.slots[call.node];
  Object made{.kind = Object::Kind::Library, .behaves = true, .site = call.node, .path = library_.result(path)};
  if (api == nullptr) {
    if (made.path != models::kNoPath) heap_.add(result, heap_.newObject(made));
    if (made.path == models::kNoPath && !byName) invokeForeign(call);
    return;
  }

  const bool makesObject = api->makes && api->makes->type != Shape::Text && api->makes->type != Shape::Number;
  if (made.path == models::kNoPath)
    made.kind = makesObject && api->makes->type == Shape::Object ? Object::Kind::Plain : Object::Kind::List;
  if (made.path == models::kNoPath || makesObject) made.behaves = false;
  if (made.path != models::kNoPath || makesObject || api->limit || api->compiles) {
    const ObjectId object = heap_.newObject(made);
    heap_.add(result, object);
    if (makesObject) {
      if (!api->makes->items.empty()) flow(&call, api->makes->items, heap_.elements(object));
      for (const models::Operand& from : api->makes->copies)
        heap_.watch(operandSlot(&call, from), {Do::BecomeBase, kNone, object});
    }
  } else if (!byName && api->returns.empty() && !api->makes && !program_.is(program_[call.node].parent, Kind::Block)) {
    heap_.add(result, Heap::kForeign);
  }
  flow(&call, api->inherits && !api->returns.empty() ? api->inherits->to : api->returns, result);
  if (api->trait == models::Trait::Promises) {
    for (const NodeId value : resolvedValues(program_, call)) heap_.copy(values_.slots[value], result);
  }

  if (api->adds && !api->adds->to.empty() && (api->adds->from.empty() || call.base(api->adds->from[0]) != kNone)) {
    Slot items = kNone;
    for (const models::Operand& operand : api->adds->from) items = either(items, operandSlot(&call, operand));
    heap_.watch(operandSlot(&call, api->adds->to[0]), {Do::StoreElement, items, kNone, call.node});
  }
  if (api->sets && !api->sets->to.empty() && !api->sets->from.empty()) {
    const Name name = program_.findInSkeleton(values_.text(values_.expression(call, api->sets->key)).value_or(""));
    const Slot value = operandSlot(&call, api->sets->from[0]);
    if (name != kNone) heap_.watch(operandSlot(&call, api->sets->to[0]), {Do::Store, value, name});
  }
  if (api->inherits && !api->inherits->to.empty()) {
    const auto side = [&](const models::Operand& operand) {
      const Slot slot = operandSlot(&call, operand);
      return api->inherits->instances ? heap_.derive(slot, Do::Load, program_.names().prototype) : slot;
    };
    for (const models::Operand& from : api->inherits->from) {
      if (const Slot base = side(from); base != kNone) heap_.watch(side(api->inherits->to[0]), {Do::Inherit, base});
    }
  }
  for (const models::Callback& callback : api->calls) {
    if (callback.when == models::When::Event) listeners.push_back(call.node);
    if (callback.params.empty() && callback.entry.empty()) continue;
    for (const models::Operand& operand : callback.function) {
      const Slot functions = operandSlot(&call, operand);
      when(functions, {Task::Kind::Callback, call.node, kNone, &callback});
      if (!callback.entry.empty())
        when(heap_.derive(functions, Do::LoadElements), {Task::Kind::Callback, call.node, kNone, &callback});
    }
  }
  if (!api->emits.empty()) emits.push_back(call.node);
}

}  // namespace stallcheck::link
