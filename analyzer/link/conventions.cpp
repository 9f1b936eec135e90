#include "link/conventions.h"

#include <algorithm>
#include "ir/cxx_flags.h"

namespace stallcheck::link {
namespace {

using Do = Watch::Kind;

constexpr size_t kMaxHolders = 1024;

bool fits(const Program& program, FunctionId function, const models::Convention& convention) {
  for (size_t index = 0; index < convention.named.size(); ++index) {
    const NodeId parameter = program.parameter(function, index);
    const std::string_view name =
        parameter == kNone ? "" : program.text(program.variable(program[parameter].variable()).name);
    if (!models::matchesAny(convention.named[index], name)) return false;
  }
  const NodeId first = program.parameter(function, 0);
  if (convention.uses.empty() || first == kNone) return convention.uses.empty();
  return program.anyOwn(program.function(function).body, [&](NodeId node) {
    return program.is(node, Kind::Member) && program.inSkeleton()[node] != 0 &&
           program.parameterRead(Member(program, node).object) == first &&
           models::matchesAny(convention.uses, program.textOf(node));
  });
}

// A quick test that spares most files the walk over all their exports.
bool mayExport(const Values& values, FileId file, const models::Convention& convention) {
  return convention.names.empty() || std::ranges::any_of(convention.names, [&](const std::string& name) {
           if (name == "default" || name.find('*') != std::string::npos) return true;
           std::vector<ObjectId> found;
           for (const ObjectId holder : values.heap.contents(values.exportSlots[file]))
             values.heap.read(holder, values.program.find(name), found);
           return !found.empty();
         });
}

}  // namespace

std::vector<FunctionId> methodsNamed(const Values& values, NodeId type, Name name) {
  std::vector<ObjectId> found;
  for (const ObjectId object : values.objects(type)) {
    if (values.heap[object].kind != Object::Kind::Function) continue;
    values.heap.read(object, name, found);
    if (values.heap[object].instance != kNone) values.heap.read(values.heap[object].instance, name, found);
  }
  std::vector<FunctionId> functions;
  for (const ObjectId object : found) {
    if (values.heap[object].function != kNone) functions.push_back(values.heap[object].function);
  }
  sortUnique(functions);
  return functions;
}

std::vector<std::pair<Name, FunctionId>> exportedFunctions(const Values& values, FileId file, bool nested) {
  const Program& program = values.program;
  const Heap& heap = values.heap;
  std::vector<std::pair<Name, FunctionId>> found;
  if (program.units()[file].module->language == ir::Language::Cxx) {
    for (const NodeId statement : program.children(program.function(program.topLevel(file)).body)) {
      const NodeId value = Assign(program, statement).value;
      const Function* function =
          nested && program.is(value, Kind::Function) ? &program.function(program[value].defined()) : nullptr;
      if (function != nullptr && (function->flags & (ir::kInternal | ir::kProgramStart | ir::kConstructor)) == 0)
        found.emplace_back(function->name, program[value].defined());
    }
    return found;
  }
  std::vector<ObjectId> holders;
  tsl::robin_set<ObjectId> seen;
  const auto take = [&](Name name, Slot slot, bool descend) {
    for (const ObjectId object : heap.contents(slot)) {
      const Object& value = heap[object];
      const bool isClass = value.kind == Object::Kind::Function && program.is(value.site, Kind::Class);
      if (value.function != kNone && !isClass) found.emplace_back(name, value.function);
      const ObjectId holder = isClass ? value.instance : object;
      const bool isOwn =
          value.site != kNone && value.kind != Object::Kind::Library && program.fileOf(value.site) == file;
      if (descend && (isOwn || !nested) && holders.size() < kMaxHolders && seen.insert(holder).second)
        holders.push_back(holder);
    }
  };
  take(program.names().defaultExport, values.exportSlots[file], true);
  for (size_t next = 0; next < holders.size(); ++next) {
    const ObjectId holder = holders[next];
    heap.eachField(holder, [&](Name name, Slot slot) {
      const bool isClassByDefault = name == program.names().defaultExport && !heap.contents(slot).empty() &&
                                    program.is(heap[*heap.contents(slot)].site, Kind::Class);
      if (name != program.names().constructor && !program.text(name).starts_with('#'))
        take(name, slot, nested || isClassByDefault);
    });
    if (heap[holder].kind != Object::Kind::Module) continue;
    for (const ObjectId base : heap.bases(holder)) {
      if (seen.insert(base).second) holders.push_back(base);
    }
  }
  std::ranges::sort(found, {}, [](const auto& entry) { return entry.second; });
  return found;
}

Conventions::Conventions(Constraints& constraints)
    : constraints_(constraints),
      values_(constraints.values()),
      program_(values_.program),
      library_(values_.library),
      heap_(constraints.values().heap),
      linked_(constraints.linked()) {}

void Conventions::admit(const Unregistered& entry) {
  linked_.unregistered.push_back(entry);
  heap_.enterFile(program_.function(entry.function).file);
  constraints_.bindCallback(nullptr, *entry.handler, entry.function);
}

void Conventions::applyDecorators() {
  for (const NodeId node : program_.all(Kind::Decorate)) {
    const models::Api* api = values_.decorator(node);
    if (api == nullptr) continue;
    for (const models::Decorates& model : api->decorates) applyDecorator(node, model, api->library);
  }
  for (const auto& [instance, api] : constraints_.subclasses) {
    for (const models::Decorates& model : api->decorates) {
      std::vector<ObjectId> methods;
      for (const std::string& name : model.methods) heap_.read(instance, program_.find(name), methods);
      for (const ObjectId method : methods) {
        if (heap_[method].function != kNone) admit({heap_[method].function, &model.handler, api->library});
      }
    }
  }
}

void Conventions::applyDecorator(NodeId node, const models::Decorates& model, std::string_view library) {
  heap_.enterFile(program_.fileOf(node));
  const NodeId type = Decorate(program_, node).target;
  const Name member = program_[node].name();
  if (const NodeId position = Decorate(program_, node).position; position != kNone) {
    for (const FunctionId method : methodsNamed(values_, type, member)) {
      const NodeId parameter = program_.parameter(method, static_cast<size_t>(program_.number(position)));
      if (parameter == kNone || model.value.empty()) continue;
      constraints_.flow(nullptr, model.value, values_.slots[parameter]);
      if (model.value[0].base == models::Operand::Base::Type) linked_.receives[parameter] = model.value[0].index;
    }
    return;
  }
  std::vector<Name> names;
  if (member != kNone && model.methods.empty()) names.push_back(member);
  if (member == kNone) {
    for (const std::string& method : model.methods) names.push_back(program_.find(method));
    for (models::Operand into : model.into) {
      const Slot instances = heap_.derive(values_.slots[type], Do::LoadInstances);
      if (into.steps.empty()) {
        heap_.copy(instances, constraints_.operandSlot(nullptr, into));
      } else if (const Name field = program_.findInSkeleton(into.steps.back().field); field != kNone) {
        into.steps.pop_back();
        heap_.watch(constraints_.operandSlot(nullptr, into), {Do::Store, instances, field});
      }
    }
  }
  for (const Name name : names) {
    for (const FunctionId method : methodsNamed(values_, type, name)) admit({method, &model.handler, library, node});
  }
}

// The name `actions.*` stands for the functions in the exported object `actions`.
void Conventions::admitMembers(FileId file, const models::Convention& convention) {
  for (const std::string_view pattern : convention.names) {
    if (!pattern.ends_with(".*")) continue;
    std::vector<ObjectId> holders;
    std::vector<ObjectId> exported;
    heap_.read(constraints_.moduleOf(file), program_.names().defaultExport, exported);
    for (const ObjectId object : heap_.contents(values_.exportSlots[file])) exported.push_back(object);
    for (const ObjectId object : exported)
      heap_.read(object, program_.find(pattern.substr(0, pattern.size() - 2)), holders);
    std::vector<Unregistered> found;
    for (const ObjectId holder : holders) {
      heap_.eachField(holder, [&](Name name, Slot slot) {
        for (const ObjectId member : heap_.contents(slot))
          found.push_back({heap_[member].function, &convention.handler, convention.library, kNone, name, file});
      });
    }
    for (const Unregistered& entry : found) {
      if (entry.function != kNone) admit(entry);
    }
  }
}

void Conventions::applyExports(const std::vector<bool>& entryFiles) {
  const std::span<const ir::Unit> units = program_.units();
  std::vector<std::reference_wrapper<const models::Convention>> ofPackage;
  for (FileId file{0}; file < units.size(); ++file) {
    if (file == 0 || units[file].dependencies != units[file - 1].dependencies) {
      ofPackage.assign(library_.exports().begin(), library_.exports().end());
      std::erase_if(ofPackage, [&](const models::Convention& each) { return !appliesToPackage(each, units[file]); });
    }
    const bool isNamed = !entryFiles.empty() && entryFiles[file];
    const bool isActions = (program_.function(program_.topLevel(file)).flags & ir::kServerAction) != 0;
    std::optional<std::vector<std::pair<Name, FunctionId>>> exported;
    for (const models::Convention& convention : ofPackage) {
      if ((convention.action && !isActions) || convention.entryOption != isNamed ||
          !appliesToFile(convention, units[file]))
        continue;
      if (!values_.declares(file, convention)) continue;
      admitMembers(file, convention);
      if (!mayExport(values_, file, convention)) continue;
      if (!exported) exported = exportedFunctions(values_, file, isNamed);
      for (const auto& [name, function] : *exported) {
        if ((convention.names.empty() || models::matchesAny(convention.names, program_.text(name))) &&
            fits(program_, function, convention))
          admit({function, &convention.handler, convention.library, kNone, name, file});
      }
    }
  }
  for (const models::Convention& convention : library_.exports()) {
    for (FunctionId function{0}; convention.action && function < program_.functions().size(); ++function) {
      const Function& at = program_.function(function);
      if ((at.flags & ir::kServerAction) != 0 && at.parent != kNone)
        admit({function, &convention.handler, convention.library, kNone, at.name, at.file});
    }
  }
}

void Conventions::applyShapes() {
  std::vector<bool> isFirstName(program_.nameCount());
  for (const models::Convention& shape : library_.shapes()) {
    for (const std::string& text : shape.named.empty() ? std::vector<std::string>() : shape.named[0]) {
      if (const Name name = program_.find(text); name != kNone) isFirstName[name] = true;
    }
  }
  for (FunctionId function{0}; function < program_.functions().size(); ++function) {
    const NodeId first = program_.function(function).node == kNone ? kNone : program_.parameter(function, 0);
    const Name name = first == kNone ? kNone : program_.variable(program_[first].variable()).name;
    if (name == kNone || !isFirstName[name] || linked_.receives.contains(first)) continue;
    const auto shape =
        std::ranges::find_if(library_.shapes(), [&](const auto& each) { return fits(program_, function, each); });
    if (shape == library_.shapes().end()) continue;
    const Unregistered entry{
        .function = function, .handler = &shape->handler, .library = shape->library, .byShape = true};
    bool isTyped = false;
    for (const ObjectId object : values_.objects(first)) isTyped |= heap_[object].kind == Object::Kind::Library;
    isTyped ? linked_.unregistered.push_back(entry) : admit(entry);
  }
}

}  // namespace stallcheck::link
