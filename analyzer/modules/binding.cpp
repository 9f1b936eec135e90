#include "modules/binding.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "modules/paths.h"
#include "support/parallel.h"

namespace stallcheck::modules {
namespace {

using ir::Kind;
using ir::kNone;

constexpr std::string_view kAutoImportsModule = "#imports";

struct Export {
  uint32_t file;
  std::string name;
};
using ExportsByName = std::map<std::string, Export, std::less<>>;

// A default export goes by its file's name, in camel case.
std::string nameOfDefault(std::string_view path) {
  const std::string_view stem = path.substr(0, path.rfind('.'));
  std::string name;
  bool startsWord = false;
  for (const char letter : lastPartOf(lastPartOf(stem) == "index" ? parentOf(stem) : stem)) {
    const bool separates = letter == '-' || letter == '_' || letter == '.';
    if (!separates) name += startsWord ? static_cast<char>(std::toupper(static_cast<unsigned char>(letter))) : letter;
    startsWord = separates && !name.empty();
  }
  return name;
}

void addExports(const Resolver& resolver, std::span<const ir::Unit> units, uint32_t first, ExportsByName& exports) {
  std::set<uint32_t> seen{first};
  for (std::vector<uint32_t> pending{first}; !pending.empty();) {
    const uint32_t file = pending.back();
    pending.pop_back();
    const ir::Module& module = *units[file].module;
    const std::vector<ir::Node>& nodes = module.nodes;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      if (nodes[node].kind == Kind::ExportAll && nodes[node + 1].value != kNone) {
        const uint32_t other = resolver.resolve(file, module.text(nodes[node + 1].value));
        if (other != kNone && seen.insert(other).second) pending.push_back(other);
      }
      if (nodes[node].kind != Kind::Member || nodes[node + 1].kind != Kind::Exports) continue;
      const std::string name(module.text(nodes[node].value));
      if (name != "default" || file == first)
        exports[name == "default" ? nameOfDefault(units[file].path) : name] = {file, name};
    }
  }
}

class Binder {
 public:
  Binder(const Resolver& resolver, std::span<const ir::Unit> units, uint32_t file, const ExportsByName* automatic)
      : resolver_(resolver), units_(units), file_(file), original_(*units[file].module), automatic_(automatic) {}

  // Null when nothing had to change.
  std::shared_ptr<const ir::Module> run() && {
    const std::vector<ir::Node>& nodes = original_.nodes;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      if (nodes[node].kind == Kind::Import && nodes[node].value != kNone) bindImport(node);
      if (nodes[node].kind == Kind::Global && automatic_ != nullptr) bindGlobal(node);
    }
    if (!declarations_.empty()) prependDeclarations();
    return std::move(copy_);
  }

 private:
  ir::Module& copy() {
    if (!copy_) copy_ = std::make_shared<ir::Module>(original_);
    return *copy_;
  }

  uint32_t intern(std::string_view text) {
    ir::Module& module = copy();
    if (strings_.empty()) {
      for (uint32_t index = 0; index < module.stringEnds.size(); ++index) strings_.emplace(module.text(index), index);
    }
    const auto [entry, isNew] = strings_.try_emplace(std::string(text), module.stringEnds.size());
    if (isNew) module.stringEnds.push_back(static_cast<uint32_t>(module.characters.append(text).size()));
    return entry->second;
  }

  uint32_t specifierOf(uint32_t file) {
    const std::filesystem::path folder = std::filesystem::path("/" + units_[file_].path).parent_path();
    return intern("./" + std::filesystem::path("/" + units_[file].path).lexically_relative(folder).generic_string());
  }

  [[nodiscard]] const Export* automaticExport(uint32_t name) const {
    const auto found = automatic_->find(original_.text(name));
    return found == automatic_->end() || found->second.file == file_ ? nullptr : &found->second;
  }

  void bindImport(uint32_t node) {
    const ir::Node& import = original_.nodes[node];
    const std::string_view specifier = original_.text(import.value);
    if (isRelative(specifier)) return;
    if (const ir::Node& parent = original_.nodes[node - 1];
        automatic_ != nullptr && specifier == kAutoImportsModule && parent.kind == Kind::Member) {
      if (const Export* found = automaticExport(parent.value)) {
        copy().nodes[node - 1].value = intern(found->name);
        copy().nodes[node].value = specifierOf(found->file);
        return;
      }
    }
    // Each name of an import statement has a node of its own.
    const std::pair key(import.value, import.flags & (ir::kRequire | ir::kDynamic));
    if (key != lastImport_) lastSpecifier_ = rewritten(specifier, import.flags);
    lastImport_ = key;
    if (lastSpecifier_ != kNone) copy().nodes[node].value = lastSpecifier_;
  }

  uint32_t rewritten(std::string_view specifier, uint16_t flags) {
    const auto [file, library] = resolver_.resolve(file_, specifier, flags);
    const bool differs = !resolver_.isUsual(file_, flags) && file != resolver_.resolve(file_, specifier);
    if (file != kNone) return differs ? specifierOf(file) : kNone;
    if (library.empty() && !differs) return kNone;
    return intern(std::string(specifier).append(ir::kAliasMark).append(library));
  }

  void bindGlobal(uint32_t node) {
    const uint32_t name = original_.nodes[node].value;
    const Export* found = automaticExport(name);
    if (found == nullptr) return;
    const auto [entry, isNew] = variables_.try_emplace(name, copy().variables.size());
    if (isNew) {
      copy().variables.push_back({.name = name});
      const auto after = static_cast<uint32_t>(kFirstStatement + declarations_.size() + 4);
      declarations_.insert(declarations_.end(),
                           {{.kind = Kind::Assign, .flags = ir::kDeclaration, .after = after},
                            {.kind = Kind::Variable, .value = entry->second, .after = after - 2},
                            {.kind = Kind::Member, .value = intern(found->name), .after = after},
                            {.kind = Kind::Import, .value = specifierOf(found->file), .after = after}});
    }
    ir::Node& use = copy().nodes[node];
    use.kind = Kind::Variable;
    use.value = entry->second;
  }

  void prependDeclarations() {
    std::vector<ir::Node>& nodes = copy().nodes;
    for (ir::Node& node : nodes) node.after += static_cast<uint32_t>(declarations_.size());
    nodes.insert(nodes.begin() + kFirstStatement, declarations_.begin(), declarations_.end());
  }

  static constexpr uint32_t kFirstStatement = 2;  // after the file's Function and its Block

  const Resolver& resolver_;
  std::span<const ir::Unit> units_;
  uint32_t file_;
  const ir::Module& original_;
  const ExportsByName* automatic_;
  std::shared_ptr<ir::Module> copy_;
  ByPath<uint32_t> strings_;
  std::map<uint32_t, uint32_t> variables_;  // by name
  std::vector<ir::Node> declarations_;
  std::pair<uint32_t, int> lastImport_{kNone, 0};
  uint32_t lastSpecifier_ = kNone;
};

}  // namespace

void bindImports(const Resolver& resolver, std::span<ir::Unit> units, unsigned jobs) {
  const std::vector<AutoImported> applications = resolver.autoImported();
  std::vector<ExportsByName> exports(applications.size());
  std::vector<const ExportsByName*> automatic(units.size());
  for (size_t index = 0; index < applications.size(); ++index) {
    for (const uint32_t file : applications[index].files) addExports(resolver, units, file, exports[index]);
    // A layer is part of the application around it, whose names it shares.
    for (const uint32_t file : applications[index].importers) {
      if (automatic[file] != nullptr) exports[index].insert(automatic[file]->begin(), automatic[file]->end());
    }
    for (const uint32_t file : applications[index].importers) automatic[file] = &exports[index];
  }
  parallelFor(units.size(), jobs, [&](size_t index) {
    const auto file = static_cast<uint32_t>(index);
    ir::Unit& unit = units[file];
    resolver.describe(file, unit);
    if (unit.module->language != ir::Language::JavaScript) return;
    if (auto bound = Binder(resolver, units, file, automatic[file]).run()) unit.module = std::move(bound);
  });
}

}  // namespace stallcheck::modules
