#pragma once

#include <string_view>

#include "js/reader.h"

namespace stallcheck::js {

// An Astro component as Astro compiles it. The imports and exports of its front matter stay at the top level. The rest
// becomes the default export, which also calls each component that the template names. Expressions in the template
// are not read.
Reading readAstro(std::string_view text);

}  // namespace stallcheck::js
