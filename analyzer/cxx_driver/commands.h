// Decides which files are translation units, and with which flags: from compile_commands.json, else from the nearest
// compile_flags.txt, else from the project's layout.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cxx_driver/driver.h"
#include "cxx_driver/flags.h"
#include "cxx_driver/includes.h"
#include "process/process.h"

namespace stallcheck::cxx_driver {

struct UnitCommand {
  std::string file;  // from the root
  std::filesystem::path directory;
  std::vector<std::string> arguments;

  // `stallcheck-cxx` with its own arguments, and then these.
  [[nodiscard]] process::Command forHelper(std::vector<std::string> helper) const;
};

class Commands {
 public:
  // `request` must outlive this. Throws UserError when its build folder holds no readable database.
  Commands(const Request& request, std::vector<Problem>& problems);

  // Sorted.
  [[nodiscard]] std::vector<std::string> units() const;
  // For any file. One that the database lacks borrows the flags of its nearest neighbour there.
  [[nodiscard]] UnitCommand commandFor(const std::string& file) const;
  // The first call reads every file, which a run with a database and a warm cache can do without.
  const Includes& includes() { return includes_ ? *includes_ : includes_.emplace(request_); }
  [[nodiscard]] bool hasDatabase() const { return !database_.empty(); }

 private:
  struct Entry {
    std::filesystem::path directory;
    std::vector<std::string> words;
    Dialect dialect = Dialect::C;
  };

  void loadDatabase(std::vector<Problem>& problems);
  void readDatabase(const std::filesystem::path& path);
  [[nodiscard]] Dialect dialectOf(const std::string& file) const;
  [[nodiscard]] const Entry& nearestEntry(const std::string& file) const;

  const Request& request_;
  std::map<std::string, Entry> database_;
  std::optional<Includes> includes_;
  std::vector<std::string> guessedIncludes_;
  bool onlyC_ = false;
};

}  // namespace stallcheck::cxx_driver
