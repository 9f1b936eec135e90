#include "link/program.h"

#include <algorithm>

#include "link/views.h"
#include "support/parallel.h"

namespace stallcheck::link {
namespace {

constexpr size_t kKinds = static_cast<size_t>(Kind::Decorate) + 1;

bool isListed(Kind kind) {
  switch (kind) {
    case Kind::Call:
    case Kind::New:
    case Kind::Assign:
    case Kind::Binary:
    case Kind::If:
    case Kind::Loop:
    case Kind::ForEach:
    case Kind::Await:
    case Kind::Yield:
    case Kind::Spread:
    case Kind::Regex:
    case Kind::Decorate:
    case Kind::Import:
    case Kind::Global:
      return true;
    default:
      return false;
  }
}

}  // namespace

NodeId Siblings::at(size_t index) const {
  const Siblings rest = from(index);
  return rest.empty() ? kNone : rest.first_;
}

NodeId Siblings::last() const {
  NodeId last = kNone;
  for (const NodeId node : *this) last = node;
  return last;
}

Siblings Siblings::from(size_t index) const {
  NodeId node = first_;
  for (; index > 0 && node != end_; --index) node = nodes_[node].after;
  return {nodes_, node, end_};
}

struct Program::Renumbering {
  std::vector<Name> names;
  tsl::robin_map<uint32_t, VariableId> symbols;
  FunctionId firstFunction;
  VariableId firstVariable;
  uint32_t firstNumber;
};

// By file.
struct Program::Found {
  std::vector<Index<NodeId>::Pairs> definitions;
  std::vector<Index<NodeId>::Pairs> returns;
  std::vector<Index<NodeId>::Pairs> byKind;
};

Program::Program(std::span<const ir::Unit> units, unsigned jobs)
    : units_(units), firstNodes_{NodeId(0)}, skeletons_(units.size()) {
  size_t strings = 0;
  size_t variables = 0;
  for (const ir::Unit& unit : units) {
    strings += unit.module->stringEnds.size();
    variables += unit.module->variables.size();
  }
  names_.reserve(strings / 4);
  variables_.reserve(variables);

  parallelFor(units.size(), jobs, [&](size_t file) { skeletons_[file] = skeletonOf(*units[file].module); });

  known_ = {intern("apply"),   intern("bind"),   intern("call"),      intern("constructor"),
            intern("default"), intern("length"), intern("prototype"), intern("size")};
  std::vector<Renumbering> ids(units.size());
  for (FileId file{0}; file < units.size(); ++file) internSkeleton(file, ids[file]);
  skeletonNames_ = texts_.size();
  tsl::robin_map<Name, VariableId> symbols;
  for (FileId file{0}; file < units.size(); ++file) declare(file, ids[file], symbols);

  nodes_ = std::make_unique_for_overwrite<Node[]>(nodeCount());
  const std::vector<Index<NodeId>::Pairs> none(units.size());
  Found found{none, none, none};
  parallelFor(units.size(), jobs, [&](size_t file) { copyNodes(FileId(file), ids[file], found); });
  inParallel(jobs,
             {[&] { byKind_ = {kKinds, found.byKind}; }, [&] { definitions_ = {variables_.size(), found.definitions}; },
              [&] { returns_ = {functions_.size(), found.returns}; }});
}

Name Program::intern(std::string_view text) {
  const auto [entry, added] = names_.try_emplace(text, Name(texts_.size()));
  if (added) texts_.push_back(text);
  return entry->second;
}

Name Program::find(std::string_view text) const {
  const auto entry = names_.find(text);
  return entry == names_.end() ? kNone : entry->second;
}

Name Program::findInSkeleton(std::string_view text) const {
  const Name name = find(text);
  return name < skeletonNames_ ? name : kNone;
}

void Program::internSkeleton(FileId file, Renumbering& ids) {
  const ir::Module& module = *units_[file].module;
  const Skeleton& skeleton = skeletons_[file];
  ids.names.assign(module.stringEnds.size(), kNone);
  for (const uint32_t string : skeleton.strings) {
    ids.names[string] = intern(module.text(string));
    if (module.language == ir::Language::Cxx) intern(ir::displayNameOf(module.text(string)));
  }
  inSkeleton_.insert(inSkeleton_.end(), skeleton.keeps.begin(), skeleton.keeps.end());
  skeletonSize_ += skeleton.size;
}

void Program::declare(FileId file, Renumbering& ids, tsl::robin_map<Name, VariableId>& symbols) {
  const ir::Module& module = *units_[file].module;
  ids.firstFunction = FunctionId(functions_.size());
  ids.firstVariable = VariableId(variables_.size());
  ids.firstNumber = static_cast<uint32_t>(numbers_.size());
  for (uint32_t string = 0; string < ids.names.size(); ++string) {
    if (ids.names[string] == kNone) ids.names[string] = intern(module.text(string));
  }
  const auto nameOf = [&](uint32_t index) { return index == kNone ? kNone : ids.names[index]; };
  for (const ir::Function& function : module.functions) {
    functions_.push_back({.name = nameOf(function.name), .flags = function.flags, .file = file});
  }
  for (const ir::Variable& variable : module.variables) {
    variables_.push_back({nameOf(variable.name), FunctionId(ids.firstFunction + variable.function)});
  }
  numbers_.insert(numbers_.end(), module.numbers.begin(), module.numbers.end());
  firstNodes_.push_back(NodeId(firstNodes_.back() + module.nodes.size()));
  if (module.language == ir::Language::JavaScript) return;  // it has no Symbols to look for
  for (const ir::Node& node : module.nodes) {
    if (node.kind != Kind::Symbol) continue;
    const auto [entry, added] = symbols.try_emplace(ids.names[node.value], VariableId(variables_.size()));
    if (added) variables_.push_back({intern(ir::displayNameOf(module.text(node.value))), kNone});
    ids.symbols[node.value] = entry->second;
  }
}

void Program::copyNodes(FileId file, const Renumbering& ids, Found& found) {
  const std::vector<ir::Node>& source = units_[file].module->nodes;
  const NodeId first = firstNodes_[file];
  found.byKind[file].reserve(source.size() / 4);
  found.definitions[file].reserve(units_[file].module->variables.size());
  NodeId parent = kNone;
  for (NodeId id = first; id < firstNodes_[file + 1]; ++id) {
    const ir::Node& from = source[id - first];
    while (parent != kNone && nodes_[parent].after <= id) parent = nodes_[parent].parent;
    Node& node = nodes_[id] = {from.kind, from.op, from.flags, from.value, NodeId(first + from.after), parent, kNone};
    if (parent != kNone)
      node.function = is(parent, Kind::Function) ? nodes_[parent].defined() : nodes_[parent].function;
    switch (from.kind) {
      case Kind::Symbol:
        node.kind = Kind::Variable;
        node.value = ids.symbols.at(from.value);
        break;
      case Kind::Variable:
        node.value += ids.firstVariable;
        break;
      case Kind::Parameter:
        node.value += ids.firstVariable;
        found.definitions[file].emplace_back(node.value, id);
        break;
      case Kind::Function:
        node.value += ids.firstFunction;
        functions_[node.value].node = id;
        functions_[node.value].parent = node.function;
        break;
      case Kind::Number:
        node.value += ids.firstNumber;
        break;
      case Kind::Return:
        if (node.after > id + 1) found.returns[file].emplace_back(node.function, id.next());
        break;
      case Kind::Boolean:
      case Kind::Type:
        break;
      default:
        if (from.value != kNone) node.value = ids.names[from.value];
    }
    if (is(parent, Kind::Function)) functions_[node.function].body = id;
    if (node.kind == Kind::Variable && id == parent + 1 && (is(parent, Kind::Assign) || is(parent, Kind::ForEach))) {
      found.definitions[file].emplace_back(node.value, parent);
    }
    if (isListed(node.kind)) found.byKind[file].emplace_back(static_cast<uint32_t>(node.kind), id);
    parent = id;
  }
}

NodeId Program::unwrap(NodeId node) const {
  while (is(node, Kind::Typed) || (is(node, Kind::Await) && firstChild(node) != kNone)) node = firstChild(node);
  return node;
}

NodeId Program::consumer(NodeId node) const {
  do {
    node = nodes_[node].parent;
  } while (is(node, Kind::Typed) || is(node, Kind::Await));
  return node;
}

NodeId Program::rootOf(NodeId node) const {
  for (node = unwrap(node); is(node, Kind::Member) || is(node, Kind::Index);) node = unwrap(firstChild(node));
  return node;
}

std::string_view Program::lastName(NodeId node) const {
  node = unwrap(node);
  if (isCall(node)) node = unwrap(firstChild(node));
  if (is(node, Kind::Variable)) return text(variables_[nodes_[node].value].name);
  return is(node, Kind::Member) || is(node, Kind::Global) ? textOf(node) : "";
}

NodeId Program::classAround(NodeId node) const {
  while (node != kNone && !is(node, Kind::Class)) node = nodes_[node].parent;
  return node;
}

bool Program::samePlace(NodeId left, NodeId right) const {
  while (true) {
    left = unwrap(left);
    right = unwrap(right);
    if (left == kNone || right == kNone || nodes_[left].kind != nodes_[right].kind) return false;
    if (nodes_[left].value != nodes_[right].value) return false;
    if (is(left, Kind::Index) && !samePlace(Subscript(*this, left).key, Subscript(*this, right).key)) return false;
    if (!is(left, Kind::Member) && !is(left, Kind::Index)) {
      return is(left, Kind::Variable) || is(left, Kind::This) || is(left, Kind::Exports) || is(left, Kind::Global);
    }
    left = firstChild(left);
    right = firstChild(right);
  }
}

NodeId Program::parameter(FunctionId function, size_t index) const {
  if (function == kNone) return kNone;
  const NodeId node = child(functions_[function].node, index);
  return is(node, Kind::Parameter) ? node : kNone;
}

uint32_t Program::positionOf(NodeId child) const {
  uint32_t position = 0;
  for (NodeId node = firstChild(nodes_[child].parent); node != child; node = nodes_[node].after) ++position;
  return position;
}

FunctionId Program::thisOwner(FunctionId function) const {
  while ((functions_[function].flags & ir::kLexicalThis) != 0 && functions_[function].parent != kNone) {
    function = functions_[function].parent;
  }
  return function;
}

NodeId Program::parameterRead(NodeId node) const {
  if (!is(node, Kind::Variable)) return kNone;
  const std::span<const NodeId> found = definitions(nodes_[node].variable());
  return !found.empty() && is(found.front(), Kind::Parameter) ? found.front() : kNone;
}

NodeId Program::soleValue(NodeId node) const {
  if (!is(node, Kind::Variable)) return kNone;
  const std::span<const NodeId> found = definitions(nodes_[node].variable());
  return found.size() == 1 && is(found[0], Kind::Assign) && nodes_[found[0]].op == Op::None
             ? Assign(*this, found[0]).value
             : kNone;
}

FileId Program::fileOf(NodeId node) const {
  const Node& at = nodes_[node];
  return functions_[at.function == kNone ? at.defined() : at.function].file;
}

}  // namespace stallcheck::link
