#include "finding/finding.h"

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

std::string_view nameOf(Exposure exposure) {
  constexpr std::string_view kNames[] = {"development", "operator", "internal", "public"};
  return kNames[static_cast<size_t>(exposure)];
}

}  // namespace stallcheck
