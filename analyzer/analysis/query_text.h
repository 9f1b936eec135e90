// What the text or the name of a query says about how many rows it gives.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <set>
#include "analysis/size.h"

namespace stallcheck::analysis {

struct SqlRows {
  enum class Kind { Unlimited, Fixed, Parameter, Few };
  Kind kind;
  double limit = 0;  // when Fixed
};

// `?` may stand for any part that is not constant.
SqlRows readSql(std::string_view sql);
// Whether a column is made of all rows, as `count(*)` is.
bool isAggregateSql(std::string_view column);

// How many conditions each leave a small share of the rows: in a whole statement, and in the text of a condition.
int countSqlFilters(std::string_view sql);
int countFilters(std::string_view condition);
// The columns that a statement on one table compares with a parameter, by `columnKey`; none when it has an `or`.
std::set<std::string> columnsCompared(std::string_view sql);
// The table that follows `from` or `into`, without its schema; or "".
std::string tableAfter(std::string_view sql, std::string_view keyword);
bool looksLikeSql(std::string_view text);
// The text of an expression, with `?` for each part that is not constant.
std::string textWithGaps(const link::Values& values, NodeId node);

// Whether a word of the name is in this list of rules/habits/.
bool hasWord(std::string_view name, std::string_view list);

// Whether a method's name promises many results, as `findAll` does.
bool namesManyResults(std::string_view method);
// Whether a column's name is that of a row's own key.
bool namesKey(std::string_view column);

}  // namespace stallcheck::analysis
