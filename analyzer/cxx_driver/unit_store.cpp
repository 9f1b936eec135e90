#include "cxx_driver/unit_store.h"

#include <utility>

#include "cxx_driver/files.h"

namespace stallcheck::cxx_driver {
namespace {

cache::Key moduleKey(const std::string& digest) { return cache::keyOf({"cxx-module", digest}); }

// A moved or second checkout of the project can then use the same entries.
std::string withoutRoot(std::string text, const std::string& root) {
  for (size_t at = text.find(root); at != std::string::npos; at = text.find(root, at + 1)) {
    text.replace(at, root.size(), "\x01");
  }
  return text;
}

}  // namespace

UnitStore::UnitStore(cache::Cache* cache, std::filesystem::path root, std::string helperVersion)
    : cache_(cache != nullptr && cache->enabled() ? cache : nullptr),
      root_(std::move(root)),
      helperVersion_(std::move(helperVersion)) {}

cache::Key UnitStore::keyOf(const UnitCommand& command) const {
  std::string flags = command.directory.string();
  for (const std::string& argument : command.arguments) flags += '\0' + argument;
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    const char* value = std::getenv(name);
    flags += '\0' + std::string(value != nullptr ? value : "");
  }
  return cache::keyOf({"cxx-unit", helperVersion_, command.file, withoutRoot(flags, root_.string())});
}

std::string UnitStore::presentDigest(const std::string& path) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = digests_.find(path); known != digests_.end()) return known->second;
  }
  std::string digest;
  std::error_code error;
  if (std::filesystem::exists(root_ / path, error)) digest = digestOf(readFile(root_ / path).value_or(""));
  const std::lock_guard lock(mutex_);
  return digests_[path] = digest;
}

bool UnitStore::loadModule(const std::string& digest) {
  const std::lock_guard lock(mutex_);
  if (modules_.contains(digest)) return true;
  std::optional<std::string> bytes = cache_->load(moduleKey(digest));
  if (bytes) modules_[digest] = std::move(*bytes);
  return bytes.has_value();
}

std::optional<UnitStore::Files> UnitStore::load(const UnitCommand& command) {
  if (cache_ == nullptr) return std::nullopt;
  std::optional<UnitReport> report = decode(cache_->load(keyOf(command)).value_or(""));
  if (!report) return std::nullopt;
  for (const UnitReport::Input& input : report->inputs) {
    if (presentDigest(input.path) != input.digest) return std::nullopt;
  }
  for (const UnitReport::File& file : report->files) {
    if (!loadModule(file.module)) return std::nullopt;
  }
  return std::move(report->files);
}

UnitStore::Files UnitStore::store(const UnitCommand& command, UnitReport report) {
  for (UnitReport::File& file : report.files) {
    std::string bytes = std::exchange(file.module, digestOf(file.module));
    const std::lock_guard lock(mutex_);
    const auto [kept, isNew] = modules_.try_emplace(file.module, std::move(bytes));
    if (isNew && cache_ != nullptr) cache_->store(moduleKey(file.module), kept->second);
  }
  if (cache_ != nullptr) cache_->store(keyOf(command), encode(report));
  return std::move(report.files);
}

}  // namespace stallcheck::cxx_driver
