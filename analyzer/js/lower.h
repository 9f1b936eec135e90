#pragma once

#include <memory>
#include <string_view>

#include "ir/module.h"

namespace stallcheck::js {

struct Tree;

// The module of a JavaScript or TypeScript file; only the extension of `path` matters.
// Any bytes give a valid module, with what could not be read among its problems.
// Thread-safe, and recursive: call it on a thread of support/parallel.h.
// `syntax` receives the tree of a script that has no syntax error.
ir::Module lower(std::string_view path, std::string_view text, std::shared_ptr<const Tree>* syntax = nullptr);

}  // namespace stallcheck::js
