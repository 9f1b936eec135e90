#include "cache/folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>

#include "cache/cache.h"

namespace stallcheck::cache {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view kFolderPrefix = "stallcheck-";
constexpr std::string_view kPackEnding = ".stallpack";
constexpr std::string_view kDraftEnding = ".stalldraft";
constexpr uint64_t kNeighbourBytes = uint64_t{512} << 20U;

std::vector<fs::path> childrenOf(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code error;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error)) {
    children.push_back(next->path());
  }
  return children;
}

bool isPack(const fs::path& path) { return path.extension() == kPackEnding; }
bool isDraft(const fs::path& path) { return path.extension() == kDraftEnding; }
bool isOfThisBuild(const fs::path& path) { return path.filename().string().starts_with(buildId()); }

fs::path newPath(const fs::path& folder, std::string_view ending) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  return folder / fmt::format("{}-{:016x}-{}{}", buildId(), now.count(), getpid(), ending);
}

void removeIfOlder(const fs::path& path, std::chrono::hours age) {
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(path, error);
  if (!error && written < fs::file_time_type::clock::now() - age) fs::remove(path, error);
}

}  // namespace

fs::path defaultFolder(const fs::path& root) {
  constexpr size_t kDigits = 16;
  const std::string name = std::string(kFolderPrefix) + toHex(keyOf({root.native()})).substr(0, kDigits);
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "stallcheck"}, {"HOME", ".cache/stallcheck"}}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && fs::path(base).is_absolute()) return fs::path(base) / below / name;
  }
  return {};
}

fs::path folderInside(const fs::path& directory) { return directory / fmt::format("{}packs", kFolderPrefix); }

std::vector<fs::path> listPacks(const fs::path& folder) {
  std::vector<fs::path> packs = childrenOf(folder);
  std::erase_if(packs, [](const fs::path& path) { return !isPack(path) || !isOfThisBuild(path); });
  std::ranges::sort(packs);
  return packs;
}

fs::path newDraftPath(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (const fs::path ignore = folder / ".gitignore"; !fs::is_symlink(ignore, error)) {
    if (!fs::exists(ignore, error) || fs::is_empty(ignore, error)) std::ofstream(ignore) << "*\n";
  }
  return newPath(folder, kDraftEnding);
}

fs::path newPackPath(const fs::path& folder) { return newPath(folder, kPackEnding); }

void sweep(const fs::path& folder) {
  for (const fs::path& path : childrenOf(folder)) {
    if (isDraft(path)) removeIfOlder(path, 1h);
    // An editor and a hook may run different releases side by side.
    if (isPack(path) && !isOfThisBuild(path)) removeIfOlder(path, 7 * 24h);
  }
}

void boundNeighbours(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  for (const fs::path& neighbour : childrenOf(folder.parent_path())) {
    if (!neighbour.filename().string().starts_with(kFolderPrefix)) continue;
    const std::vector<fs::path> children = childrenOf(neighbour);
    if (neighbour != folder && children.size() == 1 && children[0].filename() == ".gitignore") {
      removeIfOlder(children[0], 1h);
      rmdir(neighbour.c_str());
    }
    for (const fs::path& path : children) {
      if ((isPack(path) || isDraft(path)) && (neighbour != folder || !isOfThisBuild(path))) {
        files.emplace_back(fs::last_write_time(path, ignored), path);
      }
    }
  }
  std::ranges::sort(files, std::greater{});
  uint64_t bytes = 0;
  for (const auto& [written, path] : files) {
    std::error_code error;
    const uint64_t size = fs::file_size(path, error);
    if (!error) bytes += size;
    if (bytes > kNeighbourBytes) fs::remove(path, ignored);
  }
}

}  // namespace stallcheck::cache
