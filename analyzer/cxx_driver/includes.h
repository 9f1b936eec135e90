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
  struct Libraries {
    std::set<std::string> headers;  // included under no condition
    std::set<std::string> macros;   // defined before an include, so they may configure those
  };
  // What a file asks of libraries, itself or through the project's headers.
  [[nodiscard]] Libraries librariesOf(const std::string& file) const;

 private:
  struct Line {
    std::string name;
    bool isAngled;
    bool isConditional;
    std::vector<std::string> macros;  // defined since the include before
  };

  static std::vector<Line> linesIn(std::string_view text);
  // The project's file that an include of this name most likely means; or null.
  [[nodiscard]] const std::string* find(const std::string& name, const std::string& from) const;

  std::map<std::string, std::vector<Line>> lines_;  // by file
  std::multimap<std::string, std::string> byLastName_;
};

}  // namespace stallcheck::cxx_driver
