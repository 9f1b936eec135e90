// How much of the server's code the analysis has seen to run.
#pragma once

#include "analysis/contexts.h"
#include "engine/engine.h"

namespace stallcheck {

// For each of the server's files that has a function.
std::vector<FileReach> measureReach(const analysis::Code& code, const analysis::Contexts& contexts);

// The parts of a library that one model added to it.
struct ModelParts {
  std::vector<const models::Api*> apis;
  std::vector<const models::Callback*> handlers;
  bool hasSettings = false;
};

// Loads the models in turn. Throws as Library::load does.
std::vector<ModelParts> loadModels(models::Library& library, std::span<const NamedText> models);

// Whether the program uses anything that the model describes.
bool isUsed(const analysis::Code& code, const ModelParts& model);

}  // namespace stallcheck
