// What one run of the program holds, and where its words go.
#pragma once

#include <optional>
#include <string_view>

#include "cli/progress.h"
#include "cli/table.h"
#include "report/terminal.h"
#include "workspace/workspace.h"

namespace stallcheck::cli {

// A reader that has left, as `head` does, is no failure. Any other failure throws UserError.
void print(std::string_view text);

// To standard error.
void tell(std::string_view text);

// What a command will ask for beside findings.
enum class Needs : uint8_t { Nothing, Costs, Fixes };

class Session {
 public:
  explicit Session(const Arguments& arguments) : arguments_(arguments) {}

  // Starts the progress line. With --stdin-filename, that file is among the paths and has its overlay.
  workspace::Workspace& open(const std::vector<std::string>& paths, Needs needs = Needs::Nothing);
  // The text of that file.
  [[nodiscard]] const std::string& input() const { return input_; }
  // Wipes the progress line and tells the report's problems. The report lasts as long as the session.
  report::Report& finish(report::Report report);

  // For the results.
  [[nodiscard]] report::Terminal terminal() const;
  // To --output or standard output, followed by --timings.
  void deliver(std::string_view results);
  // Keeps in the cache what the command has worked out.
  void close();

 private:
  [[nodiscard]] report::Terminal terminalFor(bool isTerminal) const;

  const Arguments& arguments_;
  std::string input_;
  Timings timings_;
  std::optional<ProgressLine> progress_;
  std::optional<workspace::Workspace> workspace_;
  report::Report report_;
};

}  // namespace stallcheck::cli
