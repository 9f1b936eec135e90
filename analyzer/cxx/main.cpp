// stallcheck-cxx [--print | --precompile] ROOT FILE [CLANG FLAGS...]: `stallcheck` runs this once for each translation
// unit.
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "cxx/parse.h"
#include "ir/print.h"
#include "ir/serialize.h"
#include "support/parallel.h"

int main(int argc, char** argv) {
  using namespace stallcheck;
  std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool print = !arguments.empty() && arguments.front() == "--print";
  const bool precompiles = !arguments.empty() && arguments.front() == "--precompile";
  if (print || precompiles) arguments.erase(arguments.begin());
  if (arguments.size() < 2) {
    std::cerr << "stallcheck-cxx is run by stallcheck. To see how a file is summarised:\n"
                 "  stallcheck-cxx --print ROOT FILE [CLANG FLAGS...]\n";
    return 2;
  }

  std::vector<std::string> command{STALLCHECK_CLANG};
  command.insert(command.end(), arguments.begin() + 2, arguments.end());
  command.insert(command.end(), {"--", arguments[1]});
  std::error_code error;
  const std::string root = std::filesystem::weakly_canonical(arguments[0], error);

  onLargeStack([&] {
    const std::optional<cxx_driver::UnitReport> report =
        precompiles ? cxx::precompile(root, command, arguments[1] + ".pch") : cxx::summariseUnit(root, command);
    if (report && print) {
      for (const cxx_driver::UnitReport::File& file : report->files) {
        const ir::Module module = ir::deserialize(file.module).value();
        std::cout << "; " << file.path << '\n' << ir::print(module) << '\n';
        for (const ir::Problem& problem : module.problems) std::cout << "; problem: " << problem.message << '\n';
      }
    } else if (report) {
      std::cout << cxx_driver::encode(*report);
    }
    std::cout.flush();
    // Tearing down Clang's tables would only cost time.
    std::_Exit(report && std::cout ? 0 : 1);
  });
}
