#include "workspace/loader.h"

#include <algorithm>
#include <atomic>

#include "cxx_driver/driver.h"
#include "ir/serialize.h"
#include "js/lower.h"
#include "link/file_roles.h"
#include "source/files.h"
#include "support/parallel.h"
#include "workspace/mirror.h"

namespace stallcheck::workspace {
namespace {

Problem unreadable(const std::string& name, const std::string& failure) {
  return {name, 1, "not analysed: " + failure};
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

// A test that was not asked for, by its own name or by that of a folder of tests.
bool mayWait(const std::string& name, const Tree& tree) {
  const auto asksForIt = [&](const std::string& folder) {
    return source::isWithin(name, folder) && link::judgeFileName(folder + "/index.js") >= link::FileName::InTests;
  };
  return link::judgeFileName(name) >= link::FileName::InTests && !tree.named.contains(name) &&
         !tree.overlays.contains(name) && std::ranges::none_of(tree.namedFolders, asksForIt);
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
  std::vector<Script> scripts;
  for (const std::string& name : tree.files) {
    if (!isCxx(name)) scripts.push_back({.name = name, .isDeferred = mayWait(name, tree)});
  }
  std::atomic<size_t> done = 0;
  options_.onProgress(done, scripts.size());
  parallelFor(scripts.size(), options_.jobs, [&](size_t index, unsigned) {
    if (!scripts[index].isDeferred) read(scripts[index], tree);
    if (scripts[index].isDeferred) keepEarlier(scripts[index]);
    if (!scripts[index].needsLowering) options_.onProgress(++done, scripts.size());
  });
  options_.onStageEnd("read");

  // Large files first, so that no thread is left with one at the end.
  std::vector<Script*> fresh;
  for (Script& script : scripts) {
    if (script.needsLowering) fresh.push_back(&script);
  }
  std::ranges::sort(fresh, std::greater{}, [](const Script* script) { return script->text->bytes().size(); });
  parallelFor(fresh.size(), options_.jobs, [&](size_t index, unsigned) {
    lower(*fresh[index]);
    options_.onProgress(++done, scripts.size());
  });
  scripts_ = std::move(scripts);
  options_.onStageEnd("parse");

  Program program;
  const auto empty = std::make_shared<const ir::Module>(js::lower("empty.js", ""));
  const auto noText = std::make_shared<const source::Text>("");
  for (const Script& script : scripts_) {
    if (script.isDeferred) {
      program.files.push_back({{.path = script.name, .module = empty}, noText, true});
    } else if (script.module) {
      program.files.push_back({{.path = script.name, .module = script.module}, script.text});
    } else if (script.text) {
      ++program.minifiedFiles;
    } else {
      program.problems.push_back(unreadable(script.name, script.failure));
    }
  }
  return program;
}

std::optional<Problem> Loader::complete(Program::File& file, const Tree& tree) {
  Script script{.name = file.unit.path};
  read(script, tree);
  if (script.needsLowering) lower(script);
  if (script.module) std::tie(file.unit.module, file.text) = std::tie(script.module, script.text);
  file.isDeferred = false;
  std::optional<Problem> problem = script.text ? std::nullopt : std::optional(unreadable(script.name, script.failure));
  *std::ranges::lower_bound(scripts_, file.unit.path, {}, &Script::name) = std::move(script);
  return problem;
}

// A test that was imported last time is likely to be again.
void Loader::keepEarlier(Script& script) const {
  const auto found = std::ranges::lower_bound(scripts_, script.name, {}, &Script::name);
  if (found == scripts_.end() || found->name != script.name) return;
  std::tie(script.text, script.module, script.isAsOnDisk) = std::tie(found->text, found->module, found->isAsOnDisk);
}

void Loader::read(Script& script, const Tree& tree) const {
  const auto found = std::ranges::lower_bound(scripts_, script.name, {}, &Script::name);
  const Script* earlier = found != scripts_.end() && found->name == script.name && found->text ? &*found : nullptr;
  const auto overlay = tree.overlays.find(script.name);
  script.isAsOnDisk = overlay == tree.overlays.end();
  if (!script.isAsOnDisk) {
    script.text = overlay->second;
  } else if (earlier != nullptr && earlier->isAsOnDisk) {
    script.text = earlier->text;
  } else {
    source::Contents contents = source::readFile(options_.root / script.name);
    script.failure = std::move(contents.failure);
    if (!script.failure.empty()) return;
    script.text = std::make_shared<source::Text>(std::move(contents.bytes));
  }

  const std::string_view bytes = script.text->bytes();
  if (earlier != nullptr && (earlier->text == script.text || earlier->text->bytes() == bytes)) {
    script.module = earlier->module;
  } else if (bytes.size() > source::kMaxFileBytes) {
    script.text.reset();
    script.failure = source::kTooLarge;
  } else if (tree.named.contains(script.name) || !source::isMinified(bytes)) {
    std::optional<ir::Module> module;
    if (cache_.enabled()) {
      script.key = cache::keyOf({"script", std::filesystem::path(script.name).extension().native(), bytes});
      if (const std::optional<std::string> stored = cache_.load(script.key)) module = ir::deserialize(*stored);
    }
    script.needsLowering = !module;
    if (module) script.module = std::make_shared<ir::Module>(std::move(*module));
  }
}

void Loader::lower(Script& script) const {
  script.module = std::make_shared<ir::Module>(js::lower(script.name, script.text->bytes()));
  // Unsaved text changes with each keystroke and would only fill the cache.
  if (cache_.enabled() && script.isAsOnDisk) cache_.store(script.key, ir::serialize(*script.module));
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
