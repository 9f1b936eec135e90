// The one table of commands and options. The parser, --help, the man page and the completions are all made from it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/config.h"
#include "harness/commands.h"
#include "workspace/options.h"

namespace stallcheck::cli {

class Session;

struct Arguments {
  std::vector<std::string> operands;
  workspace::Options workspace;
  harness::MeasureOptions measure;
  std::vector<std::string> profiles;
  std::string traceFile;
  std::string format = "text";
  std::string output;
  std::string color = "auto";
  std::string stdinFilename;
  std::optional<Severity> level;
  std::optional<config::Level> failOn;
  bool strict = false;
  bool timings = false;
  bool unfold = false;
  bool prune = false;
  bool unreached = false;
  bool fix = false;
  bool unsafeFixes = false;
  bool diff = false;
  bool help = false;
};

// What an option or a command takes.
struct Value {
  std::string_view name;             // "FILE" and "DIR" complete as such; empty for none
  std::vector<std::string> choices;  // empty for any
};

struct Option {
  std::string_view name;  // with its dashes
  Value value;
  std::string_view help;
  std::function<void(Arguments&, const std::string& value)> apply;  // for each use; it may throw UserError
  std::string_view shortName;
};

struct Command {
  std::string_view name;
  Value operands;  // as the usage line shows them: in brackets when optional, with dots when repeated
  std::string_view help;
  std::vector<Option> options;
  int (*run)(const Arguments&, Session&);
  bool yieldsToPath = false;  // the first release took its name for a PATH, and so does this one where that exists
};

// The first is the one that runs when none is named.
const std::vector<Command>& commands();

}  // namespace stallcheck::cli
