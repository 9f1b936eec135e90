#include "report/excerpt.h"

#include <fmt/core.h>

#include <algorithm>

namespace stallcheck::report {
namespace {

constexpr size_t kLongestLine = 140;  // bytes
constexpr size_t kContextBefore = 40;
constexpr std::string_view kCut = "...";

std::string shown(std::string_view code) {
  std::string spaced;
  for (const char byte : code) spaced.append(byte == '\t' ? 4 : 1, byte == '\t' ? ' ' : byte);
  return printable(spaced);
}

size_t startOfCharacter(std::string_view text, size_t offset) {
  const auto isContinuation = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  for (int back = 0; back < 3 && offset > 0 && offset < text.size() && isContinuation(text[offset]); ++back) --offset;
  return offset;
}

// The part of a line that is shown around a place, in offsets of the file.
struct Window {
  explicit Window(const Place& place) : file(place.text->bytes()) {
    const size_t lineBegin = place.text->lineStart(place.begin.line);
    const size_t lineEnd = lineBegin + place.text->lineText(place.begin.line).size();
    const size_t focus = std::clamp<size_t>(place.span.begin, lineBegin, lineEnd);
    cutBefore = lineEnd - lineBegin > kLongestLine && focus > lineBegin + 2 * kContextBefore;
    begin = cutBefore ? startOfCharacter(file, focus - kContextBefore) : lineBegin;
    cutAfter = lineEnd - begin > kLongestLine;
    end = cutAfter ? startOfCharacter(file, begin + kLongestLine) : lineEnd;
  }

  [[nodiscard]] std::string textBefore(size_t offset) const {
    return std::string(cutBefore ? kCut : "") + shown(file.substr(begin, std::clamp(offset, begin, end) - begin));
  }
  [[nodiscard]] std::string text() const { return textBefore(end).append(cutAfter ? kCut : ""); }
  [[nodiscard]] bool holds(const Place& place) const { return place.span.begin < end || !cutAfter; }

  std::string_view file;
  size_t begin;
  size_t end;
  bool cutBefore;
  bool cutAfter;
};

}  // namespace

Excerpt::Excerpt(const Terminal& terminal, Ink ink, const Place& subject, const std::vector<Step>& labels)
    : terminal_(terminal), ink_(ink) {
  std::vector<Mark> marks{{&subject, "", true}};
  for (const Step& label : labels) {
    const bool isSubject = label.place.file == subject.file && label.place.span == subject.span;
    if (isSubject && marks[0].label.empty()) {
      marks[0].label = label.message;
    } else {
      marks.push_back({&label.place, label.message, false});
    }
  }
  for (const Mark& mark : marks) gutter_ = std::max(gutter_, fmt::formatted_size("{}", mark.place->begin.line));
  for (auto first = marks.begin(); first != marks.end();) {
    const std::string& file = first->place->file;
    const auto last =
        std::stable_partition(first, marks.end(), [&](const Mark& mark) { return mark.place->file == file; });
    showFile(first == marks.begin() ? "-->" : ":::", {first, last});
    first = last;
  }
}

void Excerpt::showFile(std::string_view arrow, std::vector<Mark> marks) {
  text_ += fmt::format("{}{} {}\n", padded("", gutter_), terminal_.paint(Ink::Frame, arrow),
                       terminal_.place(*marks[0].place));
  addRow("", "");
  std::ranges::stable_sort(marks, {}, [](const Mark& mark) { return mark.place->span.begin; });
  for (auto first = marks.begin(); first != marks.end();) {
    const Window window(*first->place);
    const uint32_t line = first->place->begin.line;
    const auto last = std::find_if(first + 1, marks.end(), [&](const Mark& mark) {
      return mark.place->begin.line != line || !window.holds(*mark.place);
    });
    showLine({first, last});
    if (last != marks.end() && last->place->begin.line > line + 1) text_ += terminal_.paint(Ink::Frame, kCut) + '\n';
    first = last;
  }
  addRow("", "");
}

void Excerpt::showLine(const std::vector<Mark>& marks) {
  const Window window(*marks[0].place);
  addRow(std::to_string(marks[0].place->begin.line), window.text());
  for (const Mark& mark : marks) {
    const ir::Span span = mark.place->span;
    if (span.begin == span.end && mark.label.empty()) continue;
    const size_t indent = widthOf(window.textBefore(span.begin));
    const size_t length = std::max(widthOf(window.textBefore(span.end)), indent + 1) - indent;
    std::string underline(length, mark.primary ? '^' : '-');
    if (!mark.label.empty()) underline += ' ' + printable(mark.label);
    addRow("", padded("", indent) + terminal_.paint(mark.primary ? ink_ : Ink::Frame, underline));
  }
}

void Excerpt::addRow(std::string_view number, std::string_view content) {
  text_ += terminal_.paint(Ink::Frame, fmt::format("{:>{}} |", number, gutter_));
  text_.append(content.empty() ? "" : " ").append(content) += '\n';
}

void Excerpt::addRemark(std::string_view topic, const std::vector<std::string>& lines) {
  std::string lead = fmt::format("{} {} {} ", padded("", gutter_), terminal_.paint(Ink::Frame, "="),
                                 terminal_.paint(Ink::Bold, fmt::format("{}:", topic)));
  for (const std::string& line : lines) {
    text_ += lead + line + '\n';
    lead = padded("", gutter_ + std::string_view(" = : ").size() + topic.size());
  }
}

void Excerpt::remark(std::string_view topic, std::string_view text) {
  if (!text.empty()) addRemark(topic, {printable(text)});
}

void Excerpt::steps(std::string_view topic, const std::vector<Step>& steps) {
  constexpr size_t kWidestColumn = 56;
  size_t width = 0;
  for (const Step& step : steps) {
    if (const size_t own = widthOf(printable(step.message)); own <= kWidestColumn) width = std::max(width, own);
  }
  std::vector<std::string> lines;
  for (const Step& step : steps) {
    const std::string message = printable(step.message);
    lines.push_back(step.place.file.empty()
                        ? message
                        : padded(message, width) + "  " + terminal_.paint(Ink::Faint, terminal_.place(step.place)));
  }
  addRemark(topic, lines);
}

void Excerpt::path(const std::optional<Entry>& entry, const std::vector<Step>& trace, bool whole) {
  constexpr ptrdiff_t kKeptAtEachEnd = 5;
  std::vector<Step> rows;
  if (entry) rows.push_back({entry->place, entry->name});
  rows.insert(rows.end(), trace.begin(), trace.end());
  if (const ptrdiff_t middle = std::ssize(rows) - 2 * kKeptAtEachEnd; middle > 1 && !whole) {
    const auto gap = rows.erase(rows.begin() + kKeptAtEachEnd, rows.end() - kKeptAtEachEnd);
    rows.insert(gap, {.message = fmt::format("... {} more steps", middle)});
  }
  steps("path", rows);
}

}  // namespace stallcheck::report
