#include "finding/finding.h"

#include <algorithm>

#include <fnmatch.h>

namespace stallcheck {

ir::Span Anchor::spanIn(const ir::Module& module) const {
  if (node == ir::kNone) return {};
  const ir::Node& at = module.nodes[node];
  if (cover == Cover::Part) return {at.span.begin + part.begin, at.span.begin + part.end};
  const bool isHead = cover == Cover::Head && at.kind == ir::Kind::Function;
  const bool isLoop = cover == Cover::WithBody && (at.kind == ir::Kind::Loop || at.kind == ir::Kind::ForEach);
  if (!isHead && !isLoop) return at.span;
  ir::Span body;
  for (uint32_t child = node + 1; child < at.after; child = module.nodes[child].after) body = module.nodes[child].span;
  if (isHead) return {at.span.begin, std::max(at.span.begin + 1, body.begin)};
  return body.end > body.begin ? ir::Span{std::min(at.span.begin, body.begin), std::max(at.span.end, body.end)}
                               : at.span;
}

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
