// How large a value can get, and why.
#pragma once

#include <array>
#include <limits>
#include <string>

#include "analysis/contexts.h"

namespace stallcheck::analysis {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();
// What one small record takes as JSON, and what the shortest distinct item of a client's list takes.
inline constexpr double kBytesPerRecord = 100;
inline constexpr double kBytesPerClientItem = 6;

// Past this much doubt, an origin is no proof; see Size::blur.
inline constexpr uint8_t kMaxDoubt = 8;

enum class Measure : uint8_t {
  Items,  // of a collection; the characters of a text
  Bytes,  // of all of it, written out
  Value,  // of a number
};

enum class Origin : uint8_t {
  Nothing,  // no value gets here by this way
  Constant,
  Config,
  Declared,
  Capped,  // unknown, but no more than `max`
  Remote,  // one page of another service's answer
  Unknown,
  // From here on, `max` can really be reached.
  Presumed,  // a list from a data layer that no model describes
  Rows,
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
  NodeId source = kNone;      // where the data comes from
  NodeId bound = kNone;       // the guard or limit that gives `max`
  NodeId selectedAt = kNone;  // the last step that picks it from something larger, or fetches it anew
  uint32_t entry = kNone;     // the entry point whose client chose it
  uint32_t calls = kNone;     // the callers that it came through; see Sizes::chain
  uint8_t doubt = 0;          // for each step on the way that may have joined what never meets at run time
  bool isPart = false;        // one element of the data that `source` gives
  bool isCount = false;       // a number that was sent as one, and not the length of anything
  bool isEscaped = false;     // it holds no pattern syntax

  static Size nothing() { return {.origin = Origin::Nothing, .max = 0}; }
  static Size constant(double value, Shape shape, NodeId source) {
    return {.origin = Origin::Constant, .shape = shape, .max = value, .source = source};
  }

  [[nodiscard]] bool grows() const { return origin >= Origin::Presumed && origin != Origin::Client; }
  [[nodiscard]] bool isClients() const { return origin == Origin::Client; }
  // Whether there is proof that it can be as large as `max`.
  [[nodiscard]] bool isProven() const {
    return origin == Origin::Constant || origin == Origin::Declared || origin >= Origin::Presumed;
  }
  [[nodiscard]] bool reaches(double amount) const { return isProven() && max >= amount; }
  [[nodiscard]] bool mayReach(double amount) const { return origin != Origin::Config && max >= amount; }

  // Keeps whichever of the two is the greater concern.
  void join(const Size& other);
  // Applies an upper bound that `at` sets.
  void cap(const Size& limit, NodeId at);
  Size& scale(double factor);
  // Adds to the doubt. With too much of it, the origin no longer counts as proof.
  void blur(uint8_t amount);
};

// The fields and elements still to be taken from an expression's value. The top is taken first.
class Steps {
 public:
  static constexpr uint32_t kElement = kNone - 1;
  static constexpr uint32_t kFirstPosition = kNone - 1024;

  static bool isField(uint32_t step) { return step < kFirstPosition || step == kNone; }
  static uint32_t position(double index) {
    return index >= 0 && index < 1000 ? kFirstPosition + static_cast<uint32_t>(index) : kElement;
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] bool full() const { return count_ == steps_.size(); }
  [[nodiscard]] uint32_t top() const { return steps_[count_ - 1]; }
  [[nodiscard]] bool hasElement() const;
  [[nodiscard]] Steps pop() const;
  // Drops the step when full; callers that must not lose it test full() first.
  [[nodiscard]] Steps push(uint32_t step) const;
  [[nodiscard]] uint64_t hash() const;
  bool operator==(const Steps&) const = default;

 private:
  std::array<uint32_t, 6> steps_{};
  uint8_t count_ = 0;
};

// "rows from a query with no limit", "the client's data, up to 100 kB".
std::string describe(const Program& program, const Size& size, Measure measure);
// "rows", "files" or "items".
std::string_view unitOf(const Size& size);

}  // namespace stallcheck::analysis
