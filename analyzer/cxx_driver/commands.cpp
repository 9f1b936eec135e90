#include "cxx_driver/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "cxx_driver/files.h"
#include "support/error.h"

namespace stallcheck::cxx_driver {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDatabaseName = "compile_commands.json";

bool isFile(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

// The root, build/, then the folders in which presets and editors build, by name.
std::optional<fs::path> findDatabase(const fs::path& root) {
  std::vector<fs::path> folders{root, root / "build"};
  for (const fs::path& parent : {root, root / "build", root / "out", root / "out/build"}) {
    std::error_code error;
    std::set<fs::path> children;
    for (const fs::directory_entry& child : fs::directory_iterator(parent, error)) children.insert(child.path());
    folders.insert(folders.end(), children.begin(), children.end());
  }
  for (const fs::path& folder : folders) {
    if (isFile(folder / kDatabaseName)) return folder / kDatabaseName;
  }
  return std::nullopt;
}

std::vector<std::string> flagLines(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> flags;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines >> std::ws, line);) {
    flags.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  }
  return flags;
}

// The compiler comes first, perhaps after a launcher such as ccache.
bool namesCxxCompiler(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (word.starts_with('-') || isSource(word)) break;
    if (fs::path(word).filename().string().find("++") != std::string::npos) return true;
  }
  return false;
}

// CMake writes these into the build folder, and they include the project's sources.
bool isUnityFile(std::string_view file) { return file.find("/Unity/unity_") != std::string_view::npos; }

}  // namespace

std::optional<fs::path> databaseFor(const Request& request) {
  const fs::path& chosen = request.buildFolder;
  return chosen.empty() ? findDatabase(request.root) : fs::absolute(isFile(chosen) ? chosen : chosen / kDatabaseName);
}

process::Command UnitCommand::forHelper(std::vector<std::string> helper) const {
  helper.insert(helper.end(), arguments.begin(), arguments.end());
  // That variable makes Clang's driver edit its own command line.
  return {
      .arguments = std::move(helper), .directory = directory, .environment = {{"CCC_OVERRIDE_OPTIONS", std::nullopt}}};
}

Commands::Commands(const Request& request, std::vector<Problem>& problems) : request_(request) {
  const auto isC = [](const std::string& file) { return file.ends_with(".c"); };
  const auto isCxx = [&](const std::string& file) { return isSource(file) && !isC(file); };
  onlyC_ = std::ranges::any_of(request.files, isC) && std::ranges::none_of(request.files, isCxx);

  loadDatabase(problems);
  if (database_.empty()) guessedIncludes_ = includes().guessFlags();
}

void Commands::loadDatabase(std::vector<Problem>& problems) {
  const std::optional<fs::path> path = databaseFor(request_);
  if (!path) return;
  const std::string name = nameUnder(request_.root, path->lexically_normal()).value_or(path->string());
  try {
    readDatabase(*path);
    if (database_.empty()) {
      problems.push_back({name, 1, "it lists no source of this project, so flags were guessed; generate it again"});
    }
  } catch (const std::exception& error) {
    if (!request_.buildFolder.empty()) throw UserError(fmt::format("-p: cannot read {}: {}", name, error.what()));
    database_.clear();
    problems.push_back({name, 1, fmt::format("not a compilation database, so flags were guessed: {}", error.what())});
  }
}

void Commands::readDatabase(const fs::path& path) {
  const std::optional<std::string> text = readFile(path);
  if (!text) throw std::runtime_error("no such file; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  const nlohmann::json entries = nlohmann::json::parse(*text);
  if (!entries.is_array()) throw std::runtime_error("expected a list of commands");
  const std::set<std::string_view> wanted(request_.files.begin(), request_.files.end());
  for (const nlohmann::json& entry : entries) {
    const fs::path directory = path.parent_path() / entry.at("directory").get<std::string>();
    std::error_code error;
    const fs::path source = fs::weakly_canonical(directory / entry.at("file").get<std::string>(), error);
    const std::optional<std::string> file = nameUnder(request_.root, source);
    if (!file || !isSource(*file) || !(wanted.contains(*file) || isUnityFile(*file))) continue;
    const std::vector<std::string> words = entry.contains("arguments")
                                               ? entry.at("arguments").get<std::vector<std::string>>()
                                               : splitCommand(entry.at("command").get<std::string>());
    database_.try_emplace(
        *file, Entry{fs::is_directory(directory, error) ? directory : request_.root,
                     expandResponseFiles(words, directory), namesCxxCompiler(words) ? Dialect::Cxx : dialectOf(*file)});
  }
}

Dialect Commands::dialectOf(const std::string& file) const {
  return file.ends_with(".c") || (file.ends_with(".h") && onlyC_) ? Dialect::C : Dialect::Cxx;
}

std::vector<std::string> Commands::units() const {
  std::set<std::string> units;
  for (const auto& [file, entry] : database_) units.insert(file);
  for (const std::string& file : database_.empty() ? request_.files : request_.named) {
    if (isSource(file)) units.insert(file);
  }
  return {units.begin(), units.end()};
}

const Commands::Entry& Commands::nearestEntry(const std::string& file) const {
  const auto closeness = [&](const auto& listed) {
    const auto shared = std::ranges::mismatch(file, listed.first).in1 - file.begin();
    return std::pair(listed.second.dialect == dialectOf(file), shared);
  };
  return std::ranges::max_element(database_, {}, closeness)->second;
}

UnitCommand Commands::commandFor(const std::string& file) const {
  if (const auto listed = database_.find(file); listed != database_.end()) {
    const Entry& entry = listed->second;
    return {file, entry.directory, clangArguments(entry.words, entry.dialect, false)};
  }
  if (!database_.empty()) {
    const Entry& entry = nearestEntry(file);
    return {file, entry.directory, clangArguments(entry.words, dialectOf(file), false)};
  }
  for (fs::path folder = file; !folder.empty();) {
    folder = folder.parent_path();
    if (const std::optional<std::string> text = readFile(request_.root / folder / "compile_flags.txt")) {
      return {file, request_.root / folder, clangArguments(flagLines(*text), dialectOf(file), true)};
    }
  }
  return {file, request_.root, clangArguments(guessedIncludes_, dialectOf(file), true)};
}

}  // namespace stallcheck::cxx_driver
