#include "cli/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "report/text.h"
#include "source/files.h"
#include "support/error.h"

namespace stallcheck::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool takesEscapes(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

}  // namespace

void print(std::string_view text) {
  const std::error_code error = source::writeAll(STDOUT_FILENO, text);
  if (error && error != std::errc::broken_pipe) throw UserError("cannot write the results: " + source::describe(error));
}

void tell(std::string_view text) { source::writeAll(STDERR_FILENO, text); }

workspace::Workspace& Session::open(const std::vector<std::string>& paths, Needs needs) {
  const std::string& unsaved = arguments_.stdinFilename;
  workspace::Options options = arguments_.workspace;
  options.listsCosts = needs == Needs::Costs;
  options.isShortRun = true;
  options.keepsSyntax = needs == Needs::Fixes;
  for (const std::string& path : paths) {
    if (path != "-") options.paths.emplace_back(path);
    if (path == "-" && unsaved.empty()) throw UserError("standard input needs a name: pass --stdin-filename FILE");
  }
  if (!unsaved.empty()) {
    options.paths.emplace_back(unsaved);
    options.pathsMayBeUnsaved = true;
  }
  options.onStageEnd = [this](std::string_view stage) { timings_.endStage(stage); };
  options.onProgress = [this](size_t done, size_t total) {
    if (progress_) progress_->count(done, total);
  };
  workspace::Workspace& workspace = workspace_.emplace(std::move(options));

  if (!unsaved.empty()) {
    source::Contents input = source::readStandardInput();
    if (!input.failure.empty()) throw UserError("cannot read standard input: " + input.failure);
    input_ = std::move(input.bytes);
    workspace.setOverlay(workspace.nameOf(unsaved).value_or(""), input_);
  }
  timings_.endStage("start");
  if (takesEscapes(STDERR_FILENO)) progress_.emplace();
  return workspace;
}

report::Report& Session::finish(report::Report report) {
  progress_.reset();
  timings_.endStage("report");
  tell(report::renderProblems(report, terminalFor(takesEscapes(STDERR_FILENO))));
  return report_ = std::move(report);
}

report::Terminal Session::terminal() const {
  return terminalFor(arguments_.output.empty() && takesEscapes(STDOUT_FILENO));
}

report::Terminal Session::terminalFor(bool isTerminal) const {
  const bool automatic = arguments_.color == "auto" && isTerminal && variable("NO_COLOR").empty();
  report::Terminal terminal{.color = automatic || arguments_.color == "always"};
  if (!workspace_) return terminal;
  const std::filesystem::path here = std::filesystem::current_path();
  if (const std::optional<std::string> name = workspace_->nameOf(here)) {
    if (!name->empty()) terminal.folderInRoot = *name + '/';
  } else {
    const std::filesystem::path way = workspace_->root().lexically_relative(here);
    terminal.wayToRoot = ((way.generic_string().starts_with("../..") ? workspace_->root() : way) / "").generic_string();
  }
  return terminal;
}

void Session::close() {
  if (workspace_) workspace_->flushCache();
}

void Session::deliver(std::string_view results) {
  progress_.reset();
  if (arguments_.output.empty()) {
    print(results);
  } else {
    source::writeWhole(arguments_.output, results);
  }
  timings_.endStage("write");
  if (arguments_.timings) tell(timings_.render());
}

}  // namespace stallcheck::cli
