#include "report/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/terminal.h"

namespace stallcheck::report {
namespace {

std::string grouped(double number) {
  constexpr double kTooLongToSpell = 1e15;
  if (!(number >= 0 && number < kTooLongToSpell)) return fmt::format("{:.2g}", number);
  std::string digits = fmt::format("{:.0f}", number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string stringLiteral(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
  }
  return '"' + printable(escaped) + '"';
}

}  // namespace

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

std::string amount(double size, std::string_view unit) {
  if (unit != "bytes" || size < 1e6) return fmt::format("{} {}", grouped(size), unit);
  return (size < 1e8 ? fmt::format("{:.3g}", size / 1e6) : grouped(size / 1e6)) + " MB";
}

std::string duration(double milliseconds) {
  if (milliseconds < 0.1) return "< 0.1 ms";
  if (milliseconds < 9.95) return fmt::format("{:.1f} ms", milliseconds);
  if (milliseconds < 999.5) return fmt::format("{:.0f} ms", milliseconds);
  if (milliseconds < 9950) return fmt::format("{:.1f} s", milliseconds / 1000);
  return milliseconds < 3.6e6 ? grouped(milliseconds / 1000) + " s" : "> 1 hour";
}

std::string describe(const std::optional<Cost>& cost, double budgetMs) {
  if (!cost) return {};
  std::vector<std::string> parts;
  if (!cost->growth.empty() && cost->growth != "1") parts.push_back("grows as " + cost->growth);
  if (cost->budgetReachedAt)
    parts.push_back(fmt::format("passes {:g} ms at about {}", budgetMs, amount(*cost->budgetReachedAt, cost->unit)));
  return fmt::to_string(fmt::join(parts, " and "));
}

std::string describe(const Witness& witness) {
  std::vector<std::string> terms;
  for (const Witness::Pump& pump : witness.pumps) {
    if (!pump.prefix.empty()) terms.push_back(stringLiteral(pump.prefix));
    terms.push_back(stringLiteral(pump.pump) + ".repeat(n)");
  }
  if (!witness.suffix.empty()) terms.push_back(stringLiteral(witness.suffix));
  return fmt::to_string(fmt::join(terms, " + "));
}

std::vector<std::string> sentencesOf(const Finding& finding, double budgetMs) {
  std::vector<std::string> sentences{finding.message};
  if (finding.entry) sentences.push_back("Reached from " + finding.entry->name);
  if (const std::string cost = describe(finding.cost, budgetMs); !cost.empty()) sentences.push_back("The cost " + cost);
  if (finding.witness) sentences.push_back("Slow input: " + describe(*finding.witness));
  if (!finding.lowered.empty()) sentences.push_back("Lowered: " + finding.lowered);
  if (!finding.help.empty()) sentences.push_back("Help: " + finding.help);
  for (std::string& sentence : sentences) sentence = printable(sentence) + '.';
  return sentences;
}

std::vector<std::pair<std::string, size_t>> countByFramework(const std::vector<Entry>& entries) {
  std::map<std::string, size_t> counts;
  for (const Entry& entry : entries) ++counts[entry.framework];
  std::vector<std::pair<std::string, size_t>> frameworks(counts.begin(), counts.end());
  std::ranges::stable_sort(frameworks, std::greater{}, &std::pair<std::string, size_t>::second);
  return frameworks;
}

std::vector<const Finding*> ranked(const std::vector<Finding>& findings) {
  std::vector<const Finding*> order;
  order.reserve(findings.size());
  for (const Finding& finding : findings) order.push_back(&finding);
  std::ranges::stable_sort(order, std::greater{}, [](const Finding* finding) {
    const double stall = finding->stallMs.value_or(finding->weightMs);
    const auto exposure = finding->entry ? std::optional(finding->entry->exposure) : std::nullopt;
    return std::tuple(finding->severity, !finding->cheap, exposure, std::isnan(stall) ? 0 : stall);
  });
  return order;
}

}  // namespace stallcheck::report
