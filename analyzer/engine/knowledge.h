// The models and prices that an analysis works with.
#pragma once

#include "engine/reach.h"
#include "models/costs.h"

namespace stallcheck {

struct Knowledge {
  models::Library library;
  std::vector<ModelParts> ownModels;
  models::Costs costs;
};

// A process keeps the last set.
std::shared_ptr<const Knowledge> loadKnowledge(const EngineOptions& options);

}  // namespace stallcheck
