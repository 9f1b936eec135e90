#include "models/library.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "ir/imports.h"
#include "support/embedded.h"
#include "support/wildcard.h"

namespace stallcheck {
std::span<const EmbeddedFile> shippedModels();
}  // namespace stallcheck

namespace stallcheck::models {
namespace {

// Ends a search through bases that name each other.
constexpr int kMaxBaseDepth = 6;

uint32_t takeNumber(std::string_view& text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) throw std::invalid_argument("expected a number");
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return number;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view takeName(std::string_view& text) {
  const std::string_view name = text.substr(0, text.find_first_of(".(["));
  if (name.empty()) throw std::invalid_argument("expected a name");
  text.remove_prefix(name.size());
  return name;
}

}  // namespace

bool matchesPattern(const std::string& pattern, std::string_view text) {
  return pattern.find('*') == std::string::npos ? pattern == text : matchesWildcard(pattern, text);
}

bool matchesAny(std::span<const std::string> patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matchesPattern(pattern, text); });
}

std::vector<Access> parseSteps(std::string_view text) {
  std::vector<Access> steps;
  while (!text.empty()) {
    if (take(text, "()")) {
      steps.push_back({Access::Kind::Call});
    } else if (take(text, "[]")) {
      steps.push_back({Access::Kind::Element});
    } else if (take(text, "[")) {
      steps.push_back({Access::Kind::Position, "", takeNumber(text)});
      if (!take(text, "]")) throw std::invalid_argument("expected `]`");
    } else if (take(text, ".*")) {
      steps.push_back({Access::Kind::AnyField});
    } else if (take(text, ".")) {
      steps.push_back({Access::Kind::Field, std::string(takeName(text))});
    } else {
      throw std::invalid_argument("expected `.name`, `[]` or `()`");
    }
  }
  return steps;
}

Operand parseOperand(std::string_view text, std::string_view& type) {
  Operand operand;
  if (text.starts_with('<') && text.find('>') != std::string_view::npos) {
    operand.base = Operand::Base::Type;
    type = text.substr(0, text.find('>') + 1);
    text.remove_prefix(type.size());
  } else if (take(text, "args")) {
    operand.base = Operand::Base::ArgumentsFrom;
  } else if (take(text, "arg")) {
    operand.index = takeNumber(text);
    operand.base = take(text, "..") ? Operand::Base::ArgumentsFrom : Operand::Base::Argument;
  } else if (take(text, "last")) {
    operand.base = Operand::Base::Last;
  } else if (take(text, "result")) {
    operand.base = Operand::Base::Result;
  } else if (!take(text, "this")) {
    throw std::invalid_argument("expected this, arg0, args, last, result or <Type>");
  }
  operand.steps = parseSteps(text);
  return operand;
}

Library::Library() { any_ = define("<any>"); }

void Library::loadShipped() {
  if (const PathId functions = root("cxx"); functions != kNoPath) ownFunctions_ = paths_[functions].members;
  for (const EmbeddedFile& file : shippedModels()) load(file.path, file.text);
}

PathId Library::newPath(std::string name) {
  paths_.push_back({.name = std::move(name)});
  return static_cast<PathId>(paths_.size() - 1);
}

PathId Library::defineMember(PathId owner, std::string_view name) {
  Path& path = paths_[owner];
  const bool isStar = name == "\\*";
  if (isStar) name = "*";
  const auto create = [&] {
    return newPath(path.name.empty() ? std::string(name) : path.name + "." + std::string(name));
  };
  if (isStar || name.find('*') == std::string_view::npos) {
    const auto known = path.members.find(name);
    return known != path.members.end() ? known->second : path.members.emplace(name, create()).first->second;
  }
  for (const auto& [pattern, member] : path.patterns) {
    if (pattern == name) return member;
  }
  const auto shorter =
      std::ranges::find_if(path.patterns, [&](auto& other) { return other.first.size() < name.size(); });
  return path.patterns.emplace(shorter, name, create())->second;
}

PathId Library::define(std::string_view text) {
  const bool isType = text.starts_with('<');
  const size_t end = text.find(isType ? '>' : ':');
  if (end == std::string_view::npos) throw std::invalid_argument("expected `module:` or `<Type>` at the start");
  const std::string_view rootName = text.substr(0, isType ? end + 1 : end);
  text.remove_prefix(end + 1);
  PathId path = root(rootName);
  if (path == kNoPath) {
    path = newPath(isType || rootName == "global" || rootName == "cxx" ? "" : std::string(rootName));
    roots_.emplace(rootName, path);
  }
  while (!text.empty()) {
    if (take(text, "()")) {
      if (paths_[path].result == kNoPath) paths_[path].result = newPath("");
      path = paths_[path].result;
    } else {
      take(text, ".");
      path = defineMember(path, takeName(text));
    }
  }
  return path;
}

PathId Library::root(std::string_view name) const {
  const auto found = roots_.find(name);
  return found == roots_.end() ? kNoPath : found->second;
}

PathId Library::module(std::string_view specifier) const {
  // A fork with no model of its own behaves like the library that it stands in for.
  if (const size_t mark = specifier.find(ir::kAliasMark); mark != std::string_view::npos) {
    const PathId real = module(specifier.substr(mark + ir::kAliasMark.size()));
    return real != kNoPath ? real : module(specifier.substr(0, mark));
  }
  take(specifier, "node:");
  if (specifier == "global" || specifier == "cxx") return kNoPath;
  if (const PathId whole = root(specifier); whole != kNoPath) return whole;
  const size_t slash = specifier.find_last_of("/:");  // `bun:sqlite` is a part of `bun`
  if (slash == std::string_view::npos || specifier.starts_with('.')) return kNoPath;
  const PathId package = module(specifier.substr(0, slash));
  if (package == kNoPath) return kNoPath;
  std::string_view last = specifier.substr(slash + 1);
  last = last.substr(0, last.find('.'));
  const PathId named = member(package, last);
  return named != kNoPath ? named : package;
}

template <typename Ask>
PathId Library::inherited(PathId path, const Ask& ask, int depth) const {
  if (const PathId answer = ask(path); answer != kNoPath || depth == kMaxBaseDepth) return answer;
  for (const PathId base : paths_[path].bases) {
    if (const PathId answer = inherited(base, ask, depth + 1); answer != kNoPath) return answer;
  }
  return kNoPath;
}

PathId Library::member(PathId owner, std::string_view name) const {
  const PathId exact = inherited(owner, [&](PathId path) {
    const auto found = paths_[path].members.find(name);
    return found == paths_[path].members.end() ? kNoPath : found->second;
  });
  if (exact != kNoPath) return exact;
  return inherited(owner, [&](PathId path) {
    for (const auto& [pattern, member] : paths_[path].patterns) {
      // A catch-all must not swallow `then`, `map` and the other methods of the language.
      if (pattern == "*" ? !paths_[any_].members.contains(name) : matchesPattern(pattern, name)) return member;
    }
    return kNoPath;
  });
}

PathId Library::result(PathId function) const {
  return inherited(function, [&](PathId path) { return paths_[path].result; });
}

std::span<const Api* const> Library::apis(PathId path) const {
  const PathId owner = inherited(path, [&](PathId other) { return paths_[other].apis.empty() ? kNoPath : other; });
  return owner == kNoPath ? std::span<const Api* const>() : paths_[owner].apis;
}

bool Library::isPromise(PathId path) const {
  return inherited(path, [&](PathId other) { return paths_[other].promise ? other : kNoPath; }) != kNoPath;
}

std::vector<Handler> Library::handlers() const {
  std::vector<Handler> all;
  for (const std::deque<Convention>* conventions : {&exports_, &shapes_}) {
    for (const Convention& convention : *conventions) all.push_back({&convention.handler, convention.library});
  }
  for (const Api& api : apis_) {
    for (const Decorates& model : api.decorates) all.push_back({&model.handler, api.library});
  }
  return all;
}

const Data* Library::data(PathId path) const {
  for (const Api* api : apis(path)) {
    if (api->data) return &*api->data;
  }
  return nullptr;
}

}  // namespace stallcheck::models
