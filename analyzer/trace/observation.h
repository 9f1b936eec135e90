// What was seen of a running program: plain data, from which both the text and the JSON are written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stallcheck::trace {

// After source maps. Node's own frames are left out.
struct Frame {
  std::string file;  // from the root when it lies there, else absolute
  uint32_t line = 1;
  std::string function;
  uint32_t functionLine = 1;

  bool operator==(const Frame&) const = default;
  [[nodiscard]] bool isInPackage() const;
};

struct Thread {
  int pid = 0;          // 0 when a profile's name does not give it
  int id = 0;           // 0 for the main thread
  std::string profile;  // the file that it was read from, or ""
};

enum class Kind : uint8_t {
  Serving,
  Startup,
  Uncertain,  // a profile cannot tell it from many short turns
};

// What the analysis lacked to warn of a stall.
struct MissingLink {
  std::string kind;  // caller, cost or size
  std::string message;
  std::string setting;  // lines of TOML
};

struct Stall {
  double durationMs = 0;
  Thread thread;
  Kind kind = Kind::Serving;
  bool ended = true;         // false when the process was killed in it, or its profile stopped
  std::vector<Frame> stack;  // innermost first; may be empty
  std::string call;          // the part of Node.js that the innermost frame had called, or ""
  // Each of these is empty when it is not known.
  std::string request;      // "GET /users/7"
  std::string route;        // "GET /users/:id", or the name of a job
  std::string reachedFrom;  // without a route: one entry point that can reach its code
  std::string fingerprint;  // of the finding that predicted it
  std::optional<MissingLink> missing;
};

struct Loop {
  std::optional<double> p99Ms;  // a profile does not give it
  double maxMs = 0;
  double utilisation = 0;
};

struct Process {
  Thread thread;
  std::string script;
  bool listened = false;
  Loop loop;
};

// How the command ended.
struct Outcome {
  std::optional<int> status;
  std::optional<int> signal;
  bool interrupted = false;  // by a signal that was sent to us

  [[nodiscard]] bool failed() const { return status != 0 && !interrupted; }
};

struct RouteSum {
  std::string route;  // empty for the stalls that have none
  size_t stalls = 0;
  double totalMs = 0;
  double maxMs = 0;
};

struct Observation {
  double budgetMs = 0;
  std::vector<Process> processes;
  std::vector<Stall> stalls;       // those that no finding predicted first, then the longest first
  std::optional<Outcome> command;  // none for profiles

  // The worst of each figure among the servers, or among all processes when none listened.
  [[nodiscard]] Loop worstLoop() const;
  // Of the stalls while serving, the largest total first.
  [[nodiscard]] std::vector<RouteSum> byRoute() const;
};

}  // namespace stallcheck::trace
