#include "config/table_sizes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

// It uses the standard headers above without including them.
#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

#include "source/files.h"
#include "source/text.h"
#include "support/error.h"

namespace stallcheck::config {
namespace {

constexpr std::string_view kPadding = " \t,;";  // a spreadsheet fills unused cells with separators

struct Row {
  uint32_t line = 0;
  std::string name;
  std::string count;
};

[[noreturn]] void reject(const std::filesystem::path& file, uint32_t line, std::string_view reason) {
  throw UserError(fmt::format("{}:{}: {}", file.string(), line, reason));
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

template <char kSeparator>
std::vector<Row> readRows(const std::filesystem::path& file, const std::string& lines) {
  io::CSVReader<2, io::trim_chars<' '>, io::double_quote_escape<kSeparator, '"'>, io::throw_on_overflow,
                io::empty_line_comment>
      reader("", lines.data(), lines.data() + lines.size());
  std::vector<Row> rows;
  try {
    for (Row row; reader.read_row(row.name, row.count);) {
      row.line = reader.get_file_line();
      rows.push_back(row);
    }
  } catch (const io::error::escaped_string_not_closed&) {
    reject(file, reader.get_file_line(), "a quote is not closed");
  } catch (const io::error::base&) {
    reject(file, reader.get_file_line(), "a row must have two cells: a table's name and its number of rows");
  }
  return rows;
}

std::vector<Row> readRows(const std::filesystem::path& file) {
  const source::Text text(source::readSettings(file));
  std::string lines;
  char separator = 0;
  for (uint32_t number = 1; number <= text.lineCount(); ++number) {
    std::string_view line = text.lineText(number);
    if (line.starts_with("sep=")) line = {};  // a hint for Excel
    const size_t end = line.find_last_not_of(kPadding) + 1;
    const size_t first = line.find_first_of("\t,;");
    if (separator == 0 && end > 0 && first != std::string_view::npos) separator = line[first];
    // The first separator stays, since the count may be empty.
    if (end > 0) lines += line.substr(0, first == std::string_view::npos ? end : std::max(end, first + 1));
    lines += '\n';
  }
  if (separator == ';') return readRows<';'>(file, lines);
  return separator == '\t' ? readRows<'\t'>(file, lines) : readRows<','>(file, lines);
}

// A count is whole, so a mark before exactly three digits groups thousands, and any other comma is a decimal point.
std::optional<double> numberIn(std::string_view cell) {
  std::string plain;
  while (!cell.empty()) {
    const char32_t character = source::takeCharacter(cell);
    const bool isMark = std::u32string_view(U",. _'\u2019\u00A0\u202F\uFFFD").find(character) != std::string_view::npos;
    const bool groups = isMark && std::min(cell.find_first_not_of("0123456789"), cell.size()) == 3 &&
                        cell.find_first_of("eE") == std::string_view::npos;
    if (groups && !plain.empty()) continue;
    if (character > '~') return std::nullopt;
    plain += character == ',' ? '.' : static_cast<char>(character);
  }
  double number = 0;
  const auto [stop, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  if (error != std::errc() || stop != plain.data() + plain.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

}  // namespace

std::string tableKey(std::string_view name) {
  return lowerCase(source::trimmed(name.substr(name.rfind('.') + 1), " \"`[]"));
}

TableSizes readTableSizes(const std::filesystem::path& file) {
  const std::vector<Row> rows = readRows(file);
  TableSizes sizes;
  for (const Row& row : rows) {
    const std::optional<double> count = numberIn(row.count);
    const bool isHeader = &row == rows.data() && !count && row.count.find_first_of("-0123456789") != 0;
    // What MySQL gives for a view, and PostgreSQL for a table that it has not counted yet.
    const bool isUnknown = row.count.empty() || lowerCase(row.count) == "null" || count == -1;
    if (isHeader || isUnknown) continue;
    if (!count || *count < 0) reject(file, row.line, fmt::format("`{}` is not a number of rows", row.count));
    const std::string key = tableKey(row.name);
    if (key.empty()) reject(file, row.line, "the row names no table");
    sizes[key] = std::max(sizes[key], *count);
  }
  return sizes;
}

}  // namespace stallcheck::config
