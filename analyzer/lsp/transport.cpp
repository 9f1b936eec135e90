#include "lsp/transport.h"

#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "source/files.h"
#include "support/error.h"

namespace stallcheck::lsp {
namespace {

// Room for the largest file that is analysed, with its escapes.
constexpr size_t kMaxBodyBytes = 8 * source::kMaxFileBytes;
constexpr std::string_view kLengthHeader = "Content-Length:";

}  // namespace

std::optional<std::string> readFrame() {
  size_t length = 0;
  std::array<char, 1024> header{};
  while (true) {
    if (std::fgets(header.data(), header.size(), stdin) == nullptr) return std::nullopt;
    if (header[0] == '\r' || header[0] == '\n') break;
    if (strncasecmp(header.data(), kLengthHeader.data(), kLengthHeader.size()) == 0) {
      length = std::strtoull(header.data() + kLengthHeader.size(), nullptr, 10);
    }
  }
  if (length == 0) throw UserError("a message from the editor has no Content-Length");
  if (length > kMaxBodyBytes) {
    throw UserError(fmt::format("a message from the editor is larger than the limit of {} MB", kMaxBodyBytes >> 20U));
  }
  std::string body(length, '\0');
  if (std::fread(body.data(), 1, length, stdin) != length) return std::nullopt;
  return body;
}

void writeFrame(std::string_view body) {
  if (const auto error =
          source::writeAll(STDOUT_FILENO, fmt::format("{} {}\r\n\r\n{}", kLengthHeader, body.size(), body))) {
    throw UserError("cannot write to the editor: " + source::describe(error));
  }
}

}  // namespace stallcheck::lsp
