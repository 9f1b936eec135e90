#include "link/imports.h"

#include <algorithm>
#include <filesystem>
#include <string>

#include "habits/habits.h"
#include "link/call.h"
#include "link/folder_imports.h"
#include "models/library.h"

namespace stallcheck::link {
namespace {

constexpr size_t kMaxChoices = 16;
constexpr size_t kMaxNamesakes = 400;

std::string patternOf(const Program& program, NodeId node, int depth);

std::string joinParts(const Program& program, Siblings parts, std::string_view separator, int depth) {
  std::string pattern;
  for (const NodeId part : parts) {
    if (!pattern.empty()) pattern += separator;
    pattern += patternOf(program, part, depth + 1);
  }
  return pattern;
}

// The path with `*` for each unknown part, relative to the importing file.
std::string patternOf(const Program& program, NodeId node, int depth) {
  node = program.unwrap(node);
  if (node == kNone || depth > 8) return "*";
  switch (program[node].kind) {
    case Kind::String:
      return std::string(program.textOf(node));
    case Kind::Global:
      return program.textOf(node) == "__dirname" ? "." : "*";
    case Kind::Variable:
      if (program.text(program.variable(program[node].variable()).name) == "__dirname") return ".";
      return patternOf(program, program.soleValue(node), depth + 1);
    case Kind::Member:
      if (program.textOf(node) == "dirname") return ".";
      return program.textOf(node) == "href" ? patternOf(program, Member(program, node).object, depth + 1) : "*";
    case Kind::Binary:
      return program[node].op == Op::Add ? joinParts(program, program.children(node), "", depth) : "*";
    case Kind::Template:
      return joinParts(program, program.children(node), "", depth);
    case Kind::Call:
    case Kind::New: {
      const Call call(program, node);
      const std::string_view name = program.is(call.callee, Kind::Variable)
                                        ? program.text(program.variable(program[call.callee].variable()).name)
                                    : program.is(call.callee, Kind::Function) ? ""
                                                                              : program.textOf(call.callee);
      if (name == "join" || name == "resolve") return joinParts(program, call.arguments, "/", depth);
      const bool converts = name == "URL" || name == "pathToFileURL" || name == "fileURLToPath";
      return converts ? patternOf(program, call.arguments.at(0), depth + 1) : "*";
    }
    default:
      return "*";
  }
}

std::string_view withoutExtension(std::string_view path) {
  const size_t dot = path.rfind('.');
  const std::string_view extension = dot == std::string_view::npos ? "" : path.substr(dot);
  return extension.ends_with("js") || extension.ends_with("ts") || extension.ends_with("sx") ? path.substr(0, dot)
                                                                                             : path;
}

// `join(folder, "guards.js")` loads a file of that name from some folder.
std::vector<FileId> namesakes(const Program& program, std::string_view pattern) {
  const std::string_view ending = withoutExtension(pattern.substr(pattern.rfind('*') + 1));
  std::vector<FileId> files;
  if (ending.size() < 2 || !ending.starts_with('/') || ending == "/index") return files;
  for (FileId file{0}; file < program.units().size(); ++file) {
    if (withoutExtension(program.units()[file].path).ends_with(ending)) files.push_back(file);
  }
  return files.size() <= kMaxNamesakes ? files : std::vector<FileId>();
}

std::vector<FileId> filesNamed(const Program& program, NodeId specifier, FileId from,
                               const ir::ImportResolver& resolve) {
  const std::string relative = patternOf(program, specifier, 0);
  if (relative.find('*') == std::string::npos) {
    const FileId file(resolve(from, relative));
    return file == kNone ? std::vector<FileId>() : std::vector{file};
  }
  if (!relative.starts_with('.'))
    return relative.starts_with('*') ? namesakes(program, relative) : std::vector<FileId>();

  const std::span<const ir::Unit> units = program.units();
  const std::string full =
      (std::filesystem::path(units[from].path).parent_path() / relative).lexically_normal().string();
  const std::string pattern(withoutExtension(full));
  const std::string_view prefix = std::string_view(pattern).substr(0, pattern.find('*'));
  const auto depth = std::ranges::count(pattern, '/');
  std::vector<FileId> files;
  auto unit =
      std::ranges::lower_bound(units, prefix, {}, [](const ir::Unit& each) { return std::string_view(each.path); });
  for (; unit != units.end() && unit->path.starts_with(prefix); ++unit) {
    std::string_view path = withoutExtension(unit->path);
    if (path.ends_with("/index") && !pattern.ends_with("/index")) path.remove_suffix(6);
    const auto file = FileId(unit - units.begin());
    if (file != from && std::ranges::count(path, '/') == depth && models::matchesPattern(pattern, path))
      files.push_back(file);
  }
  return files;
}

// What a specifier can be: each side of `setting || "./default"`, and each value that its variable is given.
void addChoices(const Program& program, NodeId node, std::vector<NodeId>& choices) {
  node = program.unwrap(node);
  if (node == kNone || choices.size() == kMaxChoices) return;
  choices.push_back(node);
  if (program.is(node, Kind::Variable)) {
    for (const NodeId definition : program.definitions(program[node].variable())) {
      if (program.is(definition, Kind::Assign) && program[definition].op != Op::Add)
        addChoices(program, Assign(program, definition).value, choices);
    }
  } else if (program.is(node, Kind::If) || program[node].op == Op::Or || program[node].op == Op::Nullish) {
    for (const NodeId side : program.children(node).from(program.is(node, Kind::If) ? 1 : 0))
      addChoices(program, side, choices);
  }
}

std::vector<FileId> computedImports(const Program& program, NodeId import, const ir::ImportResolver& resolve) {
  std::vector<NodeId> choices;
  addChoices(program, Unary(program, import).operand, choices);
  std::vector<FileId> files;
  for (const NodeId choice : choices) {
    if (!program.is(choice, Kind::Variable))
      std::ranges::copy(filesNamed(program, choice, program.fileOf(import), resolve), std::back_inserter(files));
  }
  return files;
}

// A quick test that spares most calls the rest.
bool mayBePath(const Program& program, NodeId node) {
  if (program.is(node, Kind::Variable) && program.is(program.soleValue(node), Kind::Call))
    node = program.soleValue(node);
  if (program.is(node, Kind::String)) return program.textOf(node).starts_with("./");
  const std::string_view name = program.lastName(node);
  return program.is(node, Kind::Template) || program.is(node, Kind::Binary) || name.ends_with("dirname") ||
         name == "join" || name == "resolve";
}

}  // namespace

std::vector<FileId> folderImports(const Program& program, NodeId call) {
  static const habits::Words& kLoaders = habits::list("loader-words");
  const NodeId argument = CallSite(program, call).argument(0);
  if (!mayBePath(program, argument) || !kLoaders.containsWordOf(program.lastName(call))) return {};
  const FileId from = program.fileOf(call);
  std::string folder = patternOf(program, argument, 0);
  const bool isAnywhere = folder.starts_with("*/");
  if (!isAnywhere && !folder.starts_with('.')) return {};
  folder = isAnywhere ? folder.substr(1)
                      : (std::filesystem::path("/" + program.units()[from].path).parent_path() / folder)
                            .lexically_normal()
                            .string();
  if (folder.ends_with('/')) folder.pop_back();
  std::vector<FileId> files;
  for (FileId file{0}; file < program.units().size() && !folder.empty(); ++file) {
    const std::string path = "/" + program.units()[file].path;
    const std::string_view own = std::string_view(path).substr(0, path.rfind('/'));
    const bool isOfPackage = program.units()[file].packageFolder == program.units()[from].packageFolder;
    if (file != from && (isAnywhere ? isOfPackage && own.ends_with(folder) : own == folder)) files.push_back(file);
  }
  return files;
}

Imports::Imports(const Program& program, const ir::ImportResolver& resolve)
    : nodes_(program.all(Kind::Import)), loadsByUnknownName_(program.units().size()) {
  Index<FileId>::Pairs targets;
  Index<FileId>::Pairs loaded;
  for (uint32_t position = 0; position < nodes_.size(); ++position) {
    const NodeId node = nodes_[position];
    const FileId from = program.fileOf(node);
    const bool isComputed = program[node].name() == kNone;
    const std::vector<FileId> files =
        isComputed ? computedImports(program, node, resolve) : std::vector{FileId(resolve(from, program.textOf(node)))};
    if (files.empty()) loadsByUnknownName_[from] = true;
    for (const FileId file : files) {
      if (file == kNone) continue;
      targets.emplace_back(position, file);
      if ((program[node].flags & ir::kTypeOnly) == 0) loaded.emplace_back(from, file);
    }
  }
  for (const NodeId call : program.all(Kind::Call)) {
    for (const FileId file : folderImports(program, call)) loaded.emplace_back(program.fileOf(call), file);
  }
  sortUnique(loaded);
  targets_ = Index<FileId>(nodes_.size(), targets);
  loaded_ = Index<FileId>(program.units().size(), loaded);
  for (auto& pair : loaded) pair = {pair.second, FileId(pair.first)};
  loaders_ = Index<FileId>(program.units().size(), loaded);
}

std::span<const FileId> Imports::targets(NodeId import) const {
  return targets_[static_cast<uint32_t>(std::ranges::lower_bound(nodes_, import) - nodes_.begin())];
}

}  // namespace stallcheck::link
