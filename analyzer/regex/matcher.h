// A backtracking matcher with ECMAScript's semantics and no shortcuts, which counts its steps.
// A step is one comparison of a character or one assertion, or a turn of a loop over a group.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "regex/pattern.h"
#include "regex/program.h"

namespace stallcheck::regex {

// Where matches may start and end.
struct Scan {
  bool anchored = false;  // only at the start of the text, or where the last match ended
  bool repeated = false;  // go on after a match
  bool toEnd = false;
};

struct Outcome {
  std::uint64_t steps = 0;
  bool stopped = false;  // at the limit
  bool matched = false;
  std::uint32_t begin = 0;  // of the last match
  std::uint32_t end = 0;
};

// Holds scratch space, so each thread needs its own. The pattern must outlive it.
class Matcher {
 public:
  Matcher(const Pattern& pattern, Scan scan);

  Outcome run(TextView text, std::uint64_t stepLimit);
  [[nodiscard]] std::size_t programSize() const { return program_.code.size(); }

 private:
  struct Thread {
    std::uint32_t at;  // in the program
    std::uint32_t position;
  };
  struct Alternative {
    Thread thread;
    std::uint32_t trailSize;
    std::uint32_t runLimit;  // kNone, or for a Run the last position that is left to try
  };
  struct Undo {
    std::uint32_t index;
    std::uint32_t value;
  };

  // Gives the position at which the thread accepts, or kNone.
  std::uint32_t attempt(Thread thread);
  bool execute(const Instruction& instruction, Thread& thread);
  bool backtrack(std::size_t floor, Thread& thread);
  bool consume(const Instruction& instruction, std::uint32_t& position);
  bool startRun(const Instruction& instruction, Thread& thread);
  void testLoop(const Instruction& instruction, Thread& thread);
  bool matchReference(const Instruction& instruction, std::uint32_t& position);
  bool runIsolated(const Instruction& instruction, Thread& thread);
  [[nodiscard]] bool holds(const Node& assertion, std::uint32_t position) const;
  void remember(Thread thread, std::uint32_t runLimit = kNone);
  void assign(std::uint32_t index, std::uint32_t value);
  void undoTo(std::size_t trailSize);

  const Pattern& pattern_;
  Scan scan_;
  Program program_;
  std::vector<std::bitset<kLastAscii + 1>> asciiMembers_;  // of each set
  TextView text_;
  std::uint64_t steps_ = 0;
  std::uint64_t stepLimit_ = 0;
  std::vector<std::uint32_t> registers_;
  std::vector<Alternative> alternatives_;
  std::vector<Undo> trail_;
};

}  // namespace stallcheck::regex
