// What `check` does and says about fixes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/session.h"
#include "fix/rounds.h"

namespace stallcheck::cli {

class Fixing {
 public:
  // Findings below `level` are not fixed; by default those are the notes.
  Fixing(const Arguments& arguments, Session& session, workspace::Workspace& workspace, std::optional<Severity> level);

  // --diff. Returns the exit status.
  int printPatch();
  // --fix. Returns the report on what remains.
  report::Report apply();
  // The last lines of the text report: what was fixed, and what could be.
  std::string summary(report::Report& report) const;
  // The report gives way to the fixed text of standard input, as editors expect of a filter.
  void deliver(std::string_view results);

 private:
  [[nodiscard]] bool filtersInput() const { return arguments_.fix && !arguments_.stdinFilename.empty(); }

  const Arguments& arguments_;
  Session& session_;
  workspace::Workspace& workspace_;
  fix::Selection selection_;
  std::vector<fix::Change> applied_;
};

}  // namespace stallcheck::cli
