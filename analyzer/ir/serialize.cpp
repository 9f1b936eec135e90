#include "ir/serialize.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace stallcheck::ir {
namespace {

constexpr uint32_t kMagic = 0x314d5553;  // "SUM1"

// Padding would carry stray bytes into the output.
static_assert(std::has_unique_object_representations_v<Node>);
static_assert(std::has_unique_object_representations_v<Function>);
static_assert(std::has_unique_object_representations_v<Variable>);

class Writer {
 public:
  explicit Writer(std::string& bytes) : bytes_(bytes) {}

  template <class T>
  void value(const T& item) {
    append(&item, sizeof item);
  }
  template <class List>
  void array(const List& items) {
    value(static_cast<uint32_t>(items.size()));
    append(items.data(), items.size() * sizeof(typename List::value_type));
  }
  template <class T, class Fields>
  void records(const std::vector<T>& items, Fields fields) {
    value(static_cast<uint32_t>(items.size()));
    for (const T& item : items) fields(item);
  }

 private:
  void append(const void* data, size_t size) { bytes_.append(static_cast<const char*>(data), size); }

  std::string& bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void value(T& item) {
    take(&item, sizeof item);
  }
  template <class List>
  void array(List& items) {
    constexpr size_t kItemBytes = sizeof(typename List::value_type);
    items.resize(count(kItemBytes));
    take(items.data(), items.size() * kItemBytes);
  }
  template <class T, class Fields>
  void records(std::vector<T>& items, Fields fields) {
    items.resize(count(sizeof(uint32_t)));
    for (T& item : items) fields(item);
  }
  [[nodiscard]] bool usedExactly() const { return !overran_ && rest_.empty(); }

 private:
  // Checked against what is left, so that a damaged count allocates nothing.
  size_t count(size_t leastItemBytes) {
    uint32_t items = 0;
    value(items);
    overran_ = overran_ || items > rest_.size() / leastItemBytes;
    return overran_ ? 0 : items;
  }
  void take(void* data, size_t size) {
    overran_ = overran_ || size > rest_.size();
    if (overran_ || size == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  bool overran_ = false;
};

// The one list of a module's fields, for both directions.
template <class Stream, class AnyModule>
void transfer(Stream& stream, AnyModule& module) {
  stream.value(module.language);
  stream.value(module.flags);
  stream.array(module.nodes);
  stream.array(module.functions);
  stream.array(module.variables);
  stream.array(module.numbers);
  stream.array(module.characters);
  stream.array(module.stringEnds);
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
  Writer writer(bytes);
  writer.value(kMagic);
  transfer(writer, module);
  return bytes;
}

std::optional<Module> deserialize(std::string_view bytes) {
  Reader reader(bytes);
  uint32_t magic = 0;
  reader.value(magic);
  if (magic != kMagic) return std::nullopt;
  Module module;
  transfer(reader, module);
  if (!reader.usedExactly() || !isSound(module)) return std::nullopt;
  return module;
}

}  // namespace stallcheck::ir
