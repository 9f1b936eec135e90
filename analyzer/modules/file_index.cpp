#include "modules/file_index.h"

#include <algorithm>
#include <initializer_list>

#include "ir/module.h"
#include "modules/paths.h"

namespace stallcheck::modules {
namespace {

enum Extension : uint8_t { kJs, kJsx, kMjs, kCjs, kTs, kTsx, kMts, kCts, kOther };
constexpr auto kExtensions =
    std::to_array<std::string_view>({".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"});

Extension extensionOf(std::string_view path) {
  const auto* found =
      std::ranges::find_if(kExtensions, [&](std::string_view extension) { return path.ends_with(extension); });
  return static_cast<Extension>(found - kExtensions.begin());
}

std::string_view stemOf(std::string_view path) { return path.substr(0, path.rfind('.')); }

}  // namespace

FileIndex::FileIndex(std::string_view root, std::span<const std::string> paths) {
  paths_.reserve(paths.size());
  stems_.reserve(paths.size());
  ByExtension none;
  none.fill(ir::kNone);
  for (const std::string& relative : paths) {
    const std::string& path = paths_.emplace_back(join(root, relative));
    const Extension extension = extensionOf(path);
    if (extension == kOther) continue;
    stems_.try_emplace(stemOf(path), none).first->second.at(extension) = static_cast<uint32_t>(paths_.size() - 1);
  }
}

bool FileIndex::isTypeScript(uint32_t file) const {
  const Extension extension = extensionOf(paths_[file]);
  return extension >= kTs && extension != kOther;
}

uint32_t FileIndex::find(std::string_view path, bool preferTypeScript) const {
  const auto firstOf = [&](std::string_view stem, std::initializer_list<Extension> extensions) {
    const auto found = stems_.find(stem);
    if (found == stems_.end()) return ir::kNone;
    for (const Extension extension : extensions) {
      if (found->second.at(extension) != ir::kNone) return found->second.at(extension);
    }
    return ir::kNone;
  };
  const Extension written = extensionOf(path);
  if (written != kOther) {
    // `./a.js` also names the source that it is compiled from.
    const auto source = static_cast<Extension>(written < kTs ? written + kTs : written);
    const Extension sibling = written == kJs ? kTsx : written == kJsx ? kTs : source;
    const uint32_t file = preferTypeScript ? firstOf(stemOf(path), {source, sibling, written})
                                           : firstOf(stemOf(path), {written, source, sibling});
    if (file != ir::kNone) return file;
  }
  return preferTypeScript ? firstOf(path, {kTs, kTsx, kJs, kJsx}) : firstOf(path, {kJs, kJsx, kTs, kTsx});
}

}  // namespace stallcheck::modules
