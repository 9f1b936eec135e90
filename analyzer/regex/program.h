// A pattern as instructions for the backtracking matcher.
#pragma once

#include <cstdint>
#include <vector>

#include "regex/pattern.h"

namespace stallcheck::regex {

enum class Op : std::uint8_t {
  Character,  // one of the set `operand`
  Run,        // a repeat of the set `operand`, which needs only one backtracking entry
  Fork,       // go on, and on failure go to `target`
  Jump,
  LoopEnter,  // loops keep their count in register `operand`, and where this turn began in the next
  LoopTest,   // take another turn or leave for `target`
  LoopTurn,
  LoopNext,  // back to the test at `target`
  GroupOpen,
  GroupClose,
  Reference,
  Assert,
  Isolated,  // lookaround or an atomic group: runs up to its own Accept, then goes to `target`
  Accept,
};

struct Instruction {
  Op op = Op::Accept;
  bool backward = false;
  std::uint32_t operand = 0;
  std::uint32_t target = 0;
  const Node* node = nullptr;
};

// A group has three registers: where it starts, where it ends, and where it was last opened.
inline constexpr std::uint32_t kRegistersPerGroup = 3;

// Points into the pattern that it was compiled from.
struct Program {
  std::vector<Instruction> code;
  std::uint32_t registerCount = 0;
  bool keepsGroups = false;  // only references need them
};

Program compile(const Pattern& pattern, bool mustReachEnd);

}  // namespace stallcheck::regex
