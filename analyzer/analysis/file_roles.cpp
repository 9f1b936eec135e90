#include "analysis/file_roles.h"

#include <algorithm>
#include <initializer_list>

namespace stallcheck::analysis {
namespace {

using Words = std::initializer_list<std::string_view>;

bool isOneOf(std::string_view text, Words words) { return std::ranges::find(words, text) != words.end(); }

bool hasFolder(std::string_view path, Words names) {
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/')) {
    if (isOneOf(path.substr(0, slash), names)) return true;
    path.remove_prefix(slash + 1);
  }
  return false;
}

bool isTest(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const std::string_view stem = name.substr(0, name.rfind('.'));
  const Words endings{".test", ".spec", "-spec", "_test", "_spec", ".e2e", ".cy", ".stories", ".bench", "_unittest"};
  if (std::ranges::any_of(endings, [&](std::string_view ending) { return stem.ends_with(ending); })) return true;
  if (stem.starts_with("fake-") || stem.ends_with(".mock") || stem.ends_with(".fake")) return true;
  // Where the folder names the URL, /api/test is a route like any other.
  if (stem == "route" || path.find("pages/api/") != std::string_view::npos) return false;
  return hasFolder(path, {"test", "tests", "__tests__", "__mocks__", "mocks", "fakes", "spec", "e2e", "cypress"});
}

Role roleByPath(const ir::Unit& unit) {
  if (isTest(unit.path)) return Role::Test;
  if ((unit.module->flags & ir::kBrowser) != 0) return Role::Browser;
  return hasFolder(unit.path, {"scripts", "script", "tools", "migrations", "seeds", "vendor", "vendors"})
             ? Role::Script
             : Role::Server;
}

// The files that `seeds` lead to, themselves included, without going through those that `stops` accepts.
std::vector<bool> closure(const link::Index& imports, std::vector<bool> seeds,
                          const std::function<bool(FileId)>& stops) {
  std::vector<FileId> pending;
  for (FileId file = 0; file < seeds.size(); ++file) {
    if (seeds[file]) pending.push_back(file);
  }
  for (size_t next = 0; next < pending.size(); ++next) {
    for (const FileId file : imports[pending[next]]) {
      if (seeds[file] || stops(file)) continue;
      seeds[file] = true;
      pending.push_back(file);
    }
  }
  return seeds;
}

// A helper that both sides share can seem to hand the server a browser's objects, whose code the server never loads.
void markBundled(const Code& code, std::vector<Role>& roles) {
  link::Index::Pairs imports;
  link::Index::Pairs importers;
  for (const auto& [node, file] : code.values.imported) {
    if ((code.program[node].flags & ir::kTypeOnly) != 0) continue;
    imports.emplace_back(code.program.fileOf(node), file);
    importers.emplace_back(file, code.program.fileOf(node));
  }
  std::vector<bool> serves(roles.size());
  for (const Entry& entry : code.graph.entries()) {
    const FileId file = code.program.fileOf(entry.site);
    if (entry.kind != "timer" &&
        (roles[file] == Role::Server || (roles[file] == Role::Browser && entry.kind == "http")))
      serves[file] = true;
  }
  if (std::ranges::count(serves, true) == 0) return;
  const link::Index importsOf(roles.size(), imports);
  const auto never = [](FileId) { return false; };
  const auto isNotServer = [&](FileId file) { return roles[file] != Role::Server; };
  const std::vector<bool> loaded =
      closure(importsOf, closure(link::Index(roles.size(), importers), serves, isNotServer), never);
  std::vector<bool> browser;
  for (const Role role : roles) browser.push_back(role == Role::Browser);
  browser = closure(importsOf, browser, [&](FileId file) { return loaded[file]; });
  for (FileId file = 0; file < roles.size(); ++file) {
    if (browser[file] && !loaded[file] && roles[file] != Role::Test) roles[file] = Role::Bundled;
  }
}

}  // namespace

std::vector<Role> findRoles(const Code& code) {
  const Program& program = code.program;
  std::vector<Role> roles;
  for (const ir::Unit& unit : program.units()) roles.push_back(roleByPath(unit));
  const auto mark = [&](NodeId node, Role role) {
    if (Role& known = roles[program.fileOf(node)]; known == Role::Server) known = role;
  };
  const Name document = program.find("document");
  const Name window = program.find("window");
  for (const NodeId node : program.all(Kind::Global)) {
    const Name name = program[node].value;
    if ((name == document || name == window) && program.is(program[node].parent, Kind::Member))
      mark(node, Role::Browser);
  }
  for (const NodeId node : program.all(Kind::Import)) {
    if (isOneOf(program.textOf(node), {"react", "react-dom", "vue", "svelte", "preact", "solid-js", "@angular/core"}))
      mark(node, Role::Browser);
  }
  std::vector<bool> startsThreads(roles.size());
  for (const link::ApiUse& use : code.graph.uses()) {
    if (use.api->starts == models::Starts::Thread) startsThreads[program.fileOf(use.node)] = true;
  }
  for (const link::ApiUse& use : code.graph.uses()) {
    if (use.api->trait == Trait::Thread && !startsThreads[program.fileOf(use.node)]) mark(use.node, Role::Worker);
  }
  markBundled(code, roles);
  return roles;
}

}  // namespace stallcheck::analysis
