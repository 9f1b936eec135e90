// What happened while a command ran.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "process/process.h"

namespace stallcheck::trace {

// After source maps. Node's own frames are left out.
struct Frame {
  std::string file;  // from the root when it lies there, else absolute
  uint32_t line = 1;
  std::string function;
  uint32_t functionLine = 1;
  bool operator==(const Frame&) const = default;
};

struct Stall {
  double durationMs = 0;
  int pid = 0;
  bool ended = true;  // false when the process was killed in it
  bool startup = false;
  std::vector<Frame> stack;       // innermost first; may be empty
  std::string call;               // the part of Node.js that the innermost frame had called, or ""
  std::optional<size_t> finding;  // the index of the one that predicted it
};

struct Loop {
  double p99Ms = 0;
  double maxMs = 0;
  double utilisation = 0;
};

struct Process {
  int pid = 0;
  std::string script;
  bool listened = false;
  Loop loop;
};

struct Recording {
  process::Result ending;
  std::vector<Process> processes;  // never empty
  std::vector<Stall> stalls;

  // The worst of each figure among the servers, or among all processes when none listened.
  [[nodiscard]] Loop worstLoop() const;
};

// Throws UserError when the command cannot start, or runs no Node.js process.
Recording record(const std::vector<std::string>& command, double budgetMs, const std::filesystem::path& root);

}  // namespace stallcheck::trace
