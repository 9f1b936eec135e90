#include "cxx_driver/includes.h"

#include <algorithm>
#include <sstream>

#include <iterator>
#include <span>
#include <utility>
#include "cxx_driver/files.h"
#include "cxx_driver/flags.h"
#include "habits/habits.h"
#include "process/process.h"

namespace stallcheck::cxx_driver {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxGuessedFolders = 256;

std::string lastNameOf(const std::string& path) { return path.substr(path.rfind('/') + 1); }

bool holds(const fs::path& folder, const std::string& name) {
  std::error_code error;
  return fs::is_regular_file(folder / name, error);
}

// The compiler finds these with no flag.
bool isSystemHeader(const std::string& name) {
  static const std::vector<fs::path> kFolders = [] {
    std::vector<fs::path> folders{"/usr/include", "/usr/local/include"};
    std::error_code error;
    for (const char* parent : {"/usr/include", "/usr/include/c++"}) {
      for (const fs::directory_entry& child : fs::directory_iterator(parent, error)) {
        if (child.path().parent_path().filename() == "c++" ||
            child.path().string().find("-linux-") != std::string::npos)
          folders.push_back(child.path());
      }
    }
    return folders;
  }();
  return std::ranges::any_of(kFolders, [&](const fs::path& folder) { return holds(folder, name); });
}

// The include folders of all installed packages, newest version first.
std::set<std::string, std::greater<>> installedFolders() {
  std::vector<std::string> command{"pkg-config", "--cflags-only-I", "--maximum-traverse-depth=2"};
  std::istringstream packages(process::run({.arguments = {"pkg-config", "--list-package-names"}}).out);
  std::copy(std::istream_iterator<std::string>(packages), {}, std::back_inserter(command));
  std::set<std::string, std::greater<>> folders;
  for (const std::string& flag : splitCommand(process::run({.arguments = command}).out)) folders.insert(flag.substr(2));
  return folders;
}

}  // namespace

std::vector<Includes::Line> Includes::linesIn(std::string_view text) {
  std::vector<Line> lines;
  int depth = 0;
  int guardDepth = 0;
  std::vector<std::string> macros;
  std::string_view previous;
  for (std::string_view line : habits::split(text, '\n')) {
    const size_t mark = line.find_first_not_of(" \t\xEF\xBB\xBF");
    if (mark == std::string_view::npos || line[mark] != '#') continue;
    line.remove_prefix(std::min(line.find_first_not_of(" \t", mark + 1), line.size()));
    if (line.starts_with("if")) ++depth;
    if (line.starts_with("endif")) --depth;
    const bool isGuard = line.starts_with("define") && previous.starts_with("ifndef") && depth == 1 && lines.empty();
    guardDepth = isGuard ? 1 : guardDepth;
    if (const size_t name = line.find_first_not_of(" \t", 6);
        line.starts_with("define") && !isGuard && name != std::string_view::npos)
      macros.emplace_back(line.substr(name, line.find_first_of(" \t\r(", name) - name));
    previous = line;
    const size_t open = line.starts_with("include") ? line.find_first_of("<\"") : std::string_view::npos;
    const size_t close = open == std::string_view::npos ? open : line.find_first_of(">\"", open + 1);
    if (close != std::string_view::npos)
      lines.push_back({std::string(line.substr(open + 1, close - open - 1)), line[open] == '<', depth > guardDepth,
                       std::exchange(macros, {})});
  }
  return lines;
}

Includes::Includes(const Request& request) {
  for (const std::string& file : request.files) {
    lines_[file] = linesIn(readFile(request.root / file).value_or(""));
    if (isHeader(file)) byLastName_.emplace(lastNameOf(file), file);
  }
}

const std::string* Includes::find(const std::string& name, const std::string& from) const {
  const std::string ending = "/" + name.substr(name.rfind("./") == std::string::npos ? 0 : name.rfind("./") + 2);
  const auto rank = [&](const std::string& file) {
    return std::pair(!habits::list("cxx.other-systems").containsFolderOf(file),
                     std::ranges::mismatch(file, from).in1 - file.begin());
  };
  const std::string* best = nullptr;
  for (auto [next, last] = byLastName_.equal_range(lastNameOf(name)); next != last; ++next) {
    if (("/" + next->second).ends_with(ending) && (best == nullptr || rank(next->second) > rank(*best)))
      best = &next->second;
  }
  return best;
}

// A folder serves <angled> names only when it is asked for one that the system lacks, so that a project's time.h does
// not hide the system's.
std::vector<std::string> Includes::guessFlags() const {
  std::set<std::string> angled;
  std::set<std::string> quoted{"."};
  std::set<std::string> missing;
  for (const auto& [file, lines] : lines_) {
    if (habits::list("cxx.other-systems").containsFolderOf(file)) continue;
    for (fs::path folder = fs::path(file).parent_path(); isHeader(file) && !folder.empty();
         folder = folder.parent_path()) {
      std::set<std::string>& folders = folder.filename() == "include" ? angled : quoted;
      if (folders.size() < kMaxGuessedFolders) folders.insert(folder.string());
    }
    for (const Line& line : lines) {
      const std::string* own = find(line.name, file);
      if (missing.contains(line.name) || (own != nullptr && !line.isAngled) || isSystemHeader(line.name)) continue;
      if (own == nullptr) {
        missing.insert(line.name);
      } else if (own->ends_with(line.name)) {
        angled.insert(own->size() == line.name.size() ? "." : own->substr(0, own->size() - line.name.size() - 1));
      }
    }
  }
  std::vector<std::string> flags;
  for (const std::string& folder : angled) flags.insert(flags.end(), {"-I", folder});
  for (const std::string& folder : quoted) flags.insert(flags.end(), {"-iquote", folder});
  if (missing.empty()) return flags;
  const std::set<std::string, std::greater<>> installed = installedFolders();
  std::set<std::string> chosen;
  for (const std::string& folder : installed) {
    if (std::erase_if(missing, [&](const std::string& name) { return holds(folder, name); }) == 0) continue;
    chosen.insert(folder);
    // A package's headers name each other from the folder above.
    if (const std::string parent = fs::path(folder).parent_path(); installed.contains(parent)) chosen.insert(parent);
  }
  for (const std::string& folder : chosen) flags.insert(flags.end(), {"-isystem", folder});
  if (!chosen.empty()) flags.emplace_back("-fPIC");  // Qt refuses to compile without it
  return flags;
}

Includes::Libraries Includes::librariesOf(const std::string& file) const {
  Libraries libraries;
  std::set<std::string> seen{file};
  for (std::vector<std::string> pending{file}; !pending.empty();) {
    const std::string from = std::move(pending.back());
    pending.pop_back();
    const auto lines = lines_.find(from);
    for (const Line& line : lines == lines_.end() ? std::span<const Line>() : lines->second) {
      const std::string* own = find(line.name, from);
      libraries.macros.insert(line.macros.begin(), line.macros.end());
      if (line.isConditional) continue;
      if (own == nullptr && line.isAngled) libraries.headers.insert(line.name);
      if (own != nullptr && seen.insert(*own).second) pending.push_back(*own);
    }
  }
  return libraries;
}

}  // namespace stallcheck::cxx_driver
