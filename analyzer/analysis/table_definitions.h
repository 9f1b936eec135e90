// What a project's schema says of its tables: keys, parents, and the lists of children that a row can be fetched with.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/code.h"

namespace stallcheck::analysis {

// A column's name in lower case, without marks, its table or a quote: `o.owner_id` and `ownerId` are one.
std::string columnKey(std::string_view name);

// Columns are given by `columnKey`.
struct TableDefinition {
  std::vector<std::string> names;               // of the model, and of its table where that differs
  std::vector<std::set<std::string>> keys;      // no two rows agree on all the columns of one
  std::map<std::string, std::string> parents;   // the table that a column refers to
  std::map<std::string, std::string> children;  // the table of a field that lists related rows
  std::set<std::string> flags;                  // booleans and enumerations, whose few values pick no small group
};

// Lines that it does not understand are left out.
std::vector<TableDefinition> readPrismaSchema(std::string_view text);
// Entity classes, Drizzle's tables and Knex's `createTable`.
std::vector<TableDefinition> findTableDefinitions(const Code& code);

}  // namespace stallcheck::analysis
