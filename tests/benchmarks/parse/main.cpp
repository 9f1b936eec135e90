// Reads and parses every script in some folders with plain tree-sitter, on one thread.
// With --lower it runs the whole front end in place of that.
#include <fmt/core.h>
#include <tree_sitter/api.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "js/languages.h"
#include "js/lower.h"
#include "support/parallel.h"

namespace {

using namespace stallcheck;
namespace fs = std::filesystem;

std::vector<std::string> scriptsIn(const std::vector<std::string>& folders) {
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const std::string extension = entry.path().extension().string() + " ";
      const bool isScript =
          extension.size() > 1 &&
          std::string_view(".js .cjs .mjs .jsx .ts .cts .mts .tsx ").find(extension) != std::string_view::npos;
      if (isScript && entry.is_regular_file()) paths.push_back(entry.path().string());
    }
  }
  return paths;
}

bool parses(TSParser* parser, const std::string& path, const std::string& text) {
  ts_parser_set_language(parser, js::languageOf(js::dialectOf(path)));
  TSTree* tree = ts_parser_parse_string(parser, nullptr, text.data(), static_cast<uint32_t>(text.size()));
  const bool clean = !ts_node_has_error(ts_tree_root_node(tree));
  ts_tree_delete(tree);
  return clean;
}

void measure(const std::vector<std::string>& folders, bool lower) {
  const std::vector<std::string> paths = scriptsIn(folders);
  size_t bytes = 0;
  size_t failures = 0;
  // The front end installs an allocator of its own, so the two never share a run.
  TSParser* parser = lower ? nullptr : ts_parser_new();
  for (const std::string& path : paths) {
    const std::string text = (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
    bytes += text.size();
    failures += (lower ? js::lower(path, text).problems.empty() : parses(parser, path, text)) ? 0 : 1;
  }
  ts_parser_delete(parser);
  fmt::print("{} files, {} bytes, {} with a syntax problem, {:.3f} CPU seconds\n", paths.size(), bytes, failures,
             static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> folders(argv + 1, argv + argc);
  const bool lower = std::erase(folders, "--lower") > 0;
  if (folders.empty()) {
    fmt::print(stderr, "usage: parse_benchmark [--lower] FOLDER...\n");
    return 2;
  }
  onLargeStack([&] { measure(folders, lower); });
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
