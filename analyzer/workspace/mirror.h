#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>

#include "process/cleanup.h"
#include "workspace/scope.h"

namespace stallcheck::workspace {

// A temporary stand-in for the root, for Clang, which takes files only from disk.
// Its methods throw when the temporary folder cannot be written.
class Mirror {
 public:
  explicit Mirror(std::filesystem::path original);
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  // A name that would leave the mirror is passed over.
  void write(const std::string& name, std::string_view bytes);
  // Copies the compilation database with its paths led into the mirror, and gives the copy's path.
  std::filesystem::path writeDatabase(const std::filesystem::path& database);
  // Links to all else in the folders that were written to, such as generated headers. Nothing may be written after.
  void linkTheRest();

 private:
  void remove();

  std::filesystem::path original_;
  std::filesystem::path root_;
  Names folders_{""};
  std::mutex changing_;  // the folder; a signal takes it for good, so that nothing is written after the removal
  process::CleanupOnSignal cleanup_;
};

}  // namespace stallcheck::workspace
