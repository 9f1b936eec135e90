#include "harness/calibrate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "harness/progress.h"
#include "harness/wording.h"
#include "regex/verdict.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedCosts();
}

namespace stallcheck::harness {
namespace {

constexpr std::string_view kFigure = " = { ns = ";
constexpr std::string_view kMachine = "# Measured on ";
constexpr std::string_view kPattern = R"(\s+$)";
constexpr double kJsPatternLength = 8000;
constexpr double kCxxPatternLength = 2000;  // std::regex recurses once for each character

struct Operation {
  size_t line = 0;
  std::string language;
  std::string key;
  std::string comment;
  std::vector<double> nanoseconds;
};

std::vector<std::string> shippedLines() {
  std::vector<std::string> lines;
  for (const auto line : std::views::split(shippedCosts().front().text, '\n'))
    lines.emplace_back(line.begin(), line.end());
  return lines;
}

std::vector<Operation> operationsIn(const std::vector<std::string>& lines) {
  std::vector<Operation> operations;
  std::string language;
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = lines[i];
    if (line.starts_with('[')) language = line.substr(1, line.find(']') - 1);
    if (line.starts_with('#') || line.find(kFigure) == std::string::npos) continue;
    operations.push_back(
        {i, language, line.substr(0, line.find(kFigure)), line.substr(std::min(line.find('#'), line.size()))});
  }
  return operations;
}

// A step is whatever our own matcher counts, so it supplies the input and the number of units.
Arguments regexWork(const std::string& language) {
  const bool inCxx = language == "cxx";
  const regex::Verdict verdict =
      regex::judge(kPattern, "", regex::Use::Search, inCxx ? regex::Dialect::Cxx : regex::Dialect::JavaScript);
  const auto length = static_cast<size_t>(inCxx ? kCxxPatternLength : kJsPatternLength);
  return {std::string(kPattern), std::string(length - 1, ' ') + "x",
          fmt::format("{}", verdict.stepsAt(static_cast<double>(length)))};
}

// Empty when the program has no such operation: it lacks a library, or the language is left out.
std::optional<double> timeOnce(const Bench& bench, Arguments program, const Operation& operation) {
  if (program.empty()) return std::nullopt;
  program.push_back(operation.key);
  if (operation.key == "regex-step") std::ranges::copy(regexWork(operation.language), std::back_inserter(program));
  const double nanoseconds = std::strtod(bench.output(program).c_str(), nullptr);
  return nanoseconds > 0 && std::isfinite(nanoseconds) ? std::optional(nanoseconds) : std::nullopt;
}

Arguments cxxProgram(const Bench& bench) {
  if (const auto lack = bench.lacksForCxx({})) {
    fmt::print(stderr, "C++ is not measured, since {}\n", *lack);
    return {};
  }
  return bench.compile({bench.script("operations.cpp")}, {});
}

}  // namespace

std::string calibrate(const Bench& bench, std::string_view language) {
  constexpr size_t kRounds = 3;
  std::vector<std::string> lines = shippedLines();
  std::vector<Operation> operations = operationsIn(lines);
  const Arguments js = language == "cxx" ? Arguments() : Arguments{"node", bench.script("operations.mjs")};
  const Arguments cxx = language == "js" ? Arguments() : cxxProgram(bench);
  // Each round goes through every operation, so that one slow spell cannot spoil all the runs of any.
  Progress progress(kRounds);
  for (size_t round = 0; round < kRounds; ++round) {
    progress.begin("calibrating");
    for (Operation& operation : operations) {
      progress.step(operation.language + " " + operation.key);
      const auto nanoseconds = timeOnce(bench, operation.language == "cxx" ? cxx : js, operation);
      if (nanoseconds) operation.nanoseconds.push_back(*nanoseconds);
    }
    progress.end("round done");
  }

  for (const Operation& operation : operations) {
    std::string& line = lines[operation.line];
    if (operation.nanoseconds.empty()) {
      line = fmt::format("# {} was not measured, so the shipped figure applies", operation.key);
      continue;
    }
    line = fmt::format("{}{}{} }}", operation.key, kFigure, figure(std::ranges::min(operation.nanoseconds)));
    if (!operation.comment.empty()) line = fmt::format("{:<39} {}", line, operation.comment);
  }
  std::string text;
  for (const std::string& line : lines) {
    text += (line.starts_with(kMachine) ? fmt::format("{}{}.", kMachine, bench.machine()) : line) + "\n";
  }
  text.erase(text.find_last_not_of('\n') + 2);
  return text;
}

}  // namespace stallcheck::harness
