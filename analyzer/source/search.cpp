#include "source/search.h"

#include <dirent.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <unordered_set>

#include "source/files.h"
#include "source/git.h"
#include "source/text.h"

namespace stallcheck::source {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::array kScriptEndings{".js"sv,  ".ts"sv,  ".cjs"sv, ".mjs"sv,  ".jsx"sv,
                                    ".cts"sv, ".mts"sv, ".tsx"sv, ".astro"sv};
constexpr std::array kComponentEndings{".vue"sv, ".svelte"sv};
constexpr std::array kSkippedEndings{".d.ts"sv,    ".d.cts"sv,   ".d.mts"sv,  ".min.js"sv,
                                     ".min.cjs"sv, ".min.mjs"sv, ".pnp.cjs"sv};
constexpr std::array kSkippedFolders{"node_modules"sv, ".git"sv, ".hg"sv, ".svn"sv, ".yarn"sv, "CMakeFiles"sv};

bool endsWithAny(std::string_view name, std::span<const std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

bool isSkippedFolder(std::string_view part) { return std::ranges::count(kSkippedFolders, part) > 0; }

// A bundler's output for browsers, minified or not: `assets/index-C31FH01Q.js`.
bool isHashedChunk(std::string_view name) {
  constexpr size_t kHashLength = 8;
  const size_t slash = name.rfind('/');
  if (slash == std::string_view::npos || !name.ends_with(".js") || name.size() - slash < kHashLength + 5) return false;
  const std::string_view folder = name.substr(0, slash).substr(name.substr(0, slash).rfind('/') + 1);
  const std::string_view hash = name.substr(name.size() - 3 - kHashLength - 1, kHashLength + 1);
  const auto isUnlikeWords = [](char byte) { return (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9'); };
  return (folder == "assets" || folder == "chunks") && (hash[0] == '-' || hash[0] == '.') &&
         std::ranges::count_if(hash, isUnlikeWords) >= 2;
}

bool admitsFile(const Search& search, std::string_view name) {
  return search.isSource(name) && !endsWithAny(name, kSkippedEndings) && !isHashedChunk(name) &&
         !anyMatches(search.excludes, name);
}

class Walk {
 public:
  explicit Walk(const Search& search) : search_(search) {}

  Search::Result run() && {
    pending_.push_back(search_.folder);
    if (gitTopLevel(search_.root / search_.folder)) learnIgnored(search_.folder);
    while (!pending_.empty()) {
      const std::string folder = std::move(pending_.back());
      pending_.pop_back();
      visit(folder);
    }
    return std::move(result_);
  }

 private:
  struct Child {
    std::string name;
    unsigned char type;
  };

  static std::string join(const std::string& folder, std::string_view part) {
    return folder + (folder.empty() ? "" : "/") + std::string(part);
  }

  void learnIgnored(const std::string& folder) {
    if (!search_.obeysGit) return;
    const fs::path path = search_.root / folder;
    const GitAnswer answer =
        askGit(path, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
    for (const std::string_view name : split(answer.output, '\0')) ignored_.insert(join(folder, trimmed(name, "/")));
    // Deep inside an ignored folder git refuses to list, and there is nothing to leave out.
    if (!answer.failure.empty() && !askGit(path, {"check-ignore", "--quiet", "."}).failure.empty()) {
      result_.problems.push_back({folder, 1, "git-ignored files were analysed too, because " + answer.failure});
    }
  }

  std::vector<Child> list(const std::string& folder) {
    const fs::path path = search_.root / folder;
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(path.c_str()), closedir);
    if (!listing) {
      result_.problems.push_back({folder, 1, "cannot read the folder: " + describe({errno, std::generic_category()})});
      return {};
    }
    std::vector<Child> children;
    while (const dirent* entry = readdir(listing.get())) {
      Child child{entry->d_name, entry->d_type};
      if (child.type == DT_UNKNOWN) {
        std::error_code ignored;
        const fs::file_status status = fs::symlink_status(path / child.name, ignored);
        if (fs::is_directory(status)) child.type = DT_DIR;
        if (fs::is_regular_file(status)) child.type = DT_REG;
        if (fs::is_symlink(status)) child.type = DT_LNK;
      }
      if (child.name != "." && child.name != "..") children.push_back(std::move(child));
    }
    return children;
  }

  bool noteForImports(const std::string& name, unsigned char type) {
    const bool isManifest = type != DT_DIR && search_.isManifest && search_.isManifest(name);
    if (isManifest) result_.manifests.push_back(name);
    if (std::error_code ignored; type == DT_LNK)
      result_.links.emplace_back(name, fs::read_symlink(search_.root / name, ignored));
    return isManifest || type == DT_LNK;
  }

  void visit(const std::string& folder) {
    const std::vector<Child> children = list(folder);
    const bool isRepository = std::ranges::count(children, ".git"sv, &Child::name) > 0;
    if (isRepository && folder != search_.folder) {
      if (isWorkTreeInsideItsRepository(search_.root / folder)) return;
      result_.unversioned.push_back(folder);
      learnIgnored(folder);
    }
    for (const Child& child : children) {
      std::string name = join(folder, child.name);
      const bool isIgnored = ignored_.contains(name);
      if (noteForImports(name, child.type) && isIgnored) result_.unversioned.push_back(name);
      if (isIgnored) continue;
      if (child.type == DT_REG && admitsFile(search_, name)) {
        result_.files.push_back(std::move(name));
      } else if (child.type == DT_REG && endsWithAny(name, kComponentEndings)) {
        if (!anyMatches(search_.excludes, name)) result_.components.push_back(std::move(name));
      } else if (child.type == DT_DIR && !isSkippedFolder(child.name) && !anyMatches(search_.excludes, name)) {
        pending_.push_back(std::move(name));
      }
    }
  }

  const Search& search_;
  std::vector<std::string> pending_;
  std::unordered_set<std::string> ignored_;
  Search::Result result_;
};

}  // namespace

bool hasScriptExtension(std::string_view name) { return endsWithAny(name, kScriptEndings); }

bool isMinified(std::string_view text) {
  constexpr size_t kLongLine = 2000;
  constexpr size_t kMostBytesPerStatement = 200;
  size_t minifiedBytes = 0;
  for (size_t start = 0; start + kLongLine < text.size();) {
    if (const size_t lastBreak = text.substr(start, kLongLine).find_last_of("\r\n"); lastBreak != std::string::npos) {
      start += lastBreak + 1;
      continue;
    }
    const auto endsLine = [](char byte) { return byte == '\r' || byte == '\n'; };
    const std::string_view line(text.begin() + start, std::find_if(text.begin() + start, text.end(), endsLine));
    const size_t marks = std::ranges::count_if(line, [](char byte) { return byte == ';' || byte == '{'; });
    if (marks * kMostBytesPerStatement > line.size()) minifiedBytes += line.size();
    start += line.size();
  }
  return minifiedBytes * 2 > text.size();
}

Search::Result Search::run() const { return Walk(*this).run(); }

bool Search::admits(std::string_view name) const { return admitsFile(*this, name) && entersFolderOf(name); }

bool Search::entersFolderOf(std::string_view name) const {
  const size_t slash = name.rfind('/');
  return isWithin(name, folder) && std::ranges::none_of(split(name.substr(folder.size()), '/'), isSkippedFolder) &&
         (slash == std::string_view::npos || !anyMatches(excludes, name.substr(0, slash)));
}

}  // namespace stallcheck::source
