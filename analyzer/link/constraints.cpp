#include "link/constraints.h"

#include "support/cancellation.h"

namespace stallcheck::link {

using Do = Watch::Kind;

static bool hasMethods(const Program& program, NodeId type) {
  for (NodeId node = type; node < program[type].after; ++node) {
    const NodeId user = program[node].parent;
    if (!program.is(node, Kind::Function) || (program[user].flags & (ir::kGetter | ir::kSetter)) != 0) continue;
    if ((program.is(user, Kind::Property) || program.is(user, Kind::Assign)) &&
        (program.function(program[node].defined()).flags & ir::kConstructor) == 0)
      return true;
  }
  return false;
}

// The texts that a computed key can be, with `*` for each unknown part.
static std::vector<std::string> keysOf(const Program& program, NodeId key, int depth = 0) {
  constexpr size_t kMaxKeys = 32;
  key = program.unwrap(key);
  if (key == kNone || depth > 4) return {"*"};
  if (program.is(key, Kind::String)) return {std::string(program.textOf(key))};
  std::vector<std::string> keys;
  const auto addChoice = [&](NodeId part) {
    if (!program.is(program.unwrap(part), Kind::Null))
      std::ranges::move(keysOf(program, part, depth + 1), std::back_inserter(keys));
  };
  if (program.is(key, Kind::If)) {
    for (const NodeId branch : program.children(key).from(1)) addChoice(branch);
  } else if (program.is(key, Kind::Variable) && program.definitions(program[key].variable()).size() <= 4) {
    for (const NodeId definition : program.definitions(program[key].variable())) {
      if (!program.is(definition, Kind::Assign) || program[definition].op != Op::None) return {"*"};
      addChoice(Assign(program, definition).value);
    }
  } else if (program.is(key, Kind::Template) || (program.is(key, Kind::Binary) && program[key].op == Op::Add)) {
    keys.emplace_back();
    for (const NodeId part : program.children(key)) {
      const std::vector<std::string> endings = keysOf(program, part, depth + 1);
      if (keys.size() * endings.size() > kMaxKeys) return {"*"};
      for (const std::string& start : std::exchange(keys, {})) {
        for (const std::string& ending : endings) keys.push_back(start + ending);
      }
    }
  }
  return keys.empty() || keys.size() > kMaxKeys ? std::vector<std::string>{"*"} : keys;
}

Constraints::Constraints(Values& values, const Imports& imports, Linked& linked)
    : values_(values),
      program_(values.program),
      library_(values.library),
      heap_(values.heap),
      imports_(imports),
      linked_(linked),
      foreign_(heap_.holding(Heap::kForeign)),
      variableSlots_(program_.variableCount(), kNone),
      thisSlots_(program_.functions().size(), kNone),
      hasHome_(program_.functions().size()),
      wrapped_(program_.functions().size(), kNone) {
  values_.returnSlots.assign(program_.functions().size(), kNone);
  for (const Function& function : program_.functions()) functionNames_.push_back(function.name);
  sortUnique(functionNames_);
  const auto files = FileId(program_.units().size());
  for (FileId file{0}; file < files; ++file) {
    const NodeId root = program_.function(program_.topLevel(file)).node;
    modules_.push_back(
        heap_.newObject({.kind = Object::Kind::Module, .behaves = true, .site = root, .offersAll = false}));
    values_.exportSlots.push_back(heap_.holding(modules_.back()));
  }
  for (file_ = FileId(0); file_ < files; ++file_) {
    throwIfCancelled();
    heap_.enterFile(file_);
    visit(program_.function(program_.topLevel(file_)).node);
  }
  applyOwnModels();
  solve();
  useHierarchy();
}

bool Constraints::solve() {
  return heap_.solve([this](uint32_t task, ObjectId object) { perform(task, object); });
}

Slot Constraints::variableSlot(VariableId variable) {
  if (variableSlots_[variable] == kNone)
    variableSlots_[variable] = heap_.newSlot(program_.variable(variable).function == kNone ? kNone : file_);
  return variableSlots_[variable];
}

Slot Constraints::thisSlot(FunctionId function) {
  if (thisSlots_[function] == kNone) heap_.markAsThis(thisSlots_[function] = heap_.newSlot());
  return thisSlots_[function];
}

Slot Constraints::returnSlot(FunctionId function) {
  if (values_.returnSlots[function] == kNone) values_.returnSlots[function] = heap_.newSlot();
  return values_.returnSlots[function];
}

Slot Constraints::either(Slot left, Slot right) {
  if (left == kNone || right == kNone || left == right) return left == kNone ? right : left;
  const Slot both = heap_.newSlot();
  heap_.copy(left, both);
  heap_.copy(right, both);
  return both;
}

Slot Constraints::visit(NodeId node) {
  if (node == kNone) return kNone;
  if (program_.inSkeleton()[node] != 0) return values_.slots[node] = evaluate(node);
  for (const NodeId child : program_.children(node)) visit(child);
  return kNone;
}

Slot Constraints::evaluate(NodeId node) {
  const Node& at = program_[node];
  switch (at.kind) {
    case Kind::Variable:
      visit(Member(program_, node).object);
      return variableSlot(at.variable());
    case Kind::Global:
      return visitGlobal(node);
    case Kind::Regex: {
      const models::PathId type = library_.result(library_.member(library_.root("global"), "RegExp"));
      return heap_.holding(
          heap_.newObject({.kind = Object::Kind::Library, .behaves = true, .site = node, .path = type}));
    }
    case Kind::Import:
      return visitImport(node);
    case Kind::Exports:
      return values_.exportSlots[file_];
    case Kind::This:
      return thisSlot(program_.thisOwner(at.function));
    case Kind::Super:
      return visitSuper(node);
    case Kind::Member:
      return visitMember(node);
    case Kind::Index:
      return visitIndex(node);
    case Kind::Call:
    case Kind::New:
      return visitCall(node);
    case Kind::Function:
      return visitFunction(node);
    case Kind::Parameter:
      return visitParameter(node);
    case Kind::Class:
      return visitClass(node);
    case Kind::Object:
      return visitObject(node);
    case Kind::Array:
      return visitArray(node);
    case Kind::Spread:
      return heap_.derive(visit(Unary(program_, node).operand), Do::LoadElements);
    case Kind::Assign:
      return visitAssign(node);
    case Kind::Await:
      return heap_.derive(visit(Unary(program_, node).operand), Do::Await);
    case Kind::Typed:
      return visitTyped(node);
    case Kind::Type:
      return visitType(node);
    case Kind::Binary: {
      const Slot left = visit(Binary(program_, node).left);
      const Slot right = visit(Binary(program_, node).right);
      if (at.op == Op::And) return right;
      return at.op == Op::Or || at.op == Op::Nullish ? either(left, right) : kNone;
    }
    case Kind::If: {
      visit(If(program_, node).condition);
      const Slot then = visit(If(program_, node).then);
      return either(then, visit(If(program_, node).otherwise));
    }
    case Kind::ForEach: {
      const Slot item = visit(ForEach(program_, node).variable);
      const Slot collection = visit(ForEach(program_, node).collection);
      if ((at.flags & ir::kKeys) == 0 && item != kNone) heap_.watch(collection, {Do::LoadElements, item});
      visit(ForEach(program_, node).body);
      return kNone;
    }
    case Kind::Return:
      if (const Slot value = visit(Unary(program_, node).operand);
          value != kNone && !isResultOfEachCall(Unary(program_, node).operand))
        heap_.copy(value, returnSlot(at.function));
      return kNone;
    case Kind::ExportAll:
      heap_.watch(visit(Unary(program_, node).operand), {Do::BecomeBase, kNone, modules_[file_]});
      return kNone;
    case Kind::Decorate:
      visitDecorate(node);
      return kNone;
    default: {
      Slot last = kNone;
      for (const NodeId child : program_.children(node)) last = visit(child);
      return at.kind == Kind::Block ? last : kNone;
    }
  }
}

Slot Constraints::visitGlobal(NodeId node) {
  visit(Member(program_, node).object);
  const Name name = program_[node].name();
  const bool isJavaScript = program_.units()[file_].module->language == ir::Language::JavaScript;
  const auto [entry, added] = sharedSlots_.try_emplace(pairKey(isJavaScript ? 0 : 1, name), foreign_);
  const models::PathId root = added ? library_.root(isJavaScript ? "global" : "cxx") : models::kNoPath;
  if (root == models::kNoPath) return entry->second;
  const models::PathId path = library_.member(root, program_.text(name));
  const Slot slot = entry.value() = heap_.holding(heap_.libraryValue(path));
  // `global.services = …` in one file is `services` in all.
  for (const char* holder : {"global", "globalThis"}) {
    if (isJavaScript && path == models::kNoPath)
      heap_.copy(heap_.field(heap_.libraryValue(library_.member(root, holder)), name), slot);
  }
  return slot;
}

Slot Constraints::visitImport(NodeId node) {
  const Name specifier = program_[node].name();
  if (specifier == kNone) {
    visit(Unary(program_, node).operand);
    const Slot any = heap_.newSlot();
    for (const FileId file : imports_.targets(node)) heap_.copy(values_.exportSlots[file], any);
    return any;
  }
  const auto [entry, added] = sharedSlots_.try_emplace(pairKey(2, specifier), foreign_);
  if (added) entry.value() = heap_.holding(heap_.libraryValue(library_.module(program_.text(specifier))));
  const Slot library = entry->second;
  if (imports_.targets(node).empty()) return library;
  const FileId file = imports_.targets(node)[0];
  values_.imported[node] = file;
  return values_.exportSlots[file];
}

Slot Constraints::visitMember(NodeId node) {
  const Slot object = visit(Member(program_, node).object);
  const Name name = program_[node].name();
  const bool isCalled = isCallee(program_, node);  // as a validator's `.length(8)` is
  if (object == kNone || (name == program_.names().length && !isCalled)) return kNone;
  return load(object, name);
}

Slot Constraints::load(Slot object, Name name) {
  if (object == foreign_) return foreign_;
  const auto [entry, added] = loads_.try_emplace(pairKey(object, name), kNone);
  if (!added) return entry->second;
  const Slot result = entry.value() = heap_.derive(object, Do::Load, name);
  if (name == program_.names().defaultExport) heap_.watch(object, {Do::Default, result});
  return result;
}

// Nothing when the key can be any name. One with unknown parts is only matched where it picks a function to call.
std::optional<std::vector<Name>> Constraints::namesOf(NodeId key, bool isCalled) const {
  std::vector<Name> names;
  for (const std::string& pattern : keysOf(program_, key)) {
    const auto unknown = static_cast<size_t>(std::ranges::count(pattern, '*'));
    if (unknown > 0 && (!isCalled || pattern.size() < unknown + 2)) return std::nullopt;
    if (unknown == 0) names.push_back(program_.findInSkeleton(pattern));
    for (const Name name : unknown == 0 ? std::span<const Name>() : functionNames_) {
      if (models::matchesPattern(pattern, program_.text(name))) names.push_back(name);
    }
  }
  std::erase(names, kNone);
  return names;
}

Slot Constraints::visitIndex(NodeId node) {
  const Slot object = visit(Subscript(program_, node).object);
  const NodeId key = Subscript(program_, node).key;
  visit(key);
  if (object == kNone) return kNone;
  const NodeId user = program_.consumer(node);
  const bool isCalled = program_.isCall(user) && program_.unwrap(Call(program_, user).callee) == node;
  if (const std::optional<std::vector<Name>> keys = namesOf(key, isCalled)) {
    // What was stored under a computed key may have any name.
    const Slot result = heap_.derive(object, Do::LoadElements);
    for (const Name name : *keys) heap_.copy(load(object, name), result);
    return result;
  }
  const bool isBound = program_.is(user, Kind::Member) && program_[user].name() == program_.names().bind;
  const bool byPosition = program_.is(key, Kind::Number);
  const Slot result =
      heap_.derive(object, byPosition ? Do::LoadElements : Do::LoadAny, isCalled || isBound ? Heap::kCalled : kNone);
  // A map's elements are its values, so the `value` of `for (const [key, value] of map)` is the element itself.
  if (byPosition && program_.number(key) == 1 && program_.is(Subscript(program_, node).object, Kind::Variable) &&
      program_.variable(program_[Subscript(program_, node).object].variable()).name == kNone &&
      program_.soleValue(Subscript(program_, node).object) == kNone) {
    heap_.copy(object, result);
  }
  return result;
}

Slot Constraints::visitParameter(NodeId node) {
  const Slot slot = variableSlot(program_[node].variable());
  for (const NodeId child : program_.children(node))
    program_.is(child, Kind::Type) ? declareType(slot, visit(child)) : heap_.copy(visit(child), slot);
  if ((program_[node].flags & ir::kRest) != 0)
    heap_.add(slot, heap_.newObject({.kind = Object::Kind::List, .site = node}));
  return slot;
}

Slot Constraints::visitFunction(NodeId node) {
  const FunctionId function = program_[node].defined();
  for (const NodeId child : program_.children(node)) {
    const Slot slot = visit(child);
    if (program_.is(child, Kind::Type) && slot != kNone) declareType(returnSlot(function), slot);
  }
  return heap_.holding(
      heap_.newObject({.kind = Object::Kind::Function, .behaves = true, .site = node, .function = function}));
}

Slot Constraints::visitSuper(NodeId node) {
  const NodeId owner = program_.classAround(node);
  if (owner == kNone) return kNone;
  const Slot base = values_.slots[Class(program_, owner).base];
  if (!program_.is(program_[node].parent, Kind::Member)) return base;
  return either(base, heap_.derive(base, Do::Load, program_.names().prototype));
}

Slot Constraints::visitClass(NodeId node) {
  const bool isInterface = (program_[node].flags & ir::kInterface) != 0;
  const ObjectId constructor = heap_.newObject(
      {.kind = Object::Kind::Function, .behaves = !isInterface, .isInterface = isInterface, .site = node});
  const ObjectId instance = heap_.instanceOf(constructor);
  // Without methods it is a record, and the hundred entities of one base class must not fill every slot.
  heap_.edit(instance).behaves = !isInterface && hasMethods(program_, node);
  for (const NodeId member : program_.children(node)) {
    if (member != Class(program_, node).base && !program_.is(member, Kind::Type)) {
      visitClassMember(member, constructor);
    } else if (member == Class(program_, node).base && isInterface) {
      heap_.copy(visit(member), heap_.self(instance));
    } else if (member == Class(program_, node).base) {
      heap_.watch(visit(member), {Do::BecomeBase, kNone, constructor});
      when(values_.slots[member], {Task::Kind::Extend, node, instance});
    } else if (program_[member].op == Op::NamedType) {
      when(visit(NamedType(program_, member).name), {Task::Kind::Extend, node, instance});
    }
  }
  if (!isInterface) classes_.push_back(node);
  return heap_.holding(constructor);
}

void Constraints::visitClassMember(NodeId member, ObjectId constructor) {
  const ObjectId holder = (program_[member].flags & ir::kStatic) != 0 ? constructor : heap_.instanceOf(constructor);
  if (!program_.is(member, Kind::Property)) {
    visit(member);
    return;
  }
  if (program_.is(Property(program_, member).value, Kind::Type)) {
    if (const Slot type = visit(Property(program_, member).value); type != kNone)
      declareType(heap_.ownField(holder, program_[member].name()), type);
    return;
  }
  defineProperty(member, holder);
  if (program_[member].name() == program_.names().constructor &&
      program_.is(Property(program_, member).value, Kind::Function)) {
    heap_.edit(constructor).function = program_[Property(program_, member).value].defined();
  }
}

void Constraints::defineProperty(NodeId property, ObjectId holder) {
  const Node& at = program_[property];
  const NodeId value = Property(program_, property).value;
  const Slot slot = visit(value);
  const bool isAccessor = (at.flags & (ir::kGetter | ir::kSetter)) != 0;
  // Plain data in a literal is found through the literal itself, so only what can hold an object needs a field.
  if (slot == kNone && heap_[holder].kind == Object::Kind::Plain && !program_.is(value, Kind::Number) &&
      !program_.is(value, Kind::String))
    return;
  const Slot field = heap_.ownField(holder, at.name(), isAccessor ? kNone : property);
  if (!isAccessor || !program_.is(value, Kind::Function)) heap_.copy(slot, field);
  if (!program_.is(value, Kind::Function)) return;
  const FunctionId function = program_[value].defined();
  if (heap_[holder].kind == Object::Kind::Plain) heap_.edit(holder).behaves = true;
  hasHome_[function] = true;
  if (thisSlots_[function] != kNone) watchLater(heap_.self(holder), {Do::Copy, thisSlots_[function]});
  if ((at.flags & ir::kGetter) != 0) {
    heap_.copy(values_.returnSlots[function], field);
    linked_.getters.try_emplace(pairKey(holder, at.name()), function);
  }
}

Slot Constraints::visitObject(NodeId node) {
  const ObjectId object = heap_.newObject({.site = node, .isTopLevel = program_.functionAt(node).parent == kNone});
  const NodeId user = program_.consumer(node);
  if (program_.is(user, Kind::Assign) && program_.is(program_.rootOf(Assign(program_, user).target), Kind::Exports))
    heap_.edit(object).behaves = true;
  for (const NodeId member : program_.children(node)) {
    if (program_.is(member, Kind::Property)) {
      defineProperty(member, object);
    } else if (program_.is(member, Kind::Spread)) {
      heap_.watch(visit(Unary(program_, member).operand), {Do::BecomeBase, kNone, object});
    } else if (program_.is(member, Kind::Computed)) {
      visit(Property(program_, member).key);
      if (const Slot value = visit(Property(program_, member).value); value != kNone)
        heap_.copy(value, heap_.elements(object));
    } else {
      visit(member);
    }
  }
  return heap_.holding(object);
}

Slot Constraints::visitArray(NodeId node) {
  const ObjectId list = heap_.newObject(
      {.kind = Object::Kind::List, .site = node, .isTopLevel = program_.functionAt(node).parent == kNone});
  for (const NodeId element : program_.children(node)) {
    if (const Slot value = visit(element); value != kNone) heap_.copy(value, heap_.elements(list));
  }
  return heap_.holding(list);
}

Slot Constraints::visitAssign(NodeId node) {
  const NodeId target = Assign(program_, node).target;
  const NodeId source = Assign(program_, node).value;
  const Op op = program_[node].op;
  const Slot evaluated = visit(source);
  const Slot value = op == Op::None || op == Op::Or || op == Op::Nullish || op == Op::And ? evaluated : kNone;
  if (program_.is(target, Kind::Member)) {
    const Slot object = visit(Member(program_, target).object);
    const Name name = program_[target].name();
    const bool keepsParameter = op == Op::None && program_.is(Member(program_, target).object, Kind::This) &&
                                (program_.functionAt(node).flags & ir::kConstructor) != 0 &&
                                program_.parameterRead(source) != kNone &&
                                program_.definitions(program_[source].variable()).size() == 1 &&
                                (program_[program_.parameterRead(source)].flags & ir::kRest) == 0 &&
                                program_.variable(program_[source].variable()).function == program_[node].function;
    keepsParameter ? parameterStores_.push_back(node) : heap_.watch(object, {Do::Store, value, name, node});
    if (name == program_.names().defaultExport && program_.is(Member(program_, target).object, Kind::Exports))
      heap_.edit(modules_[file_]).hasDefault = true;
    if (program_.is(source, Kind::Function) && thisSlots_[program_[source].defined()] != kNone) {
      hasHome_[program_[source].defined()] = true;
      heap_.watch(object, {Do::LoadSelf, thisSlots_[program_[source].defined()]});
    }
    return op == Op::None ? value : either(value, heap_.derive(object, Do::Load, name));
  }
  if (program_.is(target, Kind::Index)) {
    const Slot object = visit(Subscript(program_, target).object);
    visit(Subscript(program_, target).key);
    heap_.watch(object, {Do::StoreElement, value, kNone, node});
    return op == Op::None ? value : either(value, heap_.derive(object, Do::LoadElements));
  }
  const Slot place = visit(target);
  if (!program_.is(target, Kind::Global)) heap_.copy(value, place);
  return op == Op::None && !program_.is(target, Kind::Exports) ? value : place;
}

}  // namespace stallcheck::link
