#include "source/glob.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "source/text.h"
#include "support/error.h"

namespace stallcheck::source {
namespace {

constexpr size_t kMaxExpansions = 4096;

// Innermost braces first. Braces without a comma are part of the name.
std::vector<std::string> expandBraces(const std::string& pattern) {
  std::vector<std::string> done;
  std::vector<std::string> pending{pattern};
  for (size_t steps = 0; !pending.empty(); ++steps) {
    if (steps > kMaxExpansions) throw UserError(fmt::format("the glob `{}` has too many alternatives", pattern));
    const std::string text = std::move(pending.back());
    pending.pop_back();
    size_t open = text.rfind('{');
    while (open != std::string::npos && text.find(',', open) >= text.find('}', open)) {
      open = open == 0 ? std::string::npos : text.rfind('{', open - 1);
    }
    const size_t close = text.find('}', open);
    if (close == std::string::npos) {
      done.push_back(text);
      continue;
    }
    for (size_t begin = open + 1; begin <= close;) {
      const size_t end = std::min(text.find(',', begin), close);
      pending.push_back(text.substr(0, open) + text.substr(begin, end - begin) + text.substr(close + 1));
      begin = end + 1;
    }
  }
  return done;
}

std::vector<std::string> partsOf(std::string_view pattern) {
  std::vector<std::string> parts;
  if (pattern.find('/') >= pattern.size() - 1) parts.emplace_back("**");
  for (const std::string_view part : split(pattern, '/')) {
    if (part != ".") parts.emplace_back(part);
  }
  return parts;
}

// A part also matches its own spelling, so that `app/[id]` needs no escapes.
bool matchesPart(const std::string& pattern, std::string_view part) {
  return pattern == "*" || pattern == part || fnmatch(pattern.c_str(), std::string(part).c_str(), 0) == 0;
}

bool matchesParts(std::span<const std::string> pattern, std::span<const std::string_view> name, bool whole) {
  // What lies between two `**` is best matched at its earliest place, so one point to resume from is enough.
  size_t resumePattern = 0;
  size_t resumeName = 0;
  for (size_t inPattern = 0, inName = 0; inPattern < pattern.size() || (whole && inName < name.size());) {
    const bool hasMore = inPattern < pattern.size();
    if (hasMore && pattern[inPattern] == "**") {
      resumePattern = ++inPattern;
      resumeName = inName;
    } else if (hasMore && inName < name.size() && matchesPart(pattern[inPattern], name[inName])) {
      ++inPattern;
      ++inName;
    } else if (resumePattern > 0 && resumeName < name.size()) {
      inPattern = resumePattern;
      inName = ++resumeName;
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace

Glob::Glob(std::string pattern) : pattern_(std::move(pattern)) {
  if (pattern_.empty()) throw UserError("a glob is empty");
  if (pattern_.starts_with('!'))
    throw UserError(fmt::format("the glob `{}` is negated, which no glob can be", pattern_));
  if (pattern_.starts_with("../")) {
    throw UserError(fmt::format("the glob `{}` leaves the root, where globs start", pattern_));
  }
  for (const std::string& alternative : expandBraces(pattern_)) {
    if (!alternative.empty()) alternatives_.push_back(partsOf(alternative));
  }
}

bool Glob::matches(std::string_view name) const {
  const std::vector<std::string_view> parts = split(name, '/');
  return std::ranges::any_of(alternatives_, [&](const auto& pattern) { return matchesParts(pattern, parts, false); });
}

bool Glob::matchesWhole(std::string_view name) const {
  const std::vector<std::string_view> parts = split(name, '/');
  return std::ranges::any_of(alternatives_, [&](const auto& pattern) { return matchesParts(pattern, parts, true); });
}

bool anyMatches(std::span<const Glob> globs, std::string_view name) {
  return std::ranges::any_of(globs, [&](const Glob& glob) { return glob.matches(name); });
}

}  // namespace stallcheck::source
