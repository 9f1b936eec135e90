// Prints the module of each JavaScript or TypeScript file, for people working on the analyser.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "contract.h"
#include "ir/print.h"
#include "js/lower.h"
#include "support/parallel.h"

using namespace stallcheck;

int main(int argc, char** argv) {
  std::vector<std::string> paths(argv + 1, argv + argc);
  const ir::PrintOptions options{.spans = std::erase(paths, "--spans") > 0};
  const bool onlyProblems = std::erase(paths, "--problems") > 0;
  if (paths.empty()) {
    fmt::print(stderr, "usage: js_dump [--spans | --problems] FILE...\n");
    return 2;
  }
  int status = 0;
  onLargeStack([&] {
    for (const std::string& path : paths) {
      const std::ifstream file(path, std::ios::binary);
      if (!file) {
        fmt::print(stderr, "{}: cannot be read\n", path);
        status = 2;
        continue;
      }
      const std::string text = (std::ostringstream() << file.rdbuf()).str();
      const ir::Module module = js::lower(path, text);
      if (!onlyProblems) fmt::print("{}\n", ir::print(module, 0, options));
      if (const std::string breach = js::breachOfContract(module, text.size()); !breach.empty()) {
        fmt::print(stderr, "{}: {}\n", path, breach);
        status = 1;
      }
      for (const ir::Problem& problem : module.problems) {
        const auto line = std::count(text.begin(), text.begin() + problem.offset, '\n') + 1;
        fmt::print("{}:{}: {}\n", path, line, problem.message);
      }
    }
  });
  return status;
}
