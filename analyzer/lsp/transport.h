// The protocol's frames on standard input and output.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace stallcheck::lsp {

// The next body, or nothing at the end of the input. Throws UserError when the input is not a frame.
std::optional<std::string> readFrame();

// Throws UserError when the client no longer reads.
void writeFrame(std::string_view body);

}  // namespace stallcheck::lsp
