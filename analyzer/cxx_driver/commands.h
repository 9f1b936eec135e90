// Decides which files are translation units, and with which flags: from compile_commands.json, else from the nearest
// compile_flags.txt, else from the project's layout.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cxx_driver/driver.h"
#include "cxx_driver/flags.h"

namespace stallcheck::cxx_driver {

struct UnitCommand {
  std::string file;  // from the root
  std::filesystem::path directory;
  std::vector<std::string> arguments;
};

class Commands {
 public:
  // `request` must outlive this. Throws UserError when its build folder holds no readable database.
  Commands(const Request& request, std::vector<Problem>& problems);

  // Sorted.
  [[nodiscard]] std::vector<std::string> units() const;
  // For any file. One that the database lacks borrows the flags of its nearest neighbour there.
  [[nodiscard]] UnitCommand commandFor(const std::string& file) const;

 private:
  struct Entry {
    std::filesystem::path directory;
    std::vector<std::string> words;
    Dialect dialect = Dialect::C;
  };

  void readDatabase(const std::filesystem::path& path);
  [[nodiscard]] Dialect dialectOf(const std::string& file) const;
  [[nodiscard]] const Entry& nearestEntry(const std::string& file) const;

  const Request& request_;
  std::map<std::string, Entry> database_;
  std::vector<std::string> guessedIncludes_;
  bool onlyC_ = false;
};

}  // namespace stallcheck::cxx_driver
