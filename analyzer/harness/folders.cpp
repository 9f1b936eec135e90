#include "harness/folders.h"

#include <fmt/core.h>

#include <set>

#include "process/process.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck::harness {
namespace {

namespace fs = std::filesystem;

fs::path shippedFolder() {
  const fs::path prefix = process::programPath().parent_path().parent_path();
  for (const fs::path& folder : {prefix / "share/stallcheck/fixtures", prefix / "fixtures"}) {
    if (fs::exists(folder / "measured.json")) return folder;
  }
  throw UserError(fmt::format("the shipped fixtures are not in {}; name a folder of fixtures",
                              (prefix / "share/stallcheck/fixtures").string()));
}

void collect(const fs::path& path, const std::function<bool(const fs::path&)>& isWanted, std::set<fs::path>& found) {
  if (isWanted(path)) {
    found.insert(path);
  } else if (fs::is_directory(path)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      const std::string name = entry.path().filename();
      if (!entry.is_symlink() && name != "node_modules" && !name.starts_with('.')) collect(entry, isWanted, found);
    }
  }
}

}  // namespace

std::vector<fs::path> findBelow(const std::vector<std::string>& folders, std::string_view what,
                                const std::function<bool(const fs::path&)>& isWanted) try {
  std::set<fs::path> found;
  for (const std::string& folder : folders.empty() ? std::vector<std::string>{shippedFolder()} : folders) {
    std::set<fs::path> below;
    collect(fs::canonical(folder), isWanted, below);
    if (below.empty()) throw UserError(fmt::format("no {} was found in or below {}", what, folder));
    found.merge(below);
  }
  return {found.begin(), found.end()};
} catch (const fs::filesystem_error& error) {
  throw UserError(fmt::format("cannot read {}: {}", error.path1().string(), source::describe(error.code())));
}

}  // namespace stallcheck::harness
