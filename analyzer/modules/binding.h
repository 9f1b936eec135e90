// An ir::ImportResolver sees only a file and a specifier. So, as a bundler does, we rewrite the few imports that depend
// on more, and the stages that follow need no case for them.
#pragma once

#include <span>

#include "ir/unit.h"
#include "modules/resolver.h"

namespace stallcheck::modules {

// Describes each unit, and gives it a rewritten copy of its module where it has
// - an alias of a library, which gains the library's real name (see ir::kAliasMark);
// - an import of an unusual kind for its file that a package answers with another file, which becomes a path;
// - a name that a framework imports for it, which gains that import.
// `units` are the resolver's files, in its order.
void bindImports(const Resolver& resolver, std::span<ir::Unit> units, unsigned jobs);

}  // namespace stallcheck::modules
