#include "regex/matcher.h"

#include <algorithm>

namespace stallcheck::regex {

Matcher::Matcher(const Pattern& pattern, Scan scan)
    : pattern_(pattern),
      scan_(scan),
      program_(compile(pattern, scan.toEnd)),
      asciiMembers_(pattern.sets.size()),
      registers_(program_.registerCount, kNone) {
  const auto all = std::bitset<kLastAscii + 1>().set();
  for (std::size_t i = 0; i < pattern.sets.size(); ++i) {
    for (const Range range : pattern.sets[i].ranges()) {
      if (range.first > kLastAscii) break;
      asciiMembers_[i] |= (all << range.first) & (all >> (kLastAscii - std::min(range.last, kLastAscii)));
    }
  }
}

Outcome Matcher::run(TextView text, std::uint64_t stepLimit) {
  text_ = text;
  steps_ = 0;
  stepLimit_ = stepLimit;
  Outcome outcome;
  for (std::uint32_t start = 0; start <= text.size() && steps_ <= stepLimit;) {
    const std::uint32_t end = attempt({0, start});
    undoTo(0);
    if (end == kNone) {
      if (scan_.anchored) break;
      ++start;
      continue;
    }
    outcome = {.matched = true, .begin = start, .end = end};
    if (!scan_.repeated) break;
    start = std::max(end, start + 1);
  }
  outcome.steps = steps_;
  outcome.stopped = steps_ > stepLimit;
  return outcome;
}

inline bool Matcher::consume(const Instruction& instruction, std::uint32_t& position) {
  ++steps_;
  const std::uint32_t index = instruction.backward ? position - 1 : position;
  if (index >= text_.size()) return false;
  const char32_t c = text_[index];
  if (c <= kLastAscii ? !asciiMembers_[instruction.operand][c] : !pattern_.sets[instruction.operand].contains(c)) {
    return false;
  }
  position = instruction.backward ? index : index + 1;
  return true;
}

inline void Matcher::remember(Thread thread, std::uint32_t runLimit) {
  alternatives_.push_back({thread, static_cast<std::uint32_t>(trail_.size()), runLimit});
}

inline void Matcher::assign(std::uint32_t index, std::uint32_t value) {
  trail_.push_back({index, registers_[index]});
  registers_[index] = value;
}

inline void Matcher::undoTo(std::size_t trailSize) {
  for (; trail_.size() > trailSize; trail_.pop_back()) registers_[trail_.back().index] = trail_.back().value;
}

inline bool Matcher::execute(const Instruction& instruction, Thread& thread) {
  const Node& node = *instruction.node;
  const std::uint32_t operand = instruction.operand;
  ++thread.at;
  switch (instruction.op) {
    case Op::Character:
      return consume(instruction, thread.position);
    case Op::Run:
      return startRun(instruction, thread);
    case Op::Fork:
      remember({instruction.target, thread.position});
      return true;
    case Op::LoopEnter:
      assign(operand, 0);
      return true;
    case Op::LoopTest:
      testLoop(instruction, thread);
      return true;
    case Op::LoopTurn:
      assign(operand + 1, thread.position);
      for (std::uint32_t group = node.firstGroup; program_.keepsGroups && group < node.endGroup; ++group, ++steps_) {
        assign(group * kRegistersPerGroup, kNone);
      }
      return true;
    case Op::LoopNext:
      if (registers_[operand] >= node.min && registers_[operand + 1] == thread.position) return false;
      assign(operand, registers_[operand] + 1);
      [[fallthrough]];
    case Op::Jump:
      thread.at = instruction.target;
      return true;
    case Op::GroupOpen:
      ++steps_;
      assign(operand + 2, thread.position);
      return true;
    case Op::GroupClose:
      assign(operand, std::min(thread.position, registers_[operand + 2]));
      assign(operand + 1, std::max(thread.position, registers_[operand + 2]));
      return true;
    case Op::Reference:
      return matchReference(instruction, thread.position);
    case Op::Isolated:
      return runIsolated(instruction, thread);
    default:
      ++steps_;
      return holds(node, thread.position);
  }
}

inline bool Matcher::backtrack(std::size_t floor, Thread& thread) {
  while (alternatives_.size() > floor) {
    Alternative& last = alternatives_.back();
    undoTo(last.trailSize);
    if (last.runLimit != kNone) {
      const Instruction& run = program_.code[last.thread.at - 1];
      if (!run.node->lazy) {
        last.thread.position = run.backward ? last.thread.position + 1 : last.thread.position - 1;
      } else if (!consume(run, last.thread.position)) {
        alternatives_.pop_back();
        continue;
      }
    }
    thread = last.thread;
    if (last.runLimit == kNone || last.runLimit == thread.position) alternatives_.pop_back();
    return true;
  }
  return false;
}

std::uint32_t Matcher::attempt(Thread thread) {
  const std::size_t floor = alternatives_.size();
  std::uint32_t end = kNone;
  while (steps_ <= stepLimit_) {
    const Instruction& instruction = program_.code[thread.at];
    if (instruction.op == Op::Accept) {
      end = thread.position;
      break;
    }
    if (!execute(instruction, thread) && !backtrack(floor, thread)) break;
  }
  alternatives_.resize(floor);
  return end;
}

bool Matcher::startRun(const Instruction& instruction, Thread& thread) {
  const Node& node = *instruction.node;
  const std::uint32_t start = thread.position;
  const auto after = [&](std::uint32_t count) { return instruction.backward ? start - count : start + count; };
  std::uint32_t count = 0;
  while (count < (node.lazy ? node.min : node.max) && consume(instruction, thread.position)) ++count;
  if (count < node.min) return false;
  const auto room = instruction.backward ? start : static_cast<std::uint32_t>(text_.size()) - start;
  const std::uint32_t limit = after(node.lazy ? std::min(node.max, room) : node.min);
  if (limit != thread.position) remember(thread, limit);
  if (node.lazy && count == 0) ++steps_;
  return true;
}

void Matcher::testLoop(const Instruction& instruction, Thread& thread) {
  ++steps_;
  const Node& node = *instruction.node;
  const std::uint32_t count = registers_[instruction.operand];
  if (count < node.min) return;
  const Thread leaving{instruction.target, thread.position};
  if (count < node.max) remember(node.lazy ? thread : leaving);
  if (count >= node.max || node.lazy) thread = leaving;
}

bool Matcher::matchReference(const Instruction& instruction, std::uint32_t& position) {
  ++steps_;
  const std::uint32_t begin = registers_[instruction.operand];
  if (begin == kNone) return true;
  const std::uint32_t length = registers_[instruction.operand + 1] - begin;
  if (length > (instruction.backward ? position : text_.size() - position)) return false;
  const std::uint32_t from = instruction.backward ? position - length : position;
  const Folding folding = instruction.node->folding;
  for (std::uint32_t i = 0; i < length; ++i, ++steps_) {
    const char32_t wanted = text_[begin + i];
    if (wanted != text_[from + i] && fold(wanted, folding) != fold(text_[from + i], folding)) return false;
  }
  position = instruction.backward ? from : from + length;
  return true;
}

bool Matcher::runIsolated(const Instruction& instruction, Thread& thread) {
  ++steps_;
  const std::size_t trailSize = trail_.size();
  const std::uint32_t end = attempt(thread);
  thread.at = instruction.target;
  if (instruction.node->negated) {
    undoTo(trailSize);
    return end == kNone;
  }
  if (instruction.node->kind == Kind::Atomic) thread.position = end;
  return end != kNone;
}

bool Matcher::holds(const Node& assertion, std::uint32_t position) const {
  const bool atStart = position == 0;
  const bool atEnd = position == text_.size();
  switch (assertion.kind) {
    case Kind::TextStart:
      return atStart;
    case Kind::TextEnd:
      return atEnd;
    case Kind::LineStart:
      return atStart || lineBreaks().contains(text_[position - 1]);
    case Kind::LineEnd:
      return atEnd || lineBreaks().contains(text_[position]);
    default: {
      const CharSet& word = wordCharacters(assertion.folding);
      const bool before = !atStart && word.contains(text_[position - 1]);
      const bool after = !atEnd && word.contains(text_[position]);
      return (before != after) != assertion.negated;
    }
  }
}

}  // namespace stallcheck::regex
