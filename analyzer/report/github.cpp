#include <fmt/format.h>

#include "report/formats.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace stallcheck::report {
namespace {

std::string percentEncoded(std::string_view text, std::string_view special) {
  std::string encoded;
  for (const char byte : text) {
    if (special.find(byte) == std::string_view::npos) {
      encoded += byte;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

// The runner decodes only these. A line break stays one, so that the file is found; other controls are spelled out.
std::string fileProperty(std::string_view file) { return printable(percentEncoded(file, "%\r\n:,")); }

std::string command(std::string_view level, std::string_view properties, std::string_view message) {
  return fmt::format("::{} {}::{}\n", level, properties, percentEncoded(message, "%\r\n"));
}

}  // namespace

std::string renderGithub(const Report& report, std::string_view rootPrefix, bool allNotes) {
  constexpr size_t kAnnotated = 10;
  size_t notes = 0;
  std::string text;
  // A step shows only its first ten of each level. The rest reach the log alone, which shows no properties.
  for (const Finding* finding : ranked(report.findings)) {
    if (finding->severity == Severity::Note && !allNotes && ++notes > kAnnotated) continue;
    const Place& place = finding->place;
    const std::string file = std::string(rootPrefix) + place.file;
    std::string properties =
        fmt::format("file={},line={},endLine={}", fileProperty(file), place.begin.line, place.end.line);
    if (place.begin.line == place.end.line) {
      properties += fmt::format(",col={},endColumn={}", place.begin.column, place.end.column);
    }
    text += command(finding->severity == Severity::Note ? "notice" : nameOf(finding->severity),
                    fmt::format("{},title=stallcheck {}", properties, finding->rule),
                    fmt::format("{}:{}: {}", printable(file), place.begin.line,
                                fmt::join(sentencesOf(*finding, report.budgetMs), "\n")));
  }
  if (notes > kAnnotated)
    text += fmt::format("Not shown: {} (see `--level note`).\n", counted(notes - kAnnotated, "more note"));
  return text;
}

}  // namespace stallcheck::report
