#include "trace/route_table.h"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <tuple>

#include "source/text.h"

namespace stallcheck::trace {
namespace {

// From the most specific.
enum class Part : uint8_t { Literal, Parameter, Optional, Rest };

Part kindOf(std::string_view part) {
  if (part.find('*') != std::string_view::npos || part.find("[...") != std::string_view::npos) return Part::Rest;
  if (part.find_first_of(":{[(") == std::string_view::npos && !part.starts_with('$')) return Part::Literal;
  return part.ends_with('?') || part.ends_with("?}") ? Part::Optional : Part::Parameter;
}

bool equalInAnyCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

bool looksLikeId(std::string_view part) {
  constexpr size_t kShortestHash = 16;
  const auto hasOnly = [&](std::string_view letters) { return part.find_first_not_of(letters) == std::string::npos; };
  return hasOnly("0123456789") || (part.size() >= kShortestHash && hasOnly("0123456789abcdefABCDEF-"));
}

// Lower is closer; none when the route is for another method.
std::optional<int> distanceOf(std::string_view declared, std::string_view method) {
  if (declared == method) return 0;
  if (declared == "GET" && method == "HEAD") return 1;
  return declared == "ANY" || declared == "ALL" ? std::optional(2) : std::nullopt;
}

}  // namespace

bool accepts(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> wanted = source::split(pattern, '/');
  const std::vector<std::string_view> given = source::split(path, '/');
  for (size_t at = 0; at < wanted.size(); ++at) {
    const Part kind = kindOf(wanted[at]);
    if (kind == Part::Rest) return true;
    if (at >= given.size() ? kind != Part::Optional : kind == Part::Literal && !equalInAnyCase(wanted[at], given[at]))
      return false;
  }
  return given.size() <= wanted.size();
}

std::string withoutIds(std::string_view path) {
  std::string pattern;
  for (const std::string_view part : source::split(path, '/'))
    pattern.append("/").append(looksLikeId(part) ? ":id" : part);
  return pattern.empty() ? "/" : pattern;
}

std::optional<std::string> routeAmong(const std::vector<std::string>& names, std::string_view method,
                                      std::string_view path, std::string_view ending) {
  std::optional<std::tuple<std::vector<Part>, int, std::string_view>> best;
  for (const std::string_view name : names) {
    const size_t space = name.find(' ');
    if (space == std::string_view::npos || !name.ends_with(ending)) continue;
    const std::string_view pattern = name.substr(space + 1);
    const std::optional<int> distance = distanceOf(name.substr(0, space), method);
    if (!distance || !(pattern.starts_with('/') || pattern == "*") || !accepts(pattern, path)) continue;
    std::vector<Part> parts;
    for (const std::string_view part : source::split(pattern, '/')) parts.push_back(kindOf(part));
    std::tuple candidate(std::move(parts), *distance, name);
    if (!best || candidate < *best) best = std::move(candidate);
  }
  return best ? std::optional<std::string>(std::get<std::string_view>(*best)) : std::nullopt;
}

}  // namespace stallcheck::trace
