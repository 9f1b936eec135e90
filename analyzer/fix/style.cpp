#include "fix/style.h"

#include <algorithm>
#include <array>

#include "source/text.h"

namespace stallcheck::fix {
namespace {

// The most common step by which a line is deeper than the one that opens its block.
std::string levelOf(std::string_view text) {
  std::array<size_t, 9> steps{};  // 0 for a tab
  size_t opener = std::string_view::npos;
  for (const std::string_view line : source::split(text, '\n')) {
    const size_t depth = line.find_first_not_of(" \t\r");
    if (depth == std::string_view::npos) continue;
    if (depth > opener && depth - opener < steps.size()) ++steps[line[depth - 1] == '\t' ? 0 : depth - opener];
    opener = source::trimmed(line).ends_with('{') ? depth : std::string_view::npos;
  }
  const auto most = std::ranges::max_element(steps);
  if (*most == 0) return "  ";
  return most == steps.begin() ? "\t" : std::string(most - steps.begin(), ' ');
}

std::string_view lineEndOf(std::string_view text) {
  const size_t first = text.find_first_of("\r\n");
  if (first == std::string_view::npos || text[first] == '\n') return "\n";
  return text.substr(first).starts_with("\r\n") ? "\r\n" : "\r";
}

}  // namespace

void nest(Lines& lines, const Lines& inner) {
  for (const std::string& line : inner) lines.push_back('\t' + line);
}

std::string inOneLine(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) {
    const std::string_view code = source::trimmed(line);
    if (!code.starts_with("//")) text.append(text.empty() ? "" : " ").append(code);
  }
  return text;
}

Style::Style(std::string_view text, std::span<const Span> comments, bool semicolons)
    : text_(text), comments_(comments), lineEnd_(lineEndOf(text)), level_(levelOf(text)), semicolons_(semicolons) {}

uint32_t Style::lineStart(uint32_t offset) const {
  const size_t end = text_.substr(0, offset).find_last_of("\r\n");
  return static_cast<uint32_t>(end == std::string_view::npos ? text_.size() - source::withoutByteOrderMark(text_).size()
                                                             : end + 1);
}

std::string_view Style::indentAt(uint32_t offset) const {
  const std::string_view line = text_.substr(lineStart(offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

std::string Style::layOut(const Lines& lines, std::string_view indent) const {
  std::string text;
  for (std::string_view line : lines) {
    if (!text.empty()) text.append(lineEnd_).append(indent);
    for (; line.starts_with('\t'); line.remove_prefix(1)) text += level_;
    if (!semicolons_ && line.ends_with(';')) line.remove_suffix(1);
    text += line;
  }
  return text;
}

Edit Style::above(uint32_t offset, const Lines& lines) const {
  if (!startsLine(offset)) return {{offset, offset}, inOneLine(lines) + ' '};
  const std::string_view indent = indentAt(offset);
  std::string code = layOut(lines, indent);
  if (std::string_view("([`/+-<").find(text_[offset]) != std::string_view::npos && !code.ends_with(';')) code += ';';

  // Such a comment may be for a linter or the compiler, and then must stay next to its line.
  uint32_t first = offset;
  for (auto next = std::ranges::lower_bound(comments_, offset, {}, &Span::begin); next != comments_.begin(); --next) {
    const Span comment = next[-1];
    const std::string_view gap = text_.substr(comment.end, first - comment.end);
    if (!source::trimmed(gap).empty() || std::ranges::count(gap, '\n') > 1 || !startsLine(comment.begin)) break;
    first = comment.begin;
  }
  // Those at the top of a file are about all of it.
  const uint32_t start = lineStart(first == lineStart(0) ? offset : first);
  return {{start, start}, std::string(indent).append(code).append(lineEnd_)};
}

std::string Style::indented(std::string_view code) const {
  std::string result;
  for (size_t at = 0; at < code.size(); ++at) {
    result += code[at];
    const bool isBreak = code[at] == '\n' || code[at] == '\r';
    if (isBreak && at + 1 < code.size() && code[at + 1] != '\n' && code[at + 1] != '\r') result += level_;
  }
  return result;
}

}  // namespace stallcheck::fix
