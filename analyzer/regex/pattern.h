// The syntax tree of a pattern. Flags are already applied: sets hold every case, and `^` knows whether it means a line.
#pragma once

#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "regex/char_set.h"
#include "regex/unicode.h"

namespace stallcheck::regex {

using NodeId = std::uint32_t;
inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
inline constexpr std::uint32_t kUnbounded = kNone;

enum class Kind : std::uint8_t {
  Set,       // one character of sets[index]
  Sequence,  // matches the empty text when it has no children
  Choice,
  Repeat,
  Capture,  // group number `index`
  Atomic,
  Lookahead,
  Lookbehind,
  Reference,  // to whichever of `children`, all of them captures, took part in the match
  TextStart,
  TextEnd,
  LineStart,
  LineEnd,
  WordBoundary,
};

struct Span {
  std::uint32_t begin = 0;  // bytes of the pattern
  std::uint32_t end = 0;
};

struct Node {
  Kind kind = Kind::Sequence;
  bool negated = false;             // lookaround and WordBoundary
  bool lazy = false;                // Repeat
  bool nullable = true;             // may match without consuming
  Folding folding = Folding::None;  // Reference and WordBoundary
  std::uint32_t index = 0;
  std::uint32_t min = 0;  // Repeat: the counts, and the numbers of the groups inside it
  std::uint32_t max = 0;
  std::uint32_t firstGroup = 0;
  std::uint32_t endGroup = 0;
  Span span;
  std::vector<NodeId> children;
};

// Children come before their parent in `nodes`, but for the children of a Reference.
struct Pattern {
  std::vector<Node> nodes;
  std::vector<CharSet> sets;  // distinct
  NodeId root = 0;
  std::uint32_t groupCount = 0;
  bool unicode = false;
  bool sticky = false;
  bool global = false;

  const Node& operator[](NodeId id) const { return nodes[id]; }
};

struct InvalidPattern : std::runtime_error {
  InvalidPattern(const std::string& message, Span where) : std::runtime_error(message), span(where) {}
  Span span;
};

struct PatternTooComplex : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace stallcheck::regex
