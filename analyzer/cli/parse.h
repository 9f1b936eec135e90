#pragma once

#include <string>
#include <vector>

#include "cli/table.h"

namespace stallcheck::cli {

// `words` follow the command's name. Throws UserError.
Arguments parse(const Command& command, std::vector<std::string> words);

}  // namespace stallcheck::cli
