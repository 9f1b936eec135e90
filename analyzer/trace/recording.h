// Gets the stalls of a command or of CPU profiles, through the scripts beside this file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "trace/observation.h"

namespace stallcheck::trace {

struct Request {
  std::string method;
  std::string path;
  // As Express tells them, else empty: the start of `path` that led to a router, and that router's route.
  std::string mount;
  std::string pattern;
};

// A part of a stall's time, and what it was spent for.
struct Share {
  double ms = 0;
  std::optional<Request> request;
  std::optional<std::string> timer;  // the name of a repeating timer's function
};

// A stall with no route or finding yet, and the clues to its route.
struct RecordedStall {
  Stall stall;
  std::vector<Share> shares;
  std::vector<Frame> awaiters;  // the functions that were waiting for its stack, innermost first
};

struct Recording {
  std::vector<Process> processes;
  std::vector<RecordedStall> stalls;
  std::vector<std::string> declaredRoutes;  // those that a framework told of, such as "GET /users/:id"
  std::optional<Outcome> command;
  std::vector<std::string> notes;     // for the user
  std::vector<std::string> refusals;  // why a profile was not read
};

// Throws UserError when the command cannot start, or runs no Node.js process.
Recording record(const std::vector<std::string>& command, double budgetMs, const std::filesystem::path& root);

// Throws UserError when there is no Node.js to read them with.
Recording readProfiles(const std::vector<std::string>& files, double budgetMs, const std::filesystem::path& root);

}  // namespace stallcheck::trace
