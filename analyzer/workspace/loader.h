// Turns files into modules: from memory, else from the cache, else through a front end.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cache/cache.h"
#include "ir/unit.h"
#include "js/lower.h"
#include "workspace/inventory.h"
#include "workspace/options.h"

namespace stallcheck::workspace {

struct Program {
  // A script is parsed only once it is known to be needed. Until then a test is empty, and any other an outline.
  enum class Depth : uint8_t { Unread, Outlined, Parsed };
  struct File {
    ir::Unit unit;
    std::shared_ptr<const source::Text> text;
    Depth depth = Depth::Parsed;
    bool isAskedFor = false;  // it is needed whatever it holds
    bool isBundled = false;   // by the outlines, only browser code loads it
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
  // Parses these scripts of the last load.
  void complete(Program& program, std::span<const uint32_t> files, const Tree& tree);
  // Whether a script of the last load has this text. It is read if it has not been.
  bool hasText(const std::string& name, const source::Text& text, const Tree& tree);
  // Null unless the tree of this text was kept.
  [[nodiscard]] const js::Tree* syntaxOf(const std::string& name, const source::Text& text) const;
  // Until this is called, a file that was read once is taken to be unchanged.
  void distrustDisk();

 private:
  struct Script {
    std::string name;
    std::shared_ptr<const source::Text> text;   // null until it is read, and when it could not be
    std::shared_ptr<const ir::Module> outline;  // null also when it is minified
    std::shared_ptr<const ir::Module> module;   // null until it is needed
    std::shared_ptr<const js::Tree> syntax;
    cache::Key key;  // of its module, when there is a cache
    std::string failure;
    bool isAsOnDisk = false;
  };

  Program loadScripts(const Tree& tree);
  Script& scriptNamed(const std::string& name);
  void read(Script& script, const Tree& tree) const;
  void readText(Script& script, const Tree& tree) const;
  bool recall(Script& script, cache::Key byStamp, size_t size) const;
  void lower(Script& script, const Tree& tree, bool keepsSyntax) const;
  const Program& loadCxx(const Tree& tree);

  const Options& options_;
  cache::Cache& cache_;
  std::vector<Script> scripts_;  // of the last load, by name
  std::optional<Program> cxx_;
  Tree cxxTree_;  // what `cxx_` was made from
};

}  // namespace stallcheck::workspace
