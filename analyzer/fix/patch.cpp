#include "fix/patch.h"

#include <fmt/core.h>

#include <optional>
#include <vector>

namespace stallcheck::fix {
namespace {

constexpr size_t kContextLines = 3;

// Each keeps its ending.
std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// As git writes a name.
std::string header(std::string_view side, std::string_view name) {
  std::string escaped;
  for (const unsigned char byte : name) {
    const bool isSpecial = byte < ' ' || byte == '"' || byte == '\\' || byte == '\x7F';
    escaped += isSpecial ? fmt::format("\\{:03o}", byte) : std::string(1, static_cast<char>(byte));
  }
  if (escaped != name) return fmt::format("\"{}/{}\"", side, escaped);
  return fmt::format("{}/{}{}", side, name, name.find(' ') == std::string_view::npos ? "" : "\t");
}

// Where a byte of the old text is in the new one, unless it was replaced.
std::optional<size_t> moved(size_t offset, const Change& change) {
  for (const std::vector<Edit>& round : change.rounds) {
    size_t now = offset;
    for (const Edit& edit : round) {
      if (edit.span.begin <= offset && offset < edit.span.end) return std::nullopt;
      if (edit.span.end <= offset) now = now + edit.text.size() - (edit.span.end - edit.span.begin);
    }
    offset = now;
  }
  return offset;
}

struct Line {
  char mark;  // ' ', '-' or '+'
  std::string_view text;
};

// The edits say which lines were kept, so the texts need no comparing.
std::vector<Line> markedLines(const Change& change) {
  const std::string_view after = change.after;
  std::vector<Line> lines;
  size_t copied = 0;
  const auto addUpTo = [&](size_t end) {
    for (const std::string_view line : linesOf(after.substr(copied, end - copied))) lines.push_back({'+', line});
  };
  for (const std::string_view line : linesOf(change.before)) {
    const std::optional<size_t> at = moved(line.data() - change.before.data(), change);
    const bool isKept = at && *at >= copied && (*at == 0 || after[*at - 1] == '\n') &&
                        (line.ends_with('\n') ? after.substr(*at).starts_with(line) : after.substr(*at) == line);
    if (isKept) {
      addUpTo(*at);
      copied = *at + line.size();
    }
    lines.push_back({isKept ? ' ' : '-', line});
  }
  addUpTo(after.size());
  return lines;
}

}  // namespace

std::string unifiedDiff(std::string_view name, const Change& change) {
  const std::vector<Line> script = markedLines(change);
  std::vector<bool> shown(script.size());
  for (size_t at = 0; at < script.size(); ++at) {
    if (script[at].mark == ' ') continue;
    const size_t end = std::min(at + kContextLines + 1, script.size());
    for (size_t near = at - std::min(at, kContextLines); near < end; ++near) shown[near] = true;
  }

  std::string patch = fmt::format("--- {}\n+++ {}\n", header("a", name), header("b", name));
  size_t oldLine = 1;
  size_t newLine = 1;
  for (size_t at = 0; at < script.size(); ++at, ++oldLine, ++newLine) {
    const size_t oldStart = oldLine;
    const size_t newStart = newLine;
    std::string hunk;
    for (; at < script.size() && shown[at]; ++at) {
      const auto& [mark, line] = script[at];
      oldLine += mark == '+' ? 0 : 1;
      newLine += mark == '-' ? 0 : 1;
      hunk += mark;
      hunk.append(line).append(line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    if (hunk.empty()) continue;
    patch += fmt::format("@@ -{},{} +{},{} @@\n{}", oldStart, oldLine - oldStart, newStart, newLine - newStart, hunk);
  }
  return patch;
}

}  // namespace stallcheck::fix
