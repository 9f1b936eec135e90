#include "finding/finding.h"

#include <fnmatch.h>

namespace stallcheck {

std::string_view nameOf(Severity severity) {
  switch (severity) {
    case Severity::Error:
      return "error";
    case Severity::Warning:
      return "warning";
    case Severity::Note:
      break;
  }
  return "note";
}

std::string_view nameOf(Extent::Kind kind) {
  constexpr std::string_view kNames[] = {"code", "loops", "pattern", "parser", "pool"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view nameOf(Exposure exposure) {
  constexpr std::string_view kNames[] = {"development", "operator", "internal", "public"};
  return kNames[static_cast<size_t>(exposure)];
}

bool ExposurePattern::matches(const std::string& name) const {
  std::string escaped;  // routes have brackets and question marks of their own
  for (const char letter : pattern) escaped.append(letter == '*' ? 0 : 1, '\\') += letter;
  return fnmatch(escaped.c_str(), name.c_str(), 0) == 0;
}

}  // namespace stallcheck
