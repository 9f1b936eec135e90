// What `stallcheck-cxx` writes about one translation unit. The cache keeps it in the same form.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stallcheck::cxx_driver {

struct UnitReport {
  // A path that the parse depended on: from the root when it lies there, else absolute.
  struct Input {
    std::string path;
    std::string digest;  // digestOf() its content; empty when the path did not exist
  };
  struct File {
    std::string path;    // from the root
    std::string module;  // serialized. In the cache it is stored apart, and this is its digest
  };
  std::vector<Input> inputs;
  std::vector<File> files;
};

std::string digestOf(std::string_view content);

std::string encode(const UnitReport& report);
std::optional<UnitReport> decode(std::string_view bytes);

}  // namespace stallcheck::cxx_driver
