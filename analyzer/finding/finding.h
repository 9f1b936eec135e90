// What the analysis says, in byte offsets. Reports turn offsets into lines and columns.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace stallcheck {

enum class Severity : uint8_t { Note, Warning, Error };

std::string_view nameOf(Severity severity);

// A span in terms of its module's nodes, which holds when only blanks and comments have changed.
struct Anchor {
  enum class Cover : uint8_t {
    Node,
    Head,      // a function without its body
    WithBody,  // a loop, whose own span is only its head
    Part,      // `part`, counted from the node's start
  };
  uint32_t node = ir::kNone;
  Cover cover = Cover::Node;
  ir::Span part;

  [[nodiscard]] ir::Span spanIn(const ir::Module& module) const;
};

struct Location {
  uint32_t file = 0;  // index of the unit
  ir::Span span;
  Anchor anchor;
  bool operator==(const Location& other) const { return file == other.file && span == other.span; }
};

struct Step {
  Location location;
  std::string message;
};

// Who can set an entry point off, in rising order of concern.
enum class Exposure : uint8_t { Development, Operator, Internal, Public };

std::string_view nameOf(Exposure exposure);

// The project's word on the entry points whose names fit `pattern`, in which `*` stands for any text.
struct ExposurePattern {
  std::string pattern;
  Exposure exposure = Exposure::Public;

  [[nodiscard]] bool matches(const std::string& name) const;
};

struct EntryPoint {
  std::string kind;       // http, socket, rpc, queue, lambda, timer, callback…
  std::string name;       // "GET /report"
  std::string framework;  // the model that recognised it
  Location location;
  Exposure exposure = Exposure::Public;
};

struct Cost {
  std::string growth;                     // "1", "n", "n log n", "n^2", "2^n"…
  std::optional<double> budgetReachedAt;  // in `unit`s
  std::string unit;
};

struct Witness {
  struct Pump {
    std::string prefix;
    std::string pump;
  };
  std::vector<Pump> pumps;
  std::string suffix;
};

// What a finding rests on, in the words of the JSON report. Empty where it does not apply.
struct Evidence {
  std::string path;  // exact or guessed
  std::string size;  // client, constant, declared, expected or unknown
};

// Where a running program spends the time that a finding predicts.
struct Extent {
  enum class Kind : uint8_t {
    Code,     // in the span
    Loops,    // there, or at the head of a loop around it, to which optimised code charges it
    Pattern,  // wherever the pattern runs
    Parser,   // in a framework's parser
    Pool,     // off the loop
  };
  Kind kind = Kind::Code;
  Location place;  // in the finding's file: a call with its callbacks, a loop with its body, or a function of a cycle
};

std::string_view nameOf(Extent::Kind kind);

struct Finding {
  std::string rule;
  Severity severity = Severity::Note;
  Location location;
  std::string message;
  std::string help;
  std::vector<Step> labels;  // secondary spans: the outer loop, where the data comes from, a pattern's faulty part
  std::optional<EntryPoint> entry;
  std::vector<Step> trace;  // from the entry point to the finding
  std::optional<Cost> cost;
  std::optional<Witness> witness;
  Extent extent;
  Evidence evidence;
  std::string lowered;            // why it is less severe than its rule's usual level, or ""
  std::optional<double> stallMs;  // at the size that it was judged at
  std::optional<Location> cause;  // the query, limit or loop whose change clears every finding that names it
  std::string api;                // the library call at fault as users write it ("fs.existsSync"), if there is one
  std::string function;           // the nearest named function around it, or ""
  // The flagged code without layout, comments or the names of locals. Fingerprints are made from it.
  std::string shape;
  double weightMs = 0;  // the estimated stall, for ranking
  bool cheap = false;   // a metadata call, which the text report folds
  bool inFocus = true;  // its location, or a step of a serving path to it, is in a focused file
  // What is scanned here is certainly an array, so not a string. A fix is safe only then, or when the file shows it.
  bool scansArray = false;
};

struct Problem {
  std::string file;  // from the root; it need not be a unit
  uint32_t line = 1;
  std::string message;
  bool failsStrict = true;  // not so for what a new release can bring about, such as a needless ignore comment
};

// The answer of `why`.
struct Explanation {
  std::string when;  // "runs while serving"…
  std::optional<EntryPoint> entry;
  std::vector<Step> trace;
  std::vector<Step> sizes;  // one sentence for each value or piece of work on the line
  std::vector<Step> calls;  // the functions that the line calls, by name, each at its own place
};

}  // namespace stallcheck
