// Reports for programs, which docs/output.md describes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "finding/rule_info.h"
#include "report/report.h"

namespace stallcheck::report {

std::string renderJson(const Report& report);
std::string renderEntriesJson(const Report& report);
std::string renderUnreachedJson(const Report& report);
std::string renderCostsJson(const Report& report);
std::string renderWhyJson(const Why& why);
std::string renderRulesJson(std::span<const RuleInfo> rules);

// These name files from the top of the repository. `rootPrefix` leads from there to the root: "" or "server/".
std::string renderSarif(const Report& report, std::string_view rootPrefix, std::span<const RuleInfo> rules);
// Without `allNotes`, it writes only as many notes as GitHub annotates, and counts the rest.
std::string renderGithub(const Report& report, std::string_view rootPrefix, bool allNotes = false);
std::string renderGitlab(const Report& report, std::string_view rootPrefix);

}  // namespace stallcheck::report
