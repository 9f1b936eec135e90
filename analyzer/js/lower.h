#pragma once

#include <string_view>

#include "ir/summary.h"

namespace stallcheck::js {

// The summary of a JavaScript or TypeScript file; only the extension of `path` matters.
// Any bytes give a valid summary, with what could not be read among its problems.
// Thread-safe, and recursive: call it on a thread of support/parallel.h.
ir::Summary lower(std::string_view path, std::string_view text);

}  // namespace stallcheck::js
