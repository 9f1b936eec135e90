#include "engine/knowledge.h"

#include <mutex>

namespace stallcheck {

std::shared_ptr<const Knowledge> loadKnowledge(const EngineOptions& options) {
  static std::mutex lock;
  static std::string lastKey;
  static std::shared_ptr<const Knowledge> last;
  std::string key = options.costs ? options.costs->text : "";
  for (const NamedText& model : options.models) key += '\0' + model.text;
  const std::lock_guard guard(lock);
  if (last && key == lastKey) return last;
  auto knowledge = std::make_shared<Knowledge>();
  knowledge->ownModels = loadModels(knowledge->library, options.models);
  knowledge->library.loadShipped();
  if (options.costs) knowledge->costs.load(options.costs->name, options.costs->text);
  lastKey = std::move(key);
  return last = std::move(knowledge);
}

void preloadModels(const EngineOptions& options) { loadKnowledge(options); }

}  // namespace stallcheck
