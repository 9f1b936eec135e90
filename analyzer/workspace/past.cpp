#include "workspace/past.h"

#include <fmt/core.h>

#include <algorithm>

#include "source/commit.h"
#include "source/files.h"
#include "source/git.h"
#include "support/error.h"

namespace stallcheck::workspace {
namespace {

namespace fs = std::filesystem;
using source::Commit;

// The parts of today's project that the commit cannot know of: submodules, other repositories and ignored manifests.
Names partsTakenAsToday(const Commit& commit, const Inventory& inventory) {
  Names parts;
  for (const auto& [name, entry] : commit.entries()) {
    if (entry.kind == Commit::Kind::Submodule) parts.insert(name);
  }
  for (const std::string& name : inventory.unversioned()) {
    const auto next = commit.entries().lower_bound(name + '/');
    const bool hasFolder = next != commit.entries().end() && source::isWithin(next->first, name);
    if (!hasFolder && !commit.entries().contains(name)) parts.insert(name);
  }
  return parts;
}

void copyParts(const Names& parts, const Tree& today, Tree& past, modules::Layout& layout) {
  const auto isInParts = [&](std::string_view name) {
    while (!name.empty() && !parts.contains(name)) name = folderOf(name);
    return !name.empty();
  };
  std::ranges::copy_if(today.files, std::inserter(past.files, past.files.end()), isInParts);
  std::ranges::copy_if(today.layout->manifests, std::inserter(layout.manifests, layout.manifests.end()), isInParts);
  for (const auto& link : today.layout->links) {
    if (isInParts(link.first)) layout.links.insert(link);
  }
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

Past::Past(const fs::path& root, const std::string& commitId, const Inventory& inventory, const Tree& today)
    : tree_{.named = today.named, .namedFolders = today.namedFolders, .isCommitted = true} {
  for (const auto& [name, text] : today.overlays) tree_.named.insert(name);
  const bool hasCxx = std::ranges::any_of(today.files, isCxx);
  const bool hasScripts = !std::ranges::all_of(today.files, isCxx);
  const auto isSource = [&](const std::string& name) {
    return today.files.contains(name) || (inventory.admits(name) && (isCxx(name) ? hasCxx : hasScripts));
  };
  const auto commit = std::make_shared<const Commit>(root, commitId);
  std::vector<std::string> wanted;
  for (const auto& [name, entry] : commit->entries()) {
    const bool steersImports =
        inventory.entersFolderOf(name) && (entry.kind == Commit::Kind::Link || modules::isManifest(name));
    if (entry.kind != Commit::Kind::Submodule && (steersImports || isSource(name))) wanted.push_back(name);
  }

  modules::Layout layout{.root = root};
  Overlays texts;
  for (auto& [name, bytes] : commit->read(wanted)) {
    const bool isLink = commit->entries().at(name).kind == Commit::Kind::Link;
    if (modules::isManifest(name)) layout.manifests.insert(name);
    if (isLink) {
      layout.links[name] = std::move(bytes);
      continue;
    }
    const auto& text = texts[name] = std::make_shared<source::Text>(std::move(bytes));
    if (modules::isManifest(name)) continue;
    tree_.files.insert(name);
    tree_.overlays[name] = text;
  }
  copyParts(partsTakenAsToday(*commit, inventory), today, tree_, layout);
  // A manifest can name any file, such as the one that it extends. Those are few, and are read when they are met.
  layout.textOf = [commit, texts = std::move(texts)](const std::string& name) -> std::optional<std::string> {
    if (const auto known = texts.find(name); known != texts.end()) return std::string(known->second->bytes());
    const auto entry = commit->entries().find(name);
    if (entry == commit->entries().end() || entry->second.kind != Commit::Kind::File) return std::nullopt;
    auto files = commit->read({name});
    return files.empty() ? "" : std::move(files[0].second);
  };
  tree_.layout = std::make_shared<const modules::Layout>(std::move(layout));
}

}  // namespace stallcheck::workspace
