// Every module in one tree, with names, variables and functions numbered across files.
// A Symbol becomes a Variable that no function owns. Nodes stay in pre-order, so containment is a range test.
#pragma once

#include <tsl/robin_map.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "ir/unit.h"
#include "link/ids.h"
#include "link/index.h"
#include "link/skeleton.h"

namespace stallcheck::link {

using ir::Kind;
using ir::Op;

struct Node {
  Kind kind;
  Op op;
  uint16_t flags;
  uint32_t value;
  NodeId after;
  NodeId parent;
  FunctionId function;  // the one whose code this is; for a Function node, the one around it

  // What `value` stands for, by the node's kind.
  [[nodiscard]] Name name() const { return Name(value); }
  [[nodiscard]] VariableId variable() const { return VariableId(value); }
  [[nodiscard]] FunctionId defined() const { return FunctionId(value); }
};

struct Function {
  NodeId node = kNone;
  NodeId body = kNone;
  Name name = kNone;
  uint32_t flags = 0;
  FunctionId parent = kNone;  // kNone for a file's top level
  FileId file = kNone;
};

struct Variable {
  Name name = kNone;
  FunctionId function = kNone;  // kNone for a Symbol
};

// A node and the siblings that follow it.
class Siblings {
 public:
  struct Iterator {
    const Node* nodes;
    NodeId at;
    NodeId operator*() const { return at; }
    void operator++() { at = nodes[at].after; }
    bool operator!=(const Iterator& other) const { return at != other.at; }
  };

  Siblings(const Node* nodes, NodeId first, NodeId end) : nodes_(nodes), first_(first), end_(end) {}
  [[nodiscard]] Iterator begin() const { return {nodes_, first_}; }
  [[nodiscard]] Iterator end() const { return {nodes_, end_}; }
  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] NodeId at(size_t index) const;  // or kNone
  [[nodiscard]] NodeId last() const;            // or kNone
  [[nodiscard]] Siblings from(size_t index) const;

 private:
  const Node* nodes_;
  NodeId first_;
  NodeId end_;
};

// A flag of a Call `x.call(…)` or `x.apply(…)`: that is an ordinary method of `x`.
inline constexpr uint16_t kKeepsReceiver = 1U << 15U;

// The names that the language gives a meaning.
struct KnownNames {
  Name apply, bind, call, constructor, defaultExport, length, prototype, size;
};

class Program {
 public:
  Program(std::span<const ir::Unit> units, unsigned jobs);

  const Node& operator[](NodeId node) const { return nodes_[node]; }
  [[nodiscard]] NodeId nodeCount() const { return firstNodes_.back(); }
  [[nodiscard]] bool is(NodeId node, Kind kind) const { return node != kNone && nodes_[node].kind == kind; }
  [[nodiscard]] bool isCall(NodeId node) const { return is(node, Kind::Call) || is(node, Kind::New); }
  [[nodiscard]] Siblings children(NodeId node) const { return {nodes_.get(), node.next(), nodes_[node].after}; }
  [[nodiscard]] NodeId child(NodeId node, size_t index) const { return children(node).at(index); }
  // These give kNone when there is no such child, and accept it.
  [[nodiscard]] NodeId firstChild(NodeId node) const {
    return node != kNone && node.next() < nodes_[node].after ? node.next() : kNone;
  }
  [[nodiscard]] NodeId nextChild(NodeId node, NodeId child) const {
    return child != kNone && nodes_[child].after < nodes_[node].after ? nodes_[child].after : kNone;
  }
  [[nodiscard]] bool contains(NodeId outer, NodeId inner) const {
    return outer <= inner && inner < nodes_[outer].after;
  }
  // The value under any annotations, casts and awaits.
  [[nodiscard]] NodeId unwrap(NodeId node) const;
  // The nearest ancestor that is none of those.
  [[nodiscard]] NodeId consumer(NodeId node) const;
  // The `a` of `a.b[c].d`.
  [[nodiscard]] NodeId rootOf(NodeId node) const;
  // The `c` of `a.b.c` or `a.b.c(…)`, or a variable's name; else "".
  [[nodiscard]] std::string_view lastName(NodeId node) const;
  [[nodiscard]] NodeId classAround(NodeId node) const;  // or kNone
  void keepReceiver(NodeId call) { nodes_[call].flags |= kKeepsReceiver; }
  // Whether two expressions name the same variable, or the same chain of members from it.
  [[nodiscard]] bool samePlace(NodeId left, NodeId right) const;

  // Whether `test` holds for a node of the subtree, leaving out the bodies of functions inside it.
  template <typename Test>
  bool anyOwn(NodeId root, const Test& test) const {
    for (NodeId node = root, end = nodes_[root].after; node < end;) {
      if (test(node)) return true;
      node = nodes_[node].kind == Kind::Function ? nodes_[node].after : node.next();
    }
    return false;
  }
  template <typename Visit>
  void eachOwn(NodeId root, const Visit& visit) const {
    anyOwn(root, [&](NodeId node) { return visit(node), false; });
  }

  [[nodiscard]] std::string_view text(Name name) const { return name == kNone ? std::string_view() : texts_[name]; }
  [[nodiscard]] std::string_view textOf(NodeId node) const { return text(nodes_[node].name()); }
  [[nodiscard]] Name find(std::string_view text) const;
  // Only among the names of the skeletons, which are numbered first. Linking must make nothing of any other.
  [[nodiscard]] Name findInSkeleton(std::string_view text) const;
  [[nodiscard]] size_t nameCount() const { return texts_.size(); }
  [[nodiscard]] const KnownNames& names() const { return known_; }
  [[nodiscard]] double number(NodeId node) const { return numbers_[nodes_[node].value]; }

  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  [[nodiscard]] const Function& function(FunctionId id) const { return functions_[id]; }
  [[nodiscard]] const Function& functionAt(NodeId node) const { return functions_[nodes_[node].function]; }
  [[nodiscard]] NodeId parameter(FunctionId function, size_t index) const;  // or kNone
  [[nodiscard]] uint32_t positionOf(NodeId child) const;
  [[nodiscard]] std::span<const NodeId> returns(FunctionId function) const { return returns_[function]; }
  // The function whose `this` is in force: the nearest that is not an arrow.
  [[nodiscard]] FunctionId thisOwner(FunctionId function) const;

  [[nodiscard]] size_t variableCount() const { return variables_.size(); }
  [[nodiscard]] const Variable& variable(VariableId id) const { return variables_[id]; }
  // Its Parameter, ForEach and Assign nodes, in order.
  [[nodiscard]] std::span<const NodeId> definitions(VariableId id) const { return definitions_[id]; }
  // The Parameter that a Variable node reads, or kNone.
  [[nodiscard]] NodeId parameterRead(NodeId node) const;
  // The value of a Variable node that is assigned exactly once, or kNone.
  [[nodiscard]] NodeId soleValue(NodeId node) const;
  // Every node of a kind that analyses look for: calls, loops, assignments, conditions and the like.
  [[nodiscard]] std::span<const NodeId> all(Kind kind) const { return byKind_[static_cast<uint32_t>(kind)]; }

  [[nodiscard]] const Skeleton& skeleton(FileId file) const { return skeletons_[file]; }
  [[nodiscard]] size_t skeletonSize() const { return skeletonSize_; }
  // By node, for all files.
  [[nodiscard]] const std::vector<uint8_t>& inSkeleton() const { return inSkeleton_; }

  [[nodiscard]] std::span<const ir::Unit> units() const { return units_; }
  [[nodiscard]] FunctionId topLevel(FileId file) const { return nodes_[firstNodes_[file]].defined(); }
  [[nodiscard]] FileId fileOf(NodeId node) const;
  [[nodiscard]] ir::Language languageOf(NodeId node) const { return units_[fileOf(node)].module->language; }
  // It breaks ties without regard to the files' names or layout. Offsets must not, since the cache ignores them.
  [[nodiscard]] uint32_t indexInFile(NodeId node) const { return node - firstNodes_[fileOf(node)]; }

 private:
  struct Renumbering;
  struct Found;

  Name intern(std::string_view text);
  void internSkeleton(FileId file, Renumbering& ids);
  void declare(FileId file, Renumbering& ids, tsl::robin_map<Name, VariableId>& symbols);
  void copyNodes(FileId file, const Renumbering& ids, Found& found);

  std::span<const ir::Unit> units_;
  std::unique_ptr<Node[]> nodes_;  // not a vector, which would touch every page on one thread
  std::vector<NodeId> firstNodes_;
  std::vector<Skeleton> skeletons_;
  std::vector<uint8_t> inSkeleton_;
  size_t skeletonSize_ = 0;
  size_t skeletonNames_ = 0;
  std::vector<Function> functions_;
  std::vector<Variable> variables_;
  std::vector<double> numbers_;
  std::vector<std::string_view> texts_;
  tsl::robin_map<std::string_view, Name, std::hash<std::string_view>, std::equal_to<>,
                 std::allocator<std::pair<std::string_view, Name>>, true>
      names_;
  KnownNames known_{};
  Index<NodeId> definitions_;
  Index<NodeId> returns_;
  Index<NodeId> byKind_;
};

}  // namespace stallcheck::link
