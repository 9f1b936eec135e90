// Row counts as a database exports them, or as a spreadsheet saves that export.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace stallcheck::config {

using TableSizes = std::map<std::string, double>;  // by tableKey()

// In lower case, without quotes or a schema: `public."Order"` gives `order`.
std::string tableKey(std::string_view name);

// Of tables that share a key, the largest counts. Throws UserError, with the line.
TableSizes readTableSizes(const std::filesystem::path& file);

}  // namespace stallcheck::config
