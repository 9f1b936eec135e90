// A library benchmark as its file describes it. docs/measuring.md documents the form.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "harness/bench.h"

namespace stallcheck::harness {

struct Benchmark {
  std::filesystem::path file;  // absolute
  std::string group;           // the file's name without `.bench.mjs`
  std::string key;             // in the costs file
  std::string summary;
  std::string package;             // the one that is priced: a name, "node", or empty for a file of the user's
  std::set<std::string> packages;  // all that it needs installed
  bool perItem = false;
  double deadlineMs = 0;
};

// The benchmarks in and below `folders`, group by group. With no folder, the shipped ones. Throws UserError.
std::vector<Benchmark> findBenchmarks(const Bench& bench, const std::vector<std::string>& folders);

}  // namespace stallcheck::harness
