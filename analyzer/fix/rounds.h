// Applies fixes. Those that overlap wait for the next round, which analyses the changed text.
#pragma once

#include <string>
#include <vector>

#include "fix/draft.h"
#include "report/report.h"
#include "workspace/workspace.h"

namespace stallcheck::fix {

struct Selection {
  Severity lowest = Severity::Warning;
  bool unsafe = false;
};

struct Applied {
  bool safe = false;
  std::string message;
};

struct Change {
  std::string name;
  std::string before;
  std::string after;
  std::vector<Applied> fixes;             // one for each finding
  std::vector<std::vector<Edit>> rounds;  // each refers to the text that the one before has left
};

struct Outcome {
  std::vector<Change> changes;  // by name; only files under PATH
  report::Report report;        // on the changed text
};

// The changed files become overlays of the workspace.
Outcome fixInMemory(workspace::Workspace& workspace, Selection selection);

// A file that has changed since it was read, or cannot be written, leaves `changes` and becomes a problem.
void save(workspace::Workspace& workspace, Outcome& outcome);

}  // namespace stallcheck::fix
