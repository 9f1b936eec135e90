#include "trace/match.h"

#include <algorithm>
#include <tuple>

namespace stallcheck::trace {
namespace {

constexpr std::string_view kPatternFrame = "RegExp: ";
constexpr size_t kWholePattern = 500;  // V8 cuts the name of a frame somewhere past this

std::string_view lineOf(const source::Text& text, uint32_t line) {
  return line >= 1 && line <= text.lineCount() ? text.lineText(line) : std::string_view();
}

// The last line that is indented under `first`. A finding's span is often only a loop's head, and the work its body.
uint32_t endOfBlock(const source::Text& text, uint32_t first) {
  const size_t outer = lineOf(text, first).find_first_not_of(" \t");
  uint32_t last = first;
  for (uint32_t line = first + 1; line <= text.lineCount(); ++line) {
    const std::string_view code = text.lineText(line);
    const size_t indent = code.find_first_not_of(" \t");
    if (indent == std::string_view::npos) continue;
    if (indent > outer) {
      last = line;
    } else if (code[indent] != '{' && code[indent] != ')') {  // neither a lone brace nor the end of a long head
      break;
    }
  }
  return last;
}

// All that this file knows of rule ids is here, down to fitOf().
bool isLoop(std::string_view rule) { return rule == "nested-loop" || rule == "busy-wait" || rule == "unbounded-loop"; }

// All of a function that calls or schedules itself is the work, whichever line closes the cycle.
bool isCycle(std::string_view rule) { return rule == "recursive-tick" || rule == "exponential-recursion"; }

bool isRelated(const Prediction& prediction, const Frame& frame) {
  return std::ranges::any_of(prediction.related,
                             [&](const Line& line) { return line.file == frame.file && line.line == frame.line; });
}

enum class Fit : uint8_t { OnItsLine, InItsBody, None };

Fit fitOf(const Prediction& prediction, const Stall& stall, size_t depth, const TextOf& textOf) {
  const Frame& frame = stall.stack[depth];
  const bool sameFile = frame.file == prediction.file;
  if (prediction.rule == "pool-saturation") return Fit::None;  // it predicts that the loop stays free
  if (prediction.rule == "catastrophic-regex") {
    // It is reported where the pattern is written, which may be far from where it runs.
    const std::string_view written = lineOf(textOf(prediction.file), prediction.line);
    if (stall.call.starts_with(kPatternFrame)) {
      const std::string pattern = stall.call.substr(kPatternFrame.size());
      const std::string literal =
          "/" + (pattern.size() < kWholePattern ? pattern + "/" : pattern.substr(0, kWholePattern));
      if (written.find(literal) != std::string_view::npos) return Fit::OnItsLine;
    }
    if (depth == 0 && isRelated(prediction, frame)) return Fit::OnItsLine;
  }
  if (prediction.rule == "large-json" && depth == 0 && frame.isInPackage()) {
    // A framework parses the body, and the finding stands where its limit was lifted.
    const bool liftsLimit = !prediction.api.starts_with("JSON.") && prediction.api != "structuredClone";
    if (liftsLimit && lineOf(textOf(frame.file), frame.line).find("JSON.parse(") != std::string_view::npos)
      return Fit::InItsBody;
  }
  if (!sameFile) return Fit::None;
  if (frame.line >= prediction.line && frame.line <= prediction.endLine) return Fit::OnItsLine;
  const auto within = [&](uint32_t line, uint32_t head) {
    return line >= head && line <= endOfBlock(textOf(frame.file), head);
  };
  if (isLoop(prediction.rule) && within(frame.line, prediction.line)) return Fit::InItsBody;
  if (isCycle(prediction.rule) && within(prediction.line, frame.functionLine)) return Fit::InItsBody;
  // Optimised code often charges an inlined inner loop to the head of the outer one.
  return prediction.rule == "nested-loop" && depth == 0 && isRelated(prediction, frame) ? Fit::InItsBody : Fit::None;
}

int rankOf(std::string_view severity) { return severity == "error" ? 0 : severity == "warning" ? 1 : 2; }

}  // namespace

std::optional<size_t> predictionOf(const Stall& stall, std::span<const Prediction> predictions, const TextOf& textOf) {
  for (size_t depth = 0; depth < stall.stack.size(); ++depth) {
    std::optional<std::tuple<Fit, int, size_t>> best;
    for (size_t i = 0; i < predictions.size(); ++i) {
      const std::tuple candidate(fitOf(predictions[i], stall, depth, textOf), rankOf(predictions[i].severity), i);
      if (std::get<Fit>(candidate) != Fit::None && (!best || candidate < *best)) best = candidate;
    }
    if (best) return std::get<size_t>(*best);
  }
  return std::nullopt;
}

}  // namespace stallcheck::trace
