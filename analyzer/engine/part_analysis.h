// One part, linked: it runs the rules and answers `why`. Use it on a large stack.
#pragma once

#include <memory>

#include "engine/outcome.h"

namespace stallcheck {

class PartAnalysis {
 public:
  // `options` are the part's own. `units` must outlive this.
  PartAnalysis(std::span<const ir::Unit> units, const ir::ImportResolver& resolve, EngineOptions options);
  ~PartAnalysis();

  [[nodiscard]] Outcome runRules() const;
  [[nodiscard]] std::optional<Explanation> why(Location line) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stallcheck
