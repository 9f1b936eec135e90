// Finds the route that serves a request, among names such as "GET /users/:id".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::trace {

// Whether a pattern, in the notation of any common router, accepts a path.
bool accepts(std::string_view pattern, std::string_view path);

// With `:id` for each part that looks like a number, a UUID or a hash.
std::string withoutIds(std::string_view path);

// The most specific of the routes that accept the request and whose name ends with `ending`. Names of other forms are
// passed over.
std::optional<std::string> routeAmong(const std::vector<std::string>& names, std::string_view method,
                                      std::string_view path, std::string_view ending = "");

}  // namespace stallcheck::trace
