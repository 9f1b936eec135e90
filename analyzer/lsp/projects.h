// The open documents, and a workspace for each root and family of languages among them. It knows no JSON.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "report/report.h"
#include "workspace/preview.h"
#include "workspace/workspace.h"

namespace stallcheck::lsp {

struct Project {
  std::unique_ptr<workspace::Workspace> workspace;
  bool cxx = false;
  std::filesystem::path spelledRoot;  // as the client names it, perhaps through a symbolic link
  std::filesystem::file_time_type configTime;
  bool stale = true;
  report::Report report;
  std::string failure;  // of the last check
};

struct Document {
  std::string uri;
  std::filesystem::path spelledPath;
  int64_t version = 0;
  std::string text;
  bool cxx = false;
  bool edited = false;                          // since it was opened or saved
  Project* project = nullptr;                   // null until the next refresh, and while its configuration is bad
  std::string name;                             // in that project
  bool isAhead = false;                         // of the last refresh
  std::unique_ptr<workspace::Preview> preview;  // of this text, until the next refresh

  // C and C++ are analysed as they were saved.
  [[nodiscard]] bool analysedAsShown() const { return project != nullptr && !(cxx && edited); }
};

struct FileResult {
  const Project* project = nullptr;
  const Document* document = nullptr;  // null when the file is not open
  std::vector<const report::Finding*> findings;
  std::vector<const Problem*> problems;
};

class Projects {
 public:
  explicit Projects(workspace::Options options) : options_(std::move(options)) {}

  // A folder that the editor has open. It is the root for files that have no other sign of one.
  void addFolder(const std::string& uri);

  // These only take note. What is not a source file on this machine is passed over.
  void open(const std::string& uri, int64_t version, std::string text);
  void change(const std::string& uri, int64_t version, std::string text);
  void save(const std::string& uri);
  void close(const std::string& uri);
  void changedOnDisk(const std::string& uri);

  // Whether refresh() has anything to do.
  [[nodiscard]] bool stale() const { return stale_; }
  // Analyses what has changed. After it throws Cancelled, the next call carries on.
  void refresh();
  // Gives each edited document its preview. False when one of them needs refresh() instead.
  bool preview();

  // These describe the last refresh, and their pointers last until the next change.
  [[nodiscard]] const Document* find(const std::string& uri) const;
  // By URI: every open document, and the other files that hold a warning or an error.
  [[nodiscard]] std::map<std::string, FileResult> results() const;
  // By URI: the documents that have one.
  [[nodiscard]] std::map<std::string, FileResult> previews() const;
  // Bad configuration, and problems that belong to no file.
  [[nodiscard]] std::set<std::string> failures() const;
  [[nodiscard]] std::string uriOf(const Project& project, const std::string& name) const;

 private:
  std::filesystem::path rootOf(const std::filesystem::path& file) const;
  void assign(const std::filesystem::path& file, Document& document);
  void updateOverlays(const std::filesystem::path& file);
  void rescan();
  void forgetProjects();

  workspace::Options options_;
  std::vector<std::filesystem::path> folders_;
  std::map<std::filesystem::path, Document> documents_;  // by their real path
  std::map<std::pair<std::filesystem::path, bool>, Project> projects_;
  std::set<std::string> openingFailures_;
  bool stale_ = false;
};

}  // namespace stallcheck::lsp
