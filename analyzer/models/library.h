#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/api.h"

namespace stallcheck::models {

// One node of the tree of access paths.
struct Path {
  std::string name;  // as users write it: "fs.readFileSync"
  std::map<std::string, PathId, std::less<>> members;
  std::vector<std::pair<std::string, PathId>> patterns;  // longest first
  PathId result = kNoPath;
  std::vector<PathId> bases;
  std::vector<const Api*> apis;
  bool promise = false;
};

// A callback that a convention or a decorator describes, and no call registers.
struct Handler {
  const Callback* callback;
  std::string_view library;
};

// Every loaded model. Models that are loaded first win.
class Library {
 public:
  Library();

  // Throws UserError, naming the file and line.
  void load(std::string_view file, std::string_view text);
  void loadShipped();
  // The paths below `cxx:` that were described before the shipped models were loaded, by their names.
  [[nodiscard]] const std::map<std::string, PathId, std::less<>>& ownFunctions() const { return ownFunctions_; }

  [[nodiscard]] const Path& operator[](PathId path) const { return paths_[path]; }
  [[nodiscard]] size_t size() const { return paths_.size(); }
  [[nodiscard]] PathId module(std::string_view specifier) const;
  [[nodiscard]] PathId root(std::string_view name) const;
  [[nodiscard]] PathId member(PathId owner, std::string_view name) const;
  [[nodiscard]] PathId result(PathId function) const;
  [[nodiscard]] std::span<const Api* const> apis(PathId path) const;
  [[nodiscard]] bool isPromise(PathId path) const;
  [[nodiscard]] const Data* data(PathId path) const;
  [[nodiscard]] PathId any() const { return any_; }
  [[nodiscard]] const std::deque<Convention>& exports() const { return exports_; }
  [[nodiscard]] const std::deque<Convention>& shapes() const { return shapes_; }
  [[nodiscard]] const std::deque<Setting>& settings() const { return settings_; }
  // In an order that depends on the models alone.
  [[nodiscard]] std::vector<Handler> handlers() const;

 private:
  friend class Loader;

  PathId define(std::string_view text);
  PathId defineMember(PathId owner, std::string_view name);
  PathId newPath(std::string name);
  // The first answer of `ask` for the path or, failing that, for its bases.
  template <typename Ask>
  PathId inherited(PathId path, const Ask& ask, int depth = 0) const;

  std::deque<Path> paths_;
  std::deque<Api> apis_;
  std::map<std::string, PathId, std::less<>> ownFunctions_;
  std::deque<Convention> exports_;
  std::deque<Convention> shapes_;
  std::deque<Setting> settings_;
  std::map<std::string, PathId, std::less<>> roots_;
  PathId any_ = kNoPath;
};

// `*` matches any text, `/` included.
bool matchesPattern(const std::string& pattern, std::string_view text);
bool matchesAny(std::span<const std::string> patterns, std::string_view text);

// Throws std::invalid_argument. The name of a leading `<Type>` is left in `type`.
Operand parseOperand(std::string_view text, std::string_view& type);
std::vector<Access> parseSteps(std::string_view text);

}  // namespace stallcheck::models
