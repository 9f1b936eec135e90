#include "workspace/past.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "source/files.h"
#include "source/git.h"
#include "support/error.h"

namespace stallcheck::workspace {
namespace {

namespace fs = std::filesystem;

struct GitEntry {
  std::string mode;
  std::string id;
  size_t size = 0;
  std::string name;
};

std::string ask(const fs::path& root, std::vector<std::string> arguments, std::string input = {}) {
  source::GitAnswer answer = source::askGit(root, std::move(arguments), std::move(input));
  if (!answer.failure.empty()) throw UserError("--since: " + answer.failure);
  return std::move(answer.output);
}

std::vector<GitEntry> listCommit(const fs::path& root, const std::string& commit) {
  const std::string listing = ask(root, {"ls-tree", "-r", "-z", "--long", commit});
  std::vector<GitEntry> entries;
  for (const std::string_view record : source::split(listing, '\0')) {
    const size_t tab = record.find('\t');
    const std::vector<std::string_view> fields = source::split(record.substr(0, tab), ' ');  // mode, type, id, size
    entries.push_back({.mode = std::string(fields.at(0)),
                       .id = std::string(fields.at(2)),
                       .size = std::strtoull(std::string(fields.at(3)).c_str(), nullptr, 10),
                       .name = std::string(record.substr(tab + 1))});
  }
  return entries;
}

// What import resolution reads. A file of another name that a tsconfig.json extends is taken as it is today.
bool isManifest(const std::string& name) {
  const std::string file = fs::path(name).filename();
  return file == "package.json" || file == "pnpm-workspace.yaml" ||
         ((file.starts_with("tsconfig") || file.starts_with("jsconfig")) && file.ends_with(".json"));
}

}  // namespace

std::string resolveCommit(const fs::path& root, const std::string& reference) {
  if (!source::gitTopLevel(root)) throw UserError(fmt::format("--since: {} is in no git repository", root.string()));
  const source::GitAnswer answer =
      source::askGit(root, {"rev-parse", "--verify", "--end-of-options", reference + "^{commit}"});
  if (!answer.failure.empty()) {
    throw UserError(fmt::format("--since: cannot find the commit `{}`, which a shallow clone may have to fetch ({})",
                                reference, answer.failure));
  }
  return std::string(source::trimmed(answer.output));
}

Past::Past(const fs::path& root, const std::string& commit, const Inventory& inventory, const Tree& today)
    : manifests_(root), tree_{.manifestRoot = manifests_.root(), .named = today.named} {
  const bool hasCxx = std::ranges::any_of(today.files, isCxx);
  const bool hasScripts = !std::ranges::all_of(today.files, isCxx);
  const auto isWanted = [&](const std::string& name) {
    return today.files.contains(name) || isManifest(name) ||
           (inventory.admits(name) && (isCxx(name) ? hasCxx : hasScripts));
  };
  std::vector<GitEntry> wanted;
  std::string ids;
  for (GitEntry& entry : listCommit(root, commit)) {
    if (entry.mode == "160000") {
      std::ranges::copy_if(today.files, std::inserter(tree_.files, tree_.files.end()),
                           [&](const std::string& name) { return source::isWithin(name, entry.name); });
    } else if (entry.mode.starts_with("100") && entry.size <= source::kMaxFileBytes && isWanted(entry.name)) {
      ids += entry.id + '\n';
      wanted.push_back(std::move(entry));
    }
  }

  const std::string objects = ask(root, {"cat-file", "--batch"}, std::move(ids));
  std::string_view rest = objects;
  for (const GitEntry& entry : wanted) {
    const std::string header = fmt::format("{} blob {}\n", entry.id, entry.size);
    if (!rest.starts_with(header) || rest.size() <= header.size() + entry.size) {
      throw UserError(fmt::format("--since: git does not have {} as of {}", entry.name, commit));
    }
    const std::string_view bytes = rest.substr(header.size(), entry.size);
    rest.remove_prefix(header.size() + entry.size + 1);
    if (isManifest(entry.name)) {
      manifests_.write(entry.name, bytes);
    } else {
      tree_.files.insert(entry.name);
      tree_.overlays[entry.name] = std::make_shared<source::Text>(std::string(bytes));
    }
  }
  manifests_.linkTheRest();
}

}  // namespace stallcheck::workspace
