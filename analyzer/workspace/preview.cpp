#include "workspace/preview.h"

#include <algorithm>
#include <ranges>

#include "js/lower.h"
#include "source/files.h"
#include "support/parallel.h"

namespace stallcheck::workspace {

Preview::Change Preview::changeBetween(std::string_view before, std::string_view after) {
  const size_t sameStart = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t begin = before.substr(0, sameStart).find_last_of("\r\n") + 1;
  const std::string_view oldRest = before.substr(begin);
  const std::string_view newRest = after.substr(begin);
  const size_t sameEnd =
      std::mismatch(oldRest.rbegin(), oldRest.rend(), newRest.rbegin(), newRest.rend()).first - oldRest.rbegin();
  const size_t kept = sameEnd - std::min(oldRest.substr(oldRest.size() - sameEnd).find_first_of("\r\n"), sameEnd);
  return {static_cast<uint32_t>(begin), static_cast<uint32_t>(before.size() - kept),
          static_cast<uint32_t>(after.size() - kept)};
}

// Reading a monorepo's other manifests takes as long as parsing the file, and they only lead to other files.
static modules::Layout layoutAround(const std::string& name, modules::Layout layout) {
  std::erase_if(layout.manifests, [&](const std::string& manifest) {
    return !source::isWithin(name, folderOf(manifest)) && !manifest.ends_with(".prisma");
  });
  return layout;
}

Preview::Preview(const Snapshot& snapshot, const Program::File& before, std::shared_ptr<const source::Text> text,
                 EngineOptions options, const Judge& judge)
    : name_(before.unit.path), text_(std::move(text)), change_(changeBetween(before.text->bytes(), text_->bytes())) {
  Program program{.files = {{{.path = name_}, text_}}};
  onLargeStack([&] { program.files[0].unit.module = std::make_shared<ir::Module>(js::lower(name_, text_->bytes())); });
  if (const auto serving = snapshot.servingFunctions.find(name_); serving != snapshot.servingFunctions.end()) {
    for (const uint32_t begin : serving->second) options.servingFunctions.push_back(change_.moved(begin));
    std::ranges::sort(options.servingFunctions);
  }
  analysis_.emplace(std::move(program), layoutAround(name_, *snapshot.layout), Completion(), std::move(options));
  report::Report alone = judge(*analysis_);

  std::map<std::string, report::Finding> edited;  // by fingerprint
  for (report::Finding finding :
       snapshot.findings | std::views::filter([&](auto& one) { return one.place.file == name_; })) {
    const bool isEdited = change_.replaces(finding.place.span.begin);
    move(finding.place);
    move(finding.extent);
    if (finding.entry) move(finding.entry->place);
    for (report::Step& step : finding.trace) move(step.place);
    for (report::Step& step : finding.labels) move(step.place);
    isEdited ? void(edited[finding.fingerprint] = finding) : findings_.push_back(std::move(finding));
  }
  for (report::Finding& finding : alone.findings) {
    if (!change_.brings(finding.place.span.begin) || snapshot.hidden.contains(finding.fingerprint)) continue;
    // The same code keeps what the whole project showed of it.
    if (const auto known = edited.find(finding.fingerprint); known != edited.end()) {
      known->second.place = finding.place;
      findings_.push_back(known->second);
      continue;
    }
    finding.entry.reset();
    finding.trace.clear();
    findings_.push_back(std::move(finding));
  }
  for (const ir::Problem& problem : analysis_->program().files[0].unit.module->problems)
    problems_.push_back({name_, text_->lineOf(problem.offset), problem.message});
}

void Preview::move(report::Place& place) const {
  if (place.file != name_) return;
  place.span = {change_.moved(place.span.begin), change_.moved(place.span.end)};
  place.begin = text_->positionOf(place.span.begin);
  place.end = text_->positionOf(place.span.end);
  place.text = text_;
}

std::optional<report::Why> Preview::why(uint32_t line) const {
  if (line == 0 || line > text_->lineCount() || !change_.brings(text_->lineStart(line))) return std::nullopt;
  std::optional<report::Why> why = analysis_->why(name_, line);
  if (!why) return why;
  why->when += ", judged by this file alone";
  why->entry.reset();
  why->trace.clear();
  std::ranges::copy_if(findings_, std::back_inserter(why->findings),
                       [&](const report::Finding& finding) { return finding.place.begin.line == line; });
  return why;
}

}  // namespace stallcheck::workspace
