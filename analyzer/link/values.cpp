#include "link/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace stallcheck::link {
namespace {

constexpr int kMaxDepth = 40;
constexpr size_t kMaxHolders = 200;
// Counted once for each holder. A field that is set this often says nothing about one read.
constexpr size_t kMaxStores = 1000;
constexpr size_t kMaxText = 100'000;

std::optional<double> arithmetic(Op op, double left, double right) {
  switch (op) {
    case Op::Add:
      return left + right;
    case Op::Subtract:
      return left - right;
    case Op::Multiply:
      return left * right;
    case Op::Divide:
      return right == 0 ? std::nullopt : std::optional(left / right);
    case Op::Power:
      return std::pow(left, right);
    case Op::ShiftLeft:
      return left * std::exp2(right);
    default:
      return std::nullopt;
  }
}

}  // namespace

Values::Values(const Program& program, const models::Library& library)
    : program(program), library(library), heap(program, library), slots(program.nodeCount(), kNone) {}

std::vector<ObjectId> Values::objects(const Call& call, const models::Operand& operand) const {
  using Step = models::Access::Kind;
  std::vector<ObjectId> found;
  for (const NodeId base : call.bases(operand)) {
    for (const ObjectId object : objects(base)) found.push_back(object);
  }
  if (operand.base == models::Operand::Base::Type && heap.sharedValue(operand.index) != kNone)
    found.push_back(heap.sharedValue(operand.index));
  for (const models::Access& step : operand.steps) {
    std::vector<ObjectId> next;
    const auto take = [&](Slot slot) {
      for (const ObjectId object : heap.contents(slot)) next.push_back(object);
    };
    for (const ObjectId object : found) {
      if (step.kind == Step::Field) {
        heap.read(object, program.find(step.field), next);
      } else if (step.kind == Step::Call) {
        if (heap[object].function != kNone) take(returnSlots[heap[object].function]);
      } else {
        take(heap[object].elements);
        if (step.kind != Step::AnyField) continue;
        heap.eachField(object, [&](Name, Slot slot) { take(slot); });
        for (const ObjectId base : heap.bases(object)) heap.eachField(base, [&](Name, Slot slot) { take(slot); });
      }
    }
    sortUnique(next);
    found = std::move(next);
  }
  sortUnique(found);
  return found;
}

std::vector<FunctionId> Values::functions(NodeId node) const {
  std::vector<FunctionId> found;
  for (const ObjectId object : objects(node)) {
    if (heap[object].function != kNone) found.push_back(heap[object].function);
  }
  sortUnique(found);
  return found;
}

bool Values::shareObject(NodeId left, NodeId right) const {
  for (const ObjectId object : objects(left)) {
    if (object == Heap::kForeign) continue;
    for (const ObjectId other : objects(right)) {
      if (other == object) return true;
    }
  }
  return false;
}

std::vector<NodeId> Values::stores(NodeId object, Name name, size_t most) const {
  std::vector<NodeId> found;
  if (object == kNone || heap.count(slots[object]) > kMaxHolders) return found;
  for (const ObjectId holder : objects(object)) {
    heap.stores(holder, name, found);
    if (found.size() > kMaxStores) return {};
  }
  sortUnique(found);
  if (found.size() <= most) return found;
  // Which ones are kept must not depend on the names of their files.
  std::ranges::stable_sort(found, {}, [&](NodeId store) { return program.indexInFile(store); });
  found.resize(most);
  std::ranges::sort(found);
  return found;
}

NodeId Values::storedValue(NodeId store) const {
  return program.is(store, Kind::Assign) ? Assign(program, store).value : Property(program, store).value;
}

NodeId Values::resolve(NodeId node, int depth) const {
  for (; node != kNone && depth < kMaxDepth; ++depth) {
    node = program.unwrap(node);
    NodeId next = program.soleValue(node);
    if (program.is(node, Kind::Member) && solved) {
      const std::vector<NodeId> found = stores(Member(program, node).object, program[node].name(), 2);
      if (found.size() == 1 && program[found[0]].op == Op::None) next = storedValue(found[0]);
    } else if (program.is(node, Kind::Assign) && program[node].op == Op::None) {
      next = Assign(program, node).value;
    } else if (CallSite(program, node).method() == "freeze") {
      next = CallSite(program, node).argument(0);
    }
    if (next == kNone) break;
    node = next;
  }
  return node;
}

NodeId Values::property(NodeId node, std::string_view name, int depth) const {
  node = resolve(node);
  if (!program.is(node, Kind::Object) || depth > 4) return kNone;
  NodeId found = kNone;
  for (const NodeId member : program.children(node)) {
    if (program.is(member, Kind::Property) && program.textOf(member) == name) found = Property(program, member).value;
    if (!program.is(member, Kind::Spread)) continue;
    if (const NodeId spread = property(Unary(program, member).operand, name, depth + 1); spread != kNone)
      found = spread;
  }
  return found;
}

NodeId Values::expression(const Call& call, const models::Operand& operand) const {
  NodeId node = call.base(operand);
  for (const models::Access& step : operand.steps) {
    if (step.kind == models::Access::Kind::Field) {
      node = property(node, step.field);
    } else {
      node = resolve(node);
      node = step.kind == models::Access::Kind::Position && program.is(node, Kind::Array)
                 ? program.child(node, step.position)
                 : kNone;
    }
  }
  return node;
}

NodeId Values::expression(const Call& call, const models::Operands& operands) const {
  for (const models::Operand& operand : operands) {
    if (const NodeId node = expression(call, operand); node != kNone) return node;
  }
  return kNone;
}

std::optional<double> Values::number(NodeId node, int depth) const {
  node = resolve(node);
  if (node == kNone || depth > kMaxDepth / 4) return std::nullopt;
  const Node& at = program[node];
  if (at.kind == Kind::Number) return program.number(node);
  if (at.kind == Kind::Unary && at.op == Op::Negate) {
    const std::optional<double> operand = number(Unary(program, node).operand, depth + 1);
    return operand ? std::optional(-*operand) : std::nullopt;
  }
  if (at.kind != Kind::Binary) return std::nullopt;
  const std::optional<double> left = number(Binary(program, node).left, depth + 1);
  if (at.op == Op::Or || at.op == Op::Nullish) return left ? left : number(Binary(program, node).right, depth + 1);
  const std::optional<double> right = left ? number(Binary(program, node).right, depth + 1) : std::nullopt;
  return right ? arithmetic(at.op, *left, *right) : std::nullopt;
}

std::optional<std::string> Values::joined(Siblings parts, std::string_view separator, int depth) const {
  std::string result;
  for (const NodeId part : parts) {
    const std::optional<std::string> piece = text(part, depth + 1);
    if (!piece || result.size() > kMaxText) return std::nullopt;
    if (part != *parts.begin()) result += separator;
    result += *piece;
  }
  return result;
}

// `[…].join(separator)`, the usual way to write a long pattern.
std::optional<std::string> Values::textOfCall(NodeId node, int depth) const {
  const Call call(program, node);
  if (!program.is(call.callee, Kind::Member)) return std::nullopt;
  if (program.textOf(call.callee) == "raw") return text(call.arguments.at(0), depth + 1);
  const NodeId list = resolve(call.receiver);
  if (program.textOf(call.callee) != "join" || !program.is(list, Kind::Array)) return std::nullopt;
  const std::optional<std::string> separator = call.arguments.empty() ? "," : text(call.arguments.at(0), depth + 1);
  return separator ? joined(program.children(list), *separator, depth) : std::nullopt;
}

std::optional<std::string> Values::text(NodeId node, int depth) const {
  node = resolve(node);
  if (node == kNone || depth > kMaxDepth) return std::nullopt;
  switch (program[node].kind) {
    case Kind::String:
      return std::string(program.textOf(node));
    case Kind::Number:
      return fmt::format("{}", program.number(node));
    case Kind::Template:
      return joined(program.children(node), "", depth);
    case Kind::Member: {
      const NodeId pattern = program.textOf(node) == "source" ? resolve(Member(program, node).object) : kNone;
      return program.is(pattern, Kind::Regex) ? std::optional(std::string(program.textOf(pattern))) : std::nullopt;
    }
    case Kind::Call:
      return textOfCall(node, depth);
    case Kind::Binary:
      if (program[node].op == Op::Or || program[node].op == Op::Nullish) return std::nullopt;
      if (const std::optional<double> value = number(node)) return fmt::format("{}", *value);
      return program[node].op == Op::Add ? joined(program.children(node), "", depth) : std::nullopt;
    default:
      return std::nullopt;
  }
}

NodeId Values::declaredType(NodeId place) const {
  NodeId type = kNone;
  if (const NodeId parameter = program.parameterRead(place); parameter != kNone) {
    type = program.firstChild(parameter);
  } else if (const NodeId value = program.soleValue(place); program.is(value, Kind::Typed)) {
    type = Typed(program, value).type;
  } else if (program.is(place, Kind::Member) && program.is(Member(program, place).object, Kind::This)) {
    const NodeId owner = program.classAround(place);
    if (owner == kNone) return kNone;
    for (const NodeId member : program.children(owner)) {
      if (program.is(member, Kind::Property) && program[member].name() == program[place].name())
        type = Property(program, member).value;
    }
    // A constructor's parameter that is also a field.
    const std::vector<NodeId> assignments =
        type == kNone ? stores(Member(program, place).object, program[place].name(), 2) : std::vector<NodeId>();
    if (assignments.size() == 1) type = program.firstChild(program.parameterRead(storedValue(assignments[0])));
  }
  return program.is(type, Kind::Type) ? type : kNone;
}

bool Values::isFunction(NodeId node) const {
  if (node == kNone || slots[node] == kNone || program.is(node, Kind::Object) || program.is(node, Kind::Array))
    return false;
  if (!solved) return true;
  for (const ObjectId object : objects(node)) {
    const Object& value = heap[object];
    if (value.kind == Object::Kind::Function) return true;
    if (value.kind == Object::Kind::Library && value.site == kNone && !library.apis(value.path).empty() &&
        library.data(value.path) == nullptr) {
      return true;
    }
  }
  return false;
}

bool Values::passes(NodeId node, std::string_view test) const {
  if (test.starts_with('!')) return !passes(node, test.substr(1));
  if (test == ":null") return node == kNone || program.is(program.unwrap(node), Kind::Null);
  if (test == ":present") return !passes(node, ":null");
  if (test == ":function") return isFunction(node);
  if (program.is(node, Kind::Boolean) && (test == "true" || test == "false"))
    return (program[node].value != 0) == (test == "true");
  if (test == ":lambda") return program.is(resolve(node), Kind::Function);
  if (test.starts_with(":name="))
    return program.is(node, Kind::Member) && models::matchesPattern(std::string(test.substr(6)), program.textOf(node));
  if (test == ":zero") return number(node) == 0.0;
  if (test == ":negative") return node != kNone && (program[node].op == Op::Negate || number(node).value_or(0) < 0);
  if (test.starts_with(":bits=")) {
    const uint64_t bits = std::strtoull(std::string(test.substr(6)).c_str(), nullptr, 0);
    const double value = number(node).value_or(0);
    return value >= 0 && value < 0x1p63 && (static_cast<uint64_t>(value) & bits) == bits;
  }
  if (test.starts_with(":type=")) {
    const NodeId type = program.is(node, Kind::Typed) ? Typed(program, node).type : kNone;
    return type != kNone && program[type].op == Op::NamedType &&
           program.is(NamedType(program, type).name, Kind::Global) &&
           models::matchesPattern(std::string(test.substr(6)), program.textOf(NamedType(program, type).name));
  }
  if (program.is(node, Kind::Template) && test.ends_with('*')) node = program.firstChild(node);
  if (program.is(node, Kind::String)) return models::matchesPattern(std::string(test), program.textOf(node));
  const std::optional<std::string> value = text(node);
  return value && models::matchesPattern(std::string(test), *value);
}

const models::Api* Values::choose(const Call& call, models::PathId path) const {
  const auto holds = [&](const models::Condition& condition) {
    const NodeId node = expression(call, condition.operand);
    return std::ranges::any_of(condition.tests, [&](const std::string& test) { return passes(node, test); });
  };
  for (const models::Api* api : library.apis(path)) {
    if (std::ranges::all_of(api->conditions, holds)) return api;
  }
  return nullptr;
}

bool Values::declares(FileId file, const models::Convention& convention) const {
  for (const auto& [name, tests] : convention.constants) {
    NodeId value = kNone;
    program.eachOwn(program.function(program.topLevel(file)).body, [&](NodeId node) {
      if (program.is(node, Kind::Assign) && program.is(Assign(program, node).target, Kind::Variable) &&
          program.text(program.variable(program[Assign(program, node).target].variable()).name) == name)
        value = resolve(Assign(program, node).value);
    });
    if (std::ranges::none_of(tests, [&](const std::string& test) { return passes(value, test); })) return false;
  }
  return true;
}

const models::Api* Values::decorator(NodeId decoration) const {
  const NodeId written = Decorate(program, decoration).decorator;
  const bool isCalled = program.is(written, Kind::Call);
  for (const ObjectId object : objects(isCalled ? CallSite(program, written).callee : written)) {
    if (heap[object].kind != Object::Kind::Library) continue;
    if (isCalled) return choose(Call(program, written), heap[object].path);
    if (const auto apis = library.apis(heap[object].path); !apis.empty()) return apis.front();
  }
  return nullptr;
}

}  // namespace stallcheck::link
