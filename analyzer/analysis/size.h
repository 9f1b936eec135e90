// How large a value can get, and why.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "analysis/contexts.h"
#include "models/assumptions.h"

namespace stallcheck::analysis {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();
// What one small record takes as JSON, and what the shortest distinct item of a client's list takes.
inline constexpr double kBytesPerRecord = 100;
inline constexpr double kBytesPerClientItem = 6;

inline const models::Assumptions& assumed() { return models::Assumptions::shipped(); }

enum class Measure : uint8_t {
  Items,      // of a collection; the characters of a text
  Bytes,      // of all of it, written out
  Value,      // of a number
  Selection,  // of a query's text or filter: `max` rows at most, and the share `expected` of the table
};

enum class Origin : uint8_t {
  Nothing,  // no value gets here by this way
  Constant,
  Config,
  Declared,
  Capped,  // unknown, but no more than `max`
  Unknown,
  // From here on, `max` can really be reached.
  Presumed,  // a list from a data layer that no model describes
  Elapsed,   // the steps from an earlier time until now
  Outside,   // another service's answer, or a child's output
  Rows,
  Connections,
  State,
  File,
  Folder,
  Inflated,
  Client,
};

struct Size {
  Origin origin = Origin::Unknown;
  Shape shape = Shape::Unknown;
  double max = kUnbounded;
  double expected = kUnbounded;  // what a large real installation meets, where that is less than `max`
  double allPages = 0;           // for one page of a longer list, the items that the whole list is expected to have
  NodeId source = kNone;         // where the data comes from
  NodeId bound = kNone;          // the guard or limit that gives `max`
  NodeId selectedAt = kNone;     // the last step that picks it from something larger, or fetches it anew
  NodeId mixedAt = kNone;        // a field or call where it may have met data that it never meets at run time
  NodeId lostAt = kNone;         // of an unknown size: the innermost expression that could not be followed
  EntryId entry = kNone;         // the entry point whose client chose it
  uint32_t calls = kNone;        // the callers that it came through; see Sizes::chain
  uint32_t table = kNone;        // see Tables
  uint8_t nesting = 0;           // how many objects lie around it in the value that was measured
  bool isPart = false;           // one element of the data that `source` gives
  bool isFiltered = false;       // rows that a condition picks
  bool isChildren = false;       // of one row of a table that is no tenant, so a still smaller part
  bool isCount = false;          // a number that was sent as one, and not the length of anything
  bool isEscaped = false;        // it holds no pattern syntax
  bool isByBytes = false;        // `max` counts the shortest items that fit in a limit on bytes
  bool isTyped = false;          // if it is an object, it has only the keys that a schema declares
  bool isCut = false;            // unknown because the analysis met a limit of its own

  static Size nothing() { return {.origin = Origin::Nothing, .max = 0}; }
  static Size constant(double value, Shape shape, NodeId source) {
    return {.origin = Origin::Constant, .shape = shape, .max = value, .source = source};
  }

  bool operator==(const Size&) const = default;

  [[nodiscard]] bool grows() const { return origin >= Origin::Presumed && origin != Origin::Client; }
  [[nodiscard]] bool isClients() const { return origin == Origin::Client; }
  // Whether there is proof that it can be as large as `max`.
  [[nodiscard]] bool isProven() const {
    return origin == Origin::Constant || origin == Origin::Declared || origin >= Origin::Presumed;
  }
  // A client's choice is judged at its maximum, and other data at its expected size.
  [[nodiscard]] double judged() const { return std::min(expected, max); }
  [[nodiscard]] bool reaches(double amount) const { return isProven() && judged() >= amount; }
  [[nodiscard]] bool mayReach(double amount) const { return origin != Origin::Config && max >= amount; }

  // Keeps whichever of the two is the greater concern.
  void join(const Size& other);
  // Applies an upper bound that `at` sets.
  void cap(const Size& limit, NodeId at);
  Size& scale(double factor);
  void mix(NodeId at);
  // Takes it for an object, whose keys are counted.
  void countKeys();
  // What a client once sent and the server keeps is stored data, and so is judged at an expected size.
  void keep(Measure measure);
};

// The fields and elements still to be taken from an expression's value. The top is taken first.
class Steps {
 public:
  static constexpr uint32_t kElement = kNone - 1;
  static constexpr uint32_t kResult = kNone - 2;  // of calling it
  static constexpr uint32_t kFirstPosition = kNone - 1024;

  static bool isField(uint32_t step) { return step < kFirstPosition || step == kNone; }
  static uint32_t position(double index) {
    return index >= 0 && index < 1000 ? kFirstPosition + static_cast<uint32_t>(index) : kElement;
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] bool full() const { return count_ == steps_.size(); }
  [[nodiscard]] uint32_t top() const { return steps_[count_ - 1]; }
  // The top step when it is a field; else kNone.
  [[nodiscard]] Name field() const { return isField(top()) ? Name(top()) : kNone; }
  [[nodiscard]] bool hasElement() const;
  [[nodiscard]] Steps pop() const;
  // Drops the step when full; callers that must not lose it test full() first.
  [[nodiscard]] Steps push(uint32_t step) const;
  [[nodiscard]] uint64_t hash() const;
  bool operator==(const Steps&) const = default;

 private:
  std::array<uint32_t, 5> steps_{};
  uint8_t count_ = 0;
};

// "rows from a query with no limit", "the client's data, up to 100 kB".
std::string describe(const Program& program, const Size& size, Measure measure);
// "rows", "files" or "items".
std::string_view unitOf(const Size& size);

}  // namespace stallcheck::analysis
