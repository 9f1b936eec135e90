#include <algorithm>
#include <cctype>

#include "analysis/table_definitions.h"
#include "habits/habits.h"

namespace stallcheck::analysis {
namespace {

using Names = std::vector<std::string_view>;

Names namesIn(std::string_view text) {
  const auto isLetter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  Names names;
  for (auto begin = text.begin(); (begin = std::find_if(begin, text.end(), isLetter)) != text.end();) {
    const auto end = std::find_if_not(begin, text.end(), isLetter);
    names.emplace_back(std::exchange(begin, end), end);
  }
  return names;
}

// The columns in the first list after `label`, as in `@@unique([a, b(sort: Desc)])`.
std::set<std::string> columnsAfter(std::string_view line, std::string_view label) {
  const size_t open = line.find('[', line.find(label));
  std::set<std::string> columns;
  if (open == std::string_view::npos) return columns;
  for (const std::string_view item : habits::split(line.substr(open, line.find(']', open) - open), ',')) {
    if (const Names names = namesIn(item); !names.empty()) columns.insert(columnKey(names[0]));
  }
  return columns;
}

struct Declared {
  std::set<std::string_view> models;
  std::set<std::string_view> enumerations;
};

void readMember(std::string_view line, const Names& names, const Declared& declared, TableDefinition& table) {
  const auto has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
  if (has("@@map")) table.names.emplace_back(names.back());
  if (has("@@id") || has("@@unique")) table.keys.push_back(columnsAfter(line, "@@"));
  if (has("@@")) return;
  const std::string column = columnKey(names[0]);
  const std::string_view type = names[1];
  if (has("@id") || has("@unique")) table.keys.push_back({column});
  if (type == "Boolean" || declared.enumerations.contains(type)) table.flags.insert(column);
  if (!declared.models.contains(type)) return;
  if (has("[]")) {
    table.children[column] = type;
    return;
  }
  table.parents[column] = type;
  for (const std::string& field : columnsAfter(line, "fields")) table.parents[field] = type;
  if (!has("fields")) table.parents.erase(column);  // the far side of a one-to-one relation
}

}  // namespace

std::vector<TableDefinition> readPrismaSchema(std::string_view text) {
  Names lines = habits::split(text, '\n');
  Declared declared;
  const auto opensBlock = [](std::string_view line) { return line.find('{') < line.find_first_of("@="); };
  for (std::string_view& line : lines) {
    line = line.substr(0, line.find("//"));
    const Names names = opensBlock(line) ? namesIn(line) : Names();
    if (names.size() == 2) (names[0] == "enum" ? declared.enumerations : declared.models).insert(names[1]);
  }
  std::vector<TableDefinition> tables;
  bool isInModel = false;
  for (const std::string_view line : lines) {
    const Names names = namesIn(line);
    if (names.size() < 2) continue;
    if (opensBlock(line)) {
      isInModel = names[0] == "model" || names[0] == "view";
      if (isInModel) tables.push_back({.names = {std::string(names[1])}});
    } else if (isInModel) {
      readMember(line, names, declared, tables.back());
    }
  }
  return tables;
}

}  // namespace stallcheck::analysis
