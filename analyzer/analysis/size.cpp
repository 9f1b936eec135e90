#include "analysis/size.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "analysis/wording.h"

namespace stallcheck::analysis {
namespace {

// An unknown size outweighs a small known one, and yields to one that is proven to be large.
constexpr double kWeightOfUnknown = 1000;
constexpr double kDeclaredKeys = 40;

auto concern(const Size& size) {
  double weight =
      size.isProven() ? size.judged() : std::min(size.max, kWeightOfUnknown - (size.origin == Origin::Config ? 1 : 0));
  // Data that can grow is never hidden by a short constant, nor certain data by data that may not get here.
  if (size.grows()) weight = std::max(weight, std::min(size.max, kWeightOfUnknown));
  if (size.mixedAt != kNone) weight = std::min(weight, kWeightOfUnknown + 1);
  const bool isRawClientText = size.isClients() && !size.isEscaped;
  return std::tuple(size.origin != Origin::Nothing, weight, isRawClientText, !size.isPart, size.origin, size.judged(),
                    size.allPages, size.isCut);
}

}  // namespace

void Size::join(const Size& other) {
  const Shape known = shape != Shape::Unknown ? shape : other.shape;
  if (concern(other) > concern(*this)) *this = other;
  if (shape == Shape::Unknown) shape = known;
}

void Size::cap(const Size& limit, NodeId at) {
  if (origin == Origin::Nothing || limit.origin == Origin::Nothing) return;
  if (limit.grows() && isProven()) expected = std::min(expected, limit.expected);
  if (std::isinf(limit.max)) {
    // A limit that the client or the data sets is none. One that we cannot read takes away the proof.
    if (!limit.isProven() && isProven() && max > kWeightOfUnknown) {
      origin = Origin::Unknown;
      bound = at;
    } else if (limit.isClients() && origin == Origin::Rows && std::isinf(max)) {
      bound = at;
    }
  } else if (limit.max < max) {
    max = std::max(limit.max, 0.0);
    isByBytes = false;
    bound = at;
    if (!isProven() && origin != Origin::Config) origin = Origin::Capped;
  }
}

void Size::mix(NodeId at) {
  if (origin >= Origin::Presumed && mixedAt == kNone) mixedAt = at;
}

void Size::countKeys() {
  if (isTyped && shape != Shape::List)
    *this = {.origin = Origin::Capped, .shape = shape, .max = kDeclaredKeys, .source = source};
}

void Size::keep(Measure measure) {
  if (!isClients() || measure > Measure::Bytes) return;
  expected = std::min(
      expected, measure == Measure::Bytes || shape == Shape::Text ? assumed().outsideBytes : assumed().outsideItems);
}

Size& Size::scale(double factor) {
  if (max > 0) max = factor > 0 ? max * factor : 0;
  if (factor > 0) expected *= factor;
  return *this;
}

bool Steps::hasElement() const {
  return std::any_of(steps_.begin(), steps_.begin() + count_, [](uint32_t step) { return !isField(step); });
}

Steps Steps::pop() const {
  Steps rest = *this;
  rest.steps_[--rest.count_] = 0;
  return rest;
}

Steps Steps::push(uint32_t step) const {
  Steps more = *this;
  if (!full()) more.steps_[more.count_++] = step;
  return more;
}

uint64_t Steps::hash() const {
  uint64_t hash = count_;
  for (size_t index = 0; index < count_; ++index) hash = (hash + steps_[index] + 1) * 0x9E3779B97F4A7C15ULL;
  return hash;
}

std::string_view unitOf(const Size& size) {
  if (size.origin == Origin::Rows || size.origin == Origin::Presumed) return "rows";
  return size.origin == Origin::Folder ? "files" : "items";
}

std::string describe(const Program& program, const Size& size, Measure measure) {
  std::string amount = measure == Measure::Bytes ? bytesText(size.max) : countText(size.max);
  if (measure == Measure::Items) amount += fmt::format(" {}", size.shape == Shape::Text ? "characters" : unitOf(size));
  if (measure != Measure::Value && amount.starts_with("1 ") && amount.ends_with('s')) amount.pop_back();
  const bool isBounded = !std::isinf(size.max);
  const std::string upTo = isBounded ? "up to " + amount : "with no limit";
  switch (size.origin) {
    case Origin::Constant:
      return "a fixed " + amount;
    case Origin::Config:
      return "a setting";
    case Origin::Declared:
      return "declared to be at most " + amount;
    case Origin::Capped:
      return "at most " + amount;
    case Origin::Outside:
      return "data from outside the process, " + upTo;
    case Origin::Elapsed:
      return "every step since an earlier time, which may lie far back";
    case Origin::Connections:
      return isBounded ? "live connections, " + upTo : "all live connections";
    case Origin::Presumed:
      return fmt::format("a list that {} fetches, taken to be a query {} since it is awaited and handled as a list",
                         quoted(program, size.source, "a data layer"), isBounded ? "of " + upTo : upTo);
    case Origin::Rows:
      if (!isBounded && size.bound != kNone) return "rows from a query whose limit the client chooses";
      return isBounded ? "a query's rows, " + upTo : "rows from a query with no limit";
    case Origin::State:
      return isBounded ? "state that serving code adds to, " + upTo : "state that serving code adds to with no cap";
    case Origin::File:
      return isBounded ? "a file that clients write or name, " + upTo : "a file that grows with what clients store";
    case Origin::Folder:
      return "a folder that grows with what clients store";
    case Origin::Inflated:
      return "an upload that is inflated " + upTo;
    case Origin::Client:
      return fmt::format("{}{} {}",
                         measure == Measure::Value ? "a number that the client chooses" : "the client's data",
                         isBounded ? "," : "", upTo);
    case Origin::Nothing:
    case Origin::Unknown:
      break;
  }
  if (size.isCut) return "of unknown size, since the analysis met its limit on the way";
  return size.bound != kNone ? "limited by a value that is not known here" : "of unknown size";
}

}  // namespace stallcheck::analysis
