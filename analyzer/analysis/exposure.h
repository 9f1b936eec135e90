// Who can set off each entry point, and so each line. rules/habits/exposure.toml has the words that the guesses go by.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/file_roles.h"
#include "analysis/once.h"
#include "finding/finding.h"

namespace stallcheck::analysis {

struct ExposureOptions {
  std::span<const ExposurePattern> patterns;
  std::span<const std::string> quietKinds;  // entry kinds whose level the project lowered
  bool isDevelopmentTool = false;           // only a condition around a registration then marks it as development
};

struct Audience {
  Exposure exposure = Exposure::Public;
  std::string_view reason;  // for a guess below public; it follows "it runs only"
  bool isRare = false;      // a job that runs a few times a day
  bool isQuiet = false;

  // Higher for more concern.
  [[nodiscard]] int rank() const;
};

class Exposures {
 public:
  Exposures(const Code& code, std::span<const Fact> facts, std::span<const Role> roles, const ExposureOptions& options);

  // Gives each function the widest audience of the `entries` that reach it over edges that `serves` accepts.
  void spread(std::span<const EntryId> entries, const std::function<bool(const Edge&)>& serves);

  [[nodiscard]] const Audience& ofEntry(EntryId entry) const { return entries_[entry].behindChecks; }
  // The audience of what runs before the entry point checks who calls, such as its body parser.
  [[nodiscard]] const Audience& beforeChecks(EntryId entry) const { return entries_[entry].beforeChecks; }
  [[nodiscard]] Audience at(NodeId node) const;
  // Whether a path that starts here, or takes this edge, shows the widest audience of the function that it comes to.
  [[nodiscard]] bool isWidest(EntryId entry) const;
  [[nodiscard]] bool isWidest(const Edge& edge) const;

 private:
  struct OfEntry {
    Audience beforeChecks;
    Audience inHandler;  // as its function starts
    Audience behindChecks;
  };

  [[nodiscard]] Audience narrowed(Audience audience, NodeId node) const;

  const Program& program_;
  const link::CallGraph& graph_;
  Regions development_;                             // code under a condition that production does not meet
  Regions onSignal_;                                // code under a test of a flag that a signal sets
  std::vector<std::string_view> developmentFiles_;  // by file: the reason, or ""
  std::vector<OfEntry> entries_;
  std::vector<NodeId> checkedFrom_;  // by function: where only operators go on, or kNone
  std::vector<std::optional<Audience>> functions_;
  std::vector<EntryId> loopEntries_;
};

// Lowers a finding at `node` for who can reach it, and says why. It reads the finding's evidence and cost.
void lowerByExposure(Finding& finding, const Code& code, NodeId node, const Audience& audience);

}  // namespace stallcheck::analysis
