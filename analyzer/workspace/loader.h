// Turns files into modules: from memory, else from the cache, else through a front end.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cache/cache.h"
#include "ir/unit.h"
#include "workspace/inventory.h"
#include "workspace/options.h"

namespace stallcheck::workspace {

struct Program {
  struct File {
    ir::Unit unit;
    std::shared_ptr<const source::Text> text;
    bool isDeferred = false;  // a test, which counts as empty unless something else imports it
  };
  std::vector<File> files;  // by path
  std::vector<Problem> problems;
  size_t minifiedFiles = 0;
};

class Loader {
 public:
  // `options` has its defaults filled in. Both references must outlive the loader.
  Loader(const Options& options, cache::Cache& cache) : options_(options), cache_(cache) {}

  Program load(const Tree& tree);
  // Reads a deferred file of the last load after all.
  [[nodiscard]] std::optional<Problem> complete(Program::File& file, const Tree& tree);
  // Until this is called, a file that was read once is taken to be unchanged.
  void distrustDisk();

 private:
  struct Script {
    std::string name;
    std::shared_ptr<const source::Text> text;  // null when it could not be read
    std::shared_ptr<const ir::Module> module;  // null also when it is minified
    std::string failure;
    cache::Key key;
    bool isAsOnDisk = false;
    bool needsLowering = false;
    bool isDeferred = false;
  };

  Program loadScripts(const Tree& tree);
  void keepEarlier(Script& script) const;
  void read(Script& script, const Tree& tree) const;
  void lower(Script& script) const;
  const Program& loadCxx(const Tree& tree);

  const Options& options_;
  cache::Cache& cache_;
  std::vector<Script> scripts_;  // of the last load, by name
  std::optional<Program> cxx_;
  Tree cxxTree_;  // what `cxx_` was made from
};

}  // namespace stallcheck::workspace
