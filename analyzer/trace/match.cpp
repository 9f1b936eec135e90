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

bool isRelated(const Prediction& prediction, const Frame& frame) {
  return std::ranges::any_of(prediction.related,
                             [&](const Line& line) { return line.file == frame.file && line.line == frame.line; });
}

enum class Fit : uint8_t { OnItsLine, InItsBody, None };

Fit fitOf(const Prediction& prediction, const Stall& stall, size_t depth, const TextOf& textOf) {
  const Frame& frame = stall.stack[depth];
  const bool sameFile = frame.file == prediction.file;
  if (prediction.extent == "pool") return Fit::None;  // it predicts that the loop stays free
  if (prediction.extent == "pattern") {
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
  if (prediction.extent == "parser" && depth == 0 && frame.isInPackage() &&
      lineOf(textOf(frame.file), frame.line).find("JSON.parse(") != std::string_view::npos)
    return Fit::InItsBody;
  if (!sameFile) return Fit::None;
  if (frame.line >= prediction.line && frame.line <= prediction.endLine) return Fit::OnItsLine;
  if (frame.line >= prediction.extentLine && frame.line <= prediction.extentEndLine) return Fit::InItsBody;
  return prediction.extent == "loops" && depth == 0 && isRelated(prediction, frame) ? Fit::InItsBody : Fit::None;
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
