#include <cmath>

#include "rules/check.h"

namespace stallcheck::rules {
namespace {

using Does = models::Work::Does;

// Frameworks accept this much by default, so it is never a finding.
constexpr double kUsualLimit = 1024 * 1024;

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
                  limit.model->instead.empty()
                      ? "keep the limit at 1 MB or less, and take large uploads as a stream on their own route"
                      : limit.model->instead,
                  std::min(limit.bytes, 1e9) * unit,
                  cost};
    report.entry = check.analysis.bodyLimits.anyEntryUnder(limit);
    report.extent = Extent::Kind::Parser;
    report.sizeEvidence = "client";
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
  const auto isNamedByUser = [&](EntryId entry) { return check.graph.entries()[entry].library == "javascript"; };
  return work.cost != "json-parse" &&
         std::ranges::none_of(check.contexts.entriesOf(check.program[size.source].function), isNamedByUser);
}

void lowerIfSecondary(const Check& check, const Work& work, const Size& size, Report& report) {
  if (isParsedBody(check, work, size))
    report.lower("parsing this body cost more already, so its limit is what to mend");
  if (size.origin == Origin::State && size.nesting > 1)
    report.lower("a list deep inside other state is seldom the bulk of anything");
  if (size.origin == Origin::Folder) report.lower("file names are short");
  const models::Api* api = check.graph.apiAt(work.node);
  if (size.origin == Origin::File && work.cost == "json-stringify" &&
      (size.shape == Shape::Text || work.isAnswer || api->library != "javascript"))
    report.lower("what was read from a file cost more to parse than it does to send on");
}

std::string remedy(const Work& work, const Size& size, bool parses) {
  if (work.model != nullptr && !work.model->instead.empty()) return work.model->instead;
  if (size.origin == Origin::Inflated) return "set `maxOutputLength`, or check the inflated length before parsing";
  if (size.isClients()) return "check the length before this call and refuse large input";
  if (size.origin == Origin::Rows || size.origin == Origin::Presumed)
    return "paginate the query, or stream the rows and write each one as it arrives";
  return parses ? "store one record a line and parse them as a stream, or parse in a worker thread"
                : "cap the data, or write it one record at a time and yield in between";
}

void examine(Check& check, const Work& work) {
  const Measure measure = check.prices.measureOf(work);
  const Size size = work.size(check.sizes, check.program, measure);
  const Does does = work.isAnswer ? Does::Serialises : work.model->does;
  const Curve curve = check.prices.ofWork(work, size);
  // What the language itself does with a usual body is what every server pays.
  const bool isBuiltIn = work.cost.starts_with("json-") || work.cost == "clone";
  if (!size.isProven() || curve.ns == 0 || (isBuiltIn && (size.isPart || size.max <= kUsualLimit))) return;
  // A framework sends text as it is.
  if ((work.isAnswer || work.model->listsOnly) && size.shape == Shape::Text) return;
  const Cost cost{curve.exponent == 1 ? "n" : fmt::format("n^{:g}", curve.exponent),
                  rounded(curve.sizeAt(check.budgetMs)),
                  std::string(measure == Measure::Bytes ? "bytes" : unitOf(size))};
  const bool countsRecords =
      measure == Measure::Bytes &&
      (size.origin == Origin::Rows || size.origin == Origin::Presumed || size.origin == Origin::State);
  Report report{
      .node = work.node,
      .message = fmt::format("{} is {} in one go: {}; {}{}", check.name(work.subject(check.program), "this value"),
                             does == Does::Parses   ? "parsed"
                             : does == Does::Copies ? "copied"
                             : work.isAnswer        ? "serialised by the framework"
                                                    : "serialised",
                             check.origin(size, measure), check.reaches(cost),
                             countsRecords ? fmt::format(", or {} small records",
                                                         countText(rounded(*cost.budgetReachedAt / kBytesPerRecord)))
                                           : ""),
      .help = remedy(work, size, does == Does::Parses),
      .cost = cost,
      .chain = check.sizes.chain(size)};
  check.weigh(report, curve.msAt(pricedAmount(size, measure)), {size}, measure);
  // A part of a table, or another service's answer, seldom gets a hundred times as large as it is expected to be.
  const bool mayGrowEnough = size.max >= *cost.budgetReachedAt && !size.isFiltered && size.origin != Origin::Outside;
  if (report.stallMs < check.budgetMs && !mayGrowEnough) return;
  if (isBuiltIn) lowerIfSecondary(check, work, size, report);
  check.report(std::move(report));
}

}  // namespace

void largeJson(Check& check) {
  liftedLimits(check);
  for (const Work& work : check.works) {
    if (work.kind == models::Work::Kind::Json && check.matters(work.node)) examine(check, work);
  }
}

}  // namespace stallcheck::rules
