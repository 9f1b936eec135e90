// What a run says, with files by name and places by line and column. Every format is written from this.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "finding/finding.h"
#include "source/text.h"

namespace stallcheck::report {

struct Place {
  std::string file;  // from the root, with `/`
  source::Position begin;
  source::Position end;  // exclusive
  ir::Span span;
  std::shared_ptr<const source::Text> text;  // the file as it was analysed; never null
};

struct Step {
  Place place;
  std::string message;
};

struct Entry {
  std::string kind;
  std::string name;
  std::string framework;
  Place place;
};

// The fields are those of stallcheck::Finding.
struct Finding {
  std::string rule;
  Severity severity = Severity::Note;
  Place place;
  std::string message;
  std::string help;
  std::vector<Step> labels;
  std::optional<Entry> entry;
  std::vector<Step> trace;
  std::optional<Cost> cost;
  std::optional<Witness> witness;
  std::string api;
  std::string function;
  double weightMs = 0;
  bool cheap = false;
  bool scansArray = false;
  std::string code;         // a hash of the flagged code, which a renamed file keeps
  std::string fingerprint;  // unique in the project
};

struct Report {
  std::vector<Finding> findings;  // by file, place and rule
  std::vector<Problem> problems;  // by file and line; `file` is empty for one of the whole run
  std::vector<Entry> entries;     // of the whole project, by file and place
  size_t files = 0;
  size_t minifiedFiles = 0;  // skipped
  size_t unresolvedCalls = 0;
  double budgetMs = 0;
  size_t silenced = 0;       // by comments
  size_t baselined = 0;      // by the baseline or --since
  size_t staleBaseline = 0;  // entries of the baseline, under PATH, that match nothing
};

// The answer of `why`.
struct Why {
  Place line;
  std::string when;
  std::optional<Entry> entry;
  std::vector<Step> trace;
  std::vector<Step> sizes;
};

}  // namespace stallcheck::report
