#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/formats.h"
#include "harness/wording.h"

namespace stallcheck::harness {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --page: #f6f6f4; --card: #fff; --ink: #1b1b1a; --faint: #666560; --grid: #e6e5e0;
  --form0: #d03b2f; --form1: #2272cf; --form2: #14855d; --form3: #8453d6; }
@media (prefers-color-scheme: dark) { :root { --page: #141413; --card: #1f1f1e; --ink: #f0efea; --faint: #a5a49d;
  --grid: #353533; --form0: #f4776c; --form1: #5ba2f0; --form2: #3cc08f; --form3: #b08df2; } }
body { margin: 0 auto; padding: 24px 16px; max-width: 1280px; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 0; font-size: 14px; overflow-wrap: anywhere; }
p { margin: 6px 0; color: var(--faint); overflow-wrap: anywhere; }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 360px), 1fr)); gap: 16px; margin-top: 20px; }
section { padding: 16px; border: 1px solid var(--grid); border-radius: 8px; background: var(--card); }
section header { display: flex; justify-content: space-between; gap: 8px; min-height: 2.9em; font-size: 14px; }
section p { font-size: 14px; }
.summary { min-height: 2.9em; }
.reason { white-space: pre-wrap; color: var(--ink); }
.confirmed { color: var(--form2); } .refuted { color: var(--form0); } .inconclusive { color: var(--faint); }
svg { display: block; width: 100%; }
svg text { fill: var(--faint); font-size: 11px; }
.grid { stroke: var(--grid); }
.budget { stroke: var(--ink); stroke-dasharray: 5 4; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; }
circle { fill: currentColor; stroke: currentColor; stroke-width: 2; }
circle.stopped { fill: var(--card); }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 2px 0 2px 8px; text-align: right; font-weight: normal; }
thead th { color: var(--faint); border-bottom: 1px solid var(--grid); }
th:first-child { padding-left: 0; text-align: left; }
)css";

constexpr double kWidth = 380;
constexpr double kHeight = 240;
constexpr double kLeft = 52;
constexpr double kRight = 372;
constexpr double kTop = 10;
constexpr double kBottom = 200;
constexpr double kInset = 24;  // keeps the first and last sizes' labels inside the plot
constexpr double kLowestMs = 1;
constexpr size_t kFixColours = 3;

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool special = c == '&' || c == '<' || c == '>' || c == '"';
    html += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

std::string colourOf(size_t form) {
  return fmt::format(R"x(style="color: var(--form{})")x", form == 0 ? 0 : 1 + (form - 1) % kFixColours);
}

std::string brief(double size) {
  if (size >= 1e9) return fmt::format("{:g}G", size / 1e9);
  if (size >= 1e6) return fmt::format("{:g}M", size / 1e6);
  return size >= 1e3 ? fmt::format("{:g}k", size / 1e3) : fmt::format("{:g}", size);
}

// Both axes are logarithmic, so a power of the size is a straight line whose slope is the exponent.
struct Axes {
  double smallest = 0;
  double largest = 0;
  double highestMs = 0;

  [[nodiscard]] double x(double size) const {
    const double share = smallest == largest ? 0.5 : std::log(size / smallest) / std::log(largest / smallest);
    return std::lerp(kLeft + kInset, kRight - kInset, share);
  }
  [[nodiscard]] double y(double ms) const {
    return std::lerp(kBottom, kTop, std::log(std::max(ms, kLowestMs) / kLowestMs) / std::log(highestMs / kLowestMs));
  }
};

// The same for every plot, so that they can be compared.
double highestMsOf(const Results& results) {
  double highest = std::max(results.budgetMs * 2, kLowestMs * 10);
  for (const Result& result : results.fixtures) {
    for (const Curve& curve : result.curves) {
      highest = std::max(highest, std::ranges::max(curve.points, {}, &Run::stallMs).stallMs);
    }
  }
  return std::pow(10, std::ceil(std::log10(highest)));
}

std::string line(std::string_view kind, double y) {
  return fmt::format(R"(<line class="{0}" x1="{1}" x2="{2}" y1="{3:.1f}" y2="{3:.1f}"/>)", kind, kLeft, kRight, y);
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor, escaped(text));
}

std::string frame(const Result& result, const Axes& axes, double budgetMs) {
  std::string svg;
  for (int decade = 0; decade <= std::lround(std::log10(axes.highestMs / kLowestMs)); ++decade) {
    const double ms = kLowestMs * std::pow(10, decade);
    const std::string text = ms >= 1000 ? fmt::format("{:g} s", ms / 1000) : fmt::format("{:g} ms", ms);
    svg += line("grid", axes.y(ms)) + label(kLeft - 6, axes.y(ms) + 4, "end", text);
  }
  for (const Run& run : result.curves.front().points)
    svg += label(axes.x(run.size), kBottom + 17, "middle", brief(run.size));
  svg += label((kLeft + kRight) / 2, kHeight - 8, "middle", result.unit);
  return svg + line("budget", axes.y(budgetMs)) + label(kRight, axes.y(budgetMs) - 5, "end", "budget");
}

std::string plot(const Result& result, double budgetMs, double highestMs) {
  const Axes axes{result.curves.front().points.front().size, result.blocking().size, highestMs};
  std::string svg = frame(result, axes, budgetMs);
  for (size_t form = 0; form < result.curves.size(); ++form) {
    const Curve& curve = result.curves[form];
    std::string path;
    std::string dots;
    for (const Run& run : curve.points) {
      const double x = axes.x(run.size);
      const double y = axes.y(run.stallMs);
      const std::string tip = fmt::format("{}: {} at {}", curve.form, stall(run), amount(run.size, result.unit));
      path += fmt::format("{:.1f},{:.1f} ", x, y);
      dots += fmt::format(R"(<circle{} cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)",
                          run.stopped ? R"( class="stopped")" : "", x, y, escaped(tip));
    }
    svg += fmt::format("\n<g {}><polyline points=\"{}\"/>{}</g>", colourOf(form), path, dots);
  }
  return fmt::format("<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Stall against size for {}\">{}</svg>\n",
                     kWidth, kHeight, escaped(result.name), svg);
}

std::string figures(const Result& result) {
  std::string rows;
  for (size_t form = 0; form < result.curves.size(); ++form) {
    const Curve& curve = result.curves[form];
    const Run& run = curve.points.back();
    rows += fmt::format("<tr><th><span {}>&#9679;</span> {}<td>{}<td>{}\n", colourOf(form), escaped(curve.form),
                        escaped(stall(run)), percent(run.utilisation));
  }
  std::string remarks;
  if (result.growth) remarks += fmt::format("Grows as {}. ", formula(result.growth));
  if (result.budgetReachedAt)
    remarks += fmt::format("Reaches the budget at {}. ", amount(*result.budgetReachedAt, result.unit));
  if (result.blocking().stopped) remarks += "It did not yield, and was stopped. ";
  if (result.timesVictim) remarks += fmt::format("The loop itself stalled for {}.", duration(result.blocking().loopMs));
  return fmt::format("<table><thead><tr><th>at {}<th>{}<th>utilisation<tbody>\n{}</table>\n<p>{}</p>\n",
                     escaped(amount(result.blocking().size, result.unit)),
                     result.timesVictim ? "victim's wait" : "longest stall", rows, escaped(remarks));
}

}  // namespace

std::string toHtml(const Results& results) {
  const double highestMs = highestMsOf(results);
  std::string cards;
  for (const Result& result : results.fixtures) {
    cards +=
        fmt::format("<section><header><h2>{0}</h2><b class=\"{1}\">{1}</b></header>\n<p class=\"summary\">{2}</p>\n",
                    escaped(result.name), nameOf(result.verdict), escaped(result.summary));
    if (!result.curves.empty()) cards += plot(result, results.budgetMs, highestMs) + figures(result);
    if (!result.reason.empty()) cards += fmt::format("<p class=\"reason\">{}</p>\n", escaped(result.reason));
    if (!result.output.empty()) cards += fmt::format("<p class=\"reason\">{}</p>\n", escaped(result.output));
    cards += "</section>\n";
  }
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>stallcheck: measured stalls</title>\n<style>{}</style>\n<h1>Measured stalls</h1>\n"
      "<p>The longest that another client waited, against the size of the work, on logarithmic axes. "
      "The dashed line is the budget of {:g} ms.</p>\n<p>{} of {} confirmed on {}.</p>\n<main>\n{}</main>\n</html>\n",
      kStyle, results.budgetMs, std::ranges::count(results.fixtures, Verdict::Confirmed, &Result::verdict),
      results.fixtures.size(), escaped(results.machine), cards);
}

}  // namespace stallcheck::harness
