#include "link/skeleton.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/bytes.h"

namespace stallcheck::link {
namespace {

using ir::Kind;
using ir::Op;

bool givesOperand(Op op) { return op == Op::None || op == Op::And || op == Op::Or || op == Op::Nullish; }

bool isPrimitive(const ir::Node& value) {
  return (value.kind >= Kind::Null && value.kind <= Kind::String) || value.kind == Kind::Template ||
         value.kind == Kind::Unary || (value.kind == Kind::Binary && !givesOperand(value.op));
}

class Pruner {
 public:
  explicit Pruner(const ir::Module& module) : module_(module), nodes_(module.nodes) {}

  std::vector<uint8_t> run() {
    // Which variables are counters shows only once the rest has been pruned.
    isRead_.assign(module_.variables.size(), true);
    prune();
    findReadVariables();
    prune();
    return std::move(keeps_);
  }

 private:
  [[nodiscard]] bool hasNoEffect(uint32_t node) const {
    const ir::Node& at = nodes_[node];
    switch (at.kind) {
      case Kind::Variable:
      case Kind::Binary:
      case Kind::Block:
      case Kind::If:
      case Kind::Switch:
      case Kind::Case:
      case Kind::Loop:
      case Kind::Try:
      case Kind::Throw:
      case Kind::Break:
      case Kind::Continue:
        return true;
      case Kind::Member:
        return module_.text(at.value) == "length";
      case Kind::Return:
        return at.after == node + 1 || isPrimitive(nodes_[node + 1]);
      case Kind::Assign:
        return assignsVariable(node) && !isRead_[nodes_[node + 1].value] &&
               (!givesOperand(at.op) || isPrimitive(nodes_[nodes_[node + 1].after]));
      default:
        return isPrimitive(at);
    }
  }

  [[nodiscard]] bool assignsVariable(uint32_t node) const {
    return nodes_[node].kind == Kind::Assign && node + 2 < nodes_[node].after &&
           nodes_[node + 1].kind == Kind::Variable;
  }

  void prune() {
    isUnused_.assign(nodes_.size(), 0);
    keeps_.assign(nodes_.size(), 1);
    for (uint32_t node = 0; node < nodes_.size(); ++node) {
      const ir::Node& at = nodes_[node];
      const bool isLeftOut = isUnused_[node] != 0 && hasNoEffect(node);
      if (isLeftOut) keeps_[node] = 0;
      if (!isLeftOut && at.kind != Kind::Function && at.kind != Kind::ForEach) continue;
      // The last child of those two is their body.
      for (uint32_t child = node + 1; child < at.after; child = nodes_[child].after)
        isUnused_[child] = isLeftOut || nodes_[child].after == at.after ? 1 : 0;
    }
  }

  void findReadVariables() {
    // A framework's conventions read a file's constants by name.
    for (size_t variable = 0; variable < isRead_.size(); ++variable)
      isRead_[variable] = module_.variables[variable].function == 0;
    for (uint32_t node = 1; node < nodes_.size(); ++node) {
      const bool isOnlySet = isUnused_[node - 1] != 0 && assignsVariable(node - 1);
      if (keeps_[node] != 0 &&
          (nodes_[node].kind == Kind::Parameter || (nodes_[node].kind == Kind::Variable && !isOnlySet)))
        isRead_[nodes_[node].value] = true;
    }
  }

  const ir::Module& module_;
  const std::vector<ir::Node>& nodes_;
  std::vector<uint8_t> keeps_;
  std::vector<uint8_t> isUnused_;  // by node: nothing takes its value
  std::vector<bool> isRead_;       // by variable: a kept node takes its value
};

// Of a parent that is left out, linking asks only whether it is a block or an assignment. 0 is for one that is kept.
uint32_t placeIn(const ir::Node& parent) {
  if (parent.kind == Kind::Block) return 1;
  return parent.kind == Kind::Assign ? 2 : 3;
}

// The node's text or name, or kNone.
uint32_t stringOf(const ir::Module& module, const ir::Node& node) {
  switch (node.kind) {
    case Kind::Variable:
    case Kind::Parameter:
      return module.variables[node.value].name;
    case Kind::Function:
      return module.functions[node.value].name;
    case Kind::Boolean:
    case Kind::Number:
    case Kind::Type:
      return ir::kNone;
    default:
      return node.value;
  }
}

}  // namespace

Skeleton skeletonOf(const ir::Module& module) {
  Skeleton skeleton{.keeps = Pruner(module).run()};
  std::vector<bool> isListed(module.stringEnds.size());
  skeleton.strings.reserve(isListed.size());
  for (uint32_t node = 0; node < module.nodes.size(); ++node) {
    if (skeleton.keeps[node] == 0) continue;
    ++skeleton.size;
    const uint32_t string = stringOf(module, module.nodes[node]);
    if (string == ir::kNone || isListed[string]) continue;
    isListed[string] = true;
    skeleton.strings.push_back(string);
  }
  return skeleton;
}

// Strings, variables and nodes are numbered anew, since what is left out has numbers between them.
std::string canonicalForm(const ir::Module& module, const Skeleton& skeleton) {
  std::string bytes;
  ByteWriter writer(bytes);
  writer.value(module.language);
  writer.value(module.flags);
  std::vector<uint32_t> strings(module.stringEnds.size());
  for (uint32_t rank = 0; rank < skeleton.strings.size(); ++rank) strings[skeleton.strings[rank]] = rank;
  writer.records(skeleton.strings, [&](uint32_t string) { writer.array(module.text(string)); });

  struct Record {
    Kind kind;
    Op op;
    uint16_t flags;
    uint32_t string;
    uint32_t holder;  // the nearest kept node around it
    uint32_t place;   // what linking may ask about its parent; see placeIn
    uint64_t detail;
  };
  struct Open {
    uint32_t after;
    uint32_t holder;
    uint32_t place;
  };
  std::vector<Record> records;
  records.reserve(skeleton.size);
  std::vector<uint32_t> firstUses(module.variables.size(), ir::kNone);
  std::vector<Open> around{{ir::kNone, ir::kNone, 0}};
  for (uint32_t node = 0; node < module.nodes.size(); ++node) {
    const ir::Node& at = module.nodes[node];
    while (around.back().after <= node) around.pop_back();
    if (skeleton.keeps[node] == 0) {
      around.push_back({at.after, around.back().holder, placeIn(at)});
      continue;
    }
    const auto rank = static_cast<uint32_t>(records.size());
    uint64_t detail = at.kind == Kind::Boolean || at.kind == Kind::Type ? at.value : 0;
    if (at.kind == Kind::Number) detail = std::bit_cast<uint64_t>(module.numbers[at.value]);
    if (at.kind == Kind::Function) detail = uint64_t{at.value} << 32U | module.functions[at.value].flags;
    if (at.kind == Kind::Variable || at.kind == Kind::Parameter) {
      firstUses[at.value] = std::min(firstUses[at.value], rank);
      detail = uint64_t{firstUses[at.value]} << 32U | module.variables[at.value].function;
    }
    const uint32_t string = stringOf(module, at);
    records.push_back({at.kind, at.op, at.flags, string == ir::kNone ? string : strings[string], around.back().holder,
                       around.back().place, detail});
    around.push_back({at.after, rank, 0});
  }
  writer.value(module.functions.size());
  writer.array(records);
  return bytes;
}

}  // namespace stallcheck::link
