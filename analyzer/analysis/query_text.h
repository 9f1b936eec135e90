// What the text or the name of a query says about how many rows it gives.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stallcheck::analysis {

struct SqlRows {
  enum class Kind { Unlimited, Fixed, Parameter, Few };
  Kind kind;
  double limit = 0;  // when Fixed
};

// `?` may stand for any part that is not constant.
SqlRows readSql(std::string_view sql);

// Whether a method's name promises many results (`findAll`, `listUsers`), or a property's name a limit (`take`).
bool namesManyResults(std::string_view method);
bool namesLimit(std::string_view property);

bool looksLikeSql(std::string_view text);
// Whether a name, such as `getAllRoles`, is that of something that operators set up and that stays short.
bool namesCatalogue(std::string_view name);
// Whether a text names the key of one parent record, such as `userId`, and not that of a whole tenant.
bool namesOwner(std::string_view text);
// Whether a column's name is that of a row's own key.
bool namesKey(std::string_view column);
// Whether a method's name says that it writes, so that its result is only what it was given.
bool namesWrite(std::string_view method);

}  // namespace stallcheck::analysis
