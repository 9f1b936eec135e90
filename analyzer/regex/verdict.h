// Judges how the time of a backtracking matcher grows with its input. This is the only header that other stages need.
// Everything here is thread-safe and deterministic: limits count steps, never time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::regex {

enum class Use : std::uint8_t {
  Search,  // test, exec, match, replace, search: tries each start until one matches; flag `g` repeats the search
  Every,   // split, matchAll, replaceAll, std::regex_replace: searches again after each match, whatever the flags
  Whole,   // std::regex_match: anchored at both ends
};

enum class Dialect : std::uint8_t {
  JavaScript,
  Cxx,  // std::regex and Boost.Regex: adds [[:alpha:]], \A, \z, \Q..\E, (?i), (?>...) and possessive repeats
};

enum class Status : std::uint8_t { Linear, Polynomial, Exponential, Invalid, TooComplex };

struct Pump {
  std::string prefix;
  std::string pump;
  bool operator==(const Pump&) const = default;
};

// Each prefix followed by its pump, repeated, and then the suffix, is a slow input. All text is valid UTF-8.
struct Witness {
  std::vector<Pump> pumps;
  std::string suffix;
  bool operator==(const Witness&) const = default;
};

// V8's usual time for one step, which is about one comparison of a character.
inline constexpr double kNanosecondsPerStep = 1.2;

struct Verdict {
  Status status = Status::Linear;
  int degree = 1;       // of a Polynomial verdict: 2 or more
  std::string message;  // lowercase; why it is Invalid or TooComplex, or what backtracks in a slow pattern
  std::string advice;   // lowercase, one sentence: how to rewrite a slow pattern
  Witness witness;
  std::uint32_t faultBegin = 0;  // the bytes of the pattern that are slow or invalid
  std::uint32_t faultEnd = 0;
  bool searchLoopOnly = false;  // one attempt is linear; it is trying every start that is slow

  // The witness takes scale * (length - fixedLength)^degree steps, or scale * base^(length - fixedLength).
  double scale = 1;
  double base = 1;
  double fixedLength = 0;

  [[nodiscard]] bool slow() const { return status == Status::Polynomial || status == Status::Exponential; }
  // "n", "n^K" or "2^n".
  [[nodiscard]] std::string growth() const;
  // Steps on a witness of this many characters. May be infinite.
  [[nodiscard]] double stepsAt(double length) const;
  // The length at which the witness takes this many steps.
  [[nodiscard]] double lengthFor(double steps) const;

  bool operator==(const Verdict&) const = default;
};

// `pattern` is the text between a literal's slashes, or the string given to a constructor.
Verdict judge(std::string_view pattern, std::string_view flags, Use use = Use::Search,
              Dialect dialect = Dialect::JavaScript);

// Bytes for a cache. Damaged bytes decode to nothing.
std::string encode(const Verdict& verdict);
std::optional<Verdict> decode(std::string_view bytes);

}  // namespace stallcheck::regex
