#include "link/linker.h"

#include "link/computed_import.h"

namespace stallcheck::link {

using Do = Watch::Kind;

static bool hasMethods(const Program& program, NodeId type) {
  for (NodeId node = type; node < program[type].after; ++node) {
    const bool isAccessor = (program[node - 1].flags & (ir::kGetter | ir::kSetter)) != 0;
    if (!program.is(node, Kind::Function) || isAccessor) continue;
    const NodeId user = program[node].parent;
    if ((program.is(user, Kind::Property) || program.is(user, Kind::Assign)) &&
        (program.function(program[node].value).flags & ir::kConstructor) == 0)
      return true;
  }
  return false;
}

Linked linkProgram(Values& values, const ir::ImportResolver& resolve, const std::vector<bool>& entryFiles) {
  return Linker(values, resolve).run(entryFiles);
}

Linker::Linker(Values& values, const ir::ImportResolver& resolve)
    : values_(values),
      program_(values.program),
      library_(values.library),
      heap_(values.heap),
      resolve_(resolve),
      foreign_(heap_.holding(Heap::kForeign)),
      variableSlots_(program_.variableCount(), kNone),
      thisSlots_(program_.functions().size(), kNone),
      hasHome_(program_.functions().size()),
      wrapped_(program_.functions().size(), kNone) {
  values_.returnSlots.assign(program_.functions().size(), kNone);
  linked_.anyMembers.assign(program_.nameCount(), models::kNoPath);
  for (const auto& [text, path] : library_[library_.any()].members) {
    if (const Name name = program_.find(text); name != kNone) linked_.anyMembers[name] = path;
  }
}

Linked Linker::run(const std::vector<bool>& entryFiles) {
  const auto files = static_cast<FileId>(program_.units().size());
  for (FileId file = 0; file < files; ++file) {
    const NodeId root = program_.function(program_.topLevel(file)).node;
    modules_.push_back(heap_.newObject({.kind = Object::Kind::Module, .behaves = true, .site = root}));
    values_.exportSlots.push_back(heap_.holding(modules_.back()));
  }
  for (file_ = 0; file_ < files; ++file_) {
    heap_.enterFile(file_);
    visit(program_.function(program_.topLevel(file_)).node);
  }
  const std::function<void(uint32_t, ObjectId)> custom = [this](uint32_t task, ObjectId object) {
    perform(task, object);
  };
  heap_.solve(custom);
  values_.solved = true;
  applyDecorators();
  applyExports(entryFiles);
  matchEvents();
  heap_.solve(custom);
  applyShapes();
  heap_.solve(custom);
  guessByName();
  linked_.complete = heap_.solve(custom);
  std::ranges::sort(linked_.wrappedCalls);
  return std::move(linked_);
}

Slot Linker::variableSlot(VariableId variable) {
  if (variableSlots_[variable] == kNone) variableSlots_[variable] = heap_.newSlot();
  return variableSlots_[variable];
}

Slot Linker::thisSlot(FunctionId function) {
  if (thisSlots_[function] == kNone) thisSlots_[function] = heap_.newSlot();
  return thisSlots_[function];
}

Slot Linker::returnSlot(FunctionId function) {
  if (values_.returnSlots[function] == kNone) values_.returnSlots[function] = heap_.newSlot();
  return values_.returnSlots[function];
}

Slot Linker::either(Slot left, Slot right) {
  if (left == kNone || right == kNone || left == right) return left == kNone ? right : left;
  const Slot both = heap_.newSlot();
  heap_.copy(left, both);
  heap_.copy(right, both);
  return both;
}

Slot Linker::visit(NodeId node) { return node == kNone ? kNone : values_.slots[node] = evaluate(node); }

Slot Linker::evaluate(NodeId node) {
  const Node& at = program_[node];
  switch (at.kind) {
    case Kind::Variable:
      visit(program_.child(node, 0));
      return variableSlot(at.value);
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
    case Kind::Index: {
      const Slot object = visit(node + 1);
      visit(program_.second(node));
      const bool called = program_.isCall(at.parent) && node == at.parent + 1;
      const bool byPosition = program_.is(program_.second(node), Kind::Number);
      const Slot result = heap_.derive(object, byPosition ? Do::LoadElements : Do::LoadAny, called ? 1 : kNone);
      // A map's elements are its values, so the `value` of `for (const [key, value] of map)` is the element itself.
      if (byPosition && program_.number(program_.second(node)) == 1 && program_.is(node + 1, Kind::Variable) &&
          program_.variable(program_[node + 1].value).name == kNone && program_.soleValue(node + 1) == kNone) {
        heap_.copy(object, result);
      }
      return result;
    }
    case Kind::Call:
    case Kind::New:
      return visitCall(node);
    case Kind::Function:
      return visitFunction(node);
    case Kind::Parameter:
      for (const NodeId child : program_.children(node)) heap_.copy(visit(child), variableSlot(at.value));
      if ((at.flags & ir::kRest) != 0)
        heap_.add(variableSlot(at.value), heap_.newObject({.kind = Object::Kind::List, .site = node}));
      return variableSlot(at.value);
    case Kind::Class:
      return visitClass(node);
    case Kind::Object:
      return visitObject(node);
    case Kind::Array:
      return visitArray(node);
    case Kind::Spread:
      return heap_.derive(visit(node + 1), Do::LoadElements);
    case Kind::Assign:
      return visitAssign(node);
    case Kind::Await:
      return heap_.derive(visit(program_.child(node, 0)), Do::Await);
    case Kind::Typed: {
      const Slot value = visit(node + 1);
      const Slot type = visit(program_.second(node));
      // A literal is known exactly, and its type would only bring in the type's other implementations.
      return program_.is(node + 1, Kind::Object) || program_.is(node + 1, Kind::New) ? value : either(value, type);
    }
    case Kind::Type:
      return visitType(node);
    case Kind::Binary: {
      const Slot left = visit(node + 1);
      const Slot right = visit(program_.second(node));
      if (at.op == Op::And) return right;
      return at.op == Op::Or || at.op == Op::Nullish ? either(left, right) : kNone;
    }
    case Kind::If: {
      visit(node + 1);
      const Slot then = visit(program_.second(node));
      const Slot otherwise = visit(program_.child(node, 2));
      return program_.is(program_.second(node), Kind::Block) && program_.is(at.parent, Kind::Block)
                 ? kNone
                 : either(then, otherwise);
    }
    case Kind::ForEach: {
      const Slot item = visit(node + 1);
      const Slot collection = visit(program_.second(node));
      if ((at.flags & ir::kKeys) == 0 && item != kNone) heap_.watch(collection, {Do::LoadElements, item});
      visit(program_.child(node, 2));
      return kNone;
    }
    case Kind::Return:
      if (const Slot value = visit(program_.child(node, 0)); value != kNone && returnedParameter(node + 1) == kNone)
        heap_.copy(value, returnSlot(at.function));
      return kNone;
    case Kind::ExportAll:
      heap_.watch(visit(node + 1), {Do::BecomeBase, kNone, modules_[file_]});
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

Slot Linker::visitGlobal(NodeId node) {
  visit(program_.child(node, 0));
  const Name name = program_[node].value;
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

Slot Linker::visitImport(NodeId node) {
  const Name specifier = program_[node].value;
  if (specifier == kNone) {
    visit(program_.child(node, 0));
    const Slot any = heap_.newSlot();
    for (const FileId file : computedImports(program_, node, resolve_)) heap_.copy(values_.exportSlots[file], any);
    return any;
  }
  const auto [entry, added] = sharedSlots_.try_emplace(pairKey(2, specifier), foreign_);
  if (added) entry.value() = heap_.holding(heap_.libraryValue(library_.module(program_.text(specifier))));
  const Slot library = entry->second;
  const FileId file = resolve_(file_, program_.text(specifier));
  if (file == kNone) return library;
  values_.imported[node] = file;
  return values_.exportSlots[file];
}

Slot Linker::visitMember(NodeId node) {
  const Slot object = visit(node + 1);
  const Name name = program_[node].value;
  const bool isCalled = program_.isCall(node - 1);  // as a validator's `.length(8)` is
  if (object == kNone || (name == program_.names().length && !isCalled)) return kNone;
  if (object == foreign_) return foreign_;
  const auto [entry, added] = loads_.try_emplace(pairKey(object, name), kNone);
  if (!added) return entry->second;
  const Slot result = entry.value() = heap_.derive(object, Do::Load, name);
  if (name == program_.names().defaultExport) heap_.watch(object, {Do::Default, result});
  return result;
}

Slot Linker::visitFunction(NodeId node) {
  const FunctionId function = program_[node].value;
  for (const NodeId child : program_.children(node)) {
    const Slot slot = visit(child);
    if (program_.is(child, Kind::Type) && slot != kNone) heap_.copy(slot, returnSlot(function));
  }
  return heap_.holding(
      heap_.newObject({.kind = Object::Kind::Function, .behaves = true, .site = node, .function = function}));
}

Slot Linker::visitSuper(NodeId node) {
  NodeId owner = node;
  while (owner != kNone && !program_.is(owner, Kind::Class)) owner = program_[owner].parent;
  if (owner == kNone) return kNone;
  const Slot base = values_.slots[owner + 1];
  if (!program_.is(program_[node].parent, Kind::Member)) return base;
  return either(base, heap_.derive(base, Do::Load, program_.names().prototype));
}

Slot Linker::visitClass(NodeId node) {
  const bool isInterface = (program_[node].flags & ir::kInterface) != 0;
  const ObjectId constructor = heap_.newObject(
      {.kind = Object::Kind::Function, .behaves = !isInterface, .isInterface = isInterface, .site = node});
  const ObjectId instance = heap_.instanceOf(constructor);
  for (const NodeId member : program_.children(node)) {
    if (member != node + 1 && !program_.is(member, Kind::Type)) {
      visitClassMember(member, constructor);
    } else if (member == node + 1 && isInterface) {
      heap_.copy(visit(member), heap_.self(instance));
    } else if (member == node + 1) {
      heap_.watch(visit(member), {Do::BecomeBase, kNone, constructor});
      when(values_.slots[member], {Task::Kind::Extend, node, instance});
    } else if (program_[member].op == Op::NamedType) {
      when(visit(member + 1), {Task::Kind::Extend, node, instance});
    }
  }
  // Without methods it is a record, and the hundred entities of one base class must not fill every slot.
  heap_.edit(instance).behaves = !isInterface && hasMethods(program_, node);
  return heap_.holding(constructor);
}

void Linker::visitClassMember(NodeId member, ObjectId constructor) {
  const ObjectId holder = (program_[member].flags & ir::kStatic) != 0 ? constructor : heap_.instanceOf(constructor);
  if (!program_.is(member, Kind::Property)) {
    visit(member);
    return;
  }
  if (program_.is(member + 1, Kind::Type)) {
    if (const Slot type = visit(member + 1); type != kNone)
      heap_.copy(type, heap_.ownField(holder, program_[member].value));
    return;
  }
  defineProperty(member, holder);
  if (program_[member].value == program_.names().constructor && program_.is(member + 1, Kind::Function)) {
    heap_.edit(constructor).function = program_[member + 1].value;
  }
}

void Linker::defineProperty(NodeId property, ObjectId holder) {
  const Node& at = program_[property];
  const NodeId value = property + 1;
  const Slot slot = visit(value);
  const bool isAccessor = (at.flags & (ir::kGetter | ir::kSetter)) != 0;
  // Plain data in a literal is found through the literal itself, so only what can hold an object needs a field.
  if (slot == kNone && heap_[holder].kind == Object::Kind::Plain && !program_.is(value, Kind::Number) &&
      !program_.is(value, Kind::String))
    return;
  const Slot field = heap_.ownField(holder, at.value, isAccessor ? kNone : property);
  if ((at.flags & ir::kSetter) == 0) heap_.copy(slot, field);
  if (!program_.is(value, Kind::Function)) return;
  const FunctionId function = program_[value].value;
  heap_.edit(holder).behaves = true;
  hasHome_[function] = true;
  if (thisSlots_[function] != kNone) heap_.copy(heap_.self(holder), thisSlots_[function]);
  if ((at.flags & ir::kGetter) != 0) {
    heap_.copy(values_.returnSlots[function], field);
    linked_.getterNames.push_back(at.value);
  }
}

Slot Linker::visitObject(NodeId node) {
  const ObjectId object = heap_.newObject({.site = node});
  const NodeId user = program_.consumer(node);
  if (program_.is(user, Kind::Assign) && program_.is(program_.rootOf(user + 1), Kind::Exports))
    heap_.edit(object).behaves = true;
  for (const NodeId member : program_.children(node)) {
    if (program_.is(member, Kind::Property)) {
      defineProperty(member, object);
    } else if (program_.is(member, Kind::Spread)) {
      heap_.watch(visit(member + 1), {Do::BecomeBase, kNone, object});
    } else if (program_.is(member, Kind::Computed)) {
      visit(member + 1);
      if (const Slot value = visit(program_.second(member)); value != kNone) heap_.copy(value, heap_.elements(object));
    } else {
      visit(member);
    }
  }
  return heap_.holding(object);
}

Slot Linker::visitArray(NodeId node) {
  const ObjectId list = heap_.newObject({.kind = Object::Kind::List, .site = node});
  for (const NodeId element : program_.children(node)) {
    if (const Slot value = visit(element); value != kNone) heap_.copy(value, heap_.elements(list));
  }
  return heap_.holding(list);
}

Slot Linker::visitAssign(NodeId node) {
  const NodeId target = node + 1;
  const NodeId source = program_.second(node);
  const Op op = program_[node].op;
  const Slot evaluated = visit(source);
  const Slot value = op == Op::None || op == Op::Or || op == Op::Nullish || op == Op::And ? evaluated : kNone;
  if (program_.is(target, Kind::Member)) {
    const Slot object = visit(target + 1);
    const Name name = program_[target].value;
    heap_.watch(object, {Do::Store, value, name, node});
    if (name == program_.names().defaultExport && program_.is(target + 1, Kind::Exports))
      heap_.edit(modules_[file_]).hasDefault = true;
    if (program_.is(source, Kind::Function) && thisSlots_[program_[source].value] != kNone) {
      hasHome_[program_[source].value] = true;
      heap_.watch(object, {Do::LoadSelf, thisSlots_[program_[source].value]});
    }
    return op == Op::None ? value : either(value, heap_.derive(object, Do::Load, name));
  }
  if (program_.is(target, Kind::Index)) {
    const Slot object = visit(target + 1);
    visit(program_.second(target));
    heap_.watch(object, {Do::StoreElement, value, kNone, node});
    return op == Op::None ? value : either(value, heap_.derive(object, Do::LoadElements));
  }
  const Slot place = visit(target);
  if (!program_.is(target, Kind::Global)) heap_.copy(value, place);
  return op == Op::None && !program_.is(target, Kind::Exports) ? value : place;
}

Slot Linker::visitType(NodeId node) {
  const NodeId first = program_.child(node, 0);
  if (first == kNone) return kNone;
  if (program_[node].op == Op::NamedType) {
    const Slot name = visit(first);
    const auto [entry, added] = loads_.try_emplace(pairKey(name, kNone), kNone);
    if (added) entry.value() = heap_.derive(name, Do::LoadInstances);
    const Slot instances = entry->second;
    for (const NodeId argument : program_.children(node).from(1)) visit(argument);
    return instances;
  }
  Slot any = kNone;
  for (const NodeId part : program_.children(node)) any = either(any, visit(part));
  if (program_[node].op != Op::ListType || any == kNone) return any;
  const auto [entry, added] = loads_.try_emplace(pairKey(any, kNone - 1), kNone);
  if (added) {
    const ObjectId list = heap_.newObject({.kind = Object::Kind::List, .isInterface = true, .site = node});
    heap_.copy(any, heap_.elements(list));
    entry.value() = heap_.holding(list);
  }
  return entry->second;
}

}  // namespace stallcheck::link
