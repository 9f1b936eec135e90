// A project on disk, analysed on demand. It keeps modules in memory, so a second check lowers only what changed.
// One thread may use it at a time. Wrong usage and bad configuration throw UserError. It stays usable after Cancelled.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "config/config.h"
#include "js/lower.h"
#include "report/report.h"
#include "support/memo.h"
#include "workspace/options.h"

namespace stallcheck::workspace {

struct BaselineUpdate {
  std::filesystem::path file;
  size_t written = 0;
  size_t dropped = 0;
  report::Report report;  // its findings are those that the baseline does not cover
};

class Preview;

class Workspace {
 public:
  // Finds the root and reads the configuration. After stallcheck.toml changes, make a new workspace.
  explicit Workspace(Options options);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  // Absolute, with symbolic links resolved.
  [[nodiscard]] const std::filesystem::path& root() const;
  // The file's settings, with those of the command line laid over them.
  [[nodiscard]] const config::Config& config() const;
  // The name that reports give to `file`, which need not exist. Empty when it lies outside the root.
  [[nodiscard]] std::optional<std::string> nameOf(const std::filesystem::path& file) const;
  [[nodiscard]] bool isUnderPath(const std::string& name) const;
  // The number of threads that it works on.
  [[nodiscard]] unsigned jobs() const;
  // The cache, for results of the caller's own.
  [[nodiscard]] Memo memo() const;
  // Hands what this run has stored to later ones.
  void flushCache();

  // Unsaved text stands in for the file of that name. For C and C++, each change runs Clang again.
  void setOverlay(const std::string& name, std::string text);
  void removeOverlay(const std::string& name);
  // The next check searches for files and reads them again. Without this, it looks only at changed overlays.
  void rescan();

  // The findings under PATH at every severity, after the configured levels, ignore comments, baseline and --since.
  report::Report check();
  // For a script whose overlay has changed since the last check. Null when the project is so small that a check is as
  // quick, and for a file that the last check did not have.
  std::unique_ptr<Preview> preview(const std::string& name);
  // Empty when that line, counted from 1, holds no code. It reuses the last analysis if nothing has changed.
  std::optional<report::Why> why(const std::string& name, uint32_t line);
  // The tree of a finding's file, which saves a fix from parsing it. Null when it was not kept. For any thread.
  [[nodiscard]] const js::Tree* syntaxOf(const report::Place& place) const;
  // The entry points under PATH, and no findings.
  report::Report entries();
  // The same, with the server code under PATH that nothing is seen to reach.
  report::Report unreached();
  // The routes that pass through PATH; with --since, those whose cost has risen. The findings are the whole project's.
  report::Report costs();
  // Replaces the baseline's entries under PATH with today's findings, or only drops the stale ones.
  BaselineUpdate writeBaseline(bool pruneOnly);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stallcheck::workspace
