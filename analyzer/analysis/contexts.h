// When each line runs, and by which path from an entry point.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/exposure.h"
#include "analysis/file_roles.h"
#include "analysis/flags.h"
#include "analysis/once.h"
#include "analysis/servers.h"

namespace stallcheck::analysis {

// In falling order of concern. A line that runs in several phases is known by the first.
enum class Phase : uint8_t { Serving, Once, StartUp, Shutdown, Thread, Unknown, NotServer };

// Calls that a piece of reasoning depends on, innermost first.
using CallChain = std::vector<EdgeId>;

struct Route {
  EntryId entry = kNone;      // index into the graph's entries
  std::vector<EdgeId> edges;  // outermost first
  bool touchesFocus = false;
  bool guessed = false;  // one of its steps is a guess
};

class Contexts {
 public:
  // `focus` is by file, and empty for all.
  Contexts(const Code& code, std::span<const Fact> facts, const Flags& flags, const std::vector<bool>& focus,
           const ExposureOptions& exposure);

  [[nodiscard]] Phase phaseOf(NodeId node) const;
  [[nodiscard]] bool serves(NodeId node) const { return phaseOf(node) == Phase::Serving; }
  [[nodiscard]] bool startsUp(FunctionId function) const { return has(function, Phase::StartUp); }
  [[nodiscard]] bool runsOnce(NodeId node) const { return once_.contains(node); }
  [[nodiscard]] Role roleOf(NodeId node) const { return roles_[program_.fileOf(node)]; }
  [[nodiscard]] const Exposures& exposures() const { return exposures_; }
  [[nodiscard]] const Servers& servers() const { return servers_; }
  // Whether a serving caller takes this edge again and again, on the loop.
  [[nodiscard]] bool serves(EdgeId edge) const { return isServing_[edge]; }
  [[nodiscard]] bool inFocus(NodeId node) const { return focus_.empty() || focus_[program_.fileOf(node)]; }
  // Whether any call leads from a focused file to this node's file. Else no path to the node passes through the focus.
  [[nodiscard]] bool followsFocus(NodeId node) const { return focus_.empty() || afterFocus_[program_.fileOf(node)]; }
  // Lower for a caller whose path would rather be shown.
  [[nodiscard]] uint32_t distance(const Edge& edge) const;

  // The entry points that count, as indices into the graph's entries.
  [[nodiscard]] const std::vector<EntryId>& entries() const { return entries_; }
  [[nodiscard]] std::span<const EntryId> entriesOf(FunctionId function) const { return entriesOf_[function]; }
  // The shortest path to a node that takes the calls of `chain`. It has no entry when no serving path exists.
  [[nodiscard]] Route routeTo(NodeId node, CallChain chain = {}) const;

 private:
  struct Reached {
    uint32_t from = kNone;  // an edge, or an entry when depth is 0
    uint32_t depth = kNone;
  };
  using Tree = std::vector<Reached>;  // by function

  [[nodiscard]] bool has(FunctionId function, Phase phase) const {
    return (phases_[function] >> static_cast<unsigned>(phase) & 1U) != 0;
  }
  [[nodiscard]] bool servesSoFar(const Edge& edge) const;  // while phases still spread
  void spreadPhases(const Code& code);
  void spread(FunctionId function, Phase phase);
  void follow(EdgeId edge, Phase phase, std::vector<std::pair<FunctionId, Phase>>& pending) const;
  [[nodiscard]] bool isInBrowserOnly(const Edge& edge) const;
  [[nodiscard]] bool isGuessed(const Edge& edge) const;
  void activate(EntryId entry);
  [[nodiscard]] bool followsStartUp(NodeId node) const;
  void chooseEntries();
  [[nodiscard]] bool isTimerOfServer(const Entry& entry) const;
  [[nodiscard]] EntryId loopEntryAround(NodeId node) const;
  void growTrees(std::span<const std::string> quietKinds);
  enum class Along : uint8_t { Exact, Serving, Any };
  void grow(Tree& tree, std::vector<FunctionId> queue, Along along) const;
  void growFromEntries(std::span<const EntryId> entries, Along along);
  void growFocusTree();
  void findFilesAfterFocus();
  [[nodiscard]] Route pathTo(NodeId node, CallChain chain, std::optional<Servers::Set> within) const;
  [[nodiscard]] bool touchesFocus(const Edge& edge) const;

  const Program& program_;
  const link::CallGraph& graph_;
  const link::FileRoles& files_;
  const std::vector<bool>& focus_;
  std::vector<Role> roles_;
  Exposures exposures_;
  Servers servers_;
  Regions once_;
  Regions exiting_;
  Regions inWorker_;
  Regions ruledOut_;  // by the constant arguments of all serving callers
  std::vector<uint8_t> phases_;
  std::vector<bool> isServing_;  // by edge
  std::vector<EntryId> entries_;
  std::vector<EntryId> loopEntries_;
  link::Index<EntryId> entriesOf_;
  Tree shortest_;
  Tree throughFocus_;             // paths with a step in a focused file; a root's path continues in shortest_
  std::vector<bool> afterFocus_;  // by file
};

}  // namespace stallcheck::analysis
