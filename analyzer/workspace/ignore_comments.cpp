#include "workspace/ignore_comments.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace stallcheck::workspace {
namespace {

constexpr std::string_view kLineWord = "stallcheck-ignore";
constexpr std::string_view kFileWord = "stallcheck-ignore-file";
constexpr std::string_view kBlanks = " \t\r\n*/!";  // with what decorates a documentation comment
constexpr uint32_t kWholeFile = 0;

struct Silence {
  uint32_t commentLine = 0;
  bool used = false;
};

// By file, line and rule.
using Silences = std::map<std::tuple<std::string, uint32_t, std::string>, Silence>;

uint32_t targetLine(const source::Text& text, ir::Span comment) {
  const uint32_t first = text.lineOf(comment.begin);
  const uint32_t last = text.lineOf(comment.end);
  const std::string_view lastText = text.lineText(last);
  const std::string_view before =
      source::trimmed(text.lineText(first).substr(0, comment.begin - text.lineStart(first)));
  const std::string_view after =
      source::trimmed(lastText.substr(std::min<size_t>(comment.end - text.lineStart(last), lastText.size())));
  const bool isAloneInJsx = before == "{" && after == "}";
  if (!isAloneInJsx && !before.empty()) return first;
  if (!isAloneInJsx && !after.empty()) return last;
  // The reason may run on, and other tools want their comments just above the line too.
  uint32_t next = last + 1;
  while (next <= text.lineCount() && source::trimmed(text.lineText(next)).starts_with("//")) ++next;
  return next;
}

void readComment(const Program::File& file, const ir::Comment& comment, const RuleSets& rules, Silences& silences,
                 std::vector<Problem>& problems) {
  const std::string_view text = source::trimmed(comment.text, kBlanks);
  if (!text.starts_with(kLineWord)) return;  // prose that mentions the word
  const uint32_t line = file.text->lineOf(comment.span.begin);
  const auto complain = [&](std::string message) { problems.push_back({file.unit.path, line, std::move(message)}); };

  const std::string_view word = text.substr(0, text.find_first_of(kBlanks));
  const size_t dashes = std::min(text.find("--", word.size()), text.size());
  std::string list(text.substr(word.size(), dashes - word.size()));
  std::ranges::replace_if(list, [](char byte) { return kBlanks.find(byte) != std::string_view::npos; }, ',');
  const std::vector<std::string_view> names = source::split(list, ',');
  if ((word != kLineWord && word != kFileWord) || names.empty()) {
    complain(fmt::format("the comment silences nothing; write `{} RULE -- reason` or `{} RULE -- reason`", kLineWord,
                         kFileWord));
    return;
  }
  if (source::trimmed(text.substr(dashes), "- \t\r\n").empty()) {
    complain("the ignore comment gives no reason; end it with `-- reason`");
  }
  const uint32_t target = word == kFileWord ? kWholeFile : targetLine(*file.text, comment.span);
  for (const std::string_view name : names) {
    if (std::ranges::count(rules.known, name) == 0) {
      complain("the ignore comment names an " + config::describeUnknown("rule", name, rules.known));
      return;
    }
    if (std::ranges::count(rules.running, name) > 0) silences[{file.unit.path, target, std::string(name)}] = {line};
  }
}

}  // namespace

void applyIgnoreComments(const Program& program, const RuleSets& rules, report::Report& report) {
  Silences silences;
  for (const Program::File& file : program.files) {
    for (const ir::Comment& comment : file.unit.module->comments) {
      readComment(file, comment, rules, silences, report.problems);
    }
  }
  if (silences.empty()) return;

  report.silenced = std::erase_if(report.findings, [&](const report::Finding& finding) {
    bool silenced = false;
    for (const uint32_t line : {finding.place.begin.line, kWholeFile}) {
      const auto found = silences.find({finding.place.file, line, finding.rule});
      if (found != silences.end()) silenced = found->second.used = true;
    }
    return silenced;
  });
  for (const auto& [target, silence] : silences) {
    if (silence.used) continue;
    const auto& [file, line, rule] = target;
    report.problems.push_back({file, silence.commentLine,
                               fmt::format("the ignore comment silences nothing: `{}` finds nothing {}", rule,
                                           line == kWholeFile ? "in this file" : fmt::format("on line {}", line)),
                               false});
  }
}

}  // namespace stallcheck::workspace
