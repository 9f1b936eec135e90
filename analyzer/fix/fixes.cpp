#include "fix/fixes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fix/kinds.h"
#include "fix/stored.h"
#include "support/parallel.h"

namespace stallcheck::fix {
namespace {

// The drafts of one group, and their findings.
struct Shared {
  Draft draft;
  std::vector<report::Finding*> findings;

  bool take(const Draft& other, report::Finding& finding) {
    // Notes are fixed only on request, so their edits stay apart.
    const bool isAlike = (finding.severity == Severity::Note) == (findings[0]->severity == Severity::Note) &&
                         draft.doubts.empty() == other.doubts.empty();
    if (other.group.empty() || other.group != draft.group || !isAlike) return false;
    std::vector<Edit> more = other.edits;
    std::erase_if(more, [&](const Edit& edit) { return std::ranges::count(draft.edits, edit) > 0; });
    if (collide(draft.edits, more)) return false;
    draft.edits.insert(draft.edits.end(), more.begin(), more.end());
    for (const std::string& doubt : other.doubts) draft.doubt(doubt);
    findings.push_back(&finding);
    return true;
  }

  void attach() {
    if (draft.finale.drafts == findings.size()) {
      for (const Edit& edit : draft.finale.replaces) std::erase(draft.edits, edit);
      draft.edits.insert(draft.edits.end(), draft.finale.edits.begin(), draft.finale.edits.end());
    }
    report::Fix fix{.safe = draft.doubts.empty(), .message = draft.message};
    if (!fix.safe) fix.message += fmt::format("; {}", fmt::join(draft.doubts, "; "));
    for (Edit& edit : joined(std::move(draft.edits)))
      fix.edits.push_back({findings[0]->place.at(edit.span), std::move(edit.text)});
    for (report::Finding* finding : findings) finding->fix = fix;
  }
};

// The file is parsed when the first finding needs that.
class FileFixer {
 public:
  FileFixer(const report::Place& place, const js::Tree* syntax)
      : name_(place.file), text_(place.text->bytes()), syntax_(syntax) {}

  Proposal propose(const report::Finding& finding) {
    const bool isNested = finding.rule == "nested-loop";
    if (isCxx(name_)) return isNested ? indexVector(text_, finding.place.span.begin) : Proposal();
    if (isNested) return firstOf(finding, {rememberSeen, indexList, joinChunksOnce, accumulateInPlace, walkQueue});
    if (finding.rule == "large-sort" || finding.rule == "heavy-call")
      return mayShareCollator(text_) ? firstOf(finding, {shareCollator}) : Proposal();
    if (finding.rule == "sync-call") return firstOf(finding, {awaitCall});
    if (finding.rule == "catastrophic-regex") return firstOf(finding, {rewritePattern});
    if (finding.rule == "recursive-tick") return firstOf(finding, {yieldToLoop});
    return {};
  }

 private:
  Proposal firstOf(const report::Finding& finding, std::initializer_list<Proposal (*)(const Subject&)> kinds) {
    if (!std::exchange(isParsed_, true)) script_ = Script::parse(name_, text_, syntax_);
    if (!script_) return {};
    if (!writer_) writer_.emplace(*script_);
    for (const auto kind : kinds) {
      if (Proposal proposal = kind({*script_, *writer_, finding.place.span.begin, finding.scansArray})) return proposal;
    }
    return {};
  }

  std::string_view name_;
  std::string_view text_;
  const js::Tree* syntax_;
  bool isParsed_ = false;
  std::unique_ptr<Script> script_;
  std::optional<Writer> writer_;
};

void attachInFile(std::vector<report::Finding*>& findings, const workspace::Workspace* workspace) {
  // The others pick their names first, so that they get the same ones whether or not notes are asked for.
  std::ranges::stable_partition(findings, [](auto* finding) { return finding->severity != Severity::Note; });
  const Memo memo = workspace == nullptr ? Memo() : workspace->memo();
  const std::string key = memo.load ? keyOfFixes(findings) : "";
  if (const auto stored = memo.load ? memo.load(key) : std::nullopt; stored && decodeFixes(*stored, findings)) return;
  FileFixer fixer(findings[0]->place, workspace == nullptr ? nullptr : workspace->syntaxOf(findings[0]->place));
  std::vector<Shared> fixes;
  for (report::Finding* finding : findings) {
    const Proposal proposal = fixer.propose(*finding);
    if (proposal && std::ranges::none_of(fixes, [&](Shared& shared) { return shared.take(*proposal, *finding); })) {
      fixes.push_back({*proposal, {finding}});
    }
  }
  for (Shared& shared : fixes) shared.attach();
  if (memo.store) memo.store(key, encodeFixes(findings));
}

}  // namespace

void attachFixes(std::span<report::Finding> findings, Severity lowest, const workspace::Workspace* workspace) {
  std::vector<std::vector<report::Finding*>> files;
  for (report::Finding& finding : findings) {
    if (finding.severity < lowest) continue;
    if (files.empty() || files.back()[0]->place.file != finding.place.file) files.emplace_back();
    files.back().push_back(&finding);
  }
  if (files.empty()) return;
  parallelFor(files.size(), workspace == nullptr ? 1 : workspace->jobs(),
              [&](size_t index) { attachInFile(files[index], workspace); });
}

}  // namespace stallcheck::fix
