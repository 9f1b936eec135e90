// Answers one JSON request a line, for the tests and benchmarks that compare this stage with JavaScript programs.
// {"source", "flags", "texts": [...]} gives where each text matches; without "texts" it gives the verdict.
#include <array>
#include <ctime>
#include <iostream>
#include <string>

#include <nlohmann/json.hpp>

#include "regex/matcher.h"
#include "regex/parser.h"
#include "regex/verdict.h"

namespace {

using nlohmann::json;
using namespace stallcheck::regex;

json matches(const std::string& source, const std::string& flags, const json& texts) {
  constexpr std::uint64_t kStepLimit = 100'000;
  try {
    const Pattern pattern = parse(source, flags);
    Matcher matcher(pattern, {.anchored = pattern.sticky});
    json results = json::array();
    for (const json& text : texts) {
      const Outcome outcome = matcher.run(fromUtf8(text.get<std::string>(), pattern.unicode), kStepLimit);
      const json place = outcome.matched ? json{outcome.begin, outcome.end} : json();
      results.push_back(outcome.stopped ? json("stopped") : place);
    }
    return {{"valid", true}, {"matches", results}};
  } catch (const InvalidPattern& error) {
    return {{"valid", false}, {"message", error.what()}};
  }
}

json verdictOf(const std::string& source, const std::string& flags, const std::string& use) {
  constexpr std::array kStatuses = {"linear", "polynomial", "exponential", "invalid", "too complex"};
  const std::clock_t start = std::clock();
  const Verdict verdict = judge(source, flags, use == "every" ? Use::Every : Use::Search);
  const double cpuMs = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  json pumps = json::array();
  for (const Pump& pump : verdict.witness.pumps) pumps.push_back({{"prefix", pump.prefix}, {"pump", pump.pump}});
  return {{"status", kStatuses.at(static_cast<std::size_t>(verdict.status))},
          {"degree", verdict.degree},
          {"message", verdict.message},
          {"advice", verdict.advice},
          {"witness", {{"pumps", pumps}, {"suffix", verdict.witness.suffix}}},
          {"lengthFor100Ms", verdict.lengthFor(1e8 / kNanosecondsPerStep)},
          {"cpuMs", cpuMs}};
}

}  // namespace

int main() try {
  for (std::string line; std::getline(std::cin, line);) {
    const json request = json::parse(line);
    const std::string source = request.at("source");
    const std::string flags = request.at("flags");
    std::cout << (request.contains("texts") ? matches(source, flags, request["texts"])
                                            : verdictOf(source, flags, request.value("use", "search")))
              << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
