// What the file system says of a file without its being read.
#pragma once

#include <optional>
#include <string>

namespace stallcheck::source {

struct Stamp {
  std::string bytes;  // its identity, size and times, one of which no program can set back
  size_t size = 0;
  // Clocks tick, so a file that has only just changed can change again under the same stamp.
  bool isSettled = false;
};

// Nothing for what is no regular file.
std::optional<Stamp> stampOf(const std::string& path);

}  // namespace stallcheck::source
