// What was measured. Every format is written from this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::harness {

// One form at one size, in one fresh server.
struct Run {
  double size = 0;
  double stallMs = 0;  // the longest wait of a ping, or of the fixture's victim
  double leastMs = 0;  // the same, less all that other programs on the machine can have added
  double loopMs = 0;   // the longest wait of a ping, even when there is a victim
  double idlePingMs = 0;
  double utilisation = 0;
  bool stopped = false;  // it reached the deadline, which `stallMs` then holds
  int status = 0;        // of the answer; 0 without one
  std::string answer;    // its length and start; not stored
};

struct Curve {
  std::string form;
  std::vector<Run> points;  // the shortest run at each size, by size; never empty
};

enum class Verdict : uint8_t { Confirmed, Refuted, Inconclusive };

std::string_view nameOf(Verdict verdict);

struct Growth {
  double exponent = 0;         // of the power of the size that fits best
  std::optional<double> base;  // when base^size fits better than any plausible power
};

struct Result {
  std::string name;
  std::string rule;
  std::string language;
  std::string summary;
  std::string unit;
  bool timesVictim = false;
  std::vector<Curve> curves;  // the blocking form first, then the fixes; empty when it could not be measured
  Verdict verdict = Verdict::Inconclusive;
  std::string reason;  // unless confirmed
  std::string output;  // the last that a program printed, when it could not run
  std::optional<Growth> growth;
  std::optional<double> budgetReachedAt;

  // At the largest size. There must be curves.
  [[nodiscard]] const Run& blocking() const { return curves.front().points.back(); }
  [[nodiscard]] const Run& worstFix() const;
};

struct Results {
  double budgetMs = 0;
  std::string machine;
  std::vector<Result> fixtures;
};

std::string toJson(const Results& results);
// `name` is for messages. Throws UserError.
Results fromJson(std::string_view name, std::string_view text);

}  // namespace stallcheck::harness
