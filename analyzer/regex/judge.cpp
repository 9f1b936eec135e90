#include <limits>
#include <optional>
#include <utility>

#include "regex/counts.h"
#include "regex/explanation.h"
#include "regex/parser.h"
#include "regex/prover.h"
#include "regex/verdict.h"

namespace stallcheck::regex {
namespace {

Scan scanOf(const Pattern& pattern, Use use) {
  if (use == Use::Whole) return {.anchored = true, .toEnd = true};
  return {.anchored = pattern.sticky, .repeated = pattern.global || use == Use::Every};
}

// Growth that no input length ends.
std::optional<Proof> proveByLoops(const Pattern& pattern, Scan scan, Budget& budget) {
  if (!hasLoop(pattern)) return std::nullopt;
  const auto shrunk = withSmallCounts(pattern);
  if (!shrunk) return prove({pattern, pattern, scan}, budget);

  // With its real counts the pattern might match the attack at once.
  Gauge real(pattern, scan, budget);
  const auto staysSlow = [&](const Attack& attack) {
    const std::size_t length = (2 * std::size_t{shrunk->largestBound}) + (64 * attack.pumpLength());
    return real.exceeds(attack, length, 16 * length);
  };
  return prove({shrunk->pattern, shrunk->pattern, scan, 2, staysSlow}, budget);
}

// Growth that the counts do end, but too late: a short input already takes thousands of steps for each character.
std::optional<Proof> proveByCounts(const Pattern& pattern, Scan scan, int lowestDegree, Budget& budget) {
  constexpr std::size_t kShortInput = 200;
  constexpr std::uint64_t kTooManySteps = 1'000'000;
  const auto opened = withOpenCounts(pattern);
  if (!opened) return std::nullopt;
  Gauge real(pattern, scan, budget);
  // The counts that stop one attack in time stop its variations too.
  int testsLeft = 2;
  const auto isSlow = [&](const Attack& attack) {
    return testsLeft-- > 0 && real.exceeds(attack, kShortInput, kTooManySteps);
  };
  return prove({*opened, pattern, scan, lowestDegree, isSlow}, budget);
}

std::optional<Proof> worstProof(const Pattern& pattern, Scan scan) {
  Budget budget;
  std::optional<Proof> proof;
  std::optional<PatternTooComplex> failure;
  try {
    proof = proveByLoops(pattern, scan, budget);
  } catch (const PatternTooComplex& error) {
    failure = error;
  }
  if (proof && proof->growth.exponential) return proof;
  try {
    auto worse = proveByCounts(pattern, scan, proof ? std::numeric_limits<int>::max() : 3, budget);
    if (worse) return worse;
  } catch (const PatternTooComplex& error) {
    failure = error;
  }
  if (!proof && failure) throw PatternTooComplex(*failure);
  return proof;
}

}  // namespace

Verdict judge(std::string_view pattern, std::string_view flags, Use use, Dialect dialect) {
  try {
    const Pattern tree = parse(pattern, flags, dialect);
    const auto proof = worstProof(tree, scanOf(tree, use));
    return proof ? explain(*proof, tree, pattern) : Verdict();
  } catch (const InvalidPattern& error) {
    return {
        .status = Status::Invalid, .message = error.what(), .faultBegin = error.span.begin, .faultEnd = error.span.end};
  } catch (const PatternTooComplex& error) {
    return {
        .status = Status::TooComplex, .message = error.what(), .faultEnd = static_cast<std::uint32_t>(pattern.size())};
  }
}

}  // namespace stallcheck::regex
