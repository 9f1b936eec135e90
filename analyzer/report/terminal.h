// Text for a terminal. All that came from the user's files passes through printable().
#pragma once

#include <string>
#include <string_view>

#include "report/report.h"

namespace stallcheck::report {

// One line of valid UTF-8, in which control characters and those that reorder or hide text are spelled out.
std::string printable(std::string_view text);

// The cells that printable text takes.
size_t widthOf(std::string_view text);

std::string padded(std::string_view text, size_t width);

// With "…" in place of what lies past so many characters.
std::string shortened(std::string_view text, size_t characters);

enum class Ink : uint8_t { Error, Warning, Note, Frame, Bold, Faint };

Ink inkOf(Severity severity);

struct Terminal {
  bool color = false;
  // Files are named from the current folder, so that a click opens them. One of these says where it is.
  std::string folderInRoot;  // "src/", when it lies in the root
  std::string wayToRoot;     // "server/" or "../server/", when it does not

  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const;
  [[nodiscard]] std::string file(std::string_view name) const;
  // "file:line:column"
  [[nodiscard]] std::string place(const Place& place) const;
};

}  // namespace stallcheck::report
