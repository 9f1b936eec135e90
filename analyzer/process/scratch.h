#pragma once

#include <filesystem>
#include <span>

#include "support/embedded.h"

namespace stallcheck::process {

// A private temporary folder for children to work in, which starts with `files` and is removed with all it holds.
class Scratch {
 public:
  // Throws UserError.
  explicit Scratch(std::span<const EmbeddedFile> files);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace stallcheck::process
