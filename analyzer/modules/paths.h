// Paths here are absolute and normal, with `/` between their parts and none at the end; the top folder is "".
// They are plain strings because std::filesystem::path is too slow for a step of every import.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>

#include "support/text_hash.h"

namespace stallcheck::modules {

inline std::string_view parentOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

inline std::string_view lastPartOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

inline std::string join(std::string_view folder, std::string_view relative) {
  std::string path(relative.starts_with('/') ? "" : folder);
  path.reserve(path.size() + relative.size() + 1);
  while (!relative.empty()) {
    const std::string_view part = relative.substr(0, relative.find('/'));
    relative.remove_prefix(std::min(part.size() + 1, relative.size()));
    if (part == "..") {
      path.resize(parentOf(path).size());
    } else if (!part.empty() && part != ".") {
      path.append("/").append(part);
    }
  }
  return path;
}

inline bool isWithin(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

// `path` without `folder`, which holds it.
inline std::string_view below(std::string_view path, std::string_view folder) {
  return path.substr(std::min(folder.size() + 1, path.size()));
}

inline bool isRelative(std::string_view specifier) {
  return specifier == "." || specifier == ".." || specifier.starts_with("./") || specifier.starts_with("../");
}

template <typename Value>
using ByPath = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

}  // namespace stallcheck::modules
