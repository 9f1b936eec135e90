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
  if ((unit.summary->flags & ir::kBrowser) != 0) return Role::Browser;
  return hasFolder(unit.path, {"scripts", "script", "tools", "migrations", "seeds"}) ? Role::Script : Role::Server;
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
  return roles;
}

}  // namespace stallcheck::analysis
