#include "ir/serialize.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include "support/bytes.h"

namespace stallcheck::ir {
namespace {

constexpr uint32_t kMagic = 0x314d5553;  // "SUM1"

// Padding would carry stray bytes into the output.
static_assert(std::has_unique_object_representations_v<Node>);
static_assert(std::has_unique_object_representations_v<Function>);
static_assert(std::has_unique_object_representations_v<Variable>);

template <class Stream, class AnyModule>
void transferTables(Stream& stream, AnyModule& module) {
  stream.value(module.language);
  stream.value(module.flags);
  stream.array(module.functions);
  stream.array(module.variables);
  stream.array(module.numbers);
  stream.array(module.characters);
  stream.array(module.stringEnds);
}

template <class Stream, class AnyModule>
void transfer(Stream& stream, AnyModule& module) {
  transferTables(stream, module);
  stream.array(module.nodes);
  stream.records(module.comments, [&](auto& comment) {
    stream.value(comment.span);
    stream.array(comment.text);
  });
  stream.records(module.problems, [&](auto& problem) {
    stream.value(problem.offset);
    stream.array(problem.message);
  });
}

bool isTextOrNone(const Module& module, uint32_t index) { return index == kNone || index < module.stringEnds.size(); }

bool hasValueInRange(const Module& module, const Node& node) {
  switch (node.kind) {
    case Kind::Number:
      return node.value < module.numbers.size();
    case Kind::Variable:
    case Kind::Parameter:
      return node.value < module.variables.size();
    case Kind::Function:
      return node.value < module.functions.size();
    case Kind::String:
    case Kind::Regex:
    case Kind::Global:
    case Kind::Symbol:
    case Kind::Member:
    case Kind::Property:
      return node.value < module.stringEnds.size();
    case Kind::Import:
    case Kind::Class:
    case Kind::Decorate:
      return isTextOrNone(module, node.value);
    default:
      return true;
  }
}

bool hasSoundNodes(const Module& module) {
  const std::vector<Node>& nodes = module.nodes;
  if (nodes.empty()) return true;
  if (nodes[0].kind != Kind::Function || nodes[0].after != nodes.size()) return false;
  // Each node's children must tile its subtree. Every node is a child once, so this is linear.
  for (uint32_t parent = 0; parent < nodes.size(); ++parent) {
    const uint32_t end = nodes[parent].after;
    for (uint32_t child = parent + 1; child < end; child = nodes[child].after) {
      if (nodes[child].after <= child || nodes[child].after > end) return false;
    }
    if (!hasValueInRange(module, nodes[parent])) return false;
  }
  return true;
}

bool isSound(const Module& module) {
  const auto isSoundFunction = [&](const Function& function) { return isTextOrNone(module, function.name); };
  const auto isSoundVariable = [&](const Variable& variable) {
    return isTextOrNone(module, variable.name) && variable.function < module.functions.size();
  };
  return module.language <= Language::Cxx && std::ranges::is_sorted(module.stringEnds) &&
         (module.stringEnds.empty() || module.stringEnds.back() <= module.characters.size()) &&
         std::ranges::all_of(module.functions, isSoundFunction) &&
         std::ranges::all_of(module.variables, isSoundVariable) && hasSoundNodes(module);
}

}  // namespace

std::string serialize(const Module& module) {
  std::string bytes;
  bytes.reserve(module.nodes.size() * (sizeof(Node) + 4) + module.characters.size());
  ByteWriter writer(bytes);
  writer.value(kMagic);
  transfer(writer, module);
  return bytes;
}

std::string serializeWithoutLayout(const Module& module) {
  constexpr size_t kNodeBytes = offsetof(Node, span);
  static_assert(kNodeBytes + sizeof(Span) == sizeof(Node));
  std::string bytes;
  ByteWriter writer(bytes);
  transferTables(writer, module);
  size_t at = bytes.size();
  bytes.resize(at + module.nodes.size() * kNodeBytes);
  for (const Node& node : module.nodes) std::memcpy(&bytes[std::exchange(at, at + kNodeBytes)], &node, kNodeBytes);
  return bytes;
}

std::optional<Module> deserialize(std::string_view bytes) {
  ByteReader reader(bytes);
  uint32_t magic = 0;
  reader.value(magic);
  if (magic != kMagic) return std::nullopt;
  Module module;
  transfer(reader, module);
  if (!reader.usedExactly() || !isSound(module)) return std::nullopt;
  return module;
}

}  // namespace stallcheck::ir
