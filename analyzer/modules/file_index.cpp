#include "modules/file_index.h"

#include <algorithm>
#include <initializer_list>

#include "ir/module.h"

namespace stallcheck::modules {
namespace {

using ir::kNone;

constexpr size_t kMostLinks = 40;  // on the way to one file, as in Linux

enum Extension : uint8_t { kJs, kJsx, kMjs, kCjs, kTs, kTsx, kMts, kCts, kOther };
constexpr auto kExtensions =
    std::to_array<std::string_view>({".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"});

Extension extensionOf(std::string_view path) {
  const auto* found =
      std::ranges::find_if(kExtensions, [&](std::string_view extension) { return path.ends_with(extension); });
  return static_cast<Extension>(found - kExtensions.begin());
}

std::string_view stemOf(std::string_view path, Extension extension) {
  return extension == kOther ? path : path.substr(0, path.rfind('.'));
}

}  // namespace

FileIndex::FileIndex(std::string_view root, std::span<const std::string> names,
                     const std::map<std::string, std::string>& links) {
  paths_.reserve(names.size());
  stems_.reserve(names.size());
  for (const std::string& name : names) {
    const auto file = static_cast<uint32_t>(paths_.size());
    add(paths_.emplace_back(join(root, name)), file);
  }
  for (const auto& [name, target] : links) {
    const std::string path = join(root, name);
    links_[path] = join(parentOf(path), target);
  }
  for (const auto& [path, target] : links_) {
    const std::string end = real(target);
    const Extension extension = extensionOf(end);
    const auto found = stems_.find(stemOf(end, extension));
    if (found != stems_.end() && found->second.at(extension) != kNone) add(path, found->second.at(extension));
  }
}

void FileIndex::add(std::string_view path, uint32_t file) {
  const Extension extension = extensionOf(path);
  const auto [entry, isNew] = stems_.try_emplace(std::string(stemOf(path, extension)));
  if (isNew) entry->second.fill(kNone);
  entry->second.at(extension) = file;
}

Prefer FileIndex::languageOf(uint32_t file) const {
  return extensionOf(paths_[file]) >= kTs ? Prefer::TypeScript : Prefer::JavaScript;
}

std::string FileIndex::real(std::string_view path) const {
  std::string result(path);
  for (size_t end = 0, followed = 0; end < result.size() && followed < kMostLinks && !links_.empty();) {
    end = std::min(result.find('/', end + 1), result.size());
    if (const auto link = links_.find(std::string_view(result).substr(0, end)); link != links_.end()) {
      result.replace(0, end, link->second);
      end = 0;
      ++followed;
    }
  }
  return result;
}

uint32_t FileIndex::find(std::string_view path, Prefer prefer) const {
  const uint32_t file = findReal(path, prefer);
  return file != kNone || links_.empty() ? file : findReal(join(real(parentOf(path)), lastPartOf(path)), prefer);
}

uint32_t FileIndex::findOrIndex(std::string_view path, Prefer prefer) const {
  const uint32_t file = find(path, prefer);
  return file != kNone ? file : find(std::string(path).append("/index"), prefer);
}

uint32_t FileIndex::findReal(std::string_view path, Prefer prefer) const {
  const auto firstOf = [&](std::string_view stem, std::initializer_list<Extension> extensions) {
    const auto found = stems_.find(stem);
    if (found == stems_.end()) return kNone;
    for (const Extension extension : extensions) {
      if (found->second.at(extension) != kNone) return found->second.at(extension);
    }
    return kNone;
  };
  const bool isTypeScript = prefer == Prefer::TypeScript;
  if (const Extension written = extensionOf(path); written != kOther) {
    // `./a.js` also names the source that it is compiled from.
    const auto source = static_cast<Extension>(written < kTs ? written + kTs : written);
    const Extension sibling = written == kJs ? kTsx : written == kJsx ? kTs : source;
    const std::string_view stem = stemOf(path, written);
    const uint32_t file =
        isTypeScript ? firstOf(stem, {source, sibling, written}) : firstOf(stem, {written, source, sibling});
    if (file != kNone) return file;
  }
  return isTypeScript ? firstOf(path, {kTs, kTsx, kJs, kJsx, kOther}) : firstOf(path, {kOther, kJs, kJsx, kTs, kTsx});
}

}  // namespace stallcheck::modules
