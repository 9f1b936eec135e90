#include "cxx_driver/preambles.h"

#include <algorithm>
#include <cctype>
#include <fstream>

#include "cxx_driver/files.h"
#include "process/process.h"

namespace stallcheck::cxx_driver {
namespace {

// With fewer, compiling the preamble costs more than it saves.
constexpr size_t kLeastUnits = 4;

std::set<std::string> mentionedIn(const Preambles::Preamble& preamble, const std::filesystem::path& root,
                                  const std::set<std::string>& names) {
  const std::set<std::string, std::less<>> wanted(names.begin(), names.end());
  const auto isLetter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  std::set<std::string> found;
  for (const UnitReport::Input& input : names.empty() ? std::span<const UnitReport::Input>() : preamble.inputs) {
    const std::string text = readFile(root / input.path).value_or("");
    for (auto start = std::ranges::find_if(text, isLetter); start != text.end();) {
      const auto end = std::find_if_not(start, text.end(), isLetter);
      if (wanted.contains(std::string_view(start, end))) found.emplace(start, end);
      start = std::find_if(end, text.end(), isLetter);
    }
  }
  return found;
}

}  // namespace

Preambles::Preambles(const Request& request, Commands& commands, std::filesystem::path helper,
                     const std::vector<std::string>& units)
    : request_(request), helper_(std::move(helper)) {
  std::map<std::pair<std::filesystem::path, std::vector<std::string>>, std::vector<std::string>> byFlags;
  for (const std::string& unit : units) {
    const UnitCommand command = commands.commandFor(unit);
    if (command.arguments[1] == "c++") byFlags[{command.directory, command.arguments}].push_back(unit);
  }
  for (const auto& [flags, group] : byFlags) {
    if (group.size() < kLeastUnits) continue;
    std::map<std::string, std::set<std::string>> libraries;
    std::map<std::string, size_t> readers;
    for (const std::string& unit : group) {
      Includes::Libraries asked = commands.includes().librariesOf(unit);
      macros_[unit] = std::move(asked.macros);
      for (const std::string& header : libraries[unit] = std::move(asked.headers)) ++readers[header];
    }
    std::erase_if(readers, [&](const auto& header) { return header.second * 3 < group.size(); });
    if (readers.empty()) continue;
    if (!scratch_) scratch_.emplace(std::span<const EmbeddedFile>());
    const auto shared = std::make_shared<Shared>();
    shared->command = commands.commandFor(group[0]);
    shared->header = scratch_->path() / (std::to_string(byUnit_.size()) + ".h");
    std::ofstream text(shared->header);
    for (const auto& [header, count] : readers)
      text << "#if __has_include(<" << header << ">)\n#include <" << header << ">\n#endif\n";
    for (const auto& [unit, headers] : libraries) {
      if (std::ranges::none_of(headers, [&](const std::string& header) { return readers.contains(header); })) continue;
      byUnit_[unit] = shared;
      shared->macros.insert(macros_[unit].begin(), macros_[unit].end());
    }
  }
}

const Preambles::Preamble* Preambles::of(const std::string& unit) {
  const auto found = byUnit_.find(unit);
  if (found == byUnit_.end()) return nullptr;
  Shared& shared = *found->second;
  std::call_once(shared.compiled, [&] {
    const process::Result ended =
        process::run(shared.command.forHelper({helper_, "--precompile", request_.root, shared.header}));
    std::optional<UnitReport> report = ended.succeeded() ? decode(ended.out) : std::nullopt;
    if (report) shared.preamble = {shared.header.string() + ".pch", std::move(report->inputs)};
    shared.macros = mentionedIn(shared.preamble, request_.root, shared.macros);
  });
  const bool configures =
      std::ranges::any_of(macros_.at(unit), [&](const std::string& name) { return shared.macros.contains(name); });
  return shared.preamble.path.empty() || configures ? nullptr : &shared.preamble;
}

}  // namespace stallcheck::cxx_driver
