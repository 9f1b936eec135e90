#include "lsp/ignore_edit.h"

#include <fmt/core.h>

namespace stallcheck::lsp {
namespace {

// Whether the line may start inside a template literal or JSX, where a comment above it would become text.
bool mayStartInText(const report::Place& place) {
  const uint32_t start = place.text->lineStart(place.begin.line);
  const std::string_view before = place.text->bytes().substr(start, place.span.begin - start);
  const bool markup = place.file.ends_with("sx") || before.find('<') != std::string_view::npos ||
                      source::trimmed(before).starts_with('{');
  return before.find(markup ? "{" : "${") != std::string_view::npos;
}

}  // namespace

Insertion ignoreComment(const report::Finding& finding) {
  const report::Place& place = finding.place;
  const std::string comment = fmt::format("stallcheck-ignore {} -- TODO: say why this cannot stall", finding.rule);
  uint32_t line = place.begin.line;
  const auto above = [&] { return line > 1 ? source::trimmed(place.text->lineText(line - 1)) : ""; };
  if (above().ends_with('\\') || mayStartInText(place)) return {place.begin, "/* " + comment + " */ "};

  // Ours reaches past other comments, while one for ESLint or TypeScript must stay next to its line.
  while (above().starts_with("//")) --line;
  const std::string_view text = place.text->lineText(line);
  const std::string_view ending = place.text->bytes().find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
  return {{line, 1}, fmt::format("{}// {}{}", text.substr(0, text.find_first_not_of(" \t")), comment, ending)};
}

}  // namespace stallcheck::lsp
