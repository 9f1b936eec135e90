// What a run says, with files by name and places by line and column. Every format is written from this.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "finding/route_cost.h"
#include "source/text.h"

namespace stallcheck::report {

struct Place {
  std::string file;  // from the root, with `/`
  source::Position begin;
  source::Position end;  // exclusive
  ir::Span span;
  std::shared_ptr<const source::Text> text;  // the file as it was analysed; never null

  // Another place in the same file.
  [[nodiscard]] Place at(ir::Span other) const {
    return {file, text->positionOf(other.begin), text->positionOf(other.end), other, text};
  }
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
  Exposure exposure = Exposure::Public;
};

struct Edit {
  Place place;
  std::string text;
};

struct Fix {
  bool safe = false;
  std::string message;      // what it does and, if it is unsafe, what may differ
  std::vector<Edit> edits;  // in the finding's file, in order; no two touch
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
  Extent::Kind extentKind = Extent::Kind::Code;
  Place extent;
  Evidence evidence;
  std::string lowered;
  std::optional<double> stallMs;
  std::string group;  // shared by the findings with one cause, or "" for one that is alone
  std::string api;
  std::string function;
  double weightMs = 0;
  bool cheap = false;
  bool scansArray = false;
  std::string code;         // a hash of the flagged code, which a renamed file keeps
  std::string fingerprint;  // unique in the project
  std::optional<Fix> fix;   // set by fix::attachFixes
};

// The fields are those of stallcheck::RouteCost.
struct Route {
  struct Size {
    std::string name;
    std::string origin;
    std::string unit;
    std::optional<double> expected;
    std::optional<double> max;
    double judgedAt = 0;
    Place source;
  };
  struct Term {
    Place place;
    double ns = 0;
    std::vector<RouteCost::Factor> factors;
    double ms = 0;
    std::vector<Step> trace;
    std::string fingerprint;  // of a finding at this place, or ""
  };
  struct Observed {
    size_t stalls = 0;
    double maxMs = 0;
  };

  Entry entry;
  double stallMs = 0;
  std::string growth;
  std::string formula;
  std::optional<double> budgetReachedAt;
  std::string unit;
  std::vector<Size> sizes;
  std::vector<Term> terms;
  std::optional<double> previousMs;  // at the commit of --since; empty for a new route
  Observed observed;                 // by `trace`
};

// The server's functions in one folder, not counting its subfolders, that nothing is seen to reach.
struct UnreachedFolder {
  std::string folder;  // "." for the root
  size_t functions = 0;
  size_t unreached = 0;
  std::vector<Step> outermost;  // with their names
  std::string glob;             // for `entry`
};

struct Report {
  std::vector<Finding> findings;  // by file, place and rule
  std::vector<Problem> problems;  // by file and line; `file` is empty for one of the whole run
  std::vector<Entry> entries;     // of the whole project, by file and place
  std::vector<Route> routes;      // worst first; only `costs` has them
  std::string since;              // the commit that the routes were compared with, as it was named, or ""
  size_t files = 0;
  size_t minifiedFiles = 0;   // skipped
  size_t componentFiles = 0;  // of Vue and Svelte, skipped
  size_t unresolvedCalls = 0;
  double budgetMs = 0;
  size_t silenced = 0;       // by comments
  size_t baselined = 0;      // by the baseline or --since
  size_t staleBaseline = 0;  // entries of the baseline, under PATH, that match nothing
  size_t serverFunctions = 0;
  size_t reachedFunctions = 0;             // by some phase
  std::vector<UnreachedFolder> unreached;  // most first; of `entries --unreached` and `costs`
};

// The answer of `why`.
struct Why {
  Place line;
  std::string when;
  std::optional<Entry> entry;
  std::vector<Step> trace;
  std::vector<Step> sizes;
  std::vector<Step> calls;
  std::vector<Finding> findings;  // on that line, at the project's levels
};

}  // namespace stallcheck::report
