#include "workspace/analysis.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "modules/binding.h"
#include "source/files.h"

namespace stallcheck::workspace {
namespace {

constexpr size_t kShortHashDigits = 16;

std::vector<std::string> pathsOf(const Program& program) {
  std::vector<std::string> paths;
  paths.reserve(program.files.size());
  for (const Program::File& file : program.files) paths.push_back(file.unit.path);
  return paths;
}

std::tuple<uint32_t, uint32_t, uint32_t> keyOf(const Location& location) {
  return {location.file, location.span.begin, location.span.end};
}

}  // namespace

Analysis::Analysis(Program program, const modules::Layout& layout, const Completion& complete, EngineOptions options)
    : program_(std::move(program)),
      paths_(pathsOf(program_)),
      resolver_(layout, paths_),
      imports_(resolver_, paths_.size()),
      resolve_(std::bind_front(&ImportTable::resolve, &imports_)) {
  parseWhatIsNeeded(program_, resolver_, imports_, options, complete);
  for (const std::string& name : layout.manifests) {
    if (!name.ends_with(".prisma")) continue;
    const std::optional<std::string> text = layout.textOf ? layout.textOf(name) : std::nullopt;
    source::Contents contents = text ? source::Contents{*text} : source::readFile(layout.root / name);
    if (!contents.failure.empty()) program_.problems.push_back({name, 1, "cannot be read: " + contents.failure});
    options.prismaSchemas.push_back({name, std::move(contents.bytes)});
  }
  while (!engine_) {
    units_.clear();
    for (const Program::File& file : program_.files) units_.push_back(file.unit);
    modules::bindImports(resolver_, units_, options.jobs);
    try {
      engine_.emplace(units_, resolve_, options);
    } catch (const OutlinesNeeded& needed) {
      std::vector<uint32_t> files;
      for (const std::string& path : needed.paths) files.push_back(fileNamed(path));
      parseWithImports(program_, std::move(files), imports_, options.jobs, complete);
    }
  }
}

report::Place Analysis::placeOf(const Location& location) const {
  const Program::File& file = program_.files[location.file];
  return {.file = file.unit.path,
          .begin = file.text->positionOf(location.span.begin),
          .end = file.text->positionOf(std::max(location.span.begin, location.span.end)),
          .span = location.span,
          .text = file.text};
}

std::vector<report::Step> Analysis::stepsOf(const std::vector<Step>& steps) const {
  std::vector<report::Step> placed;
  placed.reserve(steps.size());
  for (const Step& step : steps) placed.push_back({placeOf(step.location), step.message});
  return placed;
}

report::Entry Analysis::entryOf(const EntryPoint& entry) const {
  return {.kind = entry.kind,
          .name = entry.name,
          .framework = entry.framework,
          .place = placeOf(entry.location),
          .exposure = entry.exposure};
}

report::Finding Analysis::findingOf(const Finding& finding) const {
  return {.rule = finding.rule,
          .severity = finding.severity,
          .place = placeOf(finding.location),
          .message = finding.message,
          .help = finding.help,
          .labels = stepsOf(finding.labels),
          .entry = finding.entry ? std::optional(entryOf(*finding.entry)) : std::nullopt,
          .trace = stepsOf(finding.trace),
          .cost = finding.cost,
          .witness = finding.witness,
          .extentKind = finding.extent.kind,
          .extent = placeOf(finding.extent.place),
          .evidence = finding.evidence,
          .lowered = finding.lowered,
          .stallMs = finding.stallMs,
          .api = finding.api,
          .function = finding.function,
          .weightMs = finding.weightMs,
          .cheap = finding.cheap,
          .scansArray = finding.scansArray};
}

report::Route Analysis::routeOf(const RouteCost& cost) const {
  report::Route route{.entry = entryOf(cost.entry),
                      .stallMs = cost.stallMs,
                      .growth = cost.growth,
                      .formula = cost.formula,
                      .budgetReachedAt = cost.budgetReachedAt,
                      .unit = cost.unit};
  for (const RouteCost::Size& size : cost.sizes) {
    route.sizes.push_back(
        {size.name, size.origin, size.unit, size.expected, size.max, size.judgedAt, placeOf(size.source)});
  }
  for (const RouteCost::Term& term : cost.terms)
    route.terms.push_back({placeOf(term.location), term.ns, term.factors, term.ms, stepsOf(term.trace)});
  return route;
}

// Like a fingerprint, an id holds no line or layout.
Analysis::Groups Analysis::groups() const {
  std::map<Groups::key_type, size_t> members;
  for (const Finding& finding : engine_->findings()) {
    if (finding.cause) ++members[keyOf(*finding.cause)];
  }
  Groups ids;
  std::map<std::pair<uint32_t, std::string>, size_t> twins;
  for (const auto& [cause, count] : members) {
    const auto [file, begin, end] = cause;
    const std::string_view bytes = program_.files[file].text->bytes();
    std::string code(bytes.substr(std::min<size_t>(begin, bytes.size()), end - begin));
    std::erase_if(code, [](char letter) { return std::string_view(" \t\r\n,;'\"").find(letter) != std::string::npos; });
    const std::string occurrence = std::to_string(twins[{file, code}]++);
    if (count > 1)
      ids[cause] = cache::toHex(cache::keyOf({paths_[file], code, occurrence})).substr(0, kShortHashDigits);
  }
  return ids;
}

std::vector<report::Finding> Analysis::findings() const {
  const Groups byCause = groups();
  std::vector<report::Finding> findings;
  findings.reserve(engine_->findings().size());
  // Twins out of focus are counted too, so that PATH changes no fingerprint.
  std::map<std::pair<uint32_t, cache::Key>, size_t> twins;
  for (const Finding& finding : engine_->findings()) {
    const cache::Key code = cache::keyOf({finding.rule, finding.function, finding.shape});
    const size_t occurrence = twins[{finding.location.file, code}]++;
    if (!finding.inFocus) continue;
    report::Finding& placed = findings.emplace_back(findingOf(finding));
    placed.code = cache::toHex(code).substr(0, kShortHashDigits);
    placed.fingerprint =
        cache::toHex(cache::keyOf({placed.place.file, cache::toHex(code), std::to_string(occurrence)}));
    const auto group = finding.cause ? byCause.find(keyOf(*finding.cause)) : byCause.end();
    if (group != byCause.end()) placed.group = group->second;
  }
  return findings;
}

std::vector<Problem> Analysis::problems() const {
  std::vector<Problem> problems = program_.problems;
  const auto add = [&](const Program::File& file, uint32_t offset, const std::string& message) {
    problems.push_back({file.unit.path, file.text->lineOf(offset), message});
  };
  for (const Program::File& file : program_.files) {
    for (const ir::Problem& problem : file.unit.module->problems) add(file, problem.offset, problem.message);
  }
  for (const auto& [location, message, failsStrict] : engine_->problems()) {
    if (location == Location{}) {
      problems.push_back({"", 1, message, failsStrict});  // of the whole run, so PATH must not hide it
    } else {
      add(program_.files[location.file], location.span.begin, message);
    }
  }
  problems.insert(problems.end(), resolver_.problems().begin(), resolver_.problems().end());
  return problems;
}

report::Report Analysis::report() const {
  std::vector<const EntryPoint*> entries;
  for (const EntryPoint& entry : engine_->entryPoints()) entries.push_back(&entry);
  std::ranges::sort(entries, {}, [](const EntryPoint* entry) {
    return std::tie(entry->location.file, entry->location.span.begin, entry->name, entry->kind, entry->framework);
  });
  report::Report report{.findings = findings(),
                        .problems = problems(),
                        .files = program_.files.size(),
                        .minifiedFiles = program_.minifiedFiles,
                        .unresolvedCalls = engine_->unresolvedCalls()};
  for (const FileReach& file : engine_->reach()) {
    report.serverFunctions += file.functions;
    report.reachedFunctions += file.reached;
  }
  report.entries.reserve(entries.size());
  for (const EntryPoint* entry : entries) report.entries.push_back(entryOf(*entry));
  for (const RouteCost& cost : engine_->routeCosts()) report.routes.push_back(routeOf(cost));
  return report;
}

std::vector<report::UnreachedFolder> Analysis::unreached(
    const std::function<bool(const std::string&)>& isWanted) const {
  std::map<std::string, report::UnreachedFolder> byFolder;
  for (const FileReach& file : engine_->reach()) {
    const std::string& path = paths_[file.place.file];
    if (!isWanted(path)) continue;
    report::UnreachedFolder& folder = byFolder[path.substr(0, path.rfind('/') + 1)];
    folder.functions += file.functions;
    folder.unreached += file.functions - file.reached;
    std::ranges::move(stepsOf(file.unreached), std::back_inserter(folder.outermost));
  }
  std::vector<report::UnreachedFolder> folders;
  for (auto& [prefix, folder] : byFolder) {
    if (folder.unreached == 0) continue;
    folder.folder = prefix.empty() ? "." : prefix.substr(0, prefix.size() - 1);
    folder.glob = prefix.empty() ? "/" : "";
    for (const char letter : prefix) {
      if (std::string_view("[]{}*?\\").find(letter) != std::string_view::npos) folder.glob += '\\';
      folder.glob += letter;
    }
    folder.glob += "*.*";
    folders.push_back(std::move(folder));
  }
  std::ranges::stable_sort(folders, std::greater(), &report::UnreachedFolder::unreached);
  return folders;
}

std::map<std::string, std::vector<uint32_t>> Analysis::servingFunctions() const {
  std::map<std::string, std::vector<uint32_t>> byFile;
  for (const FileReach& file : engine_->reach()) {
    for (const Location& function : file.serving) byFile[paths_[file.place.file]].push_back(function.span.begin);
  }
  return byFile;
}

uint32_t Analysis::fileNamed(const std::string& name) const {
  const auto found = std::ranges::lower_bound(paths_, name);
  return found == paths_.end() || *found != name ? ir::kNone : static_cast<uint32_t>(found - paths_.begin());
}

bool Analysis::hasNoFunction(const std::string& name) const {
  const uint32_t file = fileNamed(name);
  return file != ir::kNone && program_.files[file].depth != Program::Depth::Outlined &&
         units_[file].module->functions.size() == 1;  // the file's own
}

std::vector<std::string> Analysis::importedBy(const std::string& name) const {
  std::vector<std::string> names;
  std::set<uint32_t> seen{fileNamed(name), ir::kNone};
  for (std::vector<uint32_t> pending{fileNamed(name)}; !pending.empty() && pending.back() != ir::kNone;) {
    const uint32_t from = pending.back();
    pending.pop_back();
    ir::eachImport(*units_[from].module, [&](std::string_view specifier, auto&) {
      const uint32_t file = resolve_(from, specifier);
      if (seen.insert(file).second && hasNoFunction(names.emplace_back(paths_[file]))) pending.push_back(file);
    });
  }
  return names;
}

std::optional<report::Why> Analysis::why(const std::string& name, uint32_t line) const {
  const uint32_t file = fileNamed(name);
  if (file == ir::kNone) return std::nullopt;
  const source::Text& text = *program_.files[file].text;
  if (line == 0 || line > text.lineCount()) return std::nullopt;

  const uint32_t begin = text.lineStart(line);
  const auto length = static_cast<uint32_t>(text.lineText(line).size());
  const std::optional<Explanation> explanation = engine_->why({file, {begin, begin + length}});
  if (!explanation) return std::nullopt;
  return report::Why{.line = placeOf({file, {begin, begin}}),
                     .when = explanation->when,
                     .entry = explanation->entry ? std::optional(entryOf(*explanation->entry)) : std::nullopt,
                     .trace = stepsOf(explanation->trace),
                     .sizes = stepsOf(explanation->sizes),
                     .calls = stepsOf(explanation->calls)};
}

}  // namespace stallcheck::workspace
