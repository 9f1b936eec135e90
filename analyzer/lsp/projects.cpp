#include "lsp/projects.h"

#include <algorithm>
#include <ranges>

#include "config/config.h"
#include "lsp/uri.h"
#include "source/search.h"
#include "support/heap.h"
#include "workspace/inventory.h"
#include "workspace/scope.h"

namespace stallcheck::lsp {
namespace {

namespace fs = std::filesystem;

// Empty for a URI that names no file here.
fs::path realPathOf(const std::string& uri) {
  const std::optional<fs::path> path = pathOf(uri);
  std::error_code error;
  return path ? fs::weakly_canonical(*path, error) : fs::path();
}

fs::file_time_type configTimeOf(const fs::path& root) {
  std::error_code absent;
  return fs::last_write_time(root / config::kFileName, absent);
}

}  // namespace

void Projects::addFolder(const std::string& uri) {
  if (fs::path folder = realPathOf(uri); !folder.empty()) folders_.push_back(std::move(folder));
}

void Projects::open(const std::string& uri, int64_t version, std::string text) {
  const fs::path file = realPathOf(uri);
  const bool cxx = workspace::isCxx(file.native());
  if (!cxx && !source::hasScriptExtension(file.native())) return;
  // "Go to definition" opens libraries, and each would become a project.
  if (std::ranges::find(file, "node_modules") != file.end()) return;
  documents_[file] = {.uri = uri, .spelledPath = *pathOf(uri), .version = version, .text = std::move(text), .cxx = cxx};
  // Not every client reports changes on disk, so opening, saving and closing all look for them.
  rescan();
  updateOverlays(file);
}

void Projects::change(const std::string& uri, int64_t version, std::string text) {
  const auto found = documents_.find(realPathOf(uri));
  if (found == documents_.end()) return;
  Document& document = found->second;
  document.version = version;
  document.text = std::move(text);
  document.edited = document.isAhead = true;
  document.preview.reset();
  updateOverlays(found->first);
}

void Projects::save(const std::string& uri) {
  if (const auto found = documents_.find(realPathOf(uri)); found != documents_.end()) found->second.edited = false;
  changedOnDisk(uri);
}

void Projects::close(const std::string& uri) {
  const fs::path file = realPathOf(uri);
  if (documents_.erase(file) == 0) return;
  rescan();
  updateOverlays(file);
}

void Projects::changedOnDisk(const std::string& uri) {
  // The configuration, or a model that it names.
  if (uri.ends_with(".toml")) forgetProjects();
  rescan();
}

void Projects::updateOverlays(const fs::path& file) {
  const auto found = documents_.find(file);
  if (found != documents_.end() && found->second.cxx) return;
  for (auto& [key, project] : projects_) {
    const std::optional<std::string> name = project.workspace->nameOf(file);
    if (project.cxx || !name) continue;
    if (found == documents_.end()) {
      project.workspace->removeOverlay(*name);
    } else {
      project.workspace->setOverlay(*name, found->second.text);
    }
    project.stale = stale_ = true;
  }
}

void Projects::rescan() {
  stale_ = true;
  for (auto& [key, project] : projects_) {
    if (project.configTime != configTimeOf(key.first)) return forgetProjects();
    project.workspace->rescan();
    project.stale = true;
  }
}

void Projects::forgetProjects() {
  for (auto& [file, document] : documents_) {
    document.project = nullptr;
    document.preview.reset();
  }
  projects_.clear();
}

fs::path Projects::rootOf(const fs::path& file) const {
  const fs::path folder = file.parent_path();
  if (!options_.root.empty()) return options_.root;
  if (auto root = workspace::markedRoot(folder)) return *root;
  const auto holdsFile = [&](const fs::path& open) { return std::ranges::mismatch(open, folder).in1 == open.end(); };
  const auto open = std::ranges::find_if(folders_, holdsFile);
  return open == folders_.end() ? folder : *open;
}

void Projects::assign(const fs::path& file, Document& document) {
  const std::pair key(rootOf(file), document.cxx);
  if (!projects_.contains(key)) {
    workspace::Options options = options_;
    options.root = key.first;
    options.languages = document.cxx ? workspace::Languages::Cxx : workspace::Languages::Scripts;
    Project project{.cxx = document.cxx, .spelledRoot = key.first, .configTime = configTimeOf(key.first)};
    project.workspace = std::make_unique<workspace::Workspace>(std::move(options));
    for (const auto& [path, open] : documents_) {
      const std::optional<std::string> name = project.workspace->nameOf(path);
      if (name && !project.cxx && !open.cxx) project.workspace->setOverlay(*name, open.text);
    }
    projects_.emplace(key, std::move(project));
  }
  document.project = &projects_.at(key);
  document.name = document.project->workspace->nameOf(file).value_or("");
  if (const std::string& spelled = document.spelledPath.native(); spelled.ends_with("/" + document.name)) {
    document.project->spelledRoot = spelled.substr(0, spelled.size() - document.name.size());
  }
}

void Projects::refresh() {
  openingFailures_.clear();
  for (auto& [file, document] : documents_) {
    try {
      if (document.project == nullptr) assign(file, document);
    } catch (const std::exception& error) {
      openingFailures_.insert(error.what());
    }
  }
  for (auto& [key, project] : projects_) {
    if (!project.stale) continue;
    try {
      project.report = project.workspace->check();
      project.failure.clear();
    } catch (const std::exception& error) {
      project.report = {};
      project.failure = error.what();
    }
    project.stale = false;
  }
  for (auto& [file, document] : documents_) {
    document.isAhead = false;
    document.preview.reset();
  }
  stale_ = false;
  releaseFreeMemory();
}

bool Projects::preview() {
  for (auto& [file, document] : documents_) {
    if (!document.isAhead || document.cxx || document.preview) continue;
    if (document.project == nullptr || !document.project->failure.empty()) return false;
    try {
      document.preview = document.project->workspace->preview(document.name);
    } catch (const std::exception&) {
      return false;  // refresh() meets the same fault, and shows it
    }
    if (!document.preview) return false;
  }
  return std::ranges::none_of(documents_, [](const auto& open) { return open.second.project == nullptr; });
}

const Document* Projects::find(const std::string& uri) const {
  const auto found = documents_.find(realPathOf(uri));
  return found == documents_.end() ? nullptr : &found->second;
}

std::string Projects::uriOf(const Project& project, const std::string& name) const {
  const auto open = documents_.find(project.workspace->root() / name);
  return open == documents_.end() ? lsp::uriOf(project.spelledRoot / name) : open->second.uri;
}

std::map<std::string, FileResult> Projects::results() const {
  std::map<std::string, FileResult> results;
  for (const auto& [file, document] : documents_) {
    results[document.uri] = {.project = document.project, .document = &document};
  }
  // Backwards, so that of two nested roots the inner one claims a file.
  for (const auto& entry : std::views::reverse(projects_)) {
    const Project& project = entry.second;
    for (const report::Finding& finding : project.report.findings) {
      const std::string uri = uriOf(project, finding.place.file);
      const FileResult closed{.project = &project};
      const bool note = finding.severity == Severity::Note;
      const auto file = note ? results.find(uri) : results.try_emplace(uri, closed).first;
      if (file == results.end() || file->second.project != &project) continue;
      if (!note || file->second.document != nullptr) file->second.findings.push_back(&finding);
    }
  }
  for (const auto& [file, document] : documents_) {
    if (document.project == nullptr) continue;
    for (const Problem& problem : document.project->report.problems) {
      if (problem.file == document.name) results[document.uri].problems.push_back(&problem);
    }
  }
  return results;
}

std::map<std::string, FileResult> Projects::previews() const {
  std::map<std::string, FileResult> results;
  for (const auto& [file, document] : documents_) {
    if (!document.preview) continue;
    FileResult& result = results[document.uri] = {.project = document.project, .document = &document};
    for (const report::Finding& finding : document.preview->findings()) result.findings.push_back(&finding);
    for (const Problem& problem : document.preview->problems()) result.problems.push_back(&problem);
  }
  return results;
}

std::set<std::string> Projects::failures() const {
  std::set<std::string> failures = openingFailures_;
  for (const auto& [key, project] : projects_) {
    if (!project.failure.empty()) failures.insert(project.failure);
    for (const Problem& problem : project.report.problems) {
      if (problem.file.empty()) failures.insert(problem.message);
    }
  }
  return failures;
}

}  // namespace stallcheck::lsp
