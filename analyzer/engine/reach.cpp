#include "engine/reach.h"

#include <algorithm>
#include <set>

#include "analysis/traces.h"
#include "link/entry_names.h"

namespace stallcheck {

using namespace analysis;

std::vector<FileReach> measureReach(const Code& code, const Contexts& contexts) {
  const Program& program = code.program;
  const auto isUnreached = [&](const link::Function& function) {
    return function.parent != kNone && contexts.phaseOf(function.body) == Phase::Unknown;
  };
  std::vector<FileReach> files;
  for (FunctionId id{0}; id < program.functions().size(); ++id) {
    const link::Function& function = program.function(id);
    if (function.node == kNone || function.parent == kNone || contexts.roleOf(function.node) != Role::Server) continue;
    if (files.empty() || files.back().place.file != function.file) files.push_back({.place = {function.file}});
    FileReach& file = files.back();
    ++file.functions;
    if (contexts.serves(function.body) && contexts.exposures().at(function.body).exposure > Exposure::Operator)
      file.serving.push_back(locate(program, function.node));
    if (!isUnreached(function)) {
      ++file.reached;
    } else if (!isUnreached(program.function(function.parent))) {
      file.unreached.push_back({locate(program, function.node), link::methodName(program, id)});
    }
  }
  return files;
}

std::vector<ModelParts> loadModels(models::Library& library, std::span<const NamedText> models) {
  std::vector<ModelParts> parts;
  std::set<const void*> seen;
  for (const NamedText& model : models) {
    const size_t settings = library.settings().size();
    library.load(model.name, model.text);
    ModelParts& own = parts.emplace_back();
    own.hasSettings = library.settings().size() > settings;
    for (models::PathId path = 0; path < library.size(); ++path) {
      for (const models::Api* api : library[path].apis) {
        if (seen.insert(api).second) own.apis.push_back(api);
      }
    }
    for (const auto* conventions : {&library.exports(), &library.shapes()}) {
      for (const models::Convention& convention : *conventions) {
        if (seen.insert(&convention).second) own.handlers.push_back(&convention.handler);
      }
    }
  }
  return parts;
}

bool isUsed(const Code& code, const ModelParts& model) {
  // Nothing records where a setting or an alias was applied, so a model of those alone is not questioned.
  if (model.hasSettings || (model.apis.empty() && model.handlers.empty())) return true;
  const std::set<const models::Api*> apis(model.apis.begin(), model.apis.end());
  const auto isOwn = [&](const models::Api* api) { return apis.contains(api); };
  const link::Heap& heap = code.values.heap;
  std::set<models::PathId> paths;
  for (ObjectId object{0}; object < heap.objectCount(); ++object) paths.insert(heap[object].path);
  paths.erase(models::kNoPath);
  return std::ranges::any_of(code.graph.uses(), isOwn, &link::ApiUse::api) ||
         std::ranges::any_of(
             paths, [&](models::PathId path) { return std::ranges::any_of(code.values.library.apis(path), isOwn); }) ||
         std::ranges::any_of(code.linked.unregistered, [&](const link::Unregistered& entry) {
           return std::ranges::find(model.handlers, entry.handler) != model.handlers.end();
         });
}

}  // namespace stallcheck
