#include <cmath>

#include "analysis/work.h"
#include "rules/check.h"

namespace stallcheck::rules {
namespace {

// Frameworks accept this much by default, so it is never a finding.
constexpr double kUsualLimit = 1024 * 1024;
constexpr uint8_t kMostDoubt = 2;
constexpr uint8_t kMostClientDoubt = 4;

void liftedLimits(Check& check) {
  for (const BodyLimit& limit : check.analysis.bodyLimits.all()) {
    const double unit = check.unitMs(limit.site, "json-parse-worst");
    if (!limit.model->parses || !limit.isKnown || limit.bytes <= kUsualLimit || limit.bytes * unit < check.budgetMs)
      continue;
    if (check.contexts.roleOf(limit.site) != Role::Server) continue;
    const Cost cost{"n", rounded(check.budgetMs / unit), "bytes"};
    const std::string amount = std::isinf(limit.bytes) ? "any size" : "up to " + bytesText(limit.bytes);
    Report report{limit.site,
                  Severity::Error,
                  fmt::format("clients may send JSON of {}, which is parsed in one go; the slowest shape {}", amount,
                              check.reaches(cost)),
                  "keep the limit at 1 MB or less, and take large uploads as a stream on their own route",
                  std::min(limit.bytes, 1e9) * unit,
                  cost};
    report.entry = check.analysis.bodyLimits.anyEntryUnder(limit);
    report.whenUnknown = Severity::Error;
    report.anywhere = Severity::Error;
    check.report(std::move(report));
  }
}

// A body that was parsed on its way in has cost more than this already, and its limit is the one thing to mend.
bool isParsedBody(const Check& check, const Work& work, const Size& size) {
  if (!size.isClients()) return false;
  const auto parsesIt = [&](const BodyLimit& limit) { return limit.site == size.bound && limit.model->parses; };
  if (std::ranges::any_of(check.analysis.bodyLimits.all(), parsesIt)) return true;
  // The arguments of an `--entry` function come from a parser that we do not see.
  const auto isNamedByUser = [&](uint32_t entry) { return check.graph.entries()[entry].library == "javascript"; };
  return work.cost != "json-parse" &&
         std::ranges::none_of(check.contexts.entriesOf(check.program[size.source].function), isNamedByUser);
}

Severity severity(const Check& check, const Work& work, const Size& size) {
  if (size.origin == Origin::Inflated) return Severity::Error;
  // It takes some 200,000 records to matter, so the data has to be plainly the bulk of the value.
  if (size.doubt > (size.isClients() ? kMostClientDoubt : kMostDoubt) || isParsedBody(check, work, size))
    return Severity::Note;
  // File names are short. What was read from a file cost more to parse than it does to send on.
  const bool isSentOn = size.origin == Origin::File && work.cost == "json-stringify" &&
                        (size.shape == Shape::Text || check.graph.apiAt(work.node)->library != "javascript");
  return size.origin == Origin::Folder || isSentOn ? Severity::Note : severityOf(size);
}

std::string remedy(const Size& size, bool parses) {
  if (size.origin == Origin::Inflated) return "set `maxOutputLength`, or check the inflated length before parsing";
  if (size.isClients()) return "check the length before this call and refuse large input";
  if (size.origin == Origin::Rows || size.origin == Origin::Presumed)
    return "paginate the query, or stream the rows and write each one as it arrives";
  return parses ? "store one record a line and parse them as a stream, or parse in a worker thread"
                : "cap the data, or write it one record at a time and yield in between";
}

void examine(Check& check, const Work& work) {
  const Size size = work.size(check.sizes, check.program);
  const bool parses = work.model->does == models::Work::Does::Parses;
  const double unit = check.unitMs(
      work.node, work.cost == "json-parse" && (size.isClients() || size.origin == Origin::Inflated) ? "json-parse-worst"
                                                                                                    : work.cost);
  if (size.isPart || size.max <= kUsualLimit || !size.reaches(check.budgetMs / unit)) return;
  const Cost cost{"n", rounded(check.budgetMs / unit), "bytes"};
  const bool countsRecords =
      size.origin == Origin::Rows || size.origin == Origin::Presumed || size.origin == Origin::State;
  Report report{work.node,
                severity(check, work, size),
                fmt::format("{} is {} in one go: {}; {}{}", check.name(work.subject(check.program), "this value"),
                            parses                                           ? "parsed"
                            : work.model->does == models::Work::Does::Copies ? "copied"
                                                                             : "serialised",
                            check.origin(size, Measure::Bytes), check.reaches(cost),
                            countsRecords ? fmt::format(", or {} small records",
                                                        countText(rounded(check.budgetMs / unit / kBytesPerRecord)))
                                          : ""),
                remedy(size, parses),
                std::min(size.max, 2e7) * unit,
                cost,
                check.sizes.chain(size)};
  check.explain(report, size, Measure::Bytes);
  check.report(std::move(report));
}

}  // namespace

void largeJson(Check& check) {
  liftedLimits(check);
  for (const Work& work : findWork(check.code)) {
    if (work.kind == models::Work::Kind::Json && check.matters(work.node)) examine(check, work);
  }
}

}  // namespace stallcheck::rules
