#include "source/commit.h"

#include <fmt/core.h>

#include <cstdlib>
#include <set>
#include <tuple>

#include "source/files.h"
#include "source/git.h"
#include "source/text.h"
#include "support/error.h"

namespace stallcheck::source {
namespace {

std::string promisorOf(const std::filesystem::path& root) {
  const std::string settings =
      askGit(root, {"config", "--get-regexp", R"(^(remote\..*\.promisor|extensions\.partialclone)$)"}).output;
  for (const std::string_view line : split(settings, '\n')) {
    const std::string_view key = line.substr(0, line.find(' '));
    const std::string_view value = trimmed(line.substr(key.size()));
    if (key.starts_with("extensions.")) return std::string(value);
    if (value != "false") return std::string(key.substr(key.find('.') + 1, key.rfind('.') - key.find('.') - 1));
  }
  return "";
}

}  // namespace

Commit::Commit(std::filesystem::path root, std::string id)
    : root_(std::move(root)), id_(std::move(id)), promisor_(promisorOf(root_)) {
  // Asking for sizes here would make a partial clone fetch every file, one at a time.
  const std::string listing = ask({"ls-tree", "-r", "-z", id_});
  for (const std::string_view record : split(listing, '\0')) {
    const size_t tab = record.find('\t');
    const std::vector<std::string_view> fields = split(record.substr(0, tab), ' ');  // mode, type, id
    const Kind kind = fields.at(0) == "160000" ? Kind::Submodule : fields.at(0) == "120000" ? Kind::Link : Kind::File;
    entries_.emplace(record.substr(tab + 1), Entry{kind, std::string(fields.at(2))});
  }
}

std::string Commit::ask(std::vector<std::string> arguments, std::string input) const {
  GitAnswer answer = askGit(root_, std::move(arguments), std::move(input));
  if (answer.failure.empty()) return std::move(answer.output);
  if (promisor_.empty()) throw UserError("--since: " + answer.failure);
  throw UserError(fmt::format(
      "--since: this partial clone lacks files of that commit, and {}; `git diff --stat {}` fetches them when `{}` can "
      "be reached",
      answer.failure, id_, promisor_));
}

void Commit::fetchMissing(const std::vector<std::string>& names) const {
  const std::string objects = ask({"rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", id_, "--"});
  std::set<std::string_view> missing;
  for (const std::string_view line : split(objects, '\n')) missing.insert(line.substr(1));
  std::string ids;
  for (const std::string& name : names) {
    if (const std::string& id = entries_.at(name).id; missing.erase(id) > 0) ids += id + '\n';
  }
  if (ids.empty()) return;
  // As git itself asks for one missing object.
  std::ignore = ask({"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
                     "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", promisor_},
                    std::move(ids));
}

std::vector<std::pair<std::string, std::string>> Commit::read(const std::vector<std::string>& names) const {
  if (!promisor_.empty()) fetchMissing(names);
  std::string ids;
  for (const std::string& name : names) ids += entries_.at(name).id + '\n';
  const std::string listing = ask({"cat-file", "--buffer", "--batch-check=%(objectsize)"}, std::exchange(ids, {}));
  const std::vector<std::string_view> sizes = split(listing, '\n');

  std::vector<std::pair<std::string, std::string>> files;
  for (size_t index = 0; index < names.size(); ++index) {
    if (index >= sizes.size() || sizes[index].ends_with("missing"))
      throw UserError(fmt::format("--since: git does not have {} as of {}", names[index], id_));
    const size_t size = std::strtoull(std::string(sizes[index]).c_str(), nullptr, 10);
    if (size > kMaxFileBytes) continue;
    ids += entries_.at(names[index]).id + '\n';
    files.emplace_back(names[index], std::string(size, '\0'));
  }
  // Each object comes as an empty line for its header, its bytes, and a line break.
  const std::string objects = ask({"cat-file", "--buffer", "--batch="}, std::move(ids));
  size_t offset = 0;
  for (auto& [name, bytes] : files) {
    objects.copy(bytes.data(), bytes.size(), offset + 1);
    offset += bytes.size() + 2;
  }
  return files;
}

}  // namespace stallcheck::source
