#include "link/file_roles.h"

#include <algorithm>
#include <functional>
#include <map>

#include "habits/habits.h"
#include "link/views.h"

namespace stallcheck::link {
namespace {

using Files = std::vector<bool>;

// `seeds`, and the files that `next` leads to from them, without entering those that `enters` refuses.
Files closure(Files seeds, const std::function<std::span<const FileId>(FileId)>& next,
              const std::function<bool(FileId)>& enters) {
  std::vector<FileId> pending;
  for (FileId file{0}; file < seeds.size(); ++file) {
    if (seeds[file]) pending.push_back(file);
  }
  for (size_t at = 0; at < pending.size(); ++at) {
    for (const FileId file : next(pending[at])) {
      if (seeds[file] || !enters(file)) continue;
      seeds[file] = true;
      pending.push_back(file);
    }
  }
  return seeds;
}

struct Signs {
  bool usesBrowserGlobal = false;
  bool usesBrowserPackage = false;
  bool usesServer = false;
  bool hasHandlers = false;  // by a framework's convention
  bool isView = false;

  [[nodiscard]] bool ofServer() const { return usesServer || hasHandlers; }
  [[nodiscard]] bool ofBrowser() const { return !ofServer() && (isView || usesBrowserPackage); }
};

void findConventions(const Program& program, const models::Library& library, std::vector<Signs>& signs) {
  std::vector<std::vector<std::string_view>> exported(signs.size());
  for (const NodeId node : program.all(Kind::Assign)) {
    if (program.is(Assign(program, node).target, Kind::Member) &&
        program.is(Assign(program, node).object, Kind::Exports))
      exported[program.fileOf(node)].push_back(program.textOf(Assign(program, node).target));
  }
  for (FileId file{0}; file < signs.size(); ++file) {
    if (!signs[file].ofBrowser()) continue;
    signs[file].hasHandlers = std::ranges::any_of(library.exports(), [&](const models::Convention& convention) {
      const auto isHandler = [&](std::string_view name) { return models::matchesAny(convention.names, name); };
      return !convention.entryOption && !convention.action && appliesToPackage(convention, program.units()[file]) &&
             appliesToFile(convention, program.units()[file]) &&
             (convention.names.empty() || std::ranges::any_of(exported[file], isHandler));
    });
  }
}

std::vector<Signs> readSigns(const Program& program, const models::Library& library, const Files& entryFiles) {
  const habits::Words& browserGlobals = habits::list("browser-globals");
  const habits::Words& serverGlobals = habits::list("server-globals");
  const habits::Words& browserPackages = habits::list("browser-packages");
  const habits::Words& serverPackages = habits::list("server-packages");
  const habits::Words& viewMembers = habits::list("view-members");
  std::vector<Signs> signs(program.units().size());
  for (const NodeId node : program.all(Kind::Global)) {
    Signs& own = signs[program.fileOf(node)];
    own.usesBrowserGlobal |=
        program.is(program[node].parent, Kind::Member) && browserGlobals.contains(program.textOf(node));
    own.usesServer |= serverGlobals.contains(program.textOf(node));
  }
  for (const NodeId node : program.all(Kind::Import)) {
    if ((program[node].flags & ir::kTypeOnly) != 0) continue;
    Signs& own = signs[program.fileOf(node)];
    own.usesServer = own.usesServer || serverPackages.contains(program.textOf(node));
    own.usesBrowserPackage |= browserPackages.contains(program.textOf(node));
  }
  for (FileId file{0}; file < signs.size(); ++file) {
    const ir::Module& module = *program.units()[file].module;
    const bool isClient = (module.flags & ir::kBrowser) != 0;
    Signs& own = signs[file];
    own.usesServer = !isClient && (own.usesServer || module.language == ir::Language::Cxx);
    own.hasHandlers = (!entryFiles.empty() && entryFiles[file]) ||
                      (program.function(program.topLevel(file)).flags & ir::kServerAction) != 0;
    own.isView = isClient || (own.usesBrowserGlobal && !own.usesServer);
    for (uint32_t text = 0; own.usesBrowserPackage && !own.isView && text < module.stringEnds.size(); ++text)
      own.isView = viewMembers.contains(module.text(text));
  }
  findConventions(program, library, signs);
  return signs;
}

}  // namespace

std::string_view stemOf(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.substr(0, name.rfind('.'));
}

static FileName judgeFolders(std::string_view path) {
  if (habits::list("test-double-folders").containsFolderOf(path)) return FileName::Test;
  if (habits::list("test-folders").containsFolderOf(path)) return FileName::InTests;
  if (habits::list("one-off-folders").containsFolderOf(path)) return FileName::OneOff;
  return habits::list("script-folders").containsFolderOf(path) ? FileName::InScripts : FileName::Plain;
}

FileName judgeFileName(std::string_view path) {
  static const habits::Words& kTests = habits::list("test-files");
  static const habits::Words& kScripts = habits::list("script-files");
  const std::string_view stem = stemOf(path);
  if (kTests.contains(stem)) return FileName::Test;
  FileName name = judgeFolders(path);
  if (name == FileName::Plain && kScripts.contains(stem)) name = FileName::InScripts;
  if (name == FileName::InScripts && habits::list("launcher-files").contains(stem)) return FileName::Plain;
  return name == FileName::Plain || habits::list("route-files").contains("/" + std::string(path)) ? FileName::Plain
                                                                                                  : name;
}

bool appliesToPackage(const models::Convention& convention, const ir::Unit& unit) {
  // The dependencies are sorted, so those that a pattern can match lie together.
  const auto isDependency = [&](const std::string& pattern) {
    const std::string_view start = std::string_view(pattern).substr(0, pattern.find('*'));
    auto next = std::lower_bound(unit.dependencies->begin(), unit.dependencies->end(), start);
    for (; next != unit.dependencies->end() && next->starts_with(start); ++next) {
      if (models::matchesPattern(pattern, *next)) return true;
    }
    return false;
  };
  return convention.dependencies.empty() ||
         (unit.dependencies && std::ranges::any_of(convention.dependencies, isDependency));
}

bool appliesToFile(const models::Convention& convention, const ir::Unit& unit) {
  return ((unit.module->flags & ir::kBrowser) == 0 || convention.entryOption) &&
         (convention.files.empty() || models::matchesAny(convention.files, "/" + unit.path));
}

FileRoles::FileRoles(const Program& program, const Imports& imports, const models::Library& library,
                     const std::vector<bool>& entryFiles) {
  const std::vector<Signs> signs = readSigns(program, library, entryFiles);
  std::vector<FileName> names;
  for (const ir::Unit& unit : program.units()) names.push_back(judgeFileName(unit.path));
  const auto loads = [&](FileId file) { return imports.loadedBy(file); };
  const auto loaders = [&](FileId file) { return imports.loaders(file); };
  const auto isPlain = [&](FileId file) { return names[file] == FileName::Plain && !signs[file].ofBrowser(); };
  const auto mayRun = [&](FileId file) { return names[file] != FileName::Test; };
  const auto where = [&](const auto& test) {
    Files files;
    for (FileId file{0}; file < names.size(); ++file) files.push_back(test(file));
    return files;
  };

  Files servers = where([&](FileId file) {
    return (isPlain(file) && signs[file].ofServer()) || (signs[file].hasHandlers && names[file] == FileName::InScripts);
  });
  servers = closure(closure(servers, loaders, isPlain), loads, mayRun);
  Files browsers =
      where([&](FileId file) { return signs[file].ofBrowser() && names[file] == FileName::Plain && !servers[file]; });
  browsers = closure(browsers, loads, [&](FileId file) { return mayRun(file) && !servers[file]; });
  // Whatever else has an ordinary name is taken for server code, with all that it loads.
  const Files others = closure(where([&](FileId file) { return isPlain(file) && !browsers[file]; }), loads,
                               [&](FileId file) { return mayRun(file) && !browsers[file]; });

  for (FileId file{0}; file < names.size(); ++file) {
    apart_.push_back(!servers[file] && !others[file]);
    Role role = signs[file].isView ? Role::Browser : Role::Server;
    if (apart_[file]) role = browsers[file] ? Role::Bundled : Role::Test;
    if (names[file] == FileName::OneOff || (names[file] == FileName::InScripts && role == Role::Test))
      role = Role::Script;
    roles_.push_back(role);
  }
  findProcesses(program, imports);
}

void FileRoles::findProcesses(const Program& program, const Imports& imports) {
  std::map<std::pair<std::string_view, bool>, std::vector<FileId>> roots;
  for (FileId file{0}; file < roles_.size(); ++file) {
    const ir::Unit& unit = program.units()[file];
    const auto isAlike = [&](FileId loader) { return apart_[loader] == apart_[file]; };
    isRoot_.push_back(std::ranges::none_of(imports.loaders(file), isAlike));
    if (!isRoot_[file]) continue;
    // A command that loads none of the project's files has no way to meet their objects.
    const bool standsAlone = (unit.module->flags & ir::kShebang) != 0 && imports.loadedBy(file).empty();
    const bool isOwn = unit.module->language == ir::Language::JavaScript && roles_[file] != Role::Bundled &&
                       (apart_[file] || standsAlone || habits::list("process-files").contains(stemOf(unit.path)));
    roots[{isOwn ? unit.path : unit.packageFolder, apart_[file]}].push_back(file);
  }
  processes_.resize(roles_.size());
  uint32_t process = 0;
  for (auto& [name, pending] : roots) {
    for (++process; !pending.empty();) {
      const FileId file = pending.back();
      pending.pop_back();
      if (!processes_[file].empty() && processes_[file].back() == process) continue;
      processes_[file].push_back(process);
      std::ranges::copy(imports.loadedBy(file), std::back_inserter(pending));
    }
  }
}

bool FileRoles::shareProcess(FileId left, FileId right) const {
  if (!apart_[left] && apart_[right]) return false;
  const std::vector<uint32_t>& first = processes_[left];
  const auto isOfRight = [&](uint32_t process) { return std::ranges::binary_search(processes_[right], process); };
  // Files that only load each other have no root.
  return first.empty() || processes_[right].empty() || std::ranges::any_of(first, isOfRight);
}

}  // namespace stallcheck::link
