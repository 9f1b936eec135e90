#pragma once

#include <string_view>

#include "ir/module.h"

namespace stallcheck::js {

// What tells a file's role, found without parsing it: its imports, its directives, the names that it exports and the
// globals of servers that it mentions. In doubt it says too much of a server, and too little of a browser.
// It holds no spans, so most edits leave it the same.
ir::Module outline(std::string_view text);

}  // namespace stallcheck::js
