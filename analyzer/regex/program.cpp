#include "regex/program.h"

#include <algorithm>
#include <utility>

namespace stallcheck::regex {
namespace {

class Compiler {
 public:
  explicit Compiler(const Pattern& pattern) : pattern_(pattern) {
    program_.keepsGroups =
        std::ranges::any_of(pattern.nodes, [](const Node& node) { return node.kind == Kind::Reference; });
    if (program_.keepsGroups) program_.registerCount = (pattern.groupCount + 1) * kRegistersPerGroup;
    program_.code.reserve(pattern.nodes.size() * 2);
  }

  Program compile(bool mustReachEnd) && {
    static const Node kEnd{.kind = Kind::TextEnd};
    translate(pattern_.root);
    if (mustReachEnd) emit(Op::Assert, kEnd);
    emit(Op::Accept, kEnd);
    return std::move(program_);
  }

 private:
  [[nodiscard]] std::uint32_t here() const { return static_cast<std::uint32_t>(program_.code.size()); }

  std::uint32_t emit(Op op, const Node& node, std::uint32_t operand = 0, std::uint32_t target = 0) {
    program_.code.push_back({op, backward_, operand, target, &node});
    return here() - 1;
  }

  void translate(NodeId id) {
    const Node& node = pattern_[id];
    switch (node.kind) {
      case Kind::Set:
        emit(Op::Character, node, node.index);
        break;
      case Kind::Sequence:
        for (std::size_t i = 0, size = node.children.size(); i < size; ++i) {
          translate(node.children[backward_ ? size - 1 - i : i]);
        }
        break;
      case Kind::Choice:
        choice(node);
        break;
      case Kind::Repeat:
        repeat(node);
        break;
      case Kind::Capture:
        if (program_.keepsGroups) emit(Op::GroupOpen, node, node.index * kRegistersPerGroup);
        translate(node.children[0]);
        if (program_.keepsGroups) emit(Op::GroupClose, node, node.index * kRegistersPerGroup);
        break;
      case Kind::Atomic:
      case Kind::Lookahead:
      case Kind::Lookbehind:
        isolated(node);
        break;
      case Kind::Reference:
        // Groups that took no part match the empty text, so namesakes can simply follow each other.
        for (const NodeId group : node.children) emit(Op::Reference, node, pattern_[group].index * kRegistersPerGroup);
        break;
      default:
        emit(Op::Assert, node);
    }
  }

  void choice(const Node& node) {
    std::vector<std::uint32_t> jumps;
    for (std::size_t i = 0; i + 1 < node.children.size(); ++i) {
      const std::uint32_t fork = emit(Op::Fork, node);
      translate(node.children[i]);
      jumps.push_back(emit(Op::Jump, node));
      program_.code[fork].target = here();
    }
    translate(node.children.back());
    for (const std::uint32_t jump : jumps) program_.code[jump].target = here();
  }

  void repeat(const Node& node) {
    const Node& body = pattern_[node.children[0]];
    if (body.kind == Kind::Set) {
      emit(Op::Run, node, body.index);
      return;
    }
    const std::uint32_t counter = std::exchange(program_.registerCount, program_.registerCount + 2);
    emit(Op::LoopEnter, node, counter);
    const std::uint32_t test = emit(Op::LoopTest, node, counter);
    emit(Op::LoopTurn, node, counter);
    translate(node.children[0]);
    emit(Op::LoopNext, node, counter, test);
    program_.code[test].target = here();
  }

  void isolated(const Node& node) {
    const std::uint32_t start = emit(Op::Isolated, node);
    const bool outer = backward_;
    if (node.kind != Kind::Atomic) backward_ = node.kind == Kind::Lookbehind;
    translate(node.children[0]);
    backward_ = outer;
    emit(Op::Accept, node);
    program_.code[start].target = here();
  }

  const Pattern& pattern_;
  Program program_;
  bool backward_ = false;
};

}  // namespace

Program compile(const Pattern& pattern, bool mustReachEnd) { return Compiler(pattern).compile(mustReachEnd); }

}  // namespace stallcheck::regex
