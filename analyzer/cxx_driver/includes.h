// The #include lines of a project's files, read as text before Clang runs.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "cxx_driver/driver.h"

namespace stallcheck::cxx_driver {

class Includes {
 public:
  explicit Includes(const Request& request);

  // Flags for a project with no database: its own folders, and those of the installed packages that it includes from.
  [[nodiscard]] std::vector<std::string> guessFlags() const;
  // The libraries' headers that a file includes under no condition, itself or through the project's headers. Empty when
  // a macro that it defines first may configure them.
  [[nodiscard]] std::set<std::string> librariesOf(const std::string& file) const;

 private:
  struct Line {
    std::string name;
    bool isAngled;
    bool isConditional;
    bool followsMacro;
  };

  static std::vector<Line> linesIn(std::string_view text);
  // The project's file that an include of this name most likely means; or null.
  [[nodiscard]] const std::string* find(const std::string& name, const std::string& from) const;

  std::map<std::string, std::vector<Line>> lines_;  // by file
  std::multimap<std::string, std::string> byLastName_;
};

}  // namespace stallcheck::cxx_driver
