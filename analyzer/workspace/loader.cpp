#include "workspace/loader.h"

#include <algorithm>
#include <atomic>

#include "cxx_driver/driver.h"
#include "ir/serialize.h"
#include "js/outline.h"
#include "link/file_roles.h"
#include "source/files.h"
#include "source/stamp.h"
#include "support/bytes.h"
#include "support/error.h"
#include "support/parallel.h"
#include "workspace/mirror.h"

namespace stallcheck::workspace {
namespace {

// A tree takes about three times the bytes of its text. The largest files are the slowest to parse again.
constexpr size_t kMostTextWithSyntax = size_t{16} << 20;

Problem unreadable(const std::string& name, const std::string& failure) {
  return {name, 1, "not analysed: " + failure};
}

cache::Key keyOfModule(std::string_view name, std::string_view bytes) {
  return cache::keyOf({"script", name.substr(std::min(name.find_last_of("./"), name.size())), bytes});
}

cxx_driver::Result summariseCxx(cxx_driver::Request request, const Overlays& overlays) {
  if (overlays.empty()) return cxx_driver::summarise(request);
  Mirror mirror(request.root);
  for (const std::string& name : request.files) {
    const auto overlay = overlays.find(name);
    mirror.write(name,
                 overlay == overlays.end() ? source::readFile(request.root / name).bytes : overlay->second->bytes());
  }
  if (const auto database = cxx_driver::databaseFor(request); database && std::filesystem::exists(*database)) {
    const std::filesystem::path copy = mirror.writeDatabase(*database);
    if (!request.buildFolder.empty()) request.buildFolder = copy;
  }
  mirror.linkTheRest();
  request.root = mirror.root();
  return cxx_driver::summarise(request);
}

// By its own name or that of a folder. For a test, that has to be a folder of tests.
bool isAskedFor(const std::string& name, bool isTest, const Tree& tree) {
  const auto asksForIt = [&](const std::string& folder) {
    return !folder.empty() && source::isWithin(name, folder) &&
           (!isTest || link::judgeFileName(folder + "/index.js") >= link::FileName::InTests);
  };
  return tree.named.contains(name) || (tree.overlays.contains(name) && !tree.isCommitted) ||
         std::ranges::any_of(tree.namedFolders, asksForIt);
}

}  // namespace

void Loader::distrustDisk() {
  for (Script& script : scripts_) script.isAsOnDisk = false;
  cxx_.reset();
}

Program Loader::load(const Tree& tree) {
  Program program = loadScripts(tree);
  const Program& cxx = loadCxx(tree);
  const auto firstCxx = program.files.insert(program.files.end(), cxx.files.begin(), cxx.files.end());
  std::ranges::inplace_merge(program.files, firstCxx, {},
                             [](const Program::File& file) -> auto& { return file.unit.path; });
  program.problems.insert(program.problems.end(), cxx.problems.begin(), cxx.problems.end());
  return program;
}

Program Loader::loadScripts(const Tree& tree) {
  std::vector<Script> earlier = std::exchange(scripts_, {});
  auto known = earlier.begin();
  for (const std::string& name : tree.files) {
    while (known != earlier.end() && known->name < name) ++known;
    if (isCxx(name)) continue;
    scripts_.push_back(known != earlier.end() && known->name == name ? std::move(*known++) : Script{.name = name});
  }

  const auto empty = std::make_shared<const ir::Module>(js::lower("empty.js", ""));
  const auto noText = std::make_shared<const source::Text>("");
  Program program{.files = std::vector<Program::File>(scripts_.size())};
  options_.onProgress(0, scripts_.size());
  parallelFor(scripts_.size(), options_.jobs, [&](size_t index) {
    Script& script = scripts_[index];
    const bool isTest = link::judgeFileName(script.name) >= link::FileName::InTests;
    const bool isAsked = isAskedFor(script.name, isTest, tree);
    if (isTest && !isAsked) {
      program.files[index] = {{.path = script.name, .module = empty}, noText, Program::Depth::Unread};
      return;
    }
    read(script, tree);
    // An Astro file's markup and scripts for the browser would mislead the outline.
    program.files[index] = {{.path = script.name, .module = script.outline},
                            script.text,
                            Program::Depth::Outlined,
                            isAsked || script.name.ends_with(".astro")};
  });
  std::erase_if(program.files, [&](const Program::File& file) {
    if (!file.text) program.problems.push_back(unreadable(file.unit.path, scriptNamed(file.unit.path).failure));
    if (file.text && !file.unit.module) ++program.minifiedFiles;
    return !file.unit.module;
  });
  options_.onStageEnd("read");
  return program;
}

Loader::Script& Loader::scriptNamed(const std::string& name) {
  return *std::ranges::lower_bound(scripts_, name, {}, &Script::name);
}

void Loader::complete(Program& program, std::span<const uint32_t> files, const Tree& tree) {
  // Large files first, so that no thread is left with one at the end.
  std::vector<uint32_t> bySize(files.begin(), files.end());
  std::ranges::sort(bySize, std::greater{}, [&](uint32_t file) { return program.files[file].text->size(); });
  size_t withSyntax = 0;
  for (size_t bytes = 0; options_.keepsSyntax && withSyntax < bySize.size() && bytes < kMostTextWithSyntax;)
    bytes += program.files[bySize[withSyntax++]].text->size();
  std::atomic<size_t> done = 0;
  parallelFor(bySize.size(), options_.jobs, [&](size_t index) {
    Program::File& file = program.files[bySize[index]];
    Script& script = scriptNamed(file.unit.path);
    if (std::exchange(file.depth, Program::Depth::Parsed) == Program::Depth::Unread) read(script, tree);
    if (script.outline && !script.module) lower(script, tree, index < withSyntax);
    if (script.outline) std::tie(file.unit.module, file.text) = std::tie(script.module, script.text);
    options_.onProgress(++done, bySize.size());
  });
  for (const uint32_t file : files) {
    if (const Script& script = scriptNamed(program.files[file].unit.path); !script.text)
      program.problems.push_back(unreadable(script.name, script.failure));
  }
}

bool Loader::hasText(const std::string& name, const source::Text& text, const Tree& tree) {
  Script& script = scriptNamed(name);
  read(script, tree);
  return script.text && (script.text.get() == &text || script.text->bytes() == text.bytes());
}

const js::Tree* Loader::syntaxOf(const std::string& name, const source::Text& text) const {
  const auto script = std::ranges::lower_bound(scripts_, name, {}, &Script::name);
  return script != scripts_.end() && script->text.get() == &text ? script->syntax.get() : nullptr;
}

// Under a file's stamp, the cache has the key of its module and then its outline, which a minified file lacks.
void Loader::read(Script& script, const Tree& tree) const {
  const bool mayGoUnread = options_.isShortRun && cache_.enabled() && !script.text &&
                           !tree.overlays.contains(script.name) && !tree.named.contains(script.name);
  const std::optional<source::Stamp> stamp =
      mayGoUnread ? source::stampOf(options_.root.native() + '/' + script.name) : std::nullopt;
  if (!stamp) return readText(script, tree);
  const cache::Key byStamp = cache::keyOf({"stamp", script.name, stamp->bytes});
  if (recall(script, byStamp, stamp->size)) return;
  readText(script, tree);
  if (!script.text || !stamp->isSettled) return;
  std::string entry;
  ByteWriter writer(entry);
  writer.value(script.key);
  writer.array(script.outline ? ir::serialize(*script.outline) : "");
  cache_.store(byStamp, entry);
}

bool Loader::recall(Script& script, cache::Key byStamp, size_t size) const {
  const std::optional<std::string> stored = cache_.load(byStamp);
  if (!stored) return false;
  ByteReader reader(*stored);
  std::string outlineBytes;
  reader.value(script.key);
  reader.array(outlineBytes);
  std::optional<ir::Module> outline = ir::deserialize(outlineBytes);
  if (!reader.usedExactly() || (!outline && !outlineBytes.empty())) return false;
  if (outline) script.outline = std::make_shared<ir::Module>(std::move(*outline));
  const auto readLate = [&root = options_.root, name = script.name, key = script.key] {
    std::string bytes = source::readFile(root / name).bytes;
    if (keyOfModule(name, bytes) != key) throw UserError(name + " changed while it was being checked; run again");
    return bytes;
  };
  script.text = std::make_shared<source::Text>(readLate, size);
  script.isAsOnDisk = true;
  return true;
}

// What was made of the same text stays.
void Loader::readText(Script& script, const Tree& tree) const {
  std::shared_ptr<const source::Text> text = script.text;
  const auto overlay = tree.overlays.find(script.name);
  if (overlay != tree.overlays.end()) {
    text = overlay->second;
  } else if (!script.isAsOnDisk || !text) {
    source::Contents contents = source::readFile(options_.root / script.name);
    script.failure = std::move(contents.failure);
    text = script.failure.empty() ? std::make_shared<source::Text>(std::move(contents.bytes)) : nullptr;
  }
  script.isAsOnDisk = overlay == tree.overlays.end();
  if (text && text->size() > source::kMaxFileBytes) {
    text.reset();
    script.failure = source::kTooLarge;
  }
  if (text != script.text && (!text || !script.text || text->bytes() != script.text->bytes()))
    std::tie(script.text, script.outline, script.module, script.syntax) = std::tuple(text, nullptr, nullptr, nullptr);
  if (!text || script.outline) return;
  if (cache_.enabled()) script.key = keyOfModule(script.name, text->bytes());
  if (tree.named.contains(script.name) || !source::isMinified(text->bytes()))
    script.outline = std::make_shared<ir::Module>(js::outline(text->bytes()));
}

void Loader::lower(Script& script, const Tree& tree, bool keepsSyntax) const {
  const std::optional<std::string> stored = cache_.load(script.key);
  std::optional<ir::Module> module = stored ? ir::deserialize(*stored) : std::nullopt;
  if (!module) {
    module = js::lower(script.name, script.text->bytes(), keepsSyntax ? &script.syntax : nullptr);
    // Unsaved text changes with each keystroke and would only fill the cache.
    if (cache_.enabled() && (script.isAsOnDisk || tree.isCommitted)) cache_.store(script.key, ir::serialize(*module));
  }
  script.module = std::make_shared<ir::Module>(std::move(*module));
}

const Program& Loader::loadCxx(const Tree& tree) {
  Tree part;
  std::ranges::copy_if(tree.files, std::inserter(part.files, part.files.end()), isCxx);
  for (const auto& overlay : tree.overlays) {
    if (part.files.contains(overlay.first)) part.overlays.insert(overlay);
  }
  if (part.files.empty()) cxx_.emplace();
  if (part.files.empty() || (cxx_ && part.files == cxxTree_.files && part.overlays == cxxTree_.overlays)) {
    cxxTree_ = std::move(part);
    return *cxx_;
  }

  cxx_driver::Request request{.root = options_.root,
                              .files = {part.files.begin(), part.files.end()},
                              .buildFolder = options_.buildFolder,
                              .jobs = options_.jobs,
                              .cache = cache_.enabled() ? &cache_ : nullptr,
                              .onProgress = options_.onProgress};
  std::ranges::set_intersection(part.files, tree.named, std::back_inserter(request.named));
  cxx_driver::Result result = summariseCxx(std::move(request), part.overlays);

  Program program{.problems = std::move(result.problems)};
  for (ir::Unit& unit : result.units) {
    if (const auto overlay = part.overlays.find(unit.path); overlay != part.overlays.end()) {
      program.files.push_back({std::move(unit), overlay->second});
    } else if (source::Contents contents = source::readFile(options_.root / unit.path); contents.failure.empty()) {
      program.files.push_back({std::move(unit), std::make_shared<source::Text>(std::move(contents.bytes))});
    } else {
      program.problems.push_back(unreadable(unit.path, contents.failure));
    }
  }
  cxx_ = std::move(program);
  cxxTree_ = std::move(part);
  options_.onStageEnd("clang");
  return *cxx_;
}

}  // namespace stallcheck::workspace
