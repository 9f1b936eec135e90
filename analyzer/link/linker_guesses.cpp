// The last resort for a call whose callee holds nothing: the project's one method of that name.
#include <algorithm>

#include "link/linker.h"

namespace stallcheck::link {
namespace {

constexpr ObjectId kSeveral = kNone - 1;

using Methods = std::vector<std::pair<Name, NodeId>>;

std::string_view lastName(const Program& program, NodeId node) {
  if (program.isCall(node)) ++node;
  if (program.is(node, Kind::Variable)) return program.text(program.variable(program[node].value).name);
  return program.is(node, Kind::Member) ? program.textOf(node) : "";
}

void addMembers(const Program& program, NodeId holder, Methods& methods) {
  if (!program.is(holder, Kind::Class) && !program.is(holder, Kind::Object)) return;
  for (const NodeId member : program.children(holder)) {
    if (program.is(member, Kind::Property) && program.is(member + 1, Kind::Function))
      methods.emplace_back(program[member].value, member + 1);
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
  const auto isTable = [&](NodeId node) {
    return lastName(program, node) == "methods" || lastName(program, node) == "statics";
  };
  Methods methods;
  for (const NodeId node : program.all(Kind::Assign)) {
    const NodeId value = program.second(node);
    const std::string_view base = program.is(value, Kind::Class) ? lastName(program, value + 1) : "";
    if (base.ends_with("Model") || base.ends_with("Entity") ||
        (program.is(node + 1, Kind::Member) && isTable(node + 1)))
      addMembers(program, value, methods);
    if (!program.is(node + 1, Kind::Member) || !program.is(node + 2, Kind::Member)) continue;
    const bool isLibraryClass =
        program[node + 2].value == program.names().prototype && values.functions(node + 3).empty();
    if (isTable(node + 2) || isLibraryClass) methods.emplace_back(program[node + 1].value, value);
  }
  for (const NodeId node : program.all(Kind::Decorate)) {
    const std::string_view decorator = lastName(program, node + 1);
    if (decorator == "Entity" || decorator == "Table" || decorator == "Schema")
      addMembers(program, values.resolve(program.second(node)), methods);
  }
  for (const NodeId node : program.all(Kind::Call)) {
    const bool defines = lastName(program, node) == "method" || lastName(program, node) == "static";
    if (defines && program.is(program.child(node, 1), Kind::String))
      methods.emplace_back(program[program.second(node)].value, program.child(node, 2));
  }
  std::erase_if(methods, [&](const auto& method) { return method.first == program.names().constructor; });
  return methods;
}

}  // namespace

void Linker::guessByName() {
  std::vector<ObjectId> methods(program_.nameCount(), kNone);
  for (ObjectId object = 0; object < heap_.objectCount(); ++object) {
    heap_.eachField(object, [&](Name name, Slot slot) {
      for (const ObjectId value : heap_.contents(slot)) {
        if (methods[name] == kSeveral) break;
        if (heap_[value].function == kNone || methods[name] == value) continue;
        methods[name] = methods[name] == kNone ? value : kSeveral;
      }
    });
  }
  std::vector<bool> isLent(program_.nameCount());
  for (const auto& [name, definition] : recordMethods(values_)) {
    for (const ObjectId method : values_.objects(definition)) {
      if (name == kNone || heap_[method].function == kNone) continue;
      methods[name] = methods[name] == kNone || methods[name] == method ? method : kSeveral;
      isLent[name] = true;
    }
  }
  for (models::PathId path = 0; path < library_.size(); ++path) {
    for (const auto& member : library_[path].members) {
      if (const Name name = program_.find(member.first); name != kNone && (!isLent[name] || path == library_.any()))
        methods[name] = kSeveral;
    }
  }
  std::vector<std::pair<NodeId, ObjectId>> guesses;
  for (const NodeId site : program_.all(Kind::Call)) {
    const NodeId callee = Call(program_, site).callee;
    if (!program_.is(callee, Kind::Member) || methods[program_[callee].value] >= kSeveral) continue;
    if (values_.objects(callee).empty() || (isLent[program_[callee].value] && isForeign(values_, callee)))
      guesses.emplace_back(site, methods[program_[callee].value]);
  }
  for (const auto& [site, method] : guesses) {
    linked_.indirectCalls.push_back({site, heap_[method].function, IndirectCall::Reason::UniqueName});
    invoke(site, method, false);
  }
}

}  // namespace stallcheck::link
