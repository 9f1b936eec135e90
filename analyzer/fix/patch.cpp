#include "fix/patch.h"

#include <fmt/core.h>

#include <dtl/dtl.hpp>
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

}  // namespace

std::string unifiedDiff(std::string_view name, std::string_view before, std::string_view after) {
  dtl::Diff<std::string_view> diff(linesOf(before), linesOf(after), true);
  diff.compose();
  // The library's own hunks cannot say that the last line has no ending.
  const auto script = diff.getSes().getSequence();
  std::vector<bool> shown(script.size());
  for (size_t at = 0; at < script.size(); ++at) {
    if (script[at].second.type == dtl::SES_COMMON) continue;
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
      const auto& [line, info] = script[at];
      oldLine += info.type == dtl::SES_ADD ? 0 : 1;
      newLine += info.type == dtl::SES_DELETE ? 0 : 1;
      hunk += info.type == dtl::SES_ADD ? '+' : info.type == dtl::SES_DELETE ? '-' : ' ';
      hunk.append(line).append(line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    if (hunk.empty()) continue;
    patch += fmt::format("@@ -{},{} +{},{} @@\n{}", oldStart, oldLine - oldStart, newStart, newLine - newStart, hunk);
  }
  return patch;
}

}  // namespace stallcheck::fix
