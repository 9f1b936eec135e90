// Rewrites common slow patterns.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stallcheck::regex {

// What the pattern's users can see of a match, beside where it starts and ends.
struct Observed {
  bool groups = true;
  bool everyMatch = true;  // even without the flag `g`, as in `split`
};

// A JavaScript pattern that is judged linear, and finds the same matches. Each rewrite is an identity of regular
// languages. Which of several matches wins is compared by running both patterns on all short texts.
std::optional<std::string> rewrite(std::string_view pattern, std::string_view flags, Observed observed);

}  // namespace stallcheck::regex
