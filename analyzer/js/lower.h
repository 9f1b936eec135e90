#pragma once

#include <string_view>

#include "ir/module.h"

namespace stallcheck::js {

// The module of a JavaScript or TypeScript file; only the extension of `path` matters.
// Any bytes give a valid module, with what could not be read among its problems.
// Thread-safe, and recursive: call it on a thread of support/parallel.h.
ir::Module lower(std::string_view path, std::string_view text);

}  // namespace stallcheck::js
