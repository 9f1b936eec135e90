#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace stallcheck::source {

// What a commit holds below `root`, read from git's objects. Names start at `root`. Failures throw UserError.
class Commit {
 public:
  enum class Kind : uint8_t { File, Link, Submodule };
  struct Entry {
    Kind kind;
    std::string id;
  };

  Commit(std::filesystem::path root, std::string id);

  [[nodiscard]] const std::map<std::string, Entry>& entries() const { return entries_; }

  // Each of these files and links with its bytes, except those over kMaxFileBytes. What a partial clone lacks of them
  // is fetched in one go.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> read(const std::vector<std::string>& names) const;

 private:
  [[nodiscard]] std::string ask(std::vector<std::string> arguments, std::string input = {}) const;
  void fetchMissing(const std::vector<std::string>& names) const;

  std::filesystem::path root_;
  std::string id_;
  std::map<std::string, Entry> entries_;
  std::string promisor_;  // the remote of a partial clone
};

}  // namespace stallcheck::source
