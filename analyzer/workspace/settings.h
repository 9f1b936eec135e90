// The command line and stallcheck.toml, merged.
#pragma once

#include "config/config.h"
#include "engine/engine.h"
#include "workspace/ignore_comments.h"
#include "workspace/options.h"
#include "workspace/scope.h"

namespace stallcheck::workspace {

struct Settings {
  // Throws UserError.
  Settings(Options given, const Scope& scope);

  // Whether --rule and --skip-rule leave it in, whatever the configuration says.
  [[nodiscard]] bool asksFor(const std::string& rule) const;
  [[nodiscard]] std::filesystem::path cacheFolder() const;
  // All but the focus and the memo. Reads the project's models and costs, and throws UserError.
  [[nodiscard]] EngineOptions engineOptions(const Program& program) const;

  Options options;  // with the root, the jobs, the build folder and both callbacks filled in
  config::Config config;
  RuleSets rules;
};

}  // namespace stallcheck::workspace
