// The table of commands, written out for people and for shells.
#pragma once

#include <string>
#include <string_view>

#include "cli/table.h"

namespace stallcheck::cli {

std::string renderVersion();
std::string renderOverview();
std::string renderHelp(const Command& command);
std::string renderManPage();

// `shell` is bash, zsh or fish.
std::string renderCompletions(std::string_view shell);

}  // namespace stallcheck::cli
